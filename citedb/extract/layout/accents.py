"""TeX draws an accent as a glyph of its own, and PDFium may report it many glyphs away from its letter."""

import numpy as np

from citedb.extract.glyphs import ACCENT, BASELINE, CODE, END, SIZE, SPACED, START, Glyphs
from citedb.extract.lines import Floats, Indices
from citedb.jit import kernel
from citedb.records.accents import LATEX_ACCENTS, SPACING_ACCENTS

# Over a letter, a caret or a tilde is an accent too.
_ACCENTS = SPACING_ACCENTS | {sign: LATEX_ACCENTS[sign] for sign in "^~"}
_COMBINING = np.zeros(ord(max(_ACCENTS)) + 1, np.int64)
_COMBINING[list(map(ord, _ACCENTS))] = list(map(ord, _ACCENTS.values()))
_REACH = 200


def with_accents_attached(glyphs: Glyphs) -> Glyphs:
    """Each accent that stands over a letter becomes that letter's ACCENT. The table is changed in place."""
    page_starts = _attach(glyphs.table, glyphs.page_starts, _COMBINING)
    return glyphs._replace(table=glyphs.table[: page_starts[-1]], page_starts=page_starts)


@kernel
def _attach(table: Floats, page_starts: Indices, combining: Indices) -> Indices:
    kept_starts, kept = np.zeros(len(page_starts), np.int64), 0
    for page in range(len(page_starts) - 1):
        first, end = page_starts[page], page_starts[page + 1]
        for n in range(first, end):
            mark = combining[int(table[n, CODE])] if table[n, CODE] < len(combining) else 0
            letter = _letter_under(table, n, first, end, combining) if mark else -1
            if letter >= 0:
                table[letter, ACCENT], table[n, CODE] = mark, -1
        for n in range(first, end):
            if table[n, CODE] >= 0:
                if n > first and kept and table[n - 1, CODE] < 0:
                    table[n, SPACED] = table[n, START] - table[kept - 1, END] > 0.15 * table[n, SIZE]
                for column in range(table.shape[1]):
                    table[kept, column] = table[n, column]
                kept += 1
        kept_starts[page + 1] = kept
    return kept_starts


@kernel
def _letter_under(table: Floats, accent: int, first: int, end: int, combining: Indices) -> int:
    middle = (table[accent, START] + table[accent, END]) / 2
    for step in range(2, 2 * _REACH):
        n = accent + (step // 2 if step % 2 else -(step // 2))
        if first <= n < end and table[n, START] < middle < table[n, END] and table[n, CODE] >= 65:
            is_accent = table[n, CODE] < len(combining) and combining[int(table[n, CODE])] > 0
            if not is_accent and abs(table[n, BASELINE] - table[accent, BASELINE]) < 0.5 * table[n, SIZE]:
                return n
    return -1
