"""Records of tagged lines: where each begins and ends. What the tags mean is each format's own matter."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from citedb.formats.checked import TOO_LARGE, checked
from citedb.formats.entry import Draft, Original, Outcome, Problem
from citedb.formats.roles import Roles, Values
from citedb.formats.stray import is_furniture, stray_text
from citedb.formats.window import pieces

_PARAGRAPH = re.compile(r"\n[ \t]*\n(?=\S)")


class Tags:
    """A record's tags and values in order. A value keeps its line breaks."""

    def __init__(self, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs
        self.values: dict[str, list[str]] = {}
        for tag, value in pairs:
            if value:
                self.values.setdefault(tag, []).append(value)

    def first(self, *tags: str) -> str:
        for tag in tags:
            if tag in self.values:
                return self.values[tag][0]
        return ""

    def every(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self.values.get(tag, ())]

    def by_role(self, roles: Roles) -> Values:
        found: Values = {}
        for role, tags in roles.items():
            for tag in tags:
                if tag in self.values:
                    found[role] = found[role] + self.values[tag] if role in found else self.values[tag]
        return found


class Layout(NamedTuple):
    format: str
    line: str
    """A pattern for the start of a tagged line, with `{}` in place of the tag."""
    tag: str
    opening: str
    titles: tuple[str, ...]
    years: tuple[str, ...]
    closing: str | None = None
    prose: tuple[str, ...] = ()
    """The tags whose values can have several paragraphs."""


def read_tagged(stream: TextIO, layout: Layout, build: Callable[[Tags], Draft]) -> Iterator[Outcome]:
    def entry_of(pairs: list[tuple[str, str]]) -> Draft:
        entry = build(Tags(pairs))
        entry.original = entry.original or Original(layout.format, pairs)
        return entry

    for found in _Splitter(layout).records(stream):
        yield found if isinstance(found, Problem) else checked(found[0], entry_of, found[1])


_Found = tuple[int, list[tuple[str, str]]] | Problem


@dataclass
class _Splitter:
    """A record ends at its closing tag, or else where a tag that records have once comes again."""

    layout: Layout
    line: int = 1
    """Where the fields in hand begin."""
    tags: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    """Each value with the blank lines after it."""
    seen: dict[str, int] = field(default_factory=dict)
    repeated: dict[str, int] = field(default_factory=dict)
    n_records: int = 0
    has_closed: bool = False

    def __post_init__(self) -> None:
        layout = self.layout
        self._once = frozenset((layout.opening, *layout.titles, *layout.years))
        self._tagged = re.compile("\n" + layout.line.format(f"({layout.tag})"))
        openings = "|".join(map(re.escape, (layout.opening, *layout.titles)))
        self._early = re.compile("\n" + layout.line.format(f"(?:{openings})"))

    def records(self, stream: TextIO) -> Iterator[_Found]:
        is_first = True
        for line, text in pieces(stream, self._early):
            if text is None:
                if not self.seen.keys().isdisjoint(self.layout.titles):
                    yield from self._take(len(self.tags))
                yield Problem(self.line if self.tags else line + (not is_first), TOO_LARGE)
                self._keep([], [])
            else:
                text = text.replace("\xa0", " ").replace("\ufeff", "")
                yield from self._feed(line - 1, "\n" + text) if is_first else self._feed(line, text)
            is_first = False
        if self.tags:
            line, may_be_cut = self.line, self.layout.closing and (self.has_closed or not self.n_records)
            yield from self._take(len(self.tags))
            if may_be_cut:
                cause = f"the last entry has no {self.layout.closing} line, so the file may have been cut short"
                yield Problem(line, cause)

    def _feed(self, line: int, text: str) -> Iterator[_Found]:
        above, *parts = self._tagged.split(text)
        if above:
            yield from stray_text(line, above, allows_remarks=True)
        line += above.count("\n") + 1
        closing, once = self.layout.closing, self._once
        for tag, value in zip(parts[::2], parts[1::2], strict=True):
            if tag == closing:
                self.has_closed = True
                yield from self._take(len(self.tags), is_closed=True)
                # Files that were joined without a line end between them.
                glued = "\n" + value.lstrip(" ")
                if (first := self._tagged.match(glued)) and first[1] != closing:
                    yield from self._feed(line - 1, glued)
                elif value.strip():
                    yield from stray_text(line, value)
            else:
                if not self.tags:
                    self.line = line
                elif (tag in self.seen or tag == self.tags[0]) and (start := self._start_of_next(tag, value)):
                    yield from self._take(start)
                if tag in once:
                    self.seen.setdefault(tag, len(self.tags))
                self.tags.append(tag)
                self.texts.append(value)
            line += value.count("\n") + 1

    def _start_of_next(self, tag: str, value: str) -> int:
        """Where among the fields in hand another record has begun, if this tag shows that one has. Otherwise 0."""
        layout, here = self.layout, len(self.tags)
        if tag == self.tags[0] and (tag == layout.opening or (layout.opening not in self.seen and self._is_gap(here))):
            return here
        # A translated title, or a year that is given twice, comes with no other sign.
        if tag not in self.seen or (tag == self.tags[-1] != layout.opening and not self._is_gap(here)):
            return 0
        earlier, self.seen[tag] = self.seen[tag], here
        self.repeated[tag] = here
        places = range(min(place for place in self.repeated.values() if place > earlier), earlier, -1)
        start = next(filter(self._is_gap, places), 0) or next(filter(self._repeats_first_tag, places), 0)
        has_both = not any(self.repeated.keys().isdisjoint(kind) for kind in (layout.titles, layout.years))
        if tag == layout.opening or has_both:
            return start or places.start
        start = start or (here if tag == self.tags[0] else 0)
        return 0 if tag in layout.years and value.strip() == self.texts[earlier].strip() else start

    def _repeats_first_tag(self, place: int) -> bool:
        return place < len(self.tags) and self.tags[place] == self.tags[0] != self.tags[place - 1]

    def _is_gap(self, place: int) -> bool:
        """Some files have a blank line after every line."""
        gap = _blank_lines(self.texts[place - 1])
        return gap > 0 and gap > min(map(_blank_lines, self.texts[:8]))

    def _take(self, end: int, is_closed: bool = False) -> Iterator[_Found]:
        if not end:
            return
        texts, line = self.texts[:end], self.line
        rest = ""
        if not is_closed:
            self.line += "".join(texts).count("\n") + end
            texts[-1], rest = self._without_what_follows(self.tags[end - 1], texts[-1])
        yield line, list(zip(self.tags, map(str.strip, texts), strict=False))
        if rest:
            yield from stray_text(self.line - 1 - rest.count("\n"), rest)
        self.n_records += 1
        self._keep(self.tags[end:], self.texts[end:])

    def _keep(self, tags: list[str], texts: list[str]) -> None:
        self.tags, self.texts, self.repeated = tags, texts, {}
        self.seen = {tag: tags.index(tag) for tag in self._once.intersection(tags)}

    def _without_what_follows(self, tag: str, text: str) -> tuple[str, str]:
        """With no closing tag, the last value would run on into whatever stands before the next record."""
        for gap in _PARAGRAPH.finditer(text):
            if tag not in self.layout.prose or all(map(is_furniture, text[gap.end() : gap.end() + 999].split("\n"))):
                return text[: gap.start()], text[gap.start() :]
        return text, ""


def _blank_lines(text: str) -> int:
    return text.count("\n", len(text.rstrip()))
