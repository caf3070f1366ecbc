"""What a file's first bytes say about its kind."""

import re

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
IMAGES = (b"\x89PNG", b"\xff\xd8\xff")
_BINARY_EPS = b"\xc5\xd0\xd3\xc6"
NOT_TEXT = (b"%PDF", b"%!PS", _BINARY_EPS, GZIP, ZIP, OLD_OFFICE, *IMAGES)

_POSTSCRIPT = re.compile(rb"[\x04\s]*%!|\x1b%-12345X.*?%!PS|" + _BINARY_EPS, re.DOTALL)


def is_pdf(start: bytes) -> bool:
    """Viewers allow other bytes before the signature."""
    return b"%PDF-" in start[:1024]


def is_postscript(start: bytes) -> bool:
    """Plain, behind a printer's job header, or as EPS with a preview."""
    return bool(_POSTSCRIPT.match(start[:4096]))
