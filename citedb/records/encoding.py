"""Bytes to text, for every file that citedb reads. Line ends become line feeds."""

import codecs
import io
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from citedb.errors import InputError

_WESTERN = "cp1252"
_OTHER_LATIN = ("cp1250", "cp1254", "iso8859-2")
_RARE_LATIN = ("cp1257", "cp1258", "iso8859-4", "iso8859-13")
_COMMON_SIGNS = "\xa0\xad©®°±µ·×§«»‘’“”„–—…•™€".encode(_WESTERN)
"""The Windows pages agree on these, and the detector takes them for letters of rarer pages."""
_CHUNK_BYTES = 1 << 16
_FEWEST_WORDS, _MOST_WORDS = 8, 500
_GARBLED = re.compile(
    r"""[\ufffd] | [ðþÐÞÝ] | ý[a-z]                       # no character at all; Turkish read as Western
    | Ÿ | [a-z][ŠŽŒÐ-Õ€‚ƒ„†‡ˆ‰‹•˜›] | \w[¡-¬¯±³¶¹»-¿÷]\w   # capitals and signs within a word""",
    re.VERBOSE,
)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Files that grew by pasting have such bytes among their UTF-8."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(_WESTERN, "replace"), error.end


codecs.register_error("citedb.western", _as_western)


def text_stream(stream: BinaryIO, named: str | None = None, may_be_wrong: bool = False) -> io.TextIOWrapper:
    """Wraps a seekable stream. `named` is for what is not Unicode and does not declare its encoding."""
    start, head = stream.tell(), stream.read(1 << 12)
    codec: str = json.detect_encoding(head)
    if codec.endswith(("-le", "-be")) and head.count(0) < len(head) / 10:
        codec = "utf-8"  # With no mark, a zero byte at the start is not enough.
    stream.seek(start)
    if codec == "utf-8" and (words := _words_in_a_code_page(stream)):
        from chardetng_py import detect
        from w3lib.encoding import html_body_declared_encoding

        # Programs declare Latin-1 or UTF-8 whatever they write.
        given = named
        with suppress(ValueError):
            declared = code_page(html_body_declared_encoding(head) or "utf-8")
            given = named if declared in (None, _WESTERN) else declared
        words = [word for word in words if not word.translate(None, _COMMON_SIGNS).isascii()]
        codec = code_page(given or (detect(b" ".join([*words, b""])) if words else _WESTERN)) or _WESTERN
        if not given and not may_be_wrong:
            codec = _trusted(codec, words)
    stream.seek(start)
    return io.TextIOWrapper(stream, codec, "citedb.western" if codec.startswith("utf-8") else "replace")


def open_text(path: Path, named: str | None = None, may_be_wrong: bool = False) -> TextIO:
    stream = path.open("rb")
    try:
        return text_stream(stream, named, may_be_wrong)
    except BaseException:
        stream.close()
        raise


def read_text(path: Path, named: str | None = None) -> str:
    """Reads a pipe too."""
    return decode(path.read_bytes(), named)


def decode(data: bytes, named: str | None = None) -> str:
    return text_stream(io.BytesIO(data), named).read()


def glimpse(start: bytes) -> str:
    """The likeliest reading of a file's first bytes, which is good enough to tell its kind."""
    return text_stream(io.BytesIO(start), may_be_wrong=True).read()


def code_page(name: str) -> str | None:
    """The codec for what is commonly called so. None for Unicode, which is recognised without its name."""
    from w3lib.encoding import resolve_encoding

    try:
        codec = resolve_encoding(name.lower().replace("windows-", "cp")) or ""
        if codec.startswith("utf"):
            return None
        if b"a\\n+".decode(codec, "replace") == "a\\n+":
            return codec
    except (LookupError, UnicodeError):
        pass
    raise ValueError(f"{name} is not a known encoding; write one such as windows-1250, macroman or gbk")


def _words_in_a_code_page(stream: BinaryIO) -> list[bytes]:
    """The first words that are not UTF-8, however late they come. None if there is more UTF-8 before them."""
    words: dict[bytes, None] = {}
    surplus, decoder = 0, codecs.getincrementaldecoder("utf-8")("surrogateescape")
    while len(words) < _MOST_WORDS and (chunk := stream.read(_CHUNK_BYTES) + stream.readline(_CHUNK_BYTES)):
        if not chunk.isascii():
            text = decoder.decode(chunk)
            n_strays = len(text) - len(text.encode("utf-8", "ignore").decode())
            surplus += len(text) - len(text.encode("ascii", "ignore")) - 2 * n_strays
            if n_strays:
                words |= dict.fromkeys(word for word in chunk.split() if not word.isascii())
    return list(words)[:_MOST_WORDS] if surplus <= 0 else []


def _trusted(codec: str, words: list[bytes]) -> str:
    """The detector gives no confidence, knows no MacRoman, and cannot tell the Latin pages apart from a few names."""
    telling = [text for word in words if (text := word.decode(codec, "replace")) != word.decode(_WESTERN, "replace")]
    if codec in _RARE_LATIN and len(telling) < _FEWEST_WORDS:
        return _trusted(_WESTERN, words)
    garbled = [text for word in words if _GARBLED.search(text := word.decode(codec, "replace"))]
    is_unproven = codec in _OTHER_LATIN and len(telling) < _FEWEST_WORDS
    if doubtful := garbled if len(garbled) > len(words) / 10 else telling if is_unproven else []:
        raise InputError(
            f"it is not UTF-8, and its encoding is in doubt: as {codec}, a word reads {doubtful[0][:40]!r}. Name it,"
            " such as windows-1250 or macroman, with --encoding or the setting extract.encoding"
        )
    return codec
