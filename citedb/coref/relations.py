"""What the mentions' places say beside their words: who cites whom, and what earlier nights have joined."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from citedb.coref.cascade import UNDECIDED
from citedb.coref.clustering import APART
from citedb.coref.features import Features, are_in_one_place
from citedb.coref.graph import PairGraph
from citedb.crf.arrays import Indexes, Mask, places_within
from citedb.records import State
from citedb.records.mentions import MentionTable

Judge = Callable[[Callable[[Features], Mask], Indexes, Indexes], Mask]
"""Applies a test to the features of pairs of nodes."""

_LISTED_TWICE = 3.0
"""The log-odds against an author's listing one work twice."""
_MOST_REPEATS = 2
"""A list with more is one of notes, which cite a work each time they use it."""
_MOST_ROUNDS = 4


class Past(NamedTuple):
    """What a database knows that the mentions of a batch do not show."""

    citers: Mapping[int, int] = {}
    """The cluster of each citing mention that is not in the batch."""
    settled: Collection[int] = ()
    """The clusters that are here only to be compared with."""


class Relations(NamedTuple):
    entries: Indexes
    """The node of each entry of a paper's list of references."""
    lists: Indexes
    """For each entry, its citing mention's id."""
    citers: Indexes
    """For each entry, a node of the citing paper, or a negative number for a paper that is not in the batch."""
    is_open: Mask
    """For each entry, whether it is new or its cluster is to be made again."""
    settled: tuple[Indexes, Indexes]
    """Nodes, and their stored clusters."""

    def citing_labels(self, label: Indexes) -> Indexes:
        return np.where(self.citers < 0, self.citers, label[self.citers.clip(0)])


def relations_of(mentions: MentionTable, node_of: Indexes, past: Past) -> Relations:
    rows = np.flatnonzero((mentions.citing_mention_id > 0) & (mentions.state == State.CURRENT))
    lists, place = np.unique(mentions.citing_mention_id[rows], return_inverse=True)
    is_citing, is_stored = np.isin(mentions.id, lists), mentions.cluster_id > 0
    of_mention = dict(zip(mentions.id[is_citing].tolist(), node_of[is_citing].tolist(), strict=True))
    order = np.flatnonzero(is_stored)[np.argsort(-node_of[is_stored])]
    of_cluster = dict(zip(mentions.cluster_id[order].tolist(), node_of[order].tolist(), strict=True))
    # An absent paper goes by its cluster, as an even number, or else by its mention, as an odd one.
    clusters = {i: past.citers.get(i, 0) for i in lists.tolist()}
    citers = [of_mention.get(i, of_cluster.get(cluster, -2 * cluster or -2 * i - 1)) for i, cluster in clusters.items()]
    is_settled = np.isin(mentions.cluster_id, list(past.settled))
    settled = node_of[is_settled], mentions.cluster_id[is_settled]
    return Relations(node_of[rows], lists[place], np.array(citers, np.int64)[place], ~is_settled[rows], settled)


def related(graph: PairGraph, label: Indexes, relations: Relations, judge: Judge) -> Indexes:
    """Weighs again the pairs whose relation the partition goes against, and returns the labels that follow."""

    def unplaced(first: Indexes, second: Indexes) -> tuple[Indexes, Indexes]:
        is_open = ~judge(are_in_one_place, first, second)
        return first[is_open], second[is_open]

    for _ in range(_MOST_ROUNDS):
        changed = (
            _join_as_before(graph, label, *_parted(label, *relations.settled)),
            graph.overrule(*unplaced(*_citing_itself(label, relations)), lambda weights: np.full_like(weights, APART)),
            graph.overrule(*unplaced(*_listed_twice(label, relations)), lambda weights: weights - _LISTED_TWICE),
        )
        if not any(changed):
            break
        label = graph.clusters()
    return label


def _join_as_before(graph: PairGraph, label: Indexes, first: Indexes, second: Indexes) -> bool:
    """What once joined them may be out of sight now. It counts for what their words lack of being beyond doubt."""
    weights = graph.score(first, second)
    is_open = weights > APART
    return graph.favour(label, first[is_open], second[is_open], np.maximum(UNDECIDED - weights[is_open], 0))


def _citing_itself(label: Indexes, relations: Relations) -> tuple[Indexes, Indexes]:
    is_own = label[relations.entries] == relations.citing_labels(label)
    return relations.citers[is_own], relations.entries[is_own]


def _listed_twice(label: Indexes, relations: Relations) -> tuple[Indexes, Indexes]:
    nodes, lists = relations.entries, relations.lists
    order = np.lexsort((nodes, label[nodes], lists))
    first, second = order[:-1], order[1:]
    is_repeat = (lists[first] == lists[second]) & (label[nodes[first]] == label[nodes[second]])
    first, second = first[is_repeat], second[is_repeat]
    _, place, repeats = np.unique(lists[first], return_inverse=True, return_counts=True)
    is_due = (repeats[place] <= _MOST_REPEATS) & (relations.is_open[first] | relations.is_open[second])
    return nodes[first[is_due]], nodes[second[is_due]]


def _parted(label: Indexes, nodes: Indexes, clusters: Indexes) -> tuple[Indexes, Indexes]:
    """The pairs that one stored cluster has and two labels part."""
    order = np.argsort(clusters, kind="stable")
    nodes, clusters = nodes[order], clusters[order]
    is_parted = np.isin(clusters, clusters[1:][(np.diff(clusters) == 0) & (np.diff(label[nodes]) != 0)])
    nodes, places = nodes[is_parted], places_within(clusters[is_parted])
    later = np.repeat(np.arange(len(nodes)), places)
    first, second = nodes[later - 1 - places_within(later)], nodes[later]
    return first[label[first] != label[second]], second[label[first] != label[second]]
