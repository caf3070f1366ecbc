"""Fits a `Tagger` by penalised likelihood with L-BFGS.

labels = ["noun", "verb", "other"]
features = hash_features([[["word=dogs", "first"], {"word=bark": 1, "length": 0.4}]])
gold = np.array([[True, False, False], [False, True, True]])
train(labels, features, gold).tag(features)
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from citedb.crf.arrays import Doubles, Floats, Mask
from citedb.crf.features import Features, spread_rows, sum_rows
from citedb.crf.sums import loss
from citedb.crf.tagger import Tagger

# A feature seen this often gets a weight for every state; a rarer one only for the states that it was seen with.
_COMMON = 50


class Objective:
    """The penalised negative log-likelihood, as a function of steps away from a starting tagger.

    Steps are scaled by how often their feature occurs, which evens out the curvature for L-BFGS.
    """

    def __init__(self, start: Tagger, features: Features, gold: Mask, weights: Doubles, l2: float) -> None:
        self.start, self.features, self.gold, self.weights, self.l2 = start, features, gold, weights, l2
        self.rows, self.values = start.index.find(features.keys), features.dense_values()
        token_weights = np.repeat(weights, np.diff(features.offsets))
        shares = (gold * (token_weights / gold.sum(axis=1))[:, None]).astype(np.float32)
        seen = np.zeros_like(start.weights)
        spread_rows(seen, self.rows, self.values**2, features.starts, shares)
        occurrences = np.bincount(self.rows + 1, minlength=len(seen) + 1)[1:]
        self.free_weights = np.flatnonzero((seen > 0) | (occurrences >= _COMMON)[:, None])
        self.free_transitions = np.flatnonzero(np.isfinite(start.transitions))
        exposure = np.concatenate(
            [
                (seen + seen.mean(axis=1, keepdims=True)).ravel()[self.free_weights],
                np.full(len(self.free_transitions), token_weights.sum() / start.transitions.size),
            ]
        )
        self.scale: Doubles = (1 + 0.02 * exposure) ** -0.35

    def parameters(self, steps: Doubles) -> tuple[Floats, Floats]:
        moves = (steps * self.scale).astype(np.float32)
        weights, transitions = self.start.weights.copy(), self.start.transitions.copy()
        weights.ravel()[self.free_weights] += moves[: len(self.free_weights)]
        transitions.ravel()[self.free_transitions] += moves[len(self.free_weights) :]
        return weights, transitions

    def __call__(self, steps: Doubles) -> tuple[float, Doubles]:
        weights, transitions = self.parameters(steps)
        scores = sum_rows(weights, self.rows, self.values, self.features.starts)
        found = loss(scores, self.features.offsets, transitions, self.gold, self.weights)
        weights.fill(0)
        spread_rows(weights, self.rows, self.values, self.features.starts, found.scores)
        slope = np.concatenate([weights.ravel()[self.free_weights], found.transitions.ravel()[self.free_transitions]])
        moves = steps * self.scale
        return found.value + self.l2 * float(moves @ moves) / 2, (slope + self.l2 * moves) * self.scale


def train(
    labels: Sequence[str],
    features: Features,
    gold: Mask,
    *,
    transitions: Mask | None = None,
    weights: Sequence[float] | Doubles | None = None,
    l2: float = 0.3,
    iterations: int = 80,
    min_count: int = 1,
) -> Tagger:
    """`gold` [tokens, states] marks the states that each token may take.

    `transitions` [states + 1, states + 1] marks those allowed, with start as the last row and end as the last column.
    `weights` has one for each sequence. Features seen fewer than `min_count` times are dropped.
    """
    if gold.shape != (len(features.starts) - 1, len(labels)) or not gold.any(axis=1).all():
        raise ValueError("gold needs a row for each token, a column for each label, and a state in each row")
    keys, counts = np.unique(features.keys, return_counts=True)
    keys = keys[counts >= min_count]
    steps = np.zeros((len(labels) + 1,) * 2) if transitions is None else np.where(transitions, 0, -np.inf)
    start = Tagger(labels, keys, np.zeros((len(keys), len(labels)), np.float32), steps.astype(np.float32))
    sequence_weights = np.ones(len(features.offsets) - 1) if weights is None else np.asarray(weights, np.float64)
    objective = Objective(start, features, gold, sequence_weights, l2)
    result = minimize(
        objective,
        np.zeros(len(objective.scale)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": iterations, "maxcor": 6, "ftol": 1e-5},
    )
    return Tagger(labels, start.index.keys, *objective.parameters(result.x))
