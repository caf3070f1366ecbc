"""Sums over all paths of a linear chain: the partition function, marginals and the likelihood's gradient.

Every function takes the same three arrays:

- `scores` [tokens, states], float32: the log potential of each state at each token; -inf forbids it.
- `offsets` [sequences + 1]: where each sequence starts among the tokens. A sequence may be empty.
- `transitions` [states + 1, states + 1]: the log potential from the row's state to the column's; -inf forbids it.
  The last row is for starting a sequence and the last column for ending one.
"""

from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Mask, Offsets
from citedb.jit import float_kernel

# Keeps float32 potentials above zero, so that only -inf forbids a state.
_LOWEST_SCORE = np.float32(-80)
_NEGLIGIBLE = 1e-9


class Expectations(NamedTuple):
    log_z: Doubles
    """For each sequence; -inf where no path is allowed."""
    states: Floats
    """[tokens, states]: marginal probabilities, times the sequence's weight."""
    transitions: Doubles
    """Expected uses of each transition, summed over the weighted sequences."""


class Loss(NamedTuple):
    """The negative log-likelihood, with its gradient by the scores and by the transitions."""

    value: float
    scores: Floats
    transitions: Doubles
    each: Doubles
    """The value for each sequence, before its weight."""


def expectations(
    scores: Floats, offsets: Offsets, transitions: Floats, weights: Doubles | None = None, *, beam: float = np.inf
) -> Expectations:
    """Forward-backward, in probabilities that are rescaled at every token.

    A finite `beam` makes it quicker and inexact: it drops the prefixes that are so many nats behind the rest.
    """
    potentials = np.empty(scores.shape, np.float32)
    shifts = _shift(np.ascontiguousarray(scores, np.float32), offsets, potentials)
    np.exp(potentials, out=potentials)
    weights = np.ones(len(offsets) - 1) if weights is None else np.asarray(weights, np.float64)
    steps = np.exp(transitions.astype(np.float64))
    uses = np.zeros_like(steps)
    log_z = _forward_backward(potentials, offsets, steps, weights, np.exp(-beam), uses)
    return Expectations(log_z + shifts, potentials, uses * steps)


def marginals(scores: Floats, offsets: Offsets, transitions: Floats) -> Floats:
    return expectations(scores, offsets, transitions).states


def loss(
    scores: Floats,
    offsets: Offsets,
    transitions: Floats,
    allowed: Mask,
    weights: Doubles | None = None,
    *,
    beam: float = np.inf,
) -> Loss:
    """How unlikely it is that each path stays within `allowed` [tokens, states].

    One allowed state at each token is ordinary supervision; several make a partial label.
    """
    labelled = expectations(np.where(allowed, scores, np.float32(-np.inf)), offsets, transitions, weights)
    if np.isinf(labelled.log_z).any():
        raise ValueError(f"the labels of sequence {np.isinf(labelled.log_z).argmax()} need a forbidden transition")
    free = expectations(scores, offsets, transitions, weights, beam=beam)
    losses = free.log_z - labelled.log_z
    return Loss(
        float(losses.sum() if weights is None else losses @ weights),
        np.subtract(free.states, labelled.states, out=free.states),
        free.transitions - labelled.transitions,
        losses,
    )


@float_kernel
def _shift(scores: Floats, offsets: Offsets, shifted: Floats) -> Doubles:
    """Makes each token's best score zero, and returns what was taken from each sequence."""
    totals = np.zeros(len(offsets) - 1)
    for sequence in range(len(totals)):
        for token in range(offsets[sequence], offsets[sequence + 1]):
            best = np.float32(-1e30)
            for state in range(scores.shape[1]):
                best = max(best, scores[token, state])
            for state in range(scores.shape[1]):
                score = scores[token, state] - best
                shifted[token, state] = score if score == -np.inf else max(score, _LOWEST_SCORE)
            totals[sequence] += best
    return totals


@float_kernel
def _forward_backward(
    potentials: Floats, offsets: Offsets, steps: Doubles, weights: Doubles, floor: float, uses: Doubles
) -> Doubles:
    """Overwrites `potentials` with marginals and adds to `uses`, which still lacks the factor `steps`."""
    edge = potentials.shape[1]
    log_z = np.zeros(len(offsets) - 1)
    longest = 0
    for sequence in range(len(log_z)):
        longest = max(longest, offsets[sequence + 1] - offsets[sequence])
    alpha, scales = np.empty((longest, edge)), np.empty(longest)
    beta, earlier = np.empty(edge), np.empty(edge)
    arrivals, uses_by_arrival = steps.T.copy(), np.zeros_like(uses)
    for sequence in range(len(log_z)):
        own = potentials[offsets[sequence] : offsets[sequence + 1]]
        if len(own) == 0:
            continue
        ending = _forward(own, steps, floor, alpha, scales)
        if not ending > 0:
            log_z[sequence] = -np.inf
            own[:] = 0
            continue
        weight = weights[sequence]
        log_z[sequence] = np.log(ending)
        for state in range(edge):
            beta[state] = steps[state, edge] / ending
            uses[state, edge] += weight * alpha[len(own) - 1, state] / ending
        for token in range(len(own) - 1, -1, -1):
            log_z[sequence] += np.log(scales[token])
            earlier[:] = 0
            for state in range(edge):
                marginal = alpha[token, state] * beta[state]
                if marginal > _NEGLIGIBLE:
                    onward = own[token, state] * beta[state] / scales[token]
                    if token == 0:
                        uses[edge, state] += weight * onward
                    else:
                        for source in range(edge):
                            earlier[source] += arrivals[state, source] * onward
                            uses_by_arrival[state, source] += alpha[token - 1, source] * (weight * onward)
                    own[token, state] = weight * marginal
                else:
                    own[token, state] = 0
            beta, earlier = earlier, beta
    for source in range(edge):
        for state in range(edge):
            uses[source, state] += uses_by_arrival[state, source]
    return log_z


@float_kernel
def _forward(potentials: Floats, steps: Doubles, floor: float, alpha: Doubles, scales: Doubles) -> float:
    """Fills `alpha`, whose rows sum to one, and their `scales`. Returns the weight of ending after the last row."""
    length, edge = potentials.shape
    for token in range(length):
        row = alpha[token]
        for state in range(edge):
            row[state] = steps[edge, state] if token == 0 else 0.0
        for source in range(edge if token else 0):
            mass = alpha[token - 1, source]
            if mass > 0:
                for state in range(edge):
                    row[state] += mass * steps[source, state]
        total = 0.0
        for state in range(edge):
            row[state] *= potentials[token, state]
            total += row[state]
        if not total > 0:
            return 0.0
        scales[token] = total
        for state in range(edge):
            row[state] = row[state] / total if row[state] > floor * total else 0.0
    ending = 0.0
    for state in range(edge):
        ending += alpha[length - 1, state] * steps[state, edge]
    return ending
