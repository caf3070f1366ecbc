"""What the pair model knows of words: how rare each is, and which are forms of one real word."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from citedb.coref.features import Vocabulary
from citedb.coref.profiles import RECORD, hashes_of, profiles_of
from citedb.records import Record
from citedb.records.text import words

_RARITY_SLOTS = 1 << 19
_STEM_SLOTS = 1 << 21
_LEAST_USES = 2
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("z", "s"), ("ph", "f"), (r"(.)\1", r"\1"), (r"re(?=s?$)", "er"))
_ENDINGS = re.compile(r"(?<=...)(?:ation|ion|ing|ies|ied|ical|ic|al|ive|ed|ly|[eys]|is|u[ms]|ue)+$")


def vocabulary_of(records: Sequence[Record], titles: Iterable[str]) -> Vocabulary:
    hashes = profiles_of(records, [None] * len(records), [RECORD] * len(records)).words["hash"]
    counts = np.bincount(hashes % _RARITY_SLOTS, minlength=_RARITY_SLOTS)
    rarity = np.log2(len(records) / (counts + 5)).round().clip(1, None).astype(np.uint8)
    real, stems = real_words(titles), np.zeros(_STEM_SLOTS, np.uint8)
    stems[hashes_of(real) % _STEM_SLOTS] = [1 + crc32(stem(word).encode()) % 255 for word in real]
    return Vocabulary(rarity, stems)


def real_words(titles: Iterable[str]) -> list[str]:
    """The commonest last."""
    uses = Counter(word for title in titles for word in words(title) if word.isascii() and word.isalpha())
    return sorted((word for word, count in uses.items() if count >= _LEAST_USES), key=lambda word: (uses[word], word))


def stem(word: str) -> str:
    """One for "modelling" and "models", or for "behaviour" and "behavioral"."""
    for old, new in _SPELLINGS:
        word = re.sub(old, new, word)
    return _ENDINGS.sub("", word)
