"""Every glyph of a PDF with its place and font.

A call from Python into PDFium costs a microsecond and one from a kernel a few nanoseconds, so the loop over a
page's characters is a kernel that is handed PDFium's functions.
"""

import ctypes
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from citedb.extract.lines import BOLD, ITALIC, Bytes, Floats, Indices
from citedb.jit import kernel

CODE, FONT, TURN, SPACED, START, END, BASELINE, SIZE, ACCENT = range(9)
"""Columns of a glyph table. TURN counts quarter turns, and positions are measured with the text held upright."""

DIAGONAL = 4
_MAX_FONTS_ON_PAGE = 256
_BOLD_WORD, _BOLD_IN_TEX = rb"(?i:bold|black|heavy|demi|-medi\b|-mediital)", rb"CMB|SFBX"
_BOLD_ENDING = rb"[-.+](B|Bd|BI|BdIt)(\+\w+)?$|T[BZ]I?$"
_ITALIC_WORD, _ITALIC_IN_TEX, _ITALIC_ENDING = rb"(?i:ital|oblique)", rb"CMTI|SFTI", rb"[-.+](I|It|BI)(\+\w+)?$|It$"
_BOLD_NAME = re.compile(b"|".join((_BOLD_WORD, _BOLD_IN_TEX, _BOLD_ENDING)))
_ITALIC_NAME = re.compile(b"|".join((_ITALIC_WORD, _ITALIC_IN_TEX, _ITALIC_ENDING)))
_ITALIC_FLAG = 64


class Glyphs(NamedTuple):
    table: Floats
    """(glyphs, 9) in the order of drawing, without spaces."""
    page_starts: Indices
    page_sizes: Floats
    font_styles: Bytes


def _native(function: object, result: type, *arguments: type) -> Callable[..., int]:
    """The same function with addresses as plain integers, which a kernel can pass."""
    address = ctypes.cast(function, ctypes.c_void_p).value  # type: ignore[arg-type]
    return ctypes.CFUNCTYPE(result, *arguments)(address)  # type: ignore[arg-type]


_ADDRESS, _INT = ctypes.c_size_t, ctypes.c_int
_FUNCTIONS = (
    _native(pdfium.FPDFText_GetUnicode, ctypes.c_uint, _ADDRESS, _INT),
    _native(pdfium.FPDFText_GetTextObject, _ADDRESS, _ADDRESS, _INT),
    _native(pdfium.FPDFTextObj_GetFont, _ADDRESS, _ADDRESS),
    _native(pdfium.FPDFText_GetFontSize, ctypes.c_double, _ADDRESS, _INT),
    _native(pdfium.FPDFText_GetMatrix, _INT, _ADDRESS, _INT, _ADDRESS),
    _native(pdfium.FPDFText_GetLooseCharBox, _INT, _ADDRESS, _INT, _ADDRESS),
)


