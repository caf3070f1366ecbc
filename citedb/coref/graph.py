"""The scored pairs of a batch: few enough for a million mentions, and complete enough to cluster by."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.canopies import Canopies, candidate_pairs, canopies_of, distinct_pairs, leaders, pair_codes
from citedb.coref.clustering import APART, SURE, Weights, connected, correlation_clusters
from citedb.coref.nodes import Nodes
from citedb.crf.arrays import Indexes, Mask, owners_of, places_within, ranges

Scorer = Callable[[Indexes, Indexes], Weights]
"""Pairs of nodes to their weights."""

_KEPT_FOLLOWERS = 2
_HUB_PASSES = 3
_CANDIDATES = 6
_LANDMARKS = 8
_MOST_ROUNDS = 8


@dataclass(slots=True)
class PairGraph:
    """A node that is surely the same as a much-cited hub follows it, and only the others have edges."""

    nodes: Nodes
    score: Scorer
    hub: Indexes
    """The node itself, unless it follows another."""
    hub_weight: Weights
    codes: Indexes = field(default_factory=lambda: np.empty(0, np.int64))
    """The edges, as ascending `pair_codes`."""
    weights: Weights = field(default_factory=lambda: np.empty(0))
    overruled: Indexes = field(default_factory=lambda: np.empty(0, np.int64))
    """The codes of the edges whose weights no longer come from the mentions' words alone."""
    label: Indexes | None = None
    """The last partition, whose inner pairs have been scored."""

    @property
    def ends(self) -> tuple[Indexes, Indexes]:
        return self.codes >> 32, self.codes & 0xFFFFFFFF

    @property
    def mass(self) -> Weights:
        return np.bincount(self.hub, self.nodes.mass, len(self.hub)).astype(np.float64)

    def add(self, first: Indexes, second: Indexes) -> bool:
        """Scores the pairs that are not edges yet, and says whether there were any."""
        codes = pair_codes(*distinct_pairs(first, second))
        at = np.searchsorted(self.codes, codes)
        is_new = np.append(self.codes, -1)[at] != codes
        codes, at = codes[is_new], at[is_new]
        weights = self.score(codes >> 32, codes & 0xFFFFFFFF)
        self.codes, self.weights = np.insert(self.codes, at, codes), np.insert(self.weights, at, weights)
        return bool(len(codes))

    def overrule(self, first: Indexes, second: Indexes, change: Callable[[Weights], Weights]) -> bool:
        """Changes these pairs' weights, in the order of their codes and each only once. True if there were any."""
        codes = np.setdiff1d(pair_codes(first, second)[first != second], self.overruled)
        if not len(codes):
            return False
        first, second = codes >> 32, codes & 0xFFFFFFFF
        followers = np.setdiff1d(np.append(first, second), np.flatnonzero(self.hub == np.arange(len(self.hub))))
        self.add(np.append(first, followers), np.append(second, self.hub[followers]))
        self.hub[followers] = followers
        edges = np.searchsorted(self.codes, codes)
        self.weights[edges] = np.maximum(change(self.weights[edges]), APART)
        self.overruled = np.union1d(self.overruled, codes)
        return True

    def favour(self, label: Indexes, first: Indexes, second: Indexes, gains: Weights) -> bool:
        """Raises all edges between the clusters of each pair, by the mean gain of such pairs, as those edges only
        repeat each other's evidence. True if there were any."""
        if not len(first):
            return False
        self.add(self.hub[first], self.hub[second])
        joined = connected(len(label), label[first], label[second])[label]
        self.complete(joined, np.flatnonzero(np.isin(joined, joined[first])))
        papers, place = np.unique(pair_codes(label[first], label[second]), return_inverse=True)
        means = np.bincount(place, gains) / np.bincount(place)
        first, second = self.ends
        between = pair_codes(label[first], label[second])
        edges = np.flatnonzero(np.isin(between, papers) & (self.weights > APART) & ~np.isin(self.codes, self.overruled))
        added = means[np.searchsorted(papers, between[edges])]
        return self.overrule(first[edges], second[edges], lambda weights: weights + added)

    def closure(self) -> Indexes:
        first, second = self.ends
        return connected(len(self.hub), first[self.weights > 0], second[self.weights > 0])[self.hub]

    def clusters(self) -> Indexes:
        """Labels each node with the lowest of its paper. Pairs that a cluster brings together are scored first."""
        if self.label is None:
            self.label = self.closure()
            self.complete(self.label)
        label = self.label
        for _ in range(_MOST_ROUNDS):
            before, label = label, correlation_clusters(len(self.hub), *self.ends, self.weights, self.mass)[self.hub]
            if not self.complete(label, np.flatnonzero(regrouped_nodes(before, label))):
                break
        self.label = label
        return label

    def complete(self, label: Indexes, among: Indexes | None = None) -> bool:
        """Scores each member of a cluster against its weightiest few, and each DOI or designation against one."""
        members = np.arange(len(label)) if among is None else among
        members = members[self.hub[members] == members]
        members = members[np.lexsort((-self.mass[members], label[members]))]
        places = places_within(label[members])
        counts = np.minimum(places, _LANDMARKS)
        landmarks = members[ranges(np.arange(len(members)) - places, counts)]
        first, second = [np.repeat(members, counts)], [landmarks]
        for stated in self.nodes.doi_length, self.nodes.n_designations:
            holders = members[stated[members] > 0]
            holders = holders[np.lexsort((-stated[holders], label[holders]))]
            first.append(holders)
            second.append(holders[np.arange(len(holders)) - places_within(label[holders])])
        return self.add(np.concatenate(first), np.concatenate(second))


