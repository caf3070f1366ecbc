"""Fits the weights by which one of several candidates is chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from citedb.crf.arrays import Doubles, offsets_of
from citedb.refine.candidate_features import Features


class Choice(NamedTuple):
    features: Sequence[Features]
    right: list[bool]


def fit_choices(choices: Sequence[Choice], prior: Doubles, l2: float = 1.0, least: float | None = None) -> Doubles:
    """A conditional logit, drawn toward the prior, with no weight under `least`."""
    if not choices:
        return prior
    features = np.array([(*row, *[0.0] * (len(prior) - len(row))) for choice in choices for row in choice.features])
    right = np.array([flag for choice in choices for flag in choice.right])
    offsets = offsets_of(len(choice.right) for choice in choices)
    starts, sizes = offsets[:-1], np.diff(offsets)

    def objective(weights: Doubles) -> tuple[float, Doubles]:
        scores = features @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        total, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        errors = odds * (1 / np.repeat(total, sizes) - right / np.repeat(of_right, sizes))
        away = weights - prior
        return np.log(total / of_right).sum() + l2 * away @ away / 2, errors @ features + l2 * away

    return np.asarray(minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=[(least, None)] * len(prior)).x)
