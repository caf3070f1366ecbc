"""What was learned of single words from bibliographic records, kept under their hashes."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.crf.arrays import Keys
from citedb.crf.features import key_of

UNKNOWN, SELDOM_A_NAME, SOMETIMES_A_NAME, FAMILY_NAME, GIVEN_NAME, EITHER_NAME = range(6)
IN_ORGANISATIONS, CITY, COUNTRY = 1, 2, 3


def kinds_of(word: str) -> tuple[int, int, int]:
    """Of a folded word: its kind as a name, its kind as a place, and from 0 to 4 how common it is in lower case."""
    keys, kinds = models.load("word_kinds", _table)
    place = bisect_left(keys, key := key_of(word))
    packed = kinds[place] if place < len(keys) and keys[place] == key else 0
    return packed & 7, packed >> 3 & 3, packed >> 5


def _table(steps: Keys, kinds: NDArray[np.uint8]) -> tuple[memoryview, bytes]:
    return np.cumsum(steps, dtype=np.uint32).data, kinds.tobytes()
