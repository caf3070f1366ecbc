"""A small network from pair features to log-odds, with two hidden layers."""

from typing import NamedTuple

import numpy as np

from citedb.crf.adam import Adam
from citedb.crf.arrays import Doubles, Floats
from citedb.jit import float_kernel

_BATCH = 256


class PairNetwork(NamedTuple):
    first: Floats
    """(features, hidden)"""
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def log_odds(self, features: Floats) -> Doubles:
        """A row's result does not depend on the other rows, to the last bit, which BLAS does not promise."""
        return _forward(features, self)


def probability(log_odds: Doubles) -> Doubles:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fitted(
    start: PairNetwork,
    features: Floats,
    targets: Floats,
    weights: Doubles,
    signs: Floats,
    steps: int,
    rate: float = 0.004,
    decay: float = 0.05,
    seed: int = 0,
) -> PairNetwork:
    """Minimises the log loss with AdamW, drawing rows in proportion to `weights`. Targets are probabilities.

    The result never falls with a feature whose sign is 1, nor rises with one whose sign is -1. For that, hidden units
    take turns to speak for and against, and each weight keeps the sign that its two ends imply.
    """
    rng = np.random.default_rng(seed)
    network = PairNetwork(*(array.copy() for array in start))
    adam = Adam(network, memory=200, decay=decay)
    wide, narrow = (np.resize(np.array([1, -1], np.float32), size) for size in network.second.shape)
    bounded = (network.first, np.outer(signs, wide)), (network.second, np.outer(wide, narrow)), (network.last, narrow)
    drawn = np.repeat(np.arange(len(weights)), rng.multinomial(steps * _BATCH, weights / weights.sum()))
    for step, rows in enumerate(rng.permutation(drawn).reshape(steps, _BATCH), 1):
        adam.step(gradients(network, features[rows], targets[rows]), rate * min(step / 100, 1 - step / (steps + 1)))
        for array, sign in bounded:
            array *= array * sign >= 0
    return network


def gradients(network: PairNetwork, features: Floats, targets: Floats) -> PairNetwork:
    """Of the mean log loss."""
    wide = np.maximum(features @ network.first + network.first_bias, 0)
    narrow = np.maximum(wide @ network.second + network.second_bias, 0)
    error = (0.5 + 0.5 * np.tanh((narrow @ network.last + network.last_bias) / 2) - targets) / len(targets)
    at_narrow = error[:, None] * network.last * (narrow > 0)
    at_wide = at_narrow @ network.second.T * (wide > 0)
    return PairNetwork(
        features.T @ at_wide,
        at_wide.sum(0),
        wide.T @ at_narrow,
        at_narrow.sum(0),
        error @ narrow,
        error.sum(keepdims=True),
    )


@float_kernel
def _forward(features: Floats, network: PairNetwork) -> Doubles:
    first, first_bias, second, second_bias, last, last_bias = network
    out = np.empty(len(features))
    wide, narrow = np.empty_like(first_bias), np.empty_like(second_bias)
    first, second = first.T.copy(), second.T.copy()
    for row in range(len(features)):
        for unit in range(len(wide)):
            total = first_bias[unit]
            for at in range(first.shape[1]):
                total += features[row, at] * first[unit, at]
            wide[unit] = max(total, np.float32(0))
        for unit in range(len(narrow)):
            total = second_bias[unit]
            for at in range(len(wide)):
                total += wide[at] * second[unit, at]
            narrow[unit] = max(total, np.float32(0))
        out[row] = last_bias[0]
        for unit in range(len(narrow)):
            out[row] += narrow[unit] * last[unit]
    return out
