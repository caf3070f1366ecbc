"""`citedb.text.words` at several times the speed for ASCII, which nearly every value is."""

from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from citedb.text import words

_MARKS = bytes(set(range(256)) - set((ascii_letters + digits).encode()))
_LOWER = bytes.maketrans(ascii_uppercase.encode() + _MARKS, ascii_lowercase.encode() + b" " * len(_MARKS))


def letters(text: str) -> str:
    """The folded letters and digits alone."""
    return text.encode().translate(_LOWER, _MARKS).decode() if text.isascii() else "".join(words(text))


def plain_words(text: str) -> list[str]:
    return text.encode().translate(_LOWER).decode().split() if text.isascii() else words(text)
