"""Sparse features of a batch of sequences. A feature is known by a 32-bit hash, so no word is stored in a model."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from citedb.crf.arrays import Floats, Ids, Keys, Offsets, offsets_of
from citedb.jit import float_kernel, kernel


class Features(NamedTuple):
    """Build one with `hash_features`, or from your own arrays: any uint32 can be a key."""

    keys: Keys
    starts: Offsets
    """[tokens + 1]: where each token's features start among the keys."""
    offsets: Offsets
    """[sequences + 1]: where each sequence starts among the tokens."""
    values: Floats | None = None
    """One for each key; None for all ones."""

    def dense_values(self) -> Floats:
        return np.ones(len(self.keys), np.float32) if self.values is None else self.values


def key_of(name: str) -> int:
    return crc32(name.encode("utf-8", "surrogatepass"))


def hash_features(sequences: Sequence[Sequence[Sequence[str]]]) -> Features:
    """Each token is a list of feature names."""
    tokens = [token for sequence in sequences for token in sequence]
    keys = np.array([key_of(name) for token in tokens for name in token], np.uint32)
    return Features(keys, offsets_of(map(len, tokens)), offsets_of(map(len, sequences)))


def concatenate(batches: Sequence[Features]) -> Features:
    valued = any(batch.values is not None for batch in batches)
    return Features(
        np.concatenate([batch.keys for batch in batches]),
        offsets_of(np.concatenate([np.diff(batch.starts) for batch in batches])),
        offsets_of(np.concatenate([np.diff(batch.offsets) for batch in batches])),
        np.concatenate([batch.dense_values() for batch in batches]) if valued else None,
    )


class KeyIndex:
    """Finds the places of keys in an array of distinct ones."""

    def __init__(self, keys: Keys) -> None:
        self.keys = np.ascontiguousarray(keys, np.uint32)
        self._slots = np.full(1 << (2 * len(keys) + 1).bit_length(), -1, np.int32)
        _probe(self._slots, self.keys, self.keys, True)

    def find(self, keys: Keys) -> Ids:
        """-1 for a key that is not there."""
        return _probe(self._slots, self.keys, np.ascontiguousarray(keys, np.uint32), False)


@kernel
def _probe(slots: Ids, known: Keys, keys: Keys, insert: bool) -> Ids:
    places = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        slot = (np.int64(keys[index]) * 0x61C88647 >> 20) & (len(slots) - 1)
        while slots[slot] >= 0 and known[slots[slot]] != keys[index]:
            slot = (slot + 1) & (len(slots) - 1)
        if insert:
            slots[slot] = index
        places[index] = slots[slot]
    return places


@float_kernel
def sum_rows(table: Floats, rows: Ids, values: Floats, starts: Offsets) -> Floats:
    """For each token, the sum of its rows of `table` times their values. Row -1 is skipped."""
    sums = np.zeros((len(starts) - 1, table.shape[1]), np.float32)
    for token in range(len(sums)):
        for entry in range(starts[token], starts[token + 1]):
            row, value = rows[entry], values[entry]
            if row >= 0:
                for column in range(table.shape[1]):
                    sums[token, column] += value * table[row, column]
    return sums


@float_kernel
def spread_rows(table: Floats, rows: Ids, values: Floats, starts: Offsets, sums: Floats) -> None:
    """The transpose of `sum_rows`: adds each token's row of `sums` to its rows of `table`."""
    for token in range(len(sums)):
        for entry in range(starts[token], starts[token + 1]):
            row, value = rows[entry], values[entry]
            if row >= 0:
                for column in range(table.shape[1]):
                    table[row, column] += value * sums[token, column]
