"""Bytes to text, for every file that citedb reads. Line ends become line feeds."""

import codecs
import io
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO

_SAMPLE_BYTES = 1 << 16
_NOT_WESTERN = re.compile("\x00[^\x00]\x00|[\udc80-\udcff]{3}")
_DECLARED = re.compile(r"""<\?xml[^>]*encoding=["']((?:iso-8859-(?!1\b)|windows-125|koi8-)\w+)""", re.IGNORECASE)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Files that grew by pasting mix encodings, and a sample of a large one may be all ASCII."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("citedb.cp1252", _as_windows_1252)


def _encoding(sample: bytes) -> str:
    """Statistics mistake short Western texts for other code pages, so only the rest is left to them."""
    text = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < _SAMPLE_BYTES)[0]
    if _NOT_UTF8.search(text) and (declared := _DECLARED.match(text)):
        with suppress(LookupError):
            return codecs.lookup(declared[1]).name
    if _NOT_WESTERN.search(text):
        from charset_normalizer import from_bytes

        if matches := from_bytes(sample):
            plausible = [name for match in matches for name in match.could_be_from_charset]
            return "cp1252" if "cp1252" in plausible and b"\x00" not in sample else matches[0].encoding
    not_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "cp1252" if 2 * len(_NOT_UTF8.findall(text)) >= not_ascii > 0 else "utf_8"


def text_stream(stream: BinaryIO) -> TextIO:
    """Wraps a seekable stream of bytes."""
    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(len(codecs.BOM_UTF8) if sample.startswith(codecs.BOM_UTF8) else 0)
    return io.TextIOWrapper(stream, _encoding(sample), errors="citedb.cp1252")


def open_text(path: Path) -> TextIO:
    return text_stream(path.open("rb"))


def decode(data: bytes) -> str:
    return text_stream(io.BytesIO(data)).read()


def read_text(path: Path) -> str:
    return decode(path.read_bytes())
