"""Fits a factor graph's weights with L-BFGS, by the full likelihood or piece by piece.

Weights are added to a graph's own potentials, so a graph may start from another model's scores, or from zero.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Doubles, Floats, Ids, Mask
from citedb.crf.features import Features, KeyIndex, spread_rows, sum_rows
from citedb.methods.factor_graph import FactorGraph, connect, normalised, propagate

Progress: TypeAlias = Callable[[float], None]
"""Is given the share of the work that is done."""

_DAMPINGS = (1.0, 0.4, 0.15, 0.05)
_NONE, _NEVER = -4.0, -1e30
"""The log potential of "none of the above": as a piece is free to choose, and as the labels have it."""


class Weights(NamedTuple):
    known: KeyIndex
    rows: Floats
    """[features, states]"""
    tables: Doubles

    def added_to(self, graph: FactorGraph, features: Features | None = None) -> FactorGraph:
        scores = graph.scores
        if features is not None:
            scores = scores + sum_rows(
                self.rows, self.known.find(features.keys), features.dense_values(), features.starts
            )
        return FactorGraph(scores, graph.edges, graph.tables + self.tables)

    def arrays(self) -> dict[str, Any]:
        return {"keys": self.known.keys, "rows": self.rows, "tables": self.tables}

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> "Weights":
        return cls(KeyIndex(arrays["keys"]), arrays["rows"], arrays["tables"])


class Sums(NamedTuple):
    """A log partition function, with its gradient by the scores and by the tables."""

    log_z: float
    scores: Doubles
    tables: Doubles


def full_sums(graph: FactorGraph, sweeps: int = 4) -> Sums:
    """Bethe's approximation, which is exact without loops."""
    totals, messages = propagate(graph, sweeps)
    ends = graph.edges.ends
    marginals, log_sums = normalised(totals)
    log_z, _, uses = _pairs(graph, lambda edges, side: totals[ends[edges, side]] - messages[edges, side], -np.inf)
    degrees = np.bincount(ends.ravel(), minlength=len(totals))
    return Sums(log_z - float((degrees - 1) @ log_sums), marginals, uses)


def piecewise_sums(graph: FactorGraph, context: Floats, none: float) -> Sums:
    """Each edge is normalised alone, with the scores at its ends and its `context`.

    `context` is [edges, 2, states]. `none` is the log potential of one more outcome, "none of the above".
    With it, the pieces are trained to give potentials that are high in themselves, and not only beside their rivals'.
    A variable without edges is left out.
    """
    scores, ends = graph.scores.astype(np.float64), graph.edges.ends
    return Sums(*_pairs(graph, lambda edges, side: scores[ends[edges, side]] + context[edges, side], none))


def _pairs(
    graph: FactorGraph, logs_at: Callable[[NDArray[np.int64], int], Doubles], none: float
) -> tuple[float, Doubles, Doubles]:
    """Sums over the edges, each taken alone: log partition functions, the ends' marginals (only with `none`), uses."""
    total, marginals, uses = 0.0, np.zeros(graph.scores.shape, np.float32), np.zeros(graph.tables.shape)
    for kind, potentials in enumerate(np.exp(graph.tables)):
        edges = np.flatnonzero(graph.edges.kinds == kind)
        (first, first_logs), (second, second_logs) = (normalised(logs_at(edges, side)) for side in (0, 1))
        onward = first @ potentials
        scales = first_logs + second_logs
        log_z = np.logaddexp(np.log(np.maximum(np.einsum("es,es->e", onward, second), 1e-300)) + scales, none)
        second *= np.exp(scales - log_z)[:, None]
        uses[kind], total = potentials * (first.T @ second), total + float(log_z.sum())
        if none > -np.inf:
            ones, each = np.ones(len(edges), np.float32), np.arange(len(edges) + 1)
            for side, found in enumerate((first * (second @ potentials.T), second * onward)):
                spread_rows(marginals, graph.edges.ends[edges, side], ones, each, found.astype(np.float32))
    return total, marginals.astype(np.float64), uses


