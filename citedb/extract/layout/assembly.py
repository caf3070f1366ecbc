"""Joins the ordered fragments into lines of text."""

import numpy as np

from citedb.extract.glyphs import ACCENT, BASELINE, CODE, END, FONT, SIZE, SPACED, START, Glyphs
from citedb.extract.layout.accents import with_accents_attached
from citedb.extract.layout.fragments import WIDE_GAP, Fragments, find_fragments
from citedb.extract.layout.furniture import find_furniture
from citedb.extract.layout.order import find_columns
from citedb.extract.lines import RAISED, Bytes, Codes, Floats, Indices, Label, Lines
from citedb.jit import kernel

_TEX_LIGATURES = np.array([[102, 102, 0], [102, 105, 0], [102, 108, 0], [102, 102, 105], [102, 102, 108]])
_TAB_GAP = 1.6
_PDFIUM_LINE_END_HYPHEN = 2


def assemble(glyphs: Glyphs) -> Lines:
    """There is at least one glyph."""
    glyphs = with_accents_attached(glyphs)
    fragments = find_fragments(glyphs)
    furniture = find_furniture(fragments, glyphs.page_sizes)
    order, column = find_columns(fragments, furniture)
    lengths = np.diff(fragments.starts)
    row = _rows(fragments.baseline[order], fragments.size[order], lengths[order], column)
    order = order[np.lexsort((fragments.left[order], row))]
    firsts = np.flatnonzero(np.diff(row, prepend=-1))
    main = order[np.lexsort((-lengths[order], row))[firsts]]
    baseline, size = fragments.baseline[main], fragments.size[main]
    codes, style, starts = _write(
        glyphs.table, glyphs.font_styles, fragments.starts, order, np.append(firsts, len(order)), baseline, size
    )
    return Lines(
        text=codes.tobytes().decode("utf-32-le"),
        starts=starts,
        style=style,
        page=fragments.page[main],
        box=_boxes(fragments, order, firsts, baseline, size),
        size=size,
        font=fragments.font[main],
        column=column[firsts],
        labels=np.where(furniture[main], Label.FURNITURE, Label.BODY).astype(np.uint8),
        page_sizes=glyphs.page_sizes,
        typeset=True,
    )


def _boxes(fragments: Fragments, order: Indices, firsts: Indices, baseline: Floats, size: Floats) -> Floats:
    left, right = fragments.left[order[firsts]], np.maximum.reduceat(fragments.right[order], firsts)
    return np.stack((left, baseline - 0.8 * size, right, baseline + 0.2 * size), axis=1).astype(np.float32)


@kernel
def _rows(baseline: Floats, size: Floats, lengths: Indices, column: Indices) -> Indices:
    """A line number for each fragment. They come from top to bottom, and a line's longest one sets its baseline."""
    row, longest = np.zeros(len(column), np.int64), 0
    for n in range(1, len(column)):
        larger, smaller = max(size[n], size[longest]), min(size[n], size[longest])
        reach = min(0.7 * larger, smaller) if smaller < 0.8 * larger else 0.55 * larger
        same = column[n] == column[longest] and baseline[n] - baseline[longest] <= reach
        row[n] = row[n - 1] + (not same)
        longest = longest if same and lengths[longest] >= lengths[n] else n
    return row


@kernel
def _write(
    table: Floats, font_styles: Bytes, starts: Indices, order: Indices, firsts: Indices, baseline: Floats, size: Floats
) -> tuple[Codes, Bytes, Indices]:
    """The characters of all lines, their styles and each line's offset."""
    codes, style = np.empty(5 * len(table) + len(firsts), np.uint32), np.zeros(5 * len(table) + len(firsts), np.uint8)
    offsets, at = np.zeros(len(firsts), np.int64), 0
    for line in range(len(firsts) - 1):
        previous, narrow_spaces = -1, 0
        for fragment in order[firsts[line] : firsts[line + 1]]:
            if previous >= 0 and _overprints(table, starts, fragment, previous):
                continue
            for n in range(starts[fragment], starts[fragment + 1]):
                if previous >= 0 and _doubles(table, n, previous):
                    continue
                space = _space_between(table, previous, n, size[line], n == starts[fragment]) if previous >= 0 else 0
                if space:
                    # Wide gaps between single words are those of justified text.
                    is_wide = space > _TAB_GAP or (space > WIDE_GAP and narrow_spaces > 0)
                    codes[at], at, narrow_spaces = 9 if is_wide else 32, at + 1, narrow_spaces + (space < 0.5)
                begin, previous, code = at, n, int(table[n, CODE])
                code = ord("i") if code == ord("ı") and table[n, ACCENT] else code
                at = _put(codes, at, code, table[n, END] > table[n, START])
                if table[n, ACCENT]:
                    codes[at], at = table[n, ACCENT], at + 1
                raised = baseline[line] - table[n, BASELINE] > 0.2 * size[line] and table[n, SIZE] < 0.95 * size[line]
                for place in range(begin, at):
                    style[place] = font_styles[int(table[n, FONT])] + RAISED * raised
        codes[at], at = 10, at + 1
        offsets[line + 1] = at
    return codes[:at], style[:at], offsets


@kernel
def _space_between(table: Floats, previous: int, glyph: int, size: float, opens_fragment: bool) -> float:
    """The width of the space before a glyph, in font sizes; 0 for none. PDFium misses some, mostly kerned ones."""
    gap = (table[glyph, START] - table[previous, END]) / size
    capital_after_small = 97 <= table[previous, CODE] <= 122 and 65 <= table[glyph, CODE] <= 90
    least = -0.2 if table[glyph, SPACED] else 0.12 if opens_fragment or capital_after_small else 0.25
    return max(np.float64(gap), 0.01) if gap > least else 0.0


@kernel
def _put(codes: Codes, at: int, code: int, visible: bool) -> int:
    """Writes a character as its plain self, and returns the next offset."""
    if 0xFB00 <= code <= 0xFB04 or 27 <= code <= 31:
        for letter in _TEX_LIGATURES[code - (27 if code <= 31 else 0xFB00)]:
            codes[at], at = letter, at + (letter > 0)
        return at
    if 0xDC00 <= code <= 0xDFFF and at and codes[at - 1] == 0xFFFD:
        return at
    if code == _PDFIUM_LINE_END_HYPHEN or code == 0xFFFE or (code == 0xAD and visible):
        code = 45
    elif code < 32 or 0x7F <= code <= 0x9F or 0xD800 <= code <= 0xDFFF or code > 0x10FFFF or 0x2028 <= code <= 0x2029:
        code = 0xFFFD
    codes[at] = code
    return at + 1


@kernel
def _overprints(table: Floats, starts: Indices, fragment: int, previous: int) -> bool:
    """Bold type is sometimes faked by drawing the same text twice."""
    last = starts[fragment + 1] - 1
    return bool(table[last, CODE] == table[previous, CODE] and abs(table[last, START] - table[previous, START]) < 1)


@kernel
def _doubles(table: Floats, glyph: int, previous: int) -> bool:
    """A shadow or faked bold type draws each glyph again a little aside. A ligature's letters share one place."""
    shift = abs(table[glyph, START] - table[previous, START]) / table[glyph, SIZE]
    drop = abs(table[glyph, BASELINE] - table[previous, BASELINE]) / table[glyph, SIZE]
    is_near = (0.02 < drop < 0.25 and shift < 0.25) or (drop <= 0.02 and 0 < shift < 0.1)
    return bool(is_near and table[glyph, CODE] == table[previous, CODE])
