"""Fragments: runs of glyphs on one baseline with no wide gap. A line is one or more of them."""

from typing import NamedTuple

import numpy as np

from citedb.extract.glyphs import BASELINE, CODE, DIAGONAL, END, FONT, SIZE, START, TURN, Glyphs
from citedb.extract.lines import Floats, Indices
from citedb.jit import kernel

WIDE_GAP = 0.9
"""In font sizes: more than most spaces of justified text, and less than the gutter between columns."""


class Fragments(NamedTuple):
    """In the order of drawing."""

    starts: Indices
    """(fragments + 1,) offsets into the glyph table."""
    page: Indices
    turn: Indices
    left: Floats
    right: Floats
    baseline: Floats
    size: Floats
    font: Indices
    letters: Indices
    """A hash of the text without its digits; 0 if that leaves nothing."""
    number: Indices
    """The value of a fragment that is all digits; otherwise -1."""


def find_fragments(glyphs: Glyphs) -> Fragments:
    starts = _split(glyphs.table, glyphs.page_starts)
    measures, hashes = _measure(glyphs.table, starts)
    page = np.searchsorted(glyphs.page_starts, starts[:-1], "right") - 1
    turn = glyphs.table[starts[:-1], TURN].astype(np.int64)
    left, right, baseline, size, font = measures
    return Fragments(starts, page, turn, left, right, baseline, size, font.astype(np.int64), hashes[0], hashes[1])


@kernel
def _split(table: Floats, page_starts: Indices) -> Indices:
    starts, count = np.empty(len(table) + 1, np.int64), 0
    for page in range(len(page_starts) - 1):
        end = baseline = size = np.float32(0)
        for n in range(page_starts[page], page_starts[page + 1]):
            larger, smaller = max(size, table[n, SIZE]), min(size, table[n, SIZE])
            apart = (
                abs(table[n, BASELINE] - baseline) > 0.62 * larger
                or table[n, START] - end > WIDE_GAP * larger
                or end - table[n, START] > 2.5 * larger
                or larger > 2.6 * smaller
            )
            if n == page_starts[page] or table[n, TURN] != table[n - 1, TURN] or (apart and table[n, TURN] != DIAGONAL):
                starts[count], count = n, count + 1
                end, baseline, size = table[n, END], table[n, BASELINE], table[n, SIZE]
            end = max(end, table[n, END])
            if table[n, SIZE] >= 0.9 * size:
                baseline, size = table[n, BASELINE], table[n, SIZE]
    starts[count] = len(table)
    return starts[: count + 1]


@kernel
def _measure(table: Floats, starts: Indices) -> tuple[Floats, Indices]:
    """(5, fragments) left, right, baseline, size and font, and (2, fragments) letters and number."""
    count = len(starts) - 1
    measures, hashes = np.empty((5, count), np.float32), np.empty((2, count), np.int64)
    for fragment in range(count):
        typical = starts[fragment]
        left, right = table[typical, START], table[typical, END]
        votes = letters = number = 0
        for n in range(starts[fragment], starts[fragment + 1]):
            left, right = min(left, table[n, START]), max(right, table[n, END])
            # A majority vote in one pass, so that a marker or an italic word does not speak for the line.
            typical = n if votes == 0 else typical
            votes += 1 if table[n, SIZE] == table[typical, SIZE] and table[n, FONT] == table[typical, FONT] else -1
            code = int(table[n, CODE])
            if 48 <= code <= 57:
                number = min(number * 10 + code - 48, 10**9)
            else:
                letters = (letters * 1_000_003 + code + 1) & 0xFFFFFFFFFF
        measures[0, fragment], measures[1, fragment] = left, right
        measures[2, fragment], measures[3, fragment] = table[typical, BASELINE], table[typical, SIZE]
        measures[4, fragment] = table[typical, FONT]
        hashes[0, fragment], hashes[1, fragment] = letters, -1 if letters else number
    return measures, hashes
