"""What a file's first bytes say about its kind."""

import mmap
import re
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

OfficeKind: TypeAlias = Literal["docx", "odt", "rtf", "doc", "xlsx", "ods", "xls", "encrypted", "other"]

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
ZIP_ERRORS = (EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
IMAGES = (b"\x89PNG", b"\xff\xd8\xff")
RTF = b"{\\rtf"
_BINARY_EPS = b"\xc5\xd0\xd3\xc6"
NOT_TEXT = (b"%PDF", b"%!PS", _BINARY_EPS, GZIP, ZIP, OLD_OFFICE, RTF, *IMAGES)

_POSTSCRIPT = re.compile(rb"[\x04\s]*%!|\x1b%-12345X.*?%!PS|" + _BINARY_EPS, re.DOTALL)
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."
_OPEN_DOCUMENT_KINDS: dict[bytes, OfficeKind] = {b"text": "odt", b"spreadsheet": "ods"}
_OLD_OFFICE_STREAMS: dict[str, OfficeKind] = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "EncryptedPackage": "encrypted",
    "PowerPoint Document": "other",
}


def is_pdf(start: bytes) -> bool:
    """Viewers allow other bytes before the signature."""
    return b"%PDF-" in start[:1024]


def is_postscript(start: bytes) -> bool:
    """Plain, behind a printer's job header, or as EPS with a preview."""
    return bool(_POSTSCRIPT.match(start[:4096]))


def office_kind(path: Path) -> OfficeKind | None:
    """By content. Slides and e-books are `other`. A plain ZIP archive is None, and so is what cannot be opened."""
    try:
        with path.open("rb") as file:
            start = file.read(512)
            if start.startswith(ZIP):
                return _zipped_kind(zipfile.ZipFile(file))
            if start.startswith(OLD_OFFICE):
                return _old_office_kind(file, start)
            return "rtf" if start.startswith(RTF) else None
    except (OSError, *ZIP_ERRORS):
        return None


def _zipped_kind(archive: zipfile.ZipFile) -> OfficeKind | None:
    names = archive.namelist()
    if "[Content_Types].xml" in names:
        folders = {name.partition("/")[0] for name in names}
        return "docx" if "word" in folders else "xlsx" if "xl" in folders else "other"
    if "mimetype" in names:
        # zipfile puts no bound on what one block of the other methods expands to.
        if archive.getinfo("mimetype").compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return "other"
        with archive.open("mimetype") as declared:
            kind = declared.read(100).strip().removeprefix(_OPEN_DOCUMENT).removesuffix(b"-template")
        return _OPEN_DOCUMENT_KINDS.get(kind, "other")
    return "other" if "Index/Document.iwa" in names else None


def _old_office_kind(file: BinaryIO, header: bytes) -> OfficeKind:
    """By the first telling name in the file's directory. Those of embedded objects come later."""
    sector_shift, first_sector = int.from_bytes(header[30:31], "little"), int.from_bytes(header[48:52], "little")
    names = b"|".join(f"{name}\0".encode("utf-16-le") for name in _OLD_OFFICE_STREAMS)
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        found = re.compile(names).search(content, min((first_sector + 1) << sector_shift, len(content)))
        return _OLD_OFFICE_STREAMS[found[0].decode("utf-16-le").rstrip("\0")] if found else "other"
