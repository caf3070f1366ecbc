"""A small network from pair features to log-odds, with two hidden layers."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.jit import float_kernel

Floats: TypeAlias = NDArray[np.float32]

_BATCH = 256


class Network(NamedTuple):
    first: Floats
    """(features, hidden)"""
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def log_odds(self, features: Floats) -> NDArray[np.float64]:
        """A row's result does not depend on the other rows, to the last bit, which BLAS does not promise."""
        return _forward(features, *self)


def probability(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def random_network(features: int, hidden: tuple[int, int], rng: np.random.Generator) -> Network:
    def layer(*shape: int) -> Floats:
        return rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32)

    wide, narrow = hidden
    biases = [np.zeros(size, np.float32) for size in (wide, narrow, 1)]
    return Network(layer(features, wide), biases[0], layer(wide, narrow), biases[1], layer(narrow), biases[2])


def fitted(
    start: Network,
    features: Floats,
    targets: Floats,
    weights: NDArray[np.float64],
    signs: Floats,
    steps: int,
    rate: float = 0.004,
    decay: float = 0.05,
    seed: int = 0,
) -> Network:
    """Minimises the log loss with AdamW, drawing rows in proportion to `weights`. Targets are probabilities.

    The result never falls with a feature whose sign is 1, nor rises with one whose sign is -1. For that, hidden units
    take turns to speak for and against, and each weight keeps the sign that its two ends imply.
    """
    rng = np.random.default_rng(seed)
    network = Network(*(array.copy() for array in start))
    means, squares = ([np.zeros_like(array) for array in network] for _ in range(2))
    wide, narrow = (np.resize(np.array([1, -1], np.float32), size) for size in network.second.shape)
    bounded = (network.first, np.outer(signs, wide)), (network.second, np.outer(wide, narrow)), (network.last, narrow)
    drawn = np.repeat(np.arange(len(weights)), rng.multinomial(steps * _BATCH, weights / weights.sum()))
    for step, rows in enumerate(rng.permutation(drawn).reshape(steps, _BATCH), 1):
        size = rate * min(step / 100, 1 - step / (steps + 1))
        slopes = gradients(network, features[rows], targets[rows])
        for array, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            # The constant keeps the moments of unused weights from decaying into slow subnormal numbers.
            slope += 1e-12
            mean += 0.1 * (slope - mean)
            square += max(0.005, 1 / step) * (slope * slope - square)
            array -= size * (mean / (np.sqrt(square) + 1e-6) + decay * array)
        for array, sign in bounded:
            array *= array * sign >= 0
    return network


def gradients(network: Network, features: Floats, targets: Floats) -> Network:
    """Of the mean log loss."""
    wide = np.maximum(features @ network.first + network.first_bias, 0)
    narrow = np.maximum(wide @ network.second + network.second_bias, 0)
    error = (0.5 + 0.5 * np.tanh((narrow @ network.last + network.last_bias) / 2) - targets) / len(targets)
    at_narrow = error[:, None] * network.last * (narrow > 0)
    at_wide = at_narrow @ network.second.T * (wide > 0)
    return Network(
        features.T @ at_wide,
        at_wide.sum(0),
        wide.T @ at_narrow,
        at_narrow.sum(0),
        error @ narrow,
        error.sum(keepdims=True),
    )


@float_kernel
def _forward(
    features: Floats,
    first: Floats,
    first_bias: Floats,
    second: Floats,
    second_bias: Floats,
    last: Floats,
    last_bias: Floats,
) -> NDArray[np.float64]:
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