class GlyphReader:
    """Collects pages one at a time, numbering fonts by name across them."""

    def __init__(self) -> None:
        self._tables: list[Floats] = []
        self._sizes: list[tuple[float, float]] = []
        self._fonts: dict[bytes, int] = {}
        self._styles: list[int] = []

    def add_page(self, page: object, text_page: object) -> int:
        """Returns the number of glyphs on the page."""
        bounds = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(page, bounds)
        frame = np.array([bounds.left, bounds.top, bounds.right, bounds.bottom], np.float32)
        count = max(pdfium.FPDFText_CountChars(text_page), 0)
        address = ctypes.cast(text_page, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
        table, font_examples, turn = _read_glyphs(address, count, frame, _FUNCTIONS)
        fonts = np.array([self._font(text_page, index) for index in font_examples.tolist()], np.float32)
        table[:, FONT] = fonts[table[:, FONT].astype(np.int64)]
        width, height = max(bounds.right - bounds.left, 1.0), max(bounds.top - bounds.bottom, 1.0)
        self._tables.append(table)
        self._sizes.append((height, width) if turn % 2 else (width, height))
        return len(table)

    def add_unreadable_page(self) -> None:
        self._tables.append(np.empty((0, 9), np.float32))
        self._sizes.append(self._sizes[-1] if self._sizes else (612.0, 792.0))

    def glyphs(self) -> Glyphs:
        starts = np.cumsum([0, *map(len, self._tables)])
        sizes, styles = np.array(self._sizes, np.float32), np.array(self._styles, np.uint8)
        return Glyphs(np.concatenate(self._tables), starts, sizes, styles)

    def _font(self, text_page: object, index: int) -> int:
        buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
        pdfium.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
        name = buffer.value[7:] if buffer.value[6:7] == b"+" else buffer.value
        if name not in self._fonts:
            self._fonts[name] = len(self._fonts)
            italic = flags.value & _ITALIC_FLAG or _ITALIC_NAME.search(name)
            self._styles.append(BOLD * bool(_BOLD_NAME.search(name)) + ITALIC * bool(italic))
        return self._fonts[name]


@kernel
def _read_glyphs(text_page: int, count: int, frame: Floats, functions: tuple[Any, ...]) -> tuple[Floats, Indices, int]:
    """The page's glyph table, the index of one character in each of its fonts, and the turn of most of its text."""
    get_unicode, get_object, get_font, get_size, get_matrix, get_box = functions
    table = np.empty((count, 9), np.float32)
    fonts, examples = np.zeros(_MAX_FONTS_ON_PAGE, np.uint64), np.zeros(_MAX_FONTS_ON_PAGE, np.int64)
    turns, matrix, box = np.zeros(5, np.int64), np.zeros(6, np.float32), np.zeros(4, np.float32)
    n = font_count = font = turn = 0
    size = baseline = 0.0
    spaced, current = False, np.uint64(0)
    for index in range(count):
        code = get_unicode(text_page, index)
        if code == 32 or code == 9 or code == 0xA0 or 0x2000 <= code <= 0x200A or code == 0x202F:
            spaced = True
            continue
        owner = get_object(text_page, index)
        if code == 10 or code == 13 or owner == 0 or 0x200B <= code <= 0x200F or code == 0xFEFF:
            continue
        if owner != current:
            current = owner
            get_matrix(text_page, index, matrix.ctypes.data)
            size, turn, baseline = _placement(matrix, get_size(text_page, index), frame)
            handle, font = get_font(owner), 0
            while font < font_count and fonts[font] != handle:
                font += 1
            font = min(font, _MAX_FONTS_ON_PAGE - 1)
            if font == font_count:
                fonts[font], examples[font], font_count = handle, index, font_count + 1
        get_box(text_page, index, box.ctypes.data)
        on_page = box[2] >= frame[0] and box[0] <= frame[2] and box[1] >= frame[3] and box[3] <= frame[1]
        if not (on_page and size < 1e4 and abs(baseline) < 1e6 and box[2] - box[0] + box[1] - box[3] < 1e6):
            continue
        table[n, START], table[n, END] = _extent(box, frame, turn)
        table[n, CODE], table[n, FONT], table[n, TURN], table[n, SPACED] = min(code, 0x110000), font, turn, spaced
        table[n, BASELINE], table[n, SIZE], table[n, ACCENT] = baseline, size, 0
        turns[turn] += 1
        n, spaced = n + 1, False
    _correct_sizes(table, n, font_count)
    return table[:n], examples[:font_count], int(turns[:DIAGONAL].argmax())


@kernel
def _placement(matrix: Floats, nominal: float, frame: Floats) -> tuple[float, int, float]:
    """A text object's size on the page, its turn and its baseline."""
    sign = -1.0 if nominal < 0 else 1.0
    along, across = matrix[0] * sign, matrix[1] * sign
    size = abs(nominal * (matrix[0] * matrix[3] - matrix[1] * matrix[2])) / max(np.hypot(along, across), 1e-9)
    size = max(size, 1e-3)
    if min(abs(along), abs(across)) > 0.2 * max(abs(along), abs(across)):
        return size, DIAGONAL, frame[1] - matrix[5]
    if abs(along) >= abs(across):
        return (size, 0, frame[1] - matrix[5]) if along >= 0 else (size, 2, matrix[5] - frame[3])
    return (size, 1, matrix[4] - frame[0]) if across > 0 else (size, 3, frame[2] - matrix[4])


@kernel
def _extent(box: Floats, frame: Floats, turn: int) -> tuple[float, float]:
    if turn == 1:
        return box[3] - frame[3], box[1] - frame[3]
    if turn == 2:
        return frame[2] - box[2], frame[2] - box[0]
    if turn == 3:
        return frame[1] - box[1], frame[1] - box[3]
    return box[0] - frame[0], box[2] - frame[0]


@kernel
def _correct_sizes(table: Floats, count: int, font_count: int) -> None:
    """Bitmap fonts state sizes in units of their own. A letter is about half as wide as its font's true size."""
    widths, sizes = np.zeros(font_count), np.zeros(font_count)
    for n in range(count):
        widths[int(table[n, FONT])] += table[n, END] - table[n, START]
        sizes[int(table[n, FONT])] += table[n, SIZE]
    for n in range(count):
        ratio = widths[int(table[n, FONT])] / sizes[int(table[n, FONT])]
        if ratio > 1.6 or 0 < ratio < 0.12:
            table[n, SIZE] *= 2.1 * ratio
