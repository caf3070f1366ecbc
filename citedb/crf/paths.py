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


def nbest(
    scores: Floats, offsets: Offsets, transitions: Floats, n: int, *, margin: float = np.inf, beam: float = np.inf
) -> Paths:
    """Leaves out paths that score over `margin` below the best.

    A finite `beam` makes the search quicker and inexact: it drops a prefix that is so far behind the best one.
    """
    paths = Paths(np.zeros((n, len(scores)), np.int32), np.full((n, len(offsets) - 1), -np.inf))
    scores, transitions = np.ascontiguousarray(scores, np.float32), np.ascontiguousarray(transitions, np.float32)
    _nbest(scores, offsets, transitions, float(margin), float(beam), *paths)
    return paths


@float_kernel
def _best_prefixes(scores: Floats, transitions: Floats, beam: float, live: Ids, best: Doubles, counts: Ids) -> None:
    """Lists in `live` the states that each token can reach, and in `best` the best score that reaches each."""
    length, edge = scores.shape
    row = np.empty(edge, np.float32)
    for token in range(length):
        # Scores are taken relative to one prefix, so that float32 keeps its precision along a long sequence.
        base = best[token - 1, 0] if token and counts[token - 1] else 0.0
        for state in range(edge):
            row[state] = transitions[edge, state] if token == 0 else -np.inf
        for place in range(counts[token - 1] if token else 0):
            reached, steps = np.float32(best[token - 1, place] - base), transitions[live[token - 1, place]]
            for state in range(edge):
                step = reached + steps[state]
                row[state] = step if step > row[state] else row[state]
        top = np.float32(-1e30)
        for state in range(edge):
            row[state] += scores[token, state]
            top = row[state] if row[state] > top else top
        count, floor = 0, np.float32(top - beam)
        for state in range(edge):
            live[token, count] = state
            count += row[state] > floor
        for place in range(count):
            best[token, place] = base + row[live[token, place]]
        counts[token] = count


@kernel
def _nbest(
    scores: Floats, offsets: Offsets, transitions: Floats, margin: float, beam: float, states: Ids, totals: Doubles
) -> None:
    """Keeps n suffixes, grown from the end. That is exact, as each is ranked with its best possible prefix."""
    n, edge = len(states), scores.shape[1]
    longest = 0
    for sequence in range(len(offsets) - 1):
        longest = max(longest, offsets[sequence + 1] - offsets[sequence])
    live, best, counts = np.empty((longest, edge), np.int32), np.empty((longest, edge)), np.empty(longest, np.int32)
    chosen, parent = np.empty((longest + 1, n), np.int32), np.empty((longest + 1, n), np.int32)
    suffix, bound = np.empty((longest + 1, n)), np.empty(n)
    for sequence in range(len(offsets) - 1):
        first, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        _best_prefixes(scores[first : first + length], transitions, beam, live, best, counts)
        chosen[length, 0], suffix[length, 0], bound[0] = edge, 0, 0
        found, floor = 1, -np.inf
        for token in range(length - 1, -1, -1):
            suffixes, found = found, 0
            for rank in range(suffixes):
                for index in range(counts[token]):
                    state = live[token, index]
                    tail = suffix[token + 1, rank] + transitions[state, chosen[token + 1, rank]]
                    total = best[token, index] + tail
                    if total <= floor or (found == n and total <= bound[n - 1]):
                        continue
                    place = min(found, n - 1)
                    found = place + 1
                    while place and total > bound[place - 1]:
                        bound[place], suffix[token, place] = bound[place - 1], suffix[token, place - 1]
                        chosen[token, place], parent[token, place] = chosen[token, place - 1], parent[token, place - 1]
                        place -= 1
                    bound[place], suffix[token, place] = total, tail + scores[first + token, state]
                    chosen[token, place], parent[token, place] = state, rank
            floor = bound[0] - margin
        for rank in range(found):
            if bound[rank] > floor:
                totals[rank, sequence] = bound[rank]
                link = rank
                for token in range(length):
                    states[rank, first + token] = chosen[token, link]
                    link = parent[token, link]
