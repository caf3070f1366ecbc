"""How sure a partition is: of each mention, of each paper, and where a curator's look would help most."""

from typing import NamedTuple

import numpy as np

from citedb.coref.canopies import pair_codes
from citedb.coref.clustering import Weights
from citedb.coref.graph import PairGraph
from citedb.coref.model import LIMIT
from citedb.coref.network import probability
from citedb.crf.arrays import Indexes

_SLOPE = 0.75
"""Weights are a little too sure of themselves on sources that the model was not trained on."""
_PAPER_SLOPE, _PAPER_SHIFT = 1.05, 0.53
"""A paper with one doubtful mention tends to have others. Fitted to the training sets."""
_SUPPORT = 0.5
_AMPLE = 8
_DOUBT = 2.0


class Links(NamedTuple):
    """For each pair of groups with an edge between them: the mean weight, and the ends of the heaviest edge."""

    first: Indexes
    second: Indexes
    mean: Weights


class Confidence(NamedTuple):
    of_nodes: Weights
    """That the node is with most of its paper's other mentions, or is rightly alone."""
    of_papers: Weights
    """By label: that the paper has no stray mention and lacks none."""
    doubtful: Links


def paper_links(graph: PairGraph, label: Indexes) -> Links:
    first, second = graph.ends
    across = np.flatnonzero(label[first] != label[second])
    codes = pair_codes(label[first[across]], label[second[across]])
    # Most neighbours are plainly different, and are dropped before the sorting.
    is_open = np.isin(codes, codes[graph.weights[across] > -LIMIT])
    across, mass = across[is_open], graph.mass
    first, second = first[across], second[across]
    return _links(codes[is_open], first, second, graph.weights[across], mass[first] * mass[second])


def confidence_of(graph: PairGraph, label: Indexes, between: Links) -> Confidence:
    count = len(label)
    first, second = graph.ends
    is_open = (label[first] == label[second]) | np.isin(
        pair_codes(label[first], label[second]), pair_codes(label[between.first], label[between.second])
    )
    node, other = (np.concatenate([a[is_open], b[is_open]]) for a, b in ((first, second), (second, first)))
    pulls = _links(node << 32 | label[other], node, other, np.tile(graph.weights[is_open], 2), graph.mass[other])
    is_own = label[pulls.first] == label[pulls.second]
    own, rival = np.zeros(count), np.full(count, -LIMIT)
    own[pulls.first[is_own]] = pulls.mean[is_own]
    np.maximum.at(rival, pulls.first[~is_own], pulls.mean[~is_own])
    follows = graph.hub != np.arange(count)
    own[follows] = graph.hub_weight[follows]
    size = np.bincount(label, graph.nodes.copies, count)
    own[np.bincount(label, minlength=count)[label] == 1] = LIMIT
    # Many mentions that agree are better evidence than their mean weight says.
    own += _SUPPORT * np.log(np.minimum(size[label], _AMPLE))
    margin = own - np.logaddexp(0, rival)
    # If two papers are really one, it is the smaller's mentions that are astray.
    apart = np.full(count, LIMIT)
    for small, large in ((between.first, between.second), (between.second, between.first)):
        is_smaller = size[label[small]] <= size[label[large]]
        np.minimum.at(apart, label[small[is_smaller]], -between.mean[is_smaller])
    margin = np.minimum(margin, apart[label])
    weakest = np.full(count, LIMIT)
    np.minimum.at(weakest, label, margin)
    for end in (between.first, between.second):
        np.minimum.at(weakest, label[end], -between.mean)
    is_torn = (pulls.mean == rival[pulls.first]) & (pulls.mean > 0)
    weak = np.where(is_own, pulls.mean < _DOUBT, is_torn) & (margin[pulls.first] < _DOUBT)
    close = between.mean > -_DOUBT
    doubtful = Links._make(np.concatenate([a[close], b[weak]]) for a, b in zip(between, pulls, strict=True))
    once = np.unique(pair_codes(doubtful.first, doubtful.second), return_index=True)[1]
    return Confidence(
        calibrated(margin),
        probability(_PAPER_SLOPE * weakest - _PAPER_SHIFT),
        Links._make(column[once] for column in doubtful),
    )


def calibrated(margin: Weights) -> Weights:
    return probability(_SLOPE * margin)


def _links(groups: Indexes, first: Indexes, second: Indexes, weights: Weights, mass: Weights) -> Links:
    order = np.argsort(groups, kind="stable")
    is_start = np.diff(groups[order], prepend=-1) != 0
    group, weights, mass = np.cumsum(is_start) - 1, weights[order], mass[order]
    mean = np.bincount(group, weights * mass) / np.bincount(group, mass)
    heaviest = np.flatnonzero(weights == np.maximum.reduceat(weights, np.flatnonzero(is_start))[group])
    best = order[heaviest[np.diff(group[heaviest], prepend=-1) != 0]]
    return Links(first[best], second[best], np.maximum(mean, -LIMIT))
