"""What RIS, MEDLINE, EndNote and Web of Science files share: records of tagged lines."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from citedb.formats.checked import TOO_LARGE, checked
from citedb.formats.entry import Draft, Outcome, Problem
from citedb.formats.window import pieces
from citedb.records.text import filled_lines


class Tags:
    """A record's tags and values in order. A value keeps its line breaks."""

    def __init__(self, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs
        self.values: dict[str, list[str]] = {}
        for tag, value in pairs:
            if value:
                self.values.setdefault(tag, []).append(value)

    def first(self, *tags: str) -> str | None:
        for tag in tags:
            if tag in self.values:
                return self.values[tag][0]
        return None

    def every(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self.values.get(tag, ())]

    def lines(self, *tags: str) -> list[str]:
        return [line for value in self.every(*tags) for line in filled_lines(value)]


class Layout(NamedTuple):
    tag: re.Pattern[str]
    """Matches a line feed and the start of a tagged line, with the tag as its one group."""
    opening: re.Pattern[str]
    closing: str | None = None


def read_tagged(stream: TextIO, layout: Layout, build: Callable[[Tags], Draft]) -> Iterator[Outcome]:
    unclosed = None
    for line, text in pieces(stream, layout.opening):
        if text is None:
            yield Problem(line, TOO_LARGE)
            continue
        parts = layout.tag.split("\n" + text.replace("\xa0", " "))
        tags, values = parts[1::2], [value.strip() for value in parts[2::2]]
        start = 0
        for end in (*(place for place, tag in enumerate(tags) if tag == layout.closing), len(tags)):
            # Between records stand a file's own header, counters and links.
            if start < end < len(tags) or (start == 0 and layout.opening.match(text)) or end - start > 3:
                yield checked(line, build, Tags(list(zip(tags[start:end], values[start:end], strict=True))))
                unclosed = line if layout.closing and end == len(tags) else None
            line += sum(value.count("\n") + 1 for value in parts[2 * start + 2 : 2 * end + 3 : 2])
            start = end + 1
    if unclosed:
        yield Problem(unclosed, f"the last entry has no {layout.closing} line, so the file may have been cut short")
