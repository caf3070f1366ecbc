"""A batch of texts as one array, with each character's plain form in the high bits and its kind in the low four."""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np

from citedb.crf.arrays import Ids
from citedb.records.text import fold

SPACE, NEWLINE, MARK, ACCENT, DIGIT, LOWER, UPPER, CASELESS = range(1, 9)
KIND_BITS = 4
KIND = (1 << KIND_BITS) - 1

_DETACHED_ACCENTS = "¨´`ˆ˜ˇ˘˙˚¸˝¯˛\u00ad"
_PLAIN_MARKS = {"―": "—", "—": "—", "−": "-", "。": ".", "、": ",", "…": "…"}

# Filled as characters are met: describing all of Unicode would take a second at every start.
_described = np.zeros(sys.maxunicode + 1, np.int32)


def characters_of(texts: Sequence[str]) -> Ids:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    described = _described.take(codes)
    if not described.all():
        for code in set(codes[described == 0].tolist()):
            plain, kind = _describe(chr(code))
            _described[code] = ord(plain) << KIND_BITS | kind
        described = _described.take(codes)
    return described


def _describe(character: str) -> tuple[str, int]:
    category = unicodedata.category(character)
    if character in _DETACHED_ACCENTS or category[0] == "M":
        return character, ACCENT
    if character.isspace() or category in ("Cc", "Cf"):
        return " ", NEWLINE if character == "\n" else SPACE
    if character.isdigit():
        return str(unicodedata.digit(character)), DIGIT
    if character.islower() or character.isupper():
        return (fold(character) or character)[0], LOWER if character.islower() else UPPER
    if character.isalnum():
        return character, CASELESS
    return _PLAIN_MARKS.get(character, "-" if category == "Pd" else unicodedata.normalize("NFKC", character)[0]), MARK
