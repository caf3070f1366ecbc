"""Joins the ordered fragments into lines of text."""

import numpy as np

from citedb.extract.glyphs import BASELINE, CODE, END, FONT, SIZE, SPACED, START, Glyphs
from citedb.extract.layout.fragments import Fragments, find_fragments
from citedb.extract.layout.furniture import find_furniture
from citedb.extract.layout.order import find_columns
from citedb.extract.lines import RAISED, Bytes, Codes, Floats, Indices, Label, Lines
from citedb.jit import kernel

_SPACING_ACCENTS = np.array([ord(accent) for accent in "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛"])
_COMBINING_ACCENTS = np.array(
    [0x300, 0x301, 0x302, 0x302, 0x303, 0x303, 0x304, *range(0x306, 0x309), *range(0x30A, 0x30D), 0x327, 0x328]
)
_TEX_LIGATURES = np.array([[102, 102, 0], [102, 105, 0], [102, 108, 0], [102, 102, 105], [102, 102, 108]])
_TAB_GAP = 1.6
_PDFIUM_LINE_END_HYPHEN = 2


def assemble(glyphs: Glyphs) -> Lines:
    """There is at least one glyph."""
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
        reach = min(0.55 * max(size[n], size[longest]), 0.9 * min(size[n], size[longest]))
        same = column[n] == column[longest] and baseline[n] - baseline[longest] <= reach
        row[n] = row[n - 1] + (not same)
        longest = longest if same and lengths[longest] >= lengths[n] else n
    return row


@kernel
def _write(
    table: Floats, font_styles: Bytes, starts: Indices, order: Indices, firsts: Indices, baseline: Floats, size: Floats
) -> tuple[Codes, Bytes, Indices]:
    """The characters of all lines, their styles and each line's offset."""
    codes, style = np.empty(4 * len(table) + len(firsts), np.uint32), np.zeros(4 * len(table) + len(firsts), np.uint8)
    offsets, at = np.zeros(len(firsts), np.int64), 0
    for line in range(len(firsts) - 1):
        previous, accent = -1, 0
        for fragment in order[firsts[line] : firsts[line + 1]]:
            if previous >= 0 and _overprints(table, starts, fragment, previous):
                continue
            for n in range(starts[fragment], starts[fragment + 1]):
                if previous >= 0 and not accent:
                    gap = (table[n, START] - table[previous, END]) / size[line]
                    if gap > 0.25 or (table[n, SPACED] and gap > -0.2) or (n == starts[fragment] and gap > 0.1):
                        codes[at], at = 9 if gap > _TAB_GAP else 32, at + 1
                mark = _combining(int(table[n, CODE]))
                if mark and n + 1 < starts[fragment + 1] and _covers(table, n, n + 1):
                    accent = mark
                    continue
                begin = at
                if mark and previous >= 0 and _covers(table, n, previous):
                    codes[at], at = mark, at + 1
                else:
                    at, previous = _put(codes, at, int(table[n, CODE]), table[n, END] > table[n, START]), n
                if accent:
                    codes[at - 1] = 105 if codes[at - 1] == 0x131 else codes[at - 1]
                    codes[at], at, accent = accent, at + 1, 0
                raised = baseline[line] - table[n, BASELINE] > 0.2 * size[line] and table[n, SIZE] < 0.95 * size[line]
                for place in range(begin, at):
                    style[place] = font_styles[int(table[n, FONT])] + RAISED * raised
        codes[at], at = 10, at + 1
        offsets[line + 1] = at
    return codes[:at], style[:at], offsets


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
def _combining(code: int) -> int:
    if code == 94 or code == 96 or code >= 126:
        for index in range(len(_SPACING_ACCENTS)):
            if _SPACING_ACCENTS[index] == code:
                return int(_COMBINING_ACCENTS[index])
    return 0


@kernel
def _covers(table: Floats, accent: int, letter: int) -> bool:
    """TeX draws an accent as a character of its own, over the letter."""
    middle = (table[accent, START] + table[accent, END]) / 2
    return bool(table[letter, START] < middle < table[letter, END] and table[letter, CODE] >= 65)


@kernel
def _overprints(table: Floats, starts: Indices, fragment: int, previous: int) -> bool:
    """Bold type is sometimes faked by drawing the same text twice."""
    last = starts[fragment + 1] - 1
    return bool(table[last, CODE] == table[previous, CODE] and abs(table[last, START] - table[previous, START]) < 1)
