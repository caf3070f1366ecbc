"""Profiles -> people, by rounds of canopies and correlation clustering.

In a round, each profile proposes its best match, all pairs within what the proposals connect are scored, and the
clusters become the next round's profiles. So evidence adds up as a person grows, and since a merged profile has the
fullest of its names, "J. Smith" cannot bridge John and Jane.
"""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np

from citedb.coref.canopies import candidate_pairs, canopies_of, distinct_pairs, pair_codes
from citedb.coref.clustering import Weights, connected, correlation_clusters
from citedb.crf.arrays import Indexes, Mask, owners_of, places_within, ranges
from citedb.entities.profiles import COUNT_BITS, HASH_BITS, Clue, Profiles, chosen_of, given_clue, merged

Scorer: TypeAlias = Callable[[Profiles, Indexes, Indexes], Weights]

_MOST_ROUNDS = 12
_MOST_PROPOSALS = 12
_CANDIDATES = 5
_FEW_NAMESAKES = 12
_PROFILES_AT_ONCE = 100_000
_MIXER = np.int64(0x2545F4914F6CDD1D)


class Cites(NamedTuple):
    ends: Indexes
    """(pairs, 2): profiles that citations tie."""
    weights: Weights
    """The log-odds that each adds."""


NO_CITES = Cites(np.empty((0, 2), np.int64), np.empty(0))


def cluster_people(profiles: Profiles, cites: Cites, score: Scorer, is_new: Mask | None = None) -> Indexes:
    """Labels each profile with the lowest one of its person. Those that are not new have been compared before."""
    label = np.arange(len(profiles))
    parts = 1 + len(profiles) // _PROFILES_AT_ONCE
    is_wanted = True if is_new is None or is_new.all() else _within_reach(profiles, is_new) | np.isin(label, cites.ends)
    for part in range(parts):
        _cluster(
            chosen_of(profiles, np.flatnonzero(is_wanted & (profiles.blocks % parts == part))), label, cites, score
        )
    return label


def _within_reach(profiles: Profiles, is_new: Mask) -> Mask:
    """Among many namesakes, one who shares no coauthor, venue or affiliation word with a newcomer is no match."""
    owners, keys = _clue_keys(profiles, but=Clue.TOPIC)
    _, block_of, sizes = np.unique(profiles.blocks, return_inverse=True, return_counts=True)
    reached: Mask = (sizes[block_of] <= _FEW_NAMESAKES) | is_new
    reached[owners[np.isin(keys, keys[is_new[owners]])]] = True
    names = list(zip(profiles.blocks.tolist(), profiles.givens, strict=True))
    full = {name for name in compress(names, is_new) if name[1] and (len(name[1]) > 1 or len(name[1][0]) > 1)}
    reached |= np.array([name in full for name in names])
    return reached


def _clue_keys(profiles: Profiles, but: Clue) -> tuple[Indexes, Indexes]:
    """Profiles and their keys, side by side. Namesakes who share a clue share a key."""
    clues = profiles.entries.astype(np.int64) >> COUNT_BITS
    telling = clues >> HASH_BITS != but
    owners = owners_of(profiles.offsets)[telling]
    return owners, profiles.blocks[owners] + clues[telling] * _MIXER


def _cluster(profiles: Profiles, label: Indexes, cites: Cites, score: Scorer) -> None:
    unsettled = profiles.blocks
    for _ in range(_MOST_ROUNDS):
        blocks, block_of, sizes = np.unique(profiles.blocks, return_inverse=True, return_counts=True)
        active = np.flatnonzero(((sizes > 1) & np.isin(blocks, unsettled))[block_of])
        if not len(active):
            return
        profiles = chosen_of(profiles, active)
        places = profiles.origins
        ends = label[cites.ends]
        is_open = np.isin(ends, places).all(axis=1) & (ends[:, 0] != ends[:, 1])
        lowest = _round(profiles, Cites(np.searchsorted(places, ends[is_open]), cites.weights[is_open]), score)
        renamed = np.arange(len(label))
        renamed[places] = places[lowest]
        label[:] = renamed[label]
        unsettled = profiles.blocks[lowest != np.arange(len(lowest))]
        profiles = merged(profiles, np.unique(lowest, return_inverse=True)[1])


def _round(profiles: Profiles, cites: Cites, score: Scorer) -> Indexes:
    tied, pair_of = np.unique(pair_codes(*cites.ends.T), return_inverse=True)
    strongest = np.zeros(len(tied))
    np.maximum.at(strongest, pair_of, cites.weights)
    # Two prolific namesakes are tied now and then by chance.
    fewer = np.minimum(profiles.facts[tied >> 32, 0], profiles.facts[tied & 0xFFFFFFFF, 0])
    bonus = np.r_[np.minimum(strongest, np.bincount(pair_of, cites.weights, len(tied)) / np.sqrt(fewer)), 0]

    def weigh(first: Indexes, second: Indexes) -> Weights:
        codes = pair_codes(first, second)
        at = np.searchsorted(tied, codes)
        return np.asarray(score(profiles, first, second) + bonus[at] * (np.r_[tied, -1][at] == codes))

    first, second = distinct_pairs(*np.concatenate([candidates(profiles), cites.ends.T], axis=1))
    group = connected(len(profiles), *_proposals(first, second, weigh(first, second)))
    first, second = pairs_within(group)
    return correlation_clusters(len(profiles), first, second, weigh(first, second))


def candidates(profiles: Profiles) -> tuple[Indexes, Indexes]:
    everyone, (owners, keys) = np.arange(len(profiles)), _clue_keys(profiles, but=Clue.RIVAL)
    names = {given: given_clue(given) for given in set(profiles.givens)}
    by_name = profiles.blocks + np.array([names[given] for given in profiles.givens], np.int64) * _MIXER
    canopies = canopies_of(np.r_[owners, everyone, everyone], np.r_[keys, by_name, profiles.blocks], len(profiles))
    first, second = candidate_pairs(canopies, _CANDIDATES)
    same_block = profiles.blocks[first] == profiles.blocks[second]
    return first[same_block], second[same_block]


def _proposals(first: Indexes, second: Indexes, weights: Weights) -> tuple[Indexes, Indexes]:
    """Each item's best positive edge. An item takes only so many, which keeps the groups small."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
    source, target = np.c_[first[order], second[order]].ravel(), np.c_[second[order], first[order]].ravel()
    best = np.sort(np.unique(source, return_index=True)[1])
    taken = best[places_within(target[best]) < _MOST_PROPOSALS]
    return source[taken], target[taken]


def pairs_within(group: Indexes) -> tuple[Indexes, Indexes]:
    order = np.argsort(group, kind="stable")
    later = np.searchsorted(group[order], group[order], side="right") - np.arange(len(order)) - 1
    return np.repeat(order, later), order[ranges(np.arange(len(order)) + 1, later)]
