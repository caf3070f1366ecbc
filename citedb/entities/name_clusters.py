"""Clusters things that have names and perhaps identifiers, with the canopies and clustering that papers use."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple, TypeAlias

import numpy as np

from citedb.coref.canopies import candidate_pairs, canopies_of, distinct_pairs, pair_codes
from citedb.coref.clustering import APART, Weights, connected, correlation_clusters
from citedb.crf.arrays import Indexes, distinct, places_within, select
from citedb.entities.people import pairs_within
from citedb.entities.stored import Identifiers

Weigh: TypeAlias = Callable[[Indexes, Indexes], Weights]
"""For pairs of forms, like log-odds that they name one thing: `SAME` at most."""
AreApart: TypeAlias = Callable[[Set[str], Set[str], int, int], bool]
"""Whether two sets of identifiers that share none, each given with a form, belong to different things."""

SAME = 4.0
ALIKE = 3.5
"""What an alias needs, and what two names need if their identifiers differ but may be of one thing."""
SURE = 1.5
"""A lesser weight counts only where it points to one cluster alone: an acronym often fits several names."""

_CLEAR_LEAD = 1.5
_LARGEST_GROUP = 150
_ROUNDS = 12
_VOTERS = 6
_MANY, _RIVALS = 3, 8


class Named(NamedTuple):
    """A thing to cluster. Its names are places among the forms."""

    form: int
    papers: int
    identifiers: Identifiers = ()
    aliases: tuple[int, ...] = ()


def cluster_named(
    things: Sequence[Named],
    keys: tuple[Indexes, Indexes],
    lengths: Indexes,
    weigh: Weigh,
    are_apart: AreApart,
    by_consensus: bool,
) -> Indexes:
    """Labels each thing with the lowest one of its cluster. `keys` and `lengths` are those of the forms.

    Things that share an identifier are one node, which is as near to another as the nearest of their names are.
    Sure pairs make clusters, which doubtful ones may join: by one pair, or `by_consensus` of the names on both sides.
    """
    names = _Names(things, weigh, are_apart)
    first, second = names.candidates(candidate_pairs(canopies_of(*keys, len(lengths))))
    weights = names.weigh(first, second)
    near = (weights >= SURE) | (names.form[first] == names.form[second])
    label = _sure_clusters(names, first[near], second[near])[names.node]

    doubtful = (weights > 0) & ((weights < SURE) | by_consensus)
    first, second, weights, lengths = first[doubtful], second[doubtful], weights[doubtful], lengths[names.form]
    if by_consensus:
        label = _taught(names, label, first[weights == SAME], second[weights == SAME], things)
        first, second = np.c_[(first, second), names.rivals_of_the_many(label, keys)]
    for _ in range(_ROUNDS if by_consensus else 1):
        if by_consensus:
            offers = _consensus(names, label, distinct_pairs(label[first], label[second]), lengths)
        else:
            shorter, fuller = label[np.where(lengths[first] <= lengths[second], [first, second], [second, first])]
            offers = shorter[shorter != fuller], fuller[shorter != fuller], weights[shorter != fuller]
        joins = _clear_favourites(*offers, np.bincount(label, names.papers, len(things)).astype(np.float64))
        if by_consensus:
            # A cluster that moves is weighed anew before any follows it.
            joins = {short: full for short, full in joins.items() if full not in joins}
        if not joins:
            break
        label = _heirs(label[names.of_things], joins, things)[label]
    clusters: Indexes = label[names.of_things]
    return clusters


class _Names:
    """The distinct names of each node."""

    def __init__(self, things: Sequence[Named], weigh: Weigh, are_apart: AreApart) -> None:
        self._weigh, self._are_apart, self.count = weigh, are_apart, len(things)
        first_with: dict[object, int] = {}
        ties = [
            (at, first_with.setdefault(tie, at))
            for at, thing in enumerate(things)
            for tie in thing.identifiers or [thing.form]
        ]
        nodes = connected(len(things), *_columns(ties, 2)).tolist()
        own = [(node, thing.form, False) for node, thing in zip(nodes, things, strict=True)]
        aliases = [(node, form, True) for node, thing in zip(nodes, things, strict=True) for form in thing.aliases]
        rows, places = distinct(own + aliases)
        self.of_things = places[: len(things)]
        self.node, self.form, self.is_alias = _columns(rows, 3)
        _, self._leader = np.unique(self.form, return_index=True)
        self.papers = np.bincount(self.of_things, [thing.papers for thing in things], len(rows))
        self._identifiers = _pooled(nodes, things)
        self._is_identified = np.isin(self.node, list(self._identifiers))

    def candidates(self, forms: tuple[Indexes, Indexes]) -> tuple[Indexes, Indexes]:
        """From pairs of forms. The first name with a form stands for it, and meets the others that have it."""
        leader = self._leader
        others = np.flatnonzero(leader[self.form] != np.arange(len(self.form)))
        return np.r_[leader[forms[0]], leader[self.form[others]]], np.r_[leader[forms[1]], others]

    def rivals_of_the_many(self, label: Indexes, keys: tuple[Indexes, Indexes]) -> Indexes:
        """More candidates, as the nearest to a name with many spellings are only those."""
        pairs = np.array(candidate_pairs(canopies_of(label[self._leader[keys[0]]], keys[1], self.count), _RIVALS))
        return self.of_things.take(pairs[:, np.bincount(label)[pairs].min(axis=0) >= _MANY])

    def weigh(self, first: Indexes, second: Indexes) -> Weights:
        codes, places = np.unique(pair_codes(self.form[first], self.form[second]), return_inverse=True)
        weights = self._weigh(codes >> 32, codes & 0xFFFFFFFF)[places]
        aliases = self.is_alias[first] + self.is_alias[second]
        weights[(aliases == 2) | ((aliases == 1) & (weights < ALIKE))] = -SAME
        rivals = self._is_identified[first] & self._is_identified[second] & (self.node[first] != self.node[second])
        for pair in np.flatnonzero(rivals).tolist():
            a, b = first[pair], second[pair]
            own, other = self._identifiers[self.node[a]], self._identifiers[self.node[b]]
            if _share_a_scheme(own, other) and (
                weights[pair] < ALIKE or self._are_apart(own, other, self.form[a], self.form[b])
            ):
                weights[pair] = APART
        return weights


def _sure_clusters(names: _Names, first: Indexes, second: Indexes) -> Indexes:
    count = names.count
    group = connected(count, names.node[first], names.node[second])
    # Only names of little meaning chain into a large group. It is judged in parts, to bound the pairs.
    nodes = np.unique(names.node)
    group[nodes] += places_within(group[nodes]) // _LARGEST_GROUP * count
    bounded = np.flatnonzero(places_within(names.node) < _LARGEST_GROUP)
    first, second = (bounded[ends] for ends in pairs_within(group[names.node[bounded]]))
    between = names.node[first] != names.node[second]
    first, second = first[between], second[between]
    codes, pair = np.unique(pair_codes(names.node[first], names.node[second]), return_inverse=True)
    weights = np.full(len(codes), APART)
    np.maximum.at(weights, pair, names.weigh(first, second))
    first, second = codes >> 32, codes & 0xFFFFFFFF
    # Sharpened, so that a name goes with its best match and not with the larger number of fair ones.
    # Between equals, it goes with the one that has more papers.
    papers = np.bincount(names.node, names.papers, count)
    sharpened = (weights.clip(0) / SAME) ** 8 * (1 + 1e-4 * np.log1p(papers[first] + papers[second]))
    return correlation_clusters(count, first, second, np.select([weights > 0, weights > APART], [sharpened, -1], APART))


def _taught(names: _Names, label: Indexes, first: Indexes, second: Indexes, things: Sequence[Named]) -> Indexes:
    """A name that is another's alias, word for word, takes its whole cluster there."""
    name, alias = np.where(names.is_alias[second], [first, second], [second, first])
    chosen = (names.is_alias[alias] > 0) & (label[name] != label[alias])
    size = np.bincount(label, names.papers, names.count).astype(np.float64)
    joins = _clear_favourites(label[name[chosen]], label[alias[chosen]], np.ones(chosen.sum()), size)
    return _heirs(label[names.of_things], joins, things)[label]


