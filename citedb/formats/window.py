"""A moving part of a text stream, for formats whose entries do not keep to lines."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats.checked import LARGEST_ENTRY

_STEP = 1 << 16


class Window:
    """`text[start:]` has been read but not yet used, and begins on line `line`."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.text = ""
        self.start = 0
        self.line = 1

    @property
    def is_full(self) -> bool:
        return len(self.text) - self.start >= LARGEST_ENTRY

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.start, position)
        self.start = position

    def grow(self) -> bool:
        """Reads more, unless the stream has ended or one entry cannot be this long. Positions change."""
        held = len(self.text) - self.start
        more = self._stream.read(min(max(_STEP, held), LARGEST_ENTRY - held))
        if more:
            self.text, self.start = self.text[self.start :] + more, 0
        return bool(more)

    def seek(self, pattern: re.Pattern[str], skip: int = 0) -> re.Match[str] | None:
        """Moves to the next match, which must be short, at least `skip` characters ahead."""
        self.advance(self.start + skip)
        while not (found := pattern.search(self.text, self.start)):
            self.advance(max(self.start, len(self.text) - 256))
            if not self.grow():
                return None
        self.advance(found.start())
        return found


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """A line that is too long for an entry is cut to LARGEST_ENTRY characters, and its rest is passed over."""
    while line := stream.readline(LARGEST_ENTRY):
        yield line
        while len(line) == LARGEST_ENTRY and not line.endswith("\n"):
            line = stream.readline(LARGEST_ENTRY)


def pieces(stream: TextIO, opening: re.Pattern[str]) -> Iterator[tuple[int, str | None]]:
    """Cuts the text before each match, so that a broken entry spoils no other.

    Gives each piece's first line and its text, which is None if too long. What precedes the first match is a piece.
    """
    window = Window(stream)
    window.grow()
    while window.start < len(window.text):
        found = opening.search(window.text, window.start + 1)
        if not found and window.grow():
            continue
        if found or not window.is_full:
            end = found.start() if found else len(window.text)
            yield window.line, window.text[window.start : end]
            window.advance(end)
        else:
            yield window.line, None
            if not window.seek(opening, skip=1):
                return
