"""Any kind of document -> lines. The kind is told by content, as stored and fetched files have no suffix."""

import re
from pathlib import Path

import numpy as np

from citedb.errors import InputError
from citedb.extract.conversion import can_ocr, postscript_to_pdf, scan_to_pdf
from citedb.extract.lines import Label, Lines
from citedb.extract.pdf import read_pdf
from citedb.extract.plain import text_lines
from citedb.records import Record
from citedb.records.encoding import glimpse, read_text
from citedb.records.signatures import GZIP, IMAGES, OLD_OFFICE, ZIP, is_pdf, is_postscript, office_kind
from citedb.settings.extract import ExtractSettings

NEEDS_OCR = "its pages hold no text that can be read; for OCR, install Tesseract and citedb's ocr extra"

_PROLOG = r"\s*(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*+-->\s*)*+"
_HTML = re.compile(rf"{_PROLOG}<(?:!doctype html|html|head|body|meta)\b", re.I | re.S)
_UNSUPPORTED = {
    (ZIP, OLD_OFFICE): "an Office or e-book file that is no text document; save it as PDF",
    (*IMAGES, b"GIF8", b"II*\0", b"MM\0*"): "an image",
    (GZIP, b"\x1f\x9d", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!"): "a packed file; unpack it first",
    (b"\xf7\x02",): "a DVI file; convert it to PDF",
}
_UNREAD_OFFICE = {
    "doc": "it is in Word's old .doc format; save it as .docx",
    "encrypted": "it needs a password",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_LETTERS_ON_A_PAGE = 20


def load_lines(path: Path, settings: ExtractSettings) -> tuple[Lines, Record]:
    """The document's lines, and the header fields that it declares in so many words, as HTML can."""
    start = _start_of(path, settings)
    if is_postscript(start):
        return read_pdf(postscript_to_pdf(path, settings), settings.max_pages), {}
    if (office := office_kind(path)) in ("docx", "odt", "rtf"):
        from citedb.extract.office import read_office
        from citedb.extract.paragraphs import paragraph_lines

        return paragraph_lines(*read_office(path, office, settings), settings.line_tree), {}
    if office in _UNREAD_OFFICE:
        raise InputError(_UNREAD_OFFICE[office])
    for signatures, kind in _UNSUPPORTED.items():
        if start.startswith(signatures):
            raise InputError(f"unsupported file: it is {kind}")
    if is_pdf(start):
        return _read_or_recognise(path, settings), {}
    opening = glimpse(start)
    if _HTML.match(opening):
        from citedb.extract.html import read_html

        return read_html(read_text(path, settings.encoding))
    if path.suffix.lower() == ".pdf":
        raise InputError("the file is damaged or is not a PDF")
    if len(_CONTROLS.findall(opening)) > len(opening) / 50:
        raise InputError("unsupported file: it is neither PDF, PostScript, HTML nor text")
    return text_lines(read_text(path, settings.encoding)), {}


def is_scan(lines: Lines) -> bool:
    """Whether most pages lack text. A stamp on each page or an archive's cover sheet does not make up for that."""
    if not lines.typeset:
        return False
    lengths = np.diff(lines.starts) * (lines.labels != Label.FURNITURE)
    on_page = np.bincount(lines.page, lengths, len(lines.page_sizes))
    return bool(np.mean(on_page < _LETTERS_ON_A_PAGE) >= 0.6)


def _start_of(path: Path, settings: ExtractSettings) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("it is not a file")
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise InputError(f"the file cannot be opened: {error.strerror}") from error
    if size > settings.max_file_mb << 20:
        raise InputError(f"the file is larger than extract.max_file_mb, which is {settings.max_file_mb:,}")
    if not start:
        raise InputError("the file is empty")
    return start


def _read_or_recognise(path: Path, settings: ExtractSettings) -> Lines:
    lines = read_pdf(path, settings.max_pages)
    if settings.ocr and is_scan(lines) and can_ocr():
        return read_pdf(scan_to_pdf(path, len(lines.page_sizes), settings), settings.max_pages)
    return lines
