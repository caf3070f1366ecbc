"""A batch of texts as one array, with each character's plain form in the high bits and its kind in the low four."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from citedb.crf.arrays import Ids
from citedb.records.accents import SPACING_ACCENTS
from citedb.records.characters import CharacterTable
from citedb.records.text import fold

SPACE, NEWLINE, MARK, ACCENT, DIGIT, LOWER, UPPER, CASELESS = range(1, 9)
KIND_BITS = 4
KIND = (1 << KIND_BITS) - 1

_PLAIN_MARKS = {"―": "—", "—": "—", "−": "-", "。": ".", "、": ",", "…": "…"}


def characters_of(texts: Sequence[str]) -> Ids:
    return _TABLE.look_up(np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32))


def _describe(character: str) -> tuple[str, int]:
    category = unicodedata.category(character)
    if character in SPACING_ACCENTS or character == "\N{SOFT HYPHEN}" or category[0] == "M":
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


_TABLE = CharacterTable(_describe, KIND_BITS)
