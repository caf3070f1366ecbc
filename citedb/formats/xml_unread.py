"""What an XML file holds between its records."""

import re
from collections import Counter
from collections.abc import Iterator

from citedb.formats.csl import clean
from citedb.formats.entry import Problem

_COMMENT = r"<!--.*?(?:-->|(?P<unclosed>\Z))"
_DECLARATION = r"<\?[^<>]*+>|<!DOCTYPE[^\[<>]*+(?:\[[^\]]*+\]?\s*)?>?"
_TAG = r"<(?P<closing>/)?(?:\w+:)?(?P<name>[^\W\d][\w.-]*+)[^<>]*+>"
_TOKEN = re.compile(rf"{_COMMENT}|{_DECLARATION}|{_TAG}|(?P<text>[^\s\ufeff\x00\x1a][^<]*+)", re.DOTALL)


class Unread:
    """Counts the elements that hold text, so that thousands of one kind are one problem."""

    def __init__(self, envelope: str) -> None:
        self._envelope = re.compile(envelope)
        self._counts: Counter[str] = Counter()
        self._first: dict[str, Problem] = {}
        self.in_comment = False

    def add(self, line: int, text: str) -> None:
        text = "<!--" + text if self.in_comment else text
        opened: list[tuple[str, int]] = []
        found: list[tuple[int, str, str]] = []  # Position, the name of the element if there is one, and words.
        self.in_comment = False
        for token in _TOKEN.finditer(text):
            if token["text"]:
                found.append((token.start(), "", token["text"][:200]))
            elif token["closing"] and opened:
                name, start = opened.pop()
                words = ""
                while found and found[-1][0] >= start:
                    words = found.pop()[2]
                if words and not self._envelope.fullmatch(name):
                    found.append((start, name, words))
            elif token["name"] and not token["closing"] and not token[0].endswith("/>"):
                opened.append((token["name"], token.start()))
            self.in_comment = token["unclosed"] is not None
        counted = 0
        for position, name, words in found:
            line, counted = line + text.count("\n", counted, position), position
            self._counts[name] += 1
            if name not in self._first:
                what = f"<{name[:40]}>" if name else "text"
                self._first[name] = Problem(line, f'{what} is in no record and was not read: "{clean(words)[:60]}"')

    def problems(self) -> Iterator[Problem]:
        for name, (line, cause) in self._first.items():
            more = self._counts[name] - 1
            yield Problem(line, f"{cause}; nor were {more:,} more of its kind" if more else cause)
