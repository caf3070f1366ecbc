"""Belief propagation on a graph of pairwise factors, in the order of tree reparameterisation (TRP).

The edges are covered by spanning forests, and each forest in turn passes its messages inward and then outward.
A graph without loops is one forest, so one pass is exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Doubles, Floats, Ids, Indexes, Mask, Offsets, offsets_of
from citedb.jit import float_kernel, kernel

# Keeps every message finite, so that it can be taken out of a belief again.
_FAINTEST = 1e-100


class Edges(NamedTuple):
    """Build them with `connect`."""

    ends: Ids
    """[edges, 2]: two variables."""
    kinds: Ids
    """The table of each edge."""
    schedule: Ids
    """Message 2e + i goes along edge e to its end i."""


class FactorGraph(NamedTuple):
    """Log potentials; -inf forbids. A variable with fewer states than others forbids the rest."""

    scores: Floats
    """[variables, states]"""
    edges: Edges
    tables: Doubles
    """[kinds, states of the first end, states of the second]"""


class Beliefs(NamedTuple):
    """Logarithms, up to a constant in each row."""

    totals: Doubles
    """[variables, states]: the scores plus all messages."""
    messages: Floats
    """[edges, 2, states]"""

    def heard(self, edges: Edges, chosen: Mask) -> Floats:
        """What each variable is told along the chosen edges. Added to a chain's scores, it stands for those edges."""
        sums = np.zeros(self.totals.shape, np.float32)
        np.add.at(sums, edges.ends[chosen], self.messages[chosen])
        return sums


def connect(*groups: tuple[NDArray[np.integer], NDArray[np.integer], NDArray[np.integer] | int]) -> Edges:
    """Each group gives first ends, second ends, and one kind or a kind for each."""
    columns = np.concatenate([np.broadcast_arrays(*group) for group in groups], axis=1).astype(np.int32)
    ends, uses = np.ascontiguousarray(columns[:2].T), np.zeros(columns.shape[1], np.int64)
    passes = [np.zeros(0, np.int32)]
    while not uses.all():
        inward = _forest(ends, np.argsort(uses, kind="stable"), int(ends.max()) + 1)
        uses[inward // 2] += 1
        passes += [inward, inward[::-1] ^ 1]
    return Edges(ends, columns[2].copy(), np.concatenate(passes))


def followed(offsets: Offsets) -> Indexes:
    """The tokens that are not the last of their sequence: the first ends of a chain's edges."""
    return np.setdiff1d(np.arange(offsets[-1]), offsets[1:] - 1)


def with_ends(scores: Floats, offsets: Offsets, transitions: Floats) -> Floats:
    """A chain's scores plus the potentials for starting and ending, which belong to no edge."""
    scores, filled = scores.copy(), np.diff(offsets) > 0
    scores[offsets[:-1][filled]] += transitions[-1, :-1]
    scores[offsets[1:][filled] - 1] += transitions[:-1, -1]
    return scores


def joined(graphs: Sequence[FactorGraph]) -> FactorGraph:
    """Side by side. They share the first one's tables."""
    starts = offsets_of(len(graph.scores) for graph in graphs)
    groups = [
        (edges.ends[:, 0] + start, edges.ends[:, 1] + start, edges.kinds)
        for (_, edges, _), start in zip(graphs, starts[:-1], strict=True)
    ]
    return FactorGraph(np.concatenate([graph.scores for graph in graphs]), connect(*groups), graphs[0].tables)


def propagate(graph: FactorGraph, sweeps: int = 10, tolerance: float = 0.01) -> Beliefs:
    """A variable speaks again only after a message to it has moved by more than `tolerance` nats."""
    messages = np.zeros((len(graph.edges.kinds), 2, graph.scores.shape[1]), np.float32)
    beliefs = Beliefs(graph.scores.astype(np.float64), messages)
    potentials = np.exp(graph.tables, dtype=np.float64)
    _propagate(graph.edges, np.stack([potentials.transpose(0, 2, 1), potentials], axis=1), beliefs, sweeps, tolerance)
    return beliefs


def normalised(logs: Doubles) -> tuple[Doubles, Doubles]:
    """Each row as probabilities, and the logarithm of its sum."""
    top = logs.max(axis=1, keepdims=True)
    shares = np.exp(logs - top)
    sums = shares.sum(axis=1, keepdims=True)
    return shares / sums, (top + np.log(sums))[:, 0]


@kernel
def _forest(ends: Ids, preferred: Indexes, variables: int) -> Ids:
    """Kruskal's forest, as the messages from its leaves inward."""
    parent = np.arange(variables)
    # The exclusive or of a leaf's messages is the only one that it has left to send.
    degree, outgoing = np.zeros(variables, np.int64), np.zeros(variables, np.int64)
    for edge in preferred:
        first, second = np.int64(ends[edge, 0]), np.int64(ends[edge, 1])
        if first == second:
            raise ValueError("an edge joins a variable to itself")
        while parent[first] != first or parent[second] != second:
            parent[first], parent[second] = parent[parent[first]], parent[parent[second]]
            first, second = parent[first], parent[second]
        if first != second:
            parent[second] = first
            for side in range(2):
                degree[ends[edge, side]] += 1
                outgoing[ends[edge, side]] ^= 2 * edge + 1 - side
    inward, count = np.empty(variables, np.int32), 0
    for start in range(variables):
        leaf = start
        while degree[leaf] == 1:
            message, degree[leaf] = outgoing[leaf], 0
            inward[count], count = message, count + 1
            leaf = ends[message >> 1, message & 1]
            degree[leaf] -= 1
            outgoing[leaf] ^= message ^ 1
    return inward[:count]


@float_kernel
def _propagate(edges: Edges, potentials: Doubles, beliefs: Beliefs, sweeps: int, tolerance: float) -> None:
    """`potentials` is [kinds, receiving end, sender's state, receiver's state]."""
    (ends, kinds, schedule), (totals, messages) = edges, beliefs
    states = totals.shape[1]
    sent, moved, clock = np.zeros(2 * len(ends), np.int64), np.zeros(len(totals), np.int64), 0
    sums = np.empty(states)
    for _ in range(sweeps):
        for message in schedule:
            edge, side = message >> 1, message & 1
            sender, receiver, kind = ends[edge, 1 - side], ends[edge, side], kinds[edge]
            if sent[message] > moved[sender]:
                continue
            clock += 1
            sent[message], top, most, change = clock, -1e300, _FAINTEST, 0.0
            for state in range(states):
                top, sums[state] = max(top, totals[sender, state] - messages[edge, 1 - side, state]), 0
            for state in range(states):
                if totals[sender, state] > -np.inf:
                    mass = np.exp(totals[sender, state] - messages[edge, 1 - side, state] - top)
                    for other in range(states):
                        sums[other] += mass * potentials[kind, side, state, other]
            for state in range(states):
                if totals[receiver, state] > -np.inf:
                    most = max(most, sums[state])
            for state in range(states):
                if totals[receiver, state] > -np.inf:
                    news = np.float32(np.log(max(sums[state] / most, _FAINTEST)))
                    step = np.float64(news) - messages[edge, side, state]
                    totals[receiver, state] += step
                    messages[edge, side, state], change = news, max(change, abs(step))
            if change > tolerance:
                moved[receiver] = clock