def regrouped_nodes(before: Indexes, after: Indexes) -> Mask:
    """The nodes whose cluster has other members than before. Each label is its cluster's lowest node."""
    changed = np.zeros(len(before), np.bool_)
    changed[before[before != after]] = changed[after[before != after]] = True
    return changed[after]


def node_canopies(blocked: Blocked, nodes: Nodes) -> Canopies:
    return canopies_of(*blocked.keys(nodes.rows), len(nodes.rows))


def bare_graph(nodes: Nodes, score: Scorer) -> PairGraph:
    return PairGraph(nodes, score, np.arange(len(nodes.rows)), np.zeros(len(nodes.rows)))


def graph_of(nodes: Nodes, canopies: Canopies, score: Scorer) -> PairGraph:
    graph = bare_graph(nodes, score)
    free = np.ones(len(nodes.rows), np.bool_)
    for _ in range(_HUB_PASSES):
        canopies = _follow_hubs(graph, canopies, free)
    graph.add(*candidate_pairs(canopies, _CANDIDATES))
    # One paper's mentions can fill all of a node's few places, so whole clusters get candidates too.
    graph.add(*candidate_pairs(_regrouped(canopies, graph.clusters()), _CANDIDATES))
    return graph


def _regrouped(canopies: Canopies, group: Indexes) -> Canopies:
    """The canopies once node i has handed its keys to node group[i]."""
    return canopies_of(group[canopies.members], owners_of(canopies.member_start), len(group))


def _follow_hubs(graph: PairGraph, canopies: Canopies, free: Mask) -> Canopies:
    """Hubs keep their first followers as nodes of their own, so a paper with few mentions has all its pairs scored."""
    leader = leaders(canopies)
    led = np.flatnonzero(free & (leader != np.arange(len(leader))))
    # A follower's DOI and designations are out of sight, so they may say no more than its hub's.
    for stated in graph.nodes.doi_length, graph.nodes.n_designations:
        led = led[stated[led] <= stated[leader[led]]]
    led = led[np.bincount(leader[led], minlength=len(leader))[leader[led]] > _KEPT_FOLLOWERS]
    weights = graph.score(leader[led], led)
    sure = np.flatnonzero(weights >= SURE)
    sure = sure[places_within(leader[led[sure]]) >= _KEPT_FOLLOWERS]
    free[leader[led[sure]]] = False
    sure = sure[free[led[sure]]]
    graph.hub[led[sure]], graph.hub_weight[led[sure]] = leader[led[sure]], weights[sure]
    return _regrouped(canopies, graph.hub) if len(sure) else canopies
