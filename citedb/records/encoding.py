"""Bytes to text, for every file that citedb reads. Line ends become line feeds."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from citedb.errors import InputError
from citedb.records.code_pages import WESTERN, code_page, doubt_about, is_single_byte, likely_pages

_HEAD_BYTES, _CHUNK_BYTES, _SAMPLE_BYTES = 1 << 12, 1 << 16, 1 << 12
_FEW_STRAYS = 100
"""In bytes of their words. So few are more likely to be characters that a program cut in half."""
_MIXED = "it mixes UTF-8 with {}; split it, or save it as UTF-8"
_WIDE = {"utf-32-le": 4, "utf-32-be": 4, "utf-16-le": 2, "utf-16-be": 2}
_PRINTABLE_ASCII = re.compile("[ -~]")
# Programs declare Latin-1 or ASCII whatever they write.
_DECLARED = re.compile(
    rb"""(?:\A<\?xml[^>]*encoding|<meta\b[^>]*charset)=["']?(?!iso-8859-1\b|us-ascii)([\w-]+)""", re.IGNORECASE
)


class Decoding(NamedTuple):
    codec: str
    mark: int
    """The length of the byte-order mark, which is no part of the text."""
    errors: str = "replace"
    doubt: str = ""
    """Why the text may come out wrong."""

    def trusted(self) -> "Decoding":
        if self.doubt:
            raise InputError(self.doubt)
        return self


def decoding_of(stream: BinaryIO, named: str | None = None) -> Decoding:
    """For the rest of a seekable stream. `named` is for what is not Unicode and does not declare its encoding."""
    start, head = stream.tell(), stream.read(_HEAD_BYTES)
    codec = wide_codec(head) or "utf-8"
    mark = len(bom) if head.startswith(bom := "\ufeff".encode(codec)) else 0
    if codec != "utf-8" or _is_utf8(_chunks(stream, start)):
        return Decoding(codec, mark)
    strays, is_mostly_utf8 = _stray_words(_chunks(stream, start + mark))
    given = _declared(head[mark:]) or (named and code_page(named))
    pages = [given] if given else likely_pages(strays)
    if is_mostly_utf8:
        # Files that grew by pasting mix encodings. Only a page of one byte to a character can be told from UTF-8.
        if is_single_byte(pages[0]):
            return Decoding(codec, mark, _strays_as(pages[0] if len(pages) == 1 else WESTERN))
        return Decoding(codec, mark, _strays_as(WESTERN), _MIXED.format(pages[0]) * (len(strays) > _FEW_STRAYS))
    return Decoding(pages[0], mark, doubt=doubt_about(strays, pages))


def wide_codec(head: bytes) -> str | None:
    """UTF-16 or UTF-32: by its mark, or as the reading in which its zero bytes belong to ASCII characters."""
    marked = next((codec for codec in _WIDE if head.startswith("\ufeff".encode(codec))), None)
    if marked or b"\0" not in head:
        return marked
    ascii_bytes = {
        codec: width * len(_PRINTABLE_ASCII.findall(head.decode(codec, "replace"))) for codec, width in _WIDE.items()
    }
    best = max(ascii_bytes, key=ascii_bytes.__getitem__)
    return best if ascii_bytes[best] > len(head) / 10 else None


def open_text(path: Path, named: str | None = None) -> TextIO:
    """Raises InputError if the encoding is in doubt."""
    with path.open("rb") as stream:
        decoding = decoding_of(stream, named).trusted()
    return _text(path.open("rb"), decoding)


def read_text(path: Path, named: str | None = None) -> str:
    """Reads a pipe too."""
    return decode(path.read_bytes(), named)


def decode(data: bytes, named: str | None = None) -> str:
    return _text(io.BytesIO(data), decoding_of(io.BytesIO(data), named).trusted()).read()


def glimpse(start: bytes) -> str:
    """The likeliest reading of a file's first bytes, which is good enough to tell its kind."""
    return _text(io.BytesIO(start), decoding_of(io.BytesIO(start))).read()


def _text(stream: BinaryIO, decoding: Decoding) -> TextIO:
    stream.seek(decoding.mark)
    return io.TextIOWrapper(stream, decoding.codec, decoding.errors)


def _chunks(stream: BinaryIO, start: int) -> Iterator[bytes]:
    """They end with a line, if lines are of any usual length."""
    stream.seek(start)
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk + stream.readline(_CHUNK_BYTES)


def _is_utf8(chunks: Iterator[bytes]) -> bool:
    """A last character that is cut short counts against it only if it is the only one beyond ASCII."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        are_ascii = [decoder.decode(chunk).isascii() for chunk in chunks]
        decoder.decode(b"", final=all(are_ascii))
    except UnicodeDecodeError:
        return False
    return True


def _stray_words(chunks: Iterator[bytes]) -> tuple[bytes, bool]:
    """The first words that are not UTF-8, and whether the characters that are outnumber the stray bytes so far."""
    words: dict[bytes, None] = {}
    surplus = 0
    for chunk in filterfalse(bytes.isascii, chunks):
        text = chunk.decode("utf-8", "ignore")
        stray_bytes = len(chunk) - len(text.encode())
        surplus += len(text) - len(text.encode("ascii", "ignore")) - stray_bytes
        for word in _beyond_ascii(b" ".join(_beyond_ascii(chunk.split(b"\n"))).split()) if stray_bytes else ():
            if word not in words and word.decode("utf-8", "ignore").encode() != word:
                words[word] = None
        if sum(map(len, words)) > _SAMPLE_BYTES:
            break
    return b" ".join([*words, b""])[:_SAMPLE_BYTES], surplus > 0


def _beyond_ascii(pieces: list[bytes]) -> Iterator[bytes]:
    return filterfalse(bytes.isascii, pieces)


def _declared(head: bytes) -> str | None:
    with suppress(ValueError):
        return code_page(found[1].decode()) if (found := _DECLARED.search(head)) else None
    return None


@cache
def _strays_as(page: str) -> str:
    """Names an error handler that reads in `page` what is not UTF-8."""

    def read(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        return error.object[error.start : error.end].decode(page, "replace"), error.end

    codecs.register_error(f"citedb.{page}", read)
    return f"citedb.{page}"