def _consensus(
    names: _Names, label: Indexes, pairs: tuple[Indexes, Indexes], lengths: Indexes
) -> tuple[Indexes, Indexes, Weights]:
    """Those pairs of clusters whose most used names are alike on average, the one with the shorter names first."""
    order = np.lexsort((-names.papers, label))
    order = order[names.is_alias[order] == 0]
    voters = order[places_within(label[order]) < _VOTERS]
    offsets = np.searchsorted(label[voters], np.arange(names.count + 1))
    own, own_offsets = select(offsets, pairs[0])
    pair = np.repeat(np.arange(len(pairs[0])), np.diff(own_offsets))
    other, other_offsets = select(offsets, pairs[1][pair])
    first, second = voters[np.repeat(own, np.diff(other_offsets))], voters[other]
    pair, votes = np.repeat(pair, np.diff(other_offsets)), np.sqrt(1 + names.papers[first] * names.papers[second])
    mean = np.bincount(pair, votes * names.weigh(first, second)) / np.bincount(pair, votes)
    longest = np.zeros(names.count, np.int64)
    np.maximum.at(longest, label[voters], lengths[voters])
    shorter, fuller = np.where(longest[pairs[0]] <= longest[pairs[1]], pairs, pairs[::-1])
    return shorter[mean > 0], fuller[mean > 0], mean[mean > 0]


