"""Sums and maxima over all the alignments of a batch of pairs.

Half 0 holds the match states and half 1 the non-match states. A state is the operation that was last used, and an
alignment starts as if after a copy. Weights come exponentiated: `moves` has shape (2, operation, state before),
`features` (STATES * FEATURES, 2) and `ends` (2, state).
"""

from typing import NamedTuple

import numpy as np

from citedb.coref.edit_distance.lattice import COPY, OPERATION, SOURCE, STATES, TARGET, WHAT, WHERE, Pairs, lattice_of
from citedb.coref.edit_distance.strings import Table
from citedb.crf.arrays import Doubles
from citedb.jit import float_kernel, kernel

_TINY = 1e-300


class EditWeights(NamedTuple):
    moves: Doubles
    features: Doubles
    ends: Doubles


@float_kernel
def _forward(edges: Table, cells: int, weights: EditWeights) -> tuple[Doubles, float, float]:
    """The weight of all ways to each (cell, half, state), and the two halves' totals."""
    moves, features, ends = weights
    reach = np.zeros((cells, 2, STATES))
    reach[0, 0, COPY] = reach[0, 1, COPY] = 1.0
    for edge in range(len(edges)):
        source, target = np.uint32(edges[edge, SOURCE]), np.uint32(edges[edge, TARGET])
        operation = np.uint32(edges[edge, OPERATION])
        where, what = np.uint32(edges[edge, WHERE]), np.uint32(edges[edge, WHAT])
        match = other = 0.0
        for state in range(STATES):
            match += reach[source, 0, state] * moves[0, operation, state]
            other += reach[source, 1, state] * moves[1, operation, state]
        reach[target, 0, operation] += match * features[where, 0] * features[what, 0]
        reach[target, 1, operation] += other * features[where, 1] * features[what, 1]
    match = other = _TINY
    for state in range(STATES):
        match += reach[cells - 1, 0, state] * ends[0, state]
        other += reach[cells - 1, 1, state] * ends[1, state]
    return reach, match, other


@kernel
def log_odds(pairs: Pairs, weights: EditWeights, out: Doubles) -> None:
    for pair in range(len(out)):
        _, cells, edges = lattice_of(pairs, pair)
        _, match, other = _forward(edges, cells, weights)
        out[pair] = np.log(match) - np.log(other)


@float_kernel
def add_gradient(pairs: Pairs, matches: Doubles, weights: EditWeights, gradient: EditWeights) -> float:
    """Returns the labels' negative log-likelihood, and adds its gradient by the logarithms of the weights."""
    moves, features, ends = weights
    by_moves, by_features, by_ends = gradient
    loss = 0.0
    for pair in range(len(matches)):
        _, cells, edges = lattice_of(pairs, pair)
        reach, match, other = _forward(edges, cells, weights)
        loss += np.log(match + other) - np.log(match if matches[pair] else other)
        error = match / (match + other) - matches[pair]
        onward = np.zeros(reach.shape)
        for half in range(2):
            for state in range(STATES):
                onward[-1, half, state] = ends[half, state] * (-error / other if half else error / match)
                by_ends[half, state] += reach[-1, half, state] * onward[-1, half, state]
        for edge in range(len(edges) - 1, -1, -1):
            source, target, operation = edges[edge, SOURCE], edges[edge, TARGET], edges[edge, OPERATION]
            where, what = edges[edge, WHERE], edges[edge, WHAT]
            for half in range(2):
                after = onward[target, half, operation] * features[where, half] * features[what, half]
                through = 0.0
                for state in range(STATES):
                    step = after * moves[half, operation, state]
                    onward[source, half, state] += step
                    by_moves[half, operation, state] += step * reach[source, half, state]
                    through += step * reach[source, half, state]
                by_features[where, half] += through
                by_features[what, half] += through
    return loss


def best_path(edges: Table, cells: int, weights: EditWeights, half: int) -> list[int]:
    """The edges of the heaviest alignment in one half. It serves one pair at a time, so it is not compiled."""
    with np.errstate(divide="ignore"):
        moves, features, ends = map(np.log, (weights.moves[half], weights.features[:, half], weights.ends[half]))
    best = np.full((cells, STATES), -np.inf)
    best[0, COPY] = 0.0
    came_by: dict[tuple[int, int], tuple[int, int]] = {}
    for edge, (source, target, operation, where, what) in enumerate(edges.tolist()):
        scores = best[source] + moves[operation]
        state = int(scores.argmax())
        score = scores[state] + features[where] + features[what]
        if score > best[target, operation]:
            best[target, operation] = score
            came_by[target, operation] = edge, state
    path = []
    cell, state = cells - 1, int((best[-1] + ends).argmax())
    while cell:
        edge, state = came_by[cell, state]
        path.append(edge)
        cell = int(edges[edge, SOURCE])
    return path[::-1]
