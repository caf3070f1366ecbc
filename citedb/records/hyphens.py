"""Decides whether a hyphen at the end of a line belongs to the word."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from citedb import models
from citedb.records.patterns import ALPHANUMERIC
from citedb.records.text import fold

_BREAK = re.compile(rf"(?<!{ALPHANUMERIC})({ALPHANUMERIC}+)- +(?=({ALPHANUMERIC}+))")
_CONJUNCTIONS = frozenset({"and", "or", "to", "und", "oder", "bzw", "og", "och", "et", "ou", "versus", "vs"})


def join_broken_words(text: str) -> str:
    """Drops the hyphen of "admis- sions", keeps that of "COVID-19- related", and leaves "pre- and post-" alone."""
    return _BREAK.sub(_joined, text)


def _joined(found: re.Match[str]) -> str:
    first, second = found.groups()
    if second in _CONJUNCTIONS and (second != "to" or keeps_hyphen(first, second)):
        return found[0]
    return f"{first}-" if keeps_hyphen(first, second) else first


def keeps_hyphen(first: str, second: str, known: Sequence[int] | None = None) -> bool:
    """Whether the letters before and after a line-end hyphen are two words. `known` replaces the shipped keys."""
    if len(first) < 2 or len(second) < 2 or not (first.isalpha() and second.isalpha()):
        return True
    if first[-1].isupper() != second[0].isupper() or second.istitle():
        return True
    known = _shipped() if known is None else known
    if _has(known, f"{first}-{second}"):
        return True
    if _has(known, first + second):
        return False
    return (_has(known, f"{first}-") and _has(known, second)) or (_has(known, first) and _has(known, f"-{second}"))


def is_word(letters: str) -> bool:
    return _has(_shipped(), letters)


def key_of(entry: str) -> int:
    """An entry is a word, a compound ("real-time"), or a part that compounds often have ("self-", "-based")."""
    return crc32(fold(entry).encode(errors="replace"))


def _has(known: Sequence[int], entry: str) -> bool:
    key = key_of(entry)
    place = bisect_left(known, key)
    return place < len(known) and known[place] == key


def _shipped() -> Sequence[int]:
    return models.load("hyphens", _keys)


def _keys(steps: Any) -> Sequence[int]:
    keys: Sequence[int] = steps.cumsum(dtype="uint32").data
    return keys