def _clear_favourites(shorter: Indexes, fuller: Indexes, weights: Weights, size: Weights) -> dict[int, int]:
    """The shorter name of a doubtful pair joins the cluster that it fits best, if no other comes near.
    A much-used name is the likelier meaning."""
    offers: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for short, full, merit in zip(shorter.tolist(), fuller.tolist(), weights**4 * np.sqrt(size[fuller]), strict=True):
        offers[short][full] = max(offers[short].get(full, 0), merit)
    joins = {}
    for short, offered in offers.items():
        best, *others = sorted(offered, key=offered.__getitem__, reverse=True)
        if not others or offered[best] > _CLEAR_LEAD * offered[others[0]]:
            joins[short] = best
    return joins


def _heirs(label: Indexes, joins: Mapping[int, int], things: Sequence[Named]) -> Indexes:
    """The new label for each old one. A doubtful join never brings together different identifiers of one scheme."""
    held, heir, made = _pooled(label.tolist(), things), dict[int, int](), []
    for join in joins.items():
        a, b = join
        while a in heir or b in heir:
            a, b = heir.get(a, a), heir.get(b, b)
        if a != b and not _share_a_scheme(held[a], held[b]):
            heir[a] = b
            held[b] |= held[a]
            made.append(join)
    return connected(len(label), *_columns(made, 2))


def _pooled(labels: Sequence[int], things: Sequence[Named]) -> defaultdict[int, set[str]]:
    held: defaultdict[int, set[str]] = defaultdict(set)
    for label, thing in zip(labels, things, strict=True):
        if thing.identifiers:
            held[label].update(thing.identifiers)
    return held


def _share_a_scheme(a: Set[str], b: Set[str]) -> bool:
    return not {each.partition(":")[0] for each in a}.isdisjoint(each.partition(":")[0] for each in b)


def _columns(rows: Sequence[tuple[int, ...]], width: int) -> Indexes:
    return np.array(rows, np.int64).reshape(-1, width).T.copy()
