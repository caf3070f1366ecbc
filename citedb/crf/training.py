"""Penalised likelihood with L-BFGS, for any model over sparse features and for a `Tagger`.

labels = ["noun", "verb", "other"]
features = hash_features([[["word=dogs", "first"], ["word=bark"]]])
gold = np.array([[True, False, False], [False, True, True]])
train(labels, features, gold).tag(features)
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Mask
from citedb.crf.features import Features, KeyIndex, spread_rows, sum_rows
from citedb.crf.sums import loss
from citedb.crf.tagger import Tagger

Progress = Callable[[float], None]
"""Is given the share of the work that is done."""

_COMMON = 50


class Objective(ABC):
    """The penalised negative log-likelihood, as a function of steps: for the features' weights, then for the edges'.

    Steps are scaled by how often their feature or edge occurs, which evens out the curvature for L-BFGS.
    """

    scale: Doubles

    def __init__(self, features: Features, known: KeyIndex, shares: Floats, edge_uses: Doubles, l2: float) -> None:
        """`shares` [tokens, states] is how much each token counts for each state."""
        self.known, self.l2, self.shape = known, l2, (len(known.keys), shares.shape[1])
        self.rows, self.values, self.starts = known.find(features.keys), features.dense_values(), features.starts
        seen = self._spread(self.values**2, shares)
        self.free = np.flatnonzero((seen > 0) | self.are_common(seen)[:, None])
        self.exposure = np.concatenate([(seen + seen.mean(axis=1, keepdims=True)).ravel()[self.free], edge_uses])

    @abstractmethod
    def are_common(self, seen: Floats) -> Mask:
        """The features that get a weight for every state. A rarer one has only the states that it was seen with."""

    @abstractmethod
    def misfit(self, scores: Floats, edge_weights: Doubles) -> tuple[float, Floats, Doubles]:
        """The negative log-likelihood, and its gradient by each argument."""

    def weights(self, steps: Doubles) -> tuple[Floats, Doubles]:
        """Of the features, as [features, states], and of the edges."""
        moves, table = steps * self.scale, np.zeros(self.shape, np.float32)
        table.ravel()[self.free] = moves[: len(self.free)]
        return table, moves[len(self.free) :]

    def __call__(self, steps: Doubles) -> tuple[float, Doubles]:
        (table, edge_weights), moves = self.weights(steps), steps * self.scale
        value, by_scores, by_edges = self.misfit(sum_rows(table, self.rows, self.values, self.starts), edge_weights)
        slope = np.concatenate([self._spread(self.values, by_scores).ravel()[self.free], by_edges])
        return value + self.l2 * float(moves @ moves) / 2, (slope + self.l2 * moves) * self.scale

    def best_weights(self, iterations: int, progress: Progress | None = None, **limits: int) -> tuple[Floats, Doubles]:
        from scipy.optimize import minimize  # The optional parsers load this module, and must start quickly.

        options, done = {"maxiter": iterations, "maxcor": 6, "ftol": 1e-5, **limits}, count(1)
        report = progress and (lambda _: progress(next(done) / iterations))
        result = minimize(
            self, np.zeros_like(self.scale), jac=True, method="L-BFGS-B", options=options, callback=report
        )
        return self.weights(result.x)

    def _spread(self, values: Floats, by_token: Floats) -> Floats:
        spread_rows(table := np.zeros(self.shape, np.float32), self.rows, values, self.starts, by_token)
        return table


class ChainObjective(Objective):
    def __init__(self, features: Features, known: KeyIndex, gold: Mask, allowed: Mask, weights: Doubles, l2: float):
        self.offsets, self.gold, self.allowed, self.sequence_weights = features.offsets, gold, allowed, weights
        token_weights = np.repeat(weights, np.diff(features.offsets))
        shares = (gold * (token_weights / gold.sum(axis=1))[:, None]).astype(np.float32)
        super().__init__(features, known, shares, np.full(allowed.sum(), token_weights.sum() / allowed.size), l2)
        self.scale = (1 + 0.02 * self.exposure) ** -0.35

    def are_common(self, seen: Floats) -> Mask:
        return np.bincount(self.rows + 1, minlength=len(seen) + 1)[1:] >= _COMMON

    def transitions(self, edge_weights: Doubles) -> Floats:
        transitions = np.full(self.allowed.shape, -np.inf, np.float32)
        transitions[self.allowed] = edge_weights
        return transitions

    def misfit(self, scores: Floats, edge_weights: Doubles) -> tuple[float, Floats, Doubles]:
        found = loss(scores, self.offsets, self.transitions(edge_weights), self.gold, self.sequence_weights)
        return found.value, found.scores, found.transitions[self.allowed]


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
    allowed = np.ones((len(labels) + 1,) * 2, np.bool_) if transitions is None else transitions
    sequence_weights = np.ones(len(features.offsets) - 1) if weights is None else np.asarray(weights, np.float64)
    objective = ChainObjective(features, KeyIndex(keys[counts >= min_count]), gold, allowed, sequence_weights, l2)
    table, edge_weights = objective.best_weights(iterations)
    return Tagger(labels, objective.known.keys, table, objective.transitions(edge_weights))
