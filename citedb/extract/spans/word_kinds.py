"""What was learned of single words from bibliographic records, kept under their hashes."""

from bisect import bisect_left
from functools import cache
from pathlib import Path

import numpy as np

from citedb.crf.features import key_of
from citedb.models import MODELS

UNKNOWN, SELDOM_A_NAME, SOMETIMES_A_NAME, FAMILY_NAME, GIVEN_NAME, EITHER_NAME = range(6)
IN_ORGANISATIONS, CITY, COUNTRY = 1, 2, 3

_file = MODELS / "word_kinds.npz"


def kinds_of(word: str) -> tuple[int, int, int]:
    """Of a folded word: its kind as a name, its kind as a place, and from 0 to 4 how common it is in lower case."""
    keys, kinds = _table(_file)
    place = bisect_left(keys, key := key_of(word))
    packed = kinds[place] if place < len(keys) and keys[place] == key else 0
    return packed & 7, packed >> 3 & 3, packed >> 5


def save_kinds(kinds: dict[str, tuple[int, int, int]], path: Path) -> None:
    """The saved table is the one in use from then on, so that taggers train on what they will be shipped with."""
    global _file
    packed = sorted(
        {key_of(word): name | place << 3 | common << 5 for word, (name, place, common) in kinds.items()}.items()
    )
    keys, values = np.array(packed).T
    np.savez_compressed(path, steps=np.diff(keys, prepend=0).astype(np.uint32), kinds=values.astype(np.uint8))
    _file = path


@cache
def _table(path: Path) -> tuple[memoryview, bytes]:
    with np.load(path) as arrays:
        return np.cumsum(arrays["steps"], dtype=np.uint32).data, arrays["kinds"].tobytes()
