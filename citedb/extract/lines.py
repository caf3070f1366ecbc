"""A document as flat arrays with one row for each line, in reading order."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import select

Bytes: TypeAlias = NDArray[np.uint8]
Codes: TypeAlias = NDArray[np.uint32]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.int64]

MAX_CHARACTERS = 12_000_000
"""Of a document that is not a plain-text list: 3,000 full pages."""

BOLD, ITALIC, RAISED = 1, 2, 4
"""Bits of `Lines.style`."""

LEFT, TOP, RIGHT, BOTTOM = range(4)
"""Columns of `Lines.box`."""


class Label(IntEnum):
    HEADER = 0
    BODY = 1
    HEADING = 2
    TABLE = 3
    CAPTION = 4
    FOOTNOTE = 5
    ACKNOWLEDGEMENT = 6
    REFERENCE_START = 7
    REFERENCE_MORE = 8
    FURNITURE = 9
    """Running heads and feet, page and line numbers, stamps and watermarks."""
    COVER = 10
    """A sheet that an archive put in front of the paper."""


REFERENCE = [Label.REFERENCE_START, Label.REFERENCE_MORE]


@dataclass(slots=True)
class Lines:
    """No line is blank. Positions are in points from the page's top left corner."""

    text: str
    """Every line followed by a line feed. A tab stands for a wide gap. Accents may be combining characters."""
    starts: Indices
    """(lines + 1,) offsets into `text`."""
    style: Bytes
    """(characters,) BOLD, ITALIC and RAISED bits."""
    page: Indices
    """Counted from 0."""
    box: Floats
    """(lines, 4)."""
    size: Floats
    """The font size of most of the line."""
    font: Indices
    """The font of most of the line, numbered within the document."""
    column: Indices
    """Neighbouring lines share this number if they stand in one column of one page."""
    labels: Bytes
    """A `Label` each. Readers mark furniture and leave the rest as body."""
    page_sizes: Floats
    """(pages, 2) width and height, also of pages without text."""
    typeset: bool
    """False for plain text, whose boxes come from counting characters and whose fonts are all alike."""

    def __len__(self) -> int:
        return len(self.page)

    def line(self, index: int) -> str:
        return self.text[self.starts[index] : self.starts[index + 1] - 1]

    def texts(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def opens_raised(self, index: int) -> bool:
        return bool(self.style[self.starts[index]] & RAISED)

    def set_as_heading(self, index: int, level: int) -> None:
        self.size[index] *= 1 + 0.8 / level
        self.style[self.starts[index] : self.starts[index + 1] - 1] |= BOLD

    def same_size(self, first: int, second: int) -> bool:
        return bool(abs(self.size[first] - self.size[second]) < 0.2)

    def take(self, rows: Indices) -> "Lines":
        characters, starts = select(self.starts, rows)
        first, last = (characters.min(), characters.max()) if len(rows) else (0, 0)
        return replace(
            self,
            text=codes_of(self.text[first : last + 1])[characters - first].tobytes().decode("utf-32-le"),
            starts=starts,
            style=self.style[characters],
            page=self.page[rows],
            box=self.box[rows],
            size=self.size[rows],
            font=self.font[rows],
            column=self.column[rows],
            labels=self.labels[rows],
        )

    def having(self, *labels: Label) -> Indices:
        """The lines that have one of these labels."""
        wanted = np.zeros(len(Label), np.bool_)
        wanted[list(labels)] = True
        return np.flatnonzero(wanted[self.labels])

    def share(self, bit: int) -> Floats:
        """The share of each line's characters that have a style bit."""
        counts = np.add.reduceat(self.style & bit > 0, self.starts[:-1], dtype=np.int64)
        return np.asarray(counts / np.maximum(np.diff(self.starts) - 1, 1), np.float32)


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
