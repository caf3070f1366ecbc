"""Correlation clustering: the partition with the most weight inside its clusters. Knows nothing of citations."""

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Indexes
from citedb.jit import kernel

APART = -1e15
"""The weight of a pair that no amount of other evidence may join."""
SURE = 5.0

_GAIN = 1e-9
_MOST_SWEEPS = 20

Weights = NDArray[np.float64]


def correlation_clusters(
    count: int, first: Indexes, second: Indexes, weights: Weights, mass: Weights | None = None
) -> Indexes:
    """Labels each item with the lowest item of its cluster: greedy merging, then moves and splits until none gains.

    An edge counts for its weight times the `mass` of both its ends. Pairs with no edge count for nothing, so the
    caller should score the pairs that end up together and cluster again. Ties go to the earlier edge.
    """
    component = connected(count, first[weights > 0], second[weights > 0])
    inner = component[first] == component[second]
    disputed = np.zeros(count, np.bool_)
    disputed[component[first[inner & (weights < 0)]]] = True
    kept = np.flatnonzero(inner & disputed[component[first]])
    if not len(kept):
        return component
    kept = kept[np.argsort(-weights[kept], kind="stable")]
    items, ends = np.unique(np.concatenate([first[kept], second[kept]]), return_inverse=True)
    a, b = ends[: len(kept)], ends[len(kept) :]
    gains = weights[kept]
    if mass is not None:
        gains = np.where(gains <= APART, APART, gains * mass[first[kept]] * mass[second[kept]])
    order = np.argsort(ends, kind="stable")
    start = np.searchsorted(ends[order], np.arange(len(items) + 1))
    graph = start, np.concatenate([b, a])[order], np.tile(gains, 2)[order]
    label = np.arange(len(items))
    for _ in range(_MOST_SWEEPS):
        _merge(label, a[gains > 0], b[gains > 0], *graph)
        moved = _move(label, *graph)
        split = _split(label, a[gains < 0][::-1].copy(), b[gains < 0][::-1].copy(), *graph)
        together = (label[a] == label[b]) & (gains > 0)
        label = connected(len(items), a[together], b[together])
        if not moved and not split:
            break
    component[items] = items[label]
    return component


@kernel
def connected(count: int, first: Indexes, second: Indexes) -> Indexes:
    """Transitive closure: labels each item with the lowest item that it is connected to."""
    parent = np.arange(count)
    for edge in range(len(first)):
        a, b = first[edge], second[edge]
        while parent[a] != parent[b]:
            if parent[a] < parent[b]:
                a, b = b, a
            above = parent[a]
            parent[a] = parent[b]
            a = above
    for item in range(count):
        parent[item] = parent[parent[item]]
    return parent


@kernel
def _merge(label: Indexes, first: Indexes, second: Indexes, start: Indexes, other: Indexes, gain: Weights) -> None:
    """Goes down the edges and joins the clusters at their ends if the sum of all edges between them is positive."""
    size, ring, refused = np.zeros(len(label), np.int64), np.arange(len(label)), np.full((len(label), 2), -1)
    for item in range(len(label)):
        size[label[item]] += 1
        ring[item], ring[label[item]] = ring[label[item]], ring[item]
    for edge in range(len(first)):
        small, large = label[first[edge]], label[second[edge]]
        if size[small] > size[large]:
            small, large = large, small
        if small == large or (refused[small, 0] == large and refused[small, 1] == size[small] + size[large]):
            continue
        total, item = 0.0, small
        for _ in range(size[small]):
            for at in range(start[item], start[item + 1]):
                if label[other[at]] == large:
                    total += gain[at]
            item = ring[item]
        if total <= _GAIN:
            refused[small, 0], refused[small, 1] = large, size[small] + size[large]
            continue
        for _ in range(size[small]):
            label[item], item = large, ring[item]
        ring[small], ring[large] = ring[large], ring[small]
        size[large] += size[small]


@kernel
def _move(label: Indexes, start: Indexes, other: Indexes, gain: Weights) -> bool:
    """Moves each item to the cluster that it gains most in, or to one of its own, labelled from len(label) up."""
    pull, moved = np.zeros(2 * len(label)), False
    for item in range(len(label)):
        for at in range(start[item], start[item + 1]):
            pull[label[other[at]]] += gain[at]
        best, most = len(label) + item, 0.0
        for at in range(start[item], start[item + 1]):
            if pull[label[other[at]]] > most:
                best, most = label[other[at]], pull[label[other[at]]]
        if most > pull[label[item]] + _GAIN:
            label[item], moved = best, True
        for at in range(start[item], start[item + 1]):
            pull[label[other[at]]] = 0.0
    return moved


@kernel
def _split(label: Indexes, first: Indexes, second: Indexes, start: Indexes, other: Indexes, gain: Weights) -> bool:
    """Tries to cut each cluster in two, grown from the ends of the first of the given edges that lies inside it."""
    tried, side = np.zeros(3 * len(label), np.bool_), np.zeros(len(label), np.int64)
    queue, split = np.empty(len(label), np.int64), False
    for edge in range(len(first)):
        cluster = label[first[edge]]
        if cluster != label[second[edge]] or tried[cluster]:
            continue
        tried[cluster] = tried[2 * len(label) + second[edge]] = True
        queue[0], queue[1], side[first[edge]], side[second[edge]] = first[edge], second[edge], 1, -1
        done, queued, cut = 0, 2, 0.0
        while done < queued:
            item, lean = queue[done], 0.0
            for at in range(start[item], start[item + 1]):
                if label[other[at]] == cluster and side[other[at]] == 0:
                    queue[queued], side[other[at]] = other[at], 2
                    queued += 1
                elif label[other[at]] == cluster and side[other[at]] != 2:
                    lean += side[other[at]] * gain[at]
            if done >= 2:
                side[item] = 1 if lean >= 0 else -1
            done += 1
        for item in queue[:queued]:
            for at in range(start[item], start[item + 1]):
                if label[other[at]] == cluster and side[item] == 1 and side[other[at]] == -1:
                    cut += gain[at]
        for item in queue[:queued]:
            if cut < -_GAIN and side[item] == -1:
                label[item], split = 2 * len(label) + second[edge], True
    return split
