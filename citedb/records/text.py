"""Small operations on text that every stage needs."""

import os
import re
import unicodedata
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from citedb.records.patterns import ALPHANUMERIC, COMBINING_ACCENT

_COMBINING = re.compile(COMBINING_ACCENT)
_WORD = re.compile(f"{ALPHANUMERIC}+")
_MARKS = bytes(set(range(256)) - set((ascii_letters + digits).encode()))
_LOWER = bytes.maketrans(ascii_uppercase.encode() + _MARKS, ascii_lowercase.encode() + b" " * len(_MARKS))
_WITHOUT_DECOMPOSITION = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def fold(text: str) -> str:
    """Lower case without accents, for comparing."""
    if text.isascii():
        return text.lower()
    return _COMBINING.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_WITHOUT_DECOMPOSITION)


def words(text: str) -> list[str]:
    return text.encode().translate(_LOWER).decode().split() if text.isascii() else _WORD.findall(fold(text))


def letters(text: str) -> str:
    """The folded letters and digits alone."""
    return text.encode().translate(_LOWER, _MARKS).decode() if text.isascii() else "".join(words(text))


def filled_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Tabs and line feeds stay."""
    return _CONTROL.sub("\ufffd", text)


def uri_of(path: str | os.PathLike[str]) -> str:
    """A name that is not valid UTF-8 keeps its odd bytes as escapes."""
    return os.fsencode(path).decode(errors="backslashreplace")
