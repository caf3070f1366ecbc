"""The log-odds that two profiles with like names are one person, and what the model knows of names."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.coref.clustering import APART, Weights
from citedb.crf.arrays import Floats, Indexes, Mask, Offsets, distinct
from citedb.entities.person_names import Agreement, Given, agreement, first_names_agreement
from citedb.entities.profiles import (
    COUNT_BITS,
    HASH_BITS,
    MOST_COUNT,
    Clue,
    Profiles,
    family_clue,
    given_clue,
    topic_clue,
)
from citedb.jit import kernel

FREQUENCY_BITS = 21
FREQUENCY_STEPS = 8
"""Frequencies are stored as this many steps for each unit of log(1 + count)."""

_KINDS = len(Clue)
_RAREST = 12.0
_LOW_BITS = (1 << FREQUENCY_BITS) - 1

# Not learned, as the labelled people have one spelling each, and no identifiers.
_SHORTENED = -2.5
_SAME_EMAIL = 10.0
_OTHER_SCOPUS_ID = -5.0
_SLIP, _SLIP_IF_COMMON = -3.0, -0.4
_OTHER_FAMILY_IF_COMMON = -0.6
_REPEAT = -10.0
_COMMON, _ONE_SUBJECT_IF_COMMON = 6.0, -0.5
"""Most databases are on one subject, where sharing it says less for J. Wang than it does in the labelled records."""


class PersonModel(NamedTuple):
    frequencies: NDArray[np.uint8]
    """Of each clue, by the low bits of its hash, in the records that the model learned from."""
    subjects: NDArray[np.uint32]
    """The clues of the commonest title words and venues."""
    vectors: NDArray[np.int8]
    """One for each subject. Those that occur on the same papers point the same way."""
    bodies: NDArray[np.uint32]
    """The clues of organisations' names of one word, and of their acronyms."""
    weights: Weights

    def commonness(self, clues: Indexes) -> Floats:
        return np.asarray(self.frequencies[clues & _LOW_BITS] / FREQUENCY_STEPS, np.float32)

    def family_odds(self, word: str) -> float:
        """The log-odds that a word of a name is the family name."""
        return self._of(family_clue(word)) - self._of(given_clue((word,)))

    def is_ordinary_word(self, word: str) -> bool:
        """Common in titles, and far less so in names."""
        as_name = max(self._of(family_clue(word)), self._of(given_clue((word,))))
        return self._of(topic_clue(word)) > max(as_name + 3, 4) and topic_clue(word) in self.subjects

    def is_body(self, word: str) -> bool:
        return self._of(family_clue(word)) < 3 and family_clue(word) in self.bodies

    def _of(self, clue: int) -> float:
        return self.frequencies.item(clue & _LOW_BITS) / FREQUENCY_STEPS


@cache
def person_model() -> PersonModel:
    return models.load("people", PersonModel)


def log_odds(model: PersonModel, profiles: Profiles, first: Indexes, second: Indexes) -> Weights:
    found = evidence(model, profiles, first, second)
    terms = (weight * feature for weight, feature in zip(model.weights, (*found.support, *found.setting), strict=True))
    return np.maximum(sum(terms, found.offset), APART)


class Evidence(NamedTuple):
    """Of pairs of profiles."""

    support: list[NDArray[Any]]
    """Features that can only speak for a match."""
    setting: list[NDArray[Any]]
    """Features that say how much support a match needs."""
    offset: Weights
    """The part of the log-odds that is not learned."""

    @property
    def features(self) -> Floats:
        return np.array([*self.support, *self.setting], np.float32).T


