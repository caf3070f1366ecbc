"""What is known of words and names, kept as hashes: how often a word plays each role, and which phrases are names."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from citedb.crf.arrays import Hashes, Ids, Keys
from citedb.crf.features import KeyIndex
from citedb.jit import kernel
from citedb.segment.tokens import ReferenceTokens, mix, tokenise

ROLES = (
    "family",
    "given",
    "title",
    "title end",
    "journal",
    "abbreviation",
    "book",
    "publisher",
    "place",
    "institution",
)
ROLE_BITS = 3
NAME_KINDS = ("venue", "place", "body", "family")
MARK_BITS = 3 * len(NAME_KINDS)
"""For each kind of name: a token begins one, goes on with one, ends one."""

_LONGEST_NAME = 10
_GOES_ON = 1 << len(NAME_KINDS)


class Table:
    """Small numbers under hashed keys; zero for a key that is not there."""

    def __init__(self, keys: Keys, values: Ids) -> None:
        self.index = KeyIndex(keys)
        self.values = np.append(values, 0).astype(np.int32)

    @classmethod
    def merging(cls, hashes: Sequence[Hashes], flags: Sequence[Ids]) -> "Table":
        keys, places = np.unique(key_of(np.concatenate(hashes)), return_inverse=True)
        values = np.zeros(len(keys), np.int32)
        np.bitwise_or.at(values, places, np.concatenate(flags))
        return cls(keys, values)

    def get(self, hashes: Hashes) -> Ids:
        return self.values.take(self.index.find(key_of(hashes)))


def key_of(hashes: Hashes) -> Keys:
    return (hashes >> 32).astype(np.uint32)


def known_names(names: Mapping[str, Iterable[str]]) -> Table:
    """From names by kind. Case, accents and punctuation do not matter."""
    hashes, flags = [], []
    for kind, found in names.items():
        tokens = tokenise(list(found))
        lengths = np.diff(tokens.offsets)
        first, lengths = tokens.offsets[:-1][lengths <= _LONGEST_NAME], lengths[lengths <= _LONGEST_NAME]
        phrases = np.zeros(len(first), np.int64)
        for place in range(_LONGEST_NAME):
            first, phrases, lengths = (array[lengths > place] for array in (first, phrases, lengths))
            phrases = _extend(phrases, tokens.words[first + place])
            hashes.append(phrases)
            flags.append(np.where(lengths > place + 1, _GOES_ON, 1 << NAME_KINDS.index(kind)).astype(np.int32))
    return Table.merging(hashes, flags)


def settled_names(venues: Iterable[str] = (), families: Iterable[str] = ()) -> Table:
    """Names that a database has settled, for `Parser.parse`. The result pickles."""
    return known_names({"venue": venues, "family": families})


def name_marks(tokens: ReferenceTokens, tables: Sequence[Table]) -> Ids:
    """Marks the longest known name of each kind, from the left. All phrases of one length are looked up at once."""
    lengths = np.zeros((len(tokens.words), len(NAME_KINDS)), np.int32)
    first, phrases = np.arange(len(tokens.words)), _extend(np.zeros_like(tokens.words), tokens.words)
    limits = np.repeat(tokens.offsets[1:], np.diff(tokens.offsets))
    for length in range(1, _LONGEST_NAME + 1):
        flags = tables[0].get(phrases)
        for table in tables[1:]:
            flags |= table.get(phrases)
        for kind in range(len(NAME_KINDS)):
            lengths[first[flags & 1 << kind > 0], kind] = length
        goes_on = np.flatnonzero((flags & _GOES_ON > 0) & (first + length < limits[first]))
        if not len(first := first[goes_on]):
            break
        phrases = _extend(phrases[goes_on], tokens.words[first + length])
    return _marks(lengths)


@kernel
def _extend(phrases: Hashes, words: Hashes) -> Hashes:
    longer = np.empty_like(phrases)
    for index in range(len(words)):
        longer[index] = mix(phrases[index], words[index])
    return longer


@kernel
def _marks(lengths: Ids) -> Ids:
    marks = np.zeros(len(lengths), np.int32)
    for kind in range(lengths.shape[1]):
        covered = 0
        for token in range(len(lengths)):
            end = token + lengths[token, kind]
            if end > max(token, covered):
                marks[token] |= 1 << 3 * kind
                for inner in range(token + 1, end):
                    marks[inner] |= 2 << 3 * kind
                marks[end - 1] |= 4 << 3 * kind
                covered = end
    return marks
