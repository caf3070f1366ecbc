"""The log-odds that two profiles with like names are one person."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.coref.clustering import APART, Weights
from citedb.crf.arrays import Floats, Indexes, Mask, Offsets, distinct
from citedb.entities.person_names import Agreement, agreement
from citedb.entities.profiles import COUNT_BITS, HASH_BITS, MOST_COUNT, Clue, Profiles, given_clue
from citedb.jit import kernel

FREQUENCY_BITS = 21
FREQUENCY_STEPS = 8
"""Frequencies are stored as this many steps for each unit of log(1 + count)."""

_KINDS = len(Clue)
_RAREST = 12.0
_SHORTENED = -2.5
"""Not learned, as no labelled set has both Ken with Kenneth and Jian with Jianxiang."""


class PersonModel(NamedTuple):
    frequencies: NDArray[np.uint8]
    """Of each clue, by the low bits of its hash, in the records that the model learned from."""
    weights: Weights


def person_model() -> PersonModel:
    return models.load("people", PersonModel)


def log_odds(model: PersonModel, profiles: Profiles, first: Indexes, second: Indexes) -> Weights:
    features, offset = evidence(model.frequencies, profiles, first, second)
    return np.maximum(features @ model.weights + offset, APART)


def evidence(
    frequencies: NDArray[np.uint8], profiles: Profiles, first: Indexes, second: Indexes
) -> tuple[Floats, Weights]:
    """The features of each pair, and the part of its log-odds that is not learned."""
    givens, given_of = distinct(profiles.givens)
    pairs, pair_of = np.unique(given_of[first] << 32 | given_of[second], return_inverse=True)
    verdicts = [agreement(givens[pair >> 32], givens[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
    agreed, confirmed = np.array(verdicts, np.int8).reshape(-1, 2)[pair_of].T

    def commonness(clues: Indexes) -> Floats:
        return np.asarray(frequencies[clues & ((1 << FREQUENCY_BITS) - 1)] / FREQUENCY_STEPS, np.float32)

    given = commonness(np.array([given_clue(name) for name in givens], np.int64))[given_of]
    given, family = np.maximum(given[first], given[second]), commonness(profiles.families[first])
    sums = _overlaps(profiles.entries, profiles.offsets, frequencies, first, second, agreed != Agreement.CONFLICT)
    shared, product, norm_a, norm_b = sums.transpose(1, 2, 0)
    cosine = product / np.sqrt(np.maximum(norm_a * norm_b, 1e-9))
    (size_a, from_a, to_a), (size_b, from_b, to_b) = profiles.facts[first].T, profiles.facts[second].T
    gap = np.where((to_a > 0) & (to_b > 0), np.maximum(np.maximum(from_a - to_b, from_b - to_a), 0), 3)
    is_initial = agreed == Agreement.INITIAL
    columns = [
        np.ones(len(first)),
        *(family, ~is_initial * given, ~is_initial * given * family / 10, is_initial, is_initial * family, confirmed),
        *(np.log(np.minimum(size_a, size_b)), np.log(np.maximum(size_a, size_b)), np.log1p(gap)),
        *np.log1p(shared[1:] / _RAREST),
        *np.sqrt(cosine[1:]),
        cosine[Clue.AFFILIATION] ** 2,
        np.minimum(norm_a, norm_b)[Clue.AFFILIATION] > 0,
        np.log1p(np.sqrt(np.minimum(norm_a, norm_b)[Clue.COAUTHOR]) / _RAREST),
    ]
    offset = np.where(agreed == Agreement.SHORTENED, _SHORTENED, 0.0)
    offset[(agreed == Agreement.CONFLICT) | (shared[Clue.RIVAL] > 0)] = APART
    return np.array(columns, np.float32).T, offset


@kernel
def _overlaps(
    entries: NDArray[np.uint32],
    offsets: Offsets,
    frequencies: NDArray[np.uint8],
    first: Indexes,
    second: Indexes,
    wanted: Mask,
) -> Floats:
    """(pairs, 4, kinds of clue): the rarity of the shared clues, and the product and both squared norms of vectors
    whose parts are rarity times the root of the count."""
    sums = np.zeros((len(first), 4, _KINDS), np.float32)
    for pair in range(len(first)):
        if not wanted[pair]:
            continue
        a, end_a = offsets[first[pair]], offsets[first[pair] + 1]
        b, end_b = offsets[second[pair]], offsets[second[pair] + 1]
        while a < end_a or b < end_b:
            clue_a = np.int64(entries[a]) >> COUNT_BITS if a < end_a else 1 << 32
            clue_b = np.int64(entries[b]) >> COUNT_BITS if b < end_b else 1 << 32
            clue = min(clue_a, clue_b)
            kind = clue >> HASH_BITS
            rarity = max(_RAREST - frequencies[clue & ((1 << FREQUENCY_BITS) - 1)] / FREQUENCY_STEPS, 0.5)
            count_a = entries[a] & MOST_COUNT if clue_a == clue else 0
            count_b = entries[b] & MOST_COUNT if clue_b == clue else 0
            if clue_a == clue_b:
                sums[pair, 0, kind] += rarity
                sums[pair, 1, kind] += rarity * rarity * np.sqrt(count_a * count_b)
            sums[pair, 2, kind] += rarity * rarity * count_a
            sums[pair, 3, kind] += rarity * rarity * count_b
            a += clue_a == clue
            b += clue_b == clue
    return sums
