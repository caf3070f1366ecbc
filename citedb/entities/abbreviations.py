"""Whether one sequence of words abbreviates another, as "J. Mach. Learn. Res." does its journal's name."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from citedb import models
from citedb.crf.features import key_of

MISMATCH = 100.0

_UNKNOWN_WORD, _UNUSUAL_LENGTH, _CONTRACTION, _ENDING, _WHOLE_WORD, _MISSPELT = 0.3, 0.8, 0.9, 1.2, 1.5, 2.6


def usual_lengths() -> dict[int, int]:
    """For each word of journal names, by its hash, how many of its letters the usual abbreviation keeps."""
    return models.load("abbreviations", _lengths)


def _lengths(words: NDArray[np.uint32], lengths: NDArray[np.uint8]) -> dict[int, int]:
    return dict(zip(words.tolist(), lengths.tolist(), strict=True))


def is_word(text: str) -> bool:
    """Whether it is a whole word, not an abbreviation, as far as can be told."""
    return key_of(text) in usual_lengths() or text.endswith(("a", "e", "i", "o", "u", "ies", "cs"))


def fits(short: str, full: str) -> bool:
    return short == full or _word_cost(short, full) < _WHOLE_WORD


def cost(a: Sequence[str], b: Sequence[str]) -> float:
    """0 for the same words or their usual abbreviations, and more the less usual they are."""
    if len(a) != len(b):
        return 0.0 if "".join(a) == "".join(b) else MISMATCH
    if len(a) == 1:
        # A title of one word is never abbreviated: Cell is not Cellulose.
        return 0.0 if a[0] == b[0] else MISMATCH
    return sum(_word_cost(x, y) if len(x) < len(y) else _word_cost(y, x) for x, y in zip(a, b, strict=True) if x != y)


@lru_cache(maxsize=1 << 16)
def _word_cost(short: str, full: str) -> float:
    if short[0] != full[0] or short.isdigit():
        return MISMATCH
    usual, own = (usual_lengths().get(key_of(word)) for word in (full, short))
    if full.startswith(short):
        if usual == len(short):
            return 0.0
        if full == f"{short}s":
            return _ENDING
        is_whole_word = own is not None and len(short) > 2
        return (_UNKNOWN_WORD if usual is None else _UNUSUAL_LENGTH) + is_whole_word * _WHOLE_WORD
    remaining = iter(full)
    is_contraction = all(letter in remaining for letter in short) and (own is None or len(short) <= 2)
    # A slip, or another transliteration: "Anntenas", "Oberoesterr".
    is_misspelt = None in (usual, own) and len(short) >= 6 and _nearly_begins(short, full)
    return _CONTRACTION if is_contraction else _MISSPELT if is_misspelt else MISMATCH


def _nearly_begins(short: str, full: str) -> bool:
    return any(OSA.distance(short, full[: len(short) + extra]) <= 1 for extra in (-1, 0, 1))
