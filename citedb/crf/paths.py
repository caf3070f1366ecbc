"""The best paths through a linear chain. The arrays are those of `citedb.crf.sums`."""

from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Offsets
from citedb.jit import float_kernel, kernel


class Paths(NamedTuple):
    states: Ids
    """[n, tokens], best first."""
    scores: Doubles
    """[n, sequences]; -inf where a sequence has fewer than n paths. Less `log_z`, this is a log probability."""


def viterbi(scores: Floats, offsets: Offsets, transitions: Floats) -> Ids:
    """The state of each token on its sequence's best path."""
    states: Ids = nbest(scores, offsets, transitions, 1).states[0]
    return states


def nbest(scores: Floats, offsets: Offsets, transitions: Floats, n: int) -> Paths:
    paths = Paths(np.zeros((n, len(scores)), np.int32), np.full((n, len(offsets) - 1), -np.inf))
    _nbest(np.ascontiguousarray(scores, np.float32), offsets, np.ascontiguousarray(transitions, np.float32), *paths)
    return paths


@float_kernel
def best_prefixes(scores: Floats, transitions: Floats, best: Doubles) -> None:
    """Fills `best` [tokens, states] with the score of the best path that reaches each state of one sequence."""
    length, edge = scores.shape
    for token in range(length):
        row = best[token]
        for state in range(edge):
            row[state] = transitions[edge, state] if token == 0 else -np.inf
        for source in range(edge if token else 0):
            reached = best[token - 1, source]
            if reached > -np.inf:
                for state in range(edge):
                    step = reached + transitions[source, state]
                    row[state] = step if step > row[state] else row[state]
        for state in range(edge):
            row[state] += scores[token, state]


@kernel
def _nbest(scores: Floats, offsets: Offsets, transitions: Floats, states: Ids, totals: Doubles) -> None:
    """A beam of n suffixes, grown from the end. It is exact, as each is ranked with its best possible prefix."""
    n, edge = len(states), scores.shape[1]
    for sequence in range(len(offsets) - 1):
        first, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        best = np.empty((length, edge))
        best_prefixes(scores[first : first + length], transitions, best)
        chosen = np.full((length + 1, n), edge, np.int32)
        parent = np.zeros((length + 1, n), np.int32)
        suffix = np.full((length + 1, n), -np.inf)
        suffix[length, 0] = 0
        bound = suffix[length].copy()
        for token in range(length - 1, -1, -1):
            bound[:] = -np.inf
            for rank in range(n):
                if suffix[token + 1, rank] == -np.inf:
                    break
                for state in range(edge):
                    tail = suffix[token + 1, rank] + transitions[state, chosen[token + 1, rank]]
                    total = best[token, state] + tail
                    place = n
                    while place > 0 and total > bound[place - 1]:
                        place -= 1
                    if place == n:
                        continue
                    for moved in range(n - 1, place, -1):
                        bound[moved], suffix[token, moved] = bound[moved - 1], suffix[token, moved - 1]
                        chosen[token, moved], parent[token, moved] = chosen[token, moved - 1], parent[token, moved - 1]
                    bound[place], suffix[token, place] = total, tail + scores[first + token, state]
                    chosen[token, place], parent[token, place] = state, rank
        for rank in range(n):
            totals[rank, sequence] = bound[rank]
            link = rank
            for token in range(length if bound[rank] > -np.inf else 0):
                states[rank, first + token] = chosen[token, link]
                link = parent[token, link]