def evidence(model: PersonModel, profiles: Profiles, first: Indexes, second: Indexes) -> Evidence:
    givens, given_of = distinct(profiles.givens)
    pairs, pair_of = np.unique(given_of[first] << 32 | given_of[second], return_inverse=True)
    verdicts = [_compared(model, givens[pair >> 32], givens[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
    agreed, confirmed, leading, unmatched = np.array(verdicts, np.int8).reshape(-1, 4)[pair_of].T
    size_a, from_a, to_a, middles_a = profiles.facts[first].T
    size_b, from_b, to_b, middles_b = profiles.facts[second].T
    # One paper's middle initial, against that of several, may be a misprint.
    is_slip = (agreed == Agreement.CONFLICT) & (leading != Agreement.CONFLICT) & ((middles_a == 1) != (middles_b == 1))
    is_open = (agreed != Agreement.CONFLICT) | is_slip

    clues = profiles.entries, profiles.offsets, model.frequencies
    shared, product = _overlaps(*clues, first, second, is_open).transpose(1, 2, 0)
    sums, gists = _summaries(*clues, model.subjects, model.vectors)
    (total_a, norm_a), (total_b, norm_b) = (sums[ends].transpose(1, 2, 0) for ends in (first, second))
    least, subject = np.minimum(total_a, total_b), _dots(gists, first, second)
    amount, cosine = np.log1p(shared / _RAREST), np.sqrt(product / np.sqrt(np.maximum(norm_a * norm_b, 1e-9)))
    contained, learned = shared / np.maximum(least, 1e-3), slice(Clue.COAUTHOR, Clue.TOPIC + 1)

    del gists, total_a, total_b, norm_a, norm_b

    given = model.commonness(np.array([given_clue(name) for name in givens], np.int64))[given_of]
    given, family = np.maximum(given[first], given[second]), model.commonness(profiles.families[first])
    gap = np.where((to_a > 0) & (to_b > 0), np.maximum(np.maximum(from_a - to_b, from_b - to_a), 0), 3)
    is_initial, has_addresses = leading == Agreement.INITIAL, least[Clue.AFFILIATION] > 0
    sizes = np.log(np.array([np.minimum(size_a, size_b), np.maximum(size_a, size_b)], np.float32))
    support = [
        *(*amount[learned], *cosine[learned], subject, confirmed),
        *(amount[Clue.COAUTHOR] > 0, contained[Clue.COAUTHOR], amount[Clue.COAUTHOR] * family / 5),
        *(contained[Clue.AFFILIATION], contained[Clue.AFFILIATION] ** 3, cosine[Clue.AFFILIATION] ** 4),
        *(*(subject * sizes), *(cosine[Clue.TOPIC] * sizes), *(cosine[Clue.AFFILIATION] * sizes)),
    ]
    setting = [
        *(np.ones(len(first)), family, ~is_initial * given, ~is_initial * given * family / 10),
        *(is_initial, is_initial * family, *sizes, *(sizes * family / 5), np.log1p(gap)),
        *(has_addresses, *(has_addresses * sizes), least[Clue.COAUTHOR] == 0, np.log1p(least[Clue.COAUTHOR] / _RAREST)),
    ]

    differs, is_repeat = (least > 0) & (shared == 0), (sums[:, 0, Clue.RIVAL] > 0) & ~sums[:, 0, learned].any(axis=1)
    offset = _SHORTENED * (agreed == Agreement.SHORTENED) + is_slip * (_SLIP + _SLIP_IF_COMMON * family)
    offset += _OTHER_FAMILY_IF_COMMON * unmatched * family + _REPEAT * (is_repeat[first] != is_repeat[second])
    offset += _ONE_SUBJECT_IF_COMMON * is_initial * np.maximum(family - _COMMON, 0) * np.clip(2 * subject, 0, 1)
    offset += _SAME_EMAIL * (shared[Clue.EMAIL] > 0) + _OTHER_SCOPUS_ID * differs[Clue.SCOPUS_ID]
    offset[~is_open | (shared[Clue.RIVAL] > 0) | differs[Clue.ORCID]] = APART
    return Evidence(support, setting, offset)


def _compared(model: PersonModel, a: Given, b: Given) -> tuple[Agreement, bool, Agreement, int]:
    """How they agree, whether that is confirmed, how the first names alone agree, and how many have another family."""
    leading = first_names_agreement(a, b) if a and b else Agreement.FULL
    if len(a) < 2 and len(b) < 2:
        return leading, False, leading, 0
    agreed, is_confirmed = agreement(a, b)
    if agreed == leading == Agreement.CONFLICT:
        return agreed, False, leading, 0
    return agreed, is_confirmed, leading, _has_other_family(model, a, b) + _has_other_family(model, b, a)


def _has_other_family(model: PersonModel, own: Given, other: Given) -> bool:
    """Whether it has a part of a double family name that the other lacks."""
    lacking = (word for word in own[1:] if len(word) > 2 and not word.startswith(other[1:]))
    return any(len(own[0]) == 1 or model.family_odds(word) >= 0 for word in lacking)


@kernel
def _rarity(frequencies: NDArray[np.uint8], clue: int) -> float:
    return max(_RAREST - frequencies[clue & _LOW_BITS] / FREQUENCY_STEPS, 0.5)


@kernel
def _overlaps(
    entries: NDArray[np.uint32],
    offsets: Offsets,
    frequencies: NDArray[np.uint8],
    first: Indexes,
    second: Indexes,
    wanted: Mask,
) -> Floats:
    """(pairs, 2, kinds of clue): the rarity of the shared clues, and the product of vectors whose parts are rarity
    times the root of the count."""
    sums = np.zeros((len(first), 2, _KINDS), np.float32)
    for pair in range(len(first)):
        a, b = offsets[first[pair]], offsets[second[pair]]
        while wanted[pair] and a < offsets[first[pair] + 1] and b < offsets[second[pair] + 1]:
            clue_a, clue_b = np.int64(entries[a]) >> COUNT_BITS, np.int64(entries[b]) >> COUNT_BITS
            if clue_a == clue_b:
                rarity = _rarity(frequencies, int(clue_a))
                counts = (entries[a] & MOST_COUNT) * (entries[b] & MOST_COUNT)
                sums[pair, 0, clue_a >> HASH_BITS] += rarity
                sums[pair, 1, clue_a >> HASH_BITS] += rarity * rarity * np.sqrt(counts)
            a += clue_a <= clue_b
            b += clue_b <= clue_a
    return sums


@kernel
def _summaries(
    entries: NDArray[np.uint32],
    offsets: Offsets,
    frequencies: NDArray[np.uint8],
    subjects: NDArray[np.uint32],
    vectors: NDArray[np.int8],
) -> tuple[Floats, Floats]:
    """(profiles, 2, kinds of clue): the rarity of all the clues, and the squared norm of the vector of `_overlaps`.
    Also the direction of each profile's subjects."""
    row_of = np.full(_LOW_BITS + 1, -1, np.int16)
    for row in range(len(subjects)):
        row_of[subjects[row] & _LOW_BITS] = row
    sums = np.zeros((len(offsets) - 1, 2, _KINDS), np.float32)
    gists = np.zeros((len(sums), vectors.shape[1]), np.float32)
    for own in range(len(sums)):
        gist = gists[own]
        for entry in entries[offsets[own] : offsets[own + 1]]:
            clue, count = np.int64(entry) >> COUNT_BITS, entry & MOST_COUNT
            rarity, row = _rarity(frequencies, int(clue)), row_of[clue & _LOW_BITS]
            sums[own, 0, clue >> HASH_BITS] += rarity
            sums[own, 1, clue >> HASH_BITS] += rarity * rarity * count
            if row >= 0 and subjects[row] == clue:
                weight = np.float32(np.sqrt(count))
                for axis in range(len(gist)):
                    gist[axis] += weight * np.float32(vectors[row, axis])
        gist /= np.sqrt(np.sum(gist * gist)) + np.float32(1e-6)
    return sums, gists


@kernel
def _dots(vectors: Floats, first: Indexes, second: Indexes) -> Floats:
    dots = np.zeros(len(first), np.float32)
    for pair in range(len(first)):
        for axis in range(vectors.shape[1]):
            dots[pair] += vectors[first[pair], axis] * vectors[second[pair], axis]
    return dots