class Objective:
    """The penalised negative log-likelihood, as a function of steps that are scaled to even out its curvature."""

    def __init__(
        self, graph: FactorGraph, features: Features, ties: Ids, gold: Mask, l2: float, piecewise: bool
    ) -> None:
        self.features, self.ties, self.l2, self.piecewise = features, ties, l2, piecewise
        self.outside = np.where(gold, np.float32(0), np.float32(-np.inf))
        self.known = KeyIndex(np.unique(features.keys))
        self.places, self.values = self.known.find(features.keys), features.dense_values()
        seen = np.zeros((len(self.known.keys), gold.shape[1]), np.float32)
        shares = (gold / gold.sum(axis=1, keepdims=True)).astype(np.float32)
        spread_rows(seen, self.places, self.values**2, features.starts, shares)
        self.free = np.flatnonzero((seen > 0) | (seen.sum(axis=1, keepdims=True) > 30))
        labelled = full_sums(graph._replace(scores=graph.scores + self.outside), sweeps=1)
        exposure = np.concatenate([(seen + seen.mean(axis=1)[:, None]).ravel()[self.free], self._tied(labelled.tables)])
        self.scale: Doubles = (1 + 0.05 * exposure) ** -0.4
        self.graph, self.context = self._pieces(graph) if piecewise else (graph, np.zeros(0, np.float32))

    def _pieces(self, graph: FactorGraph) -> tuple[FactorGraph, Floats]:
        """The edges with something to learn, and as their context what the rest of the starting graph says."""
        (ends, kinds, _), (totals, messages) = graph.edges, propagate(graph)
        learned = np.max(self.ties, axis=(1, 2))[kinds] >= 0
        context = totals.astype(np.float32)[ends[learned]] - messages[learned]
        pieces = connect((ends[learned, 0], ends[learned, 1], kinds[learned]))
        return FactorGraph(np.zeros_like(graph.scores), pieces, graph.tables), context - context.max(
            axis=2, keepdims=True
        )

    def _tied(self, cells: Doubles) -> Doubles:
        return np.bincount(self.ties.ravel() + 1, cells.ravel())[1:].astype(np.float64)

    def weights(self, steps: Doubles) -> Weights:
        moves, rows = steps * self.scale, np.zeros((len(self.known.keys), self.outside.shape[1]), np.float32)
        rows.ravel()[self.free] = moves[: len(self.free)]
        return Weights(self.known, rows, np.append(moves[len(self.free) :], 0)[self.ties])

    def __call__(self, steps: Doubles) -> tuple[float, Doubles]:
        weights, moves = self.weights(steps), steps * self.scale
        graph = weights.added_to(self.graph, self.features)
        labelled = graph._replace(scores=graph.scores + self.outside)
        if self.piecewise:
            free, held = piecewise_sums(graph, self.context, _NONE), piecewise_sums(labelled, self.context, _NEVER)
        else:
            free, held = full_sums(graph), full_sums(labelled)
        by_rows, by_scores = np.zeros_like(weights.rows), (free.scores - held.scores).astype(np.float32)
        spread_rows(by_rows, self.places, self.values, self.features.starts, by_scores)
        slope = np.concatenate([by_rows.ravel()[self.free], self._tied(free.tables - held.tables)])
        return free.log_z - held.log_z + self.l2 * float(moves @ moves) / 2, (slope + self.l2 * moves) * self.scale


def untied(learned: Mask) -> Ids:
    """Ties that give each learned cell a weight of its own."""
    return np.where(learned, np.cumsum(learned).reshape(learned.shape) - 1, -1).astype(np.int32)


def fit(
    graph: FactorGraph,
    features: Features | None,
    ties: Ids,
    gold: Mask,
    *,
    l2: float,
    iterations: int,
    piecewise: bool = False,
    progress: Progress | None = None,
) -> Weights:
    """`features` has a token for each variable, and `gold` [variables, states] marks the states that each may take.

    `ties` has the shape of the tables and numbers the weight of each cell, or is -1 where there is none.
    """
    from scipy.optimize import minimize

    if features is None:
        features = Features(np.zeros(0, np.uint32), np.zeros(len(gold) + 1, np.int64), np.array([0, len(gold)]))
    objective, done = Objective(graph, features, ties, gold, l2, piecewise), iter(range(1, iterations + 2))
    result = minimize(
        objective,
        np.zeros(len(objective.scale)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": iterations, "maxfun": 2 * iterations, "maxls": 8, "maxcor": 6, "ftol": 1e-5},
        callback=(lambda _: progress(next(done) / iterations)) if progress else None,
    )
    weights = objective.weights(result.x)
    return _damped(weights, graph, features, objective.outside) if piecewise else weights


def _damped(weights: Weights, graph: FactorGraph, features: Features, outside: Floats) -> Weights:
    """Pieces that each explain the labels alone overshoot together, so the full likelihood chooses two factors."""

    def scaled(rows: float, tables: float) -> Weights:
        return Weights(weights.known, weights.rows * np.float32(rows), weights.tables * tables)

    @cache
    def misfit(rows: float, tables: float) -> float:
        trial = scaled(rows, tables).added_to(graph, features)
        return full_sums(trial).log_z - full_sums(trial._replace(scores=trial.scores + outside)).log_z

    both = min(_DAMPINGS, key=lambda factor: misfit(factor, factor))
    if not weights.rows.size:
        return scaled(both, both)
    tables = min(_DAMPINGS, key=lambda factor: misfit(both, factor))
    return scaled(min(_DAMPINGS, key=lambda factor: misfit(factor, tables)), tables)
