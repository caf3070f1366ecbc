"""Fits a factor graph's weights with L-BFGS, by the full likelihood or piece by piece.

Weights are added to a graph's own potentials, so a graph may start from another model's scores, or from zero.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Indexes, Mask
from citedb.crf.features import Features, KeyIndex, spread_rows, sum_rows
from citedb.crf.training import Objective, Progress
from citedb.methods.factor_graph import FactorGraph, connect, normalised, propagate

_DAMPINGS = (1.0, 0.4, 0.15, 0.05)
_NONE, _NEVER = -4.0, -1e30
"""The log potential of "none of the above": as a piece is free to choose, and as the labels have it."""


class GraphWeights(NamedTuple):
    known: KeyIndex
    rows: Floats
    """[features, states]"""
    tables: Doubles

    def added_to(self, graph: FactorGraph, features: Features) -> FactorGraph:
        scores = sum_rows(self.rows, self.known.find(features.keys), features.dense_values(), features.starts)
        return FactorGraph(graph.scores + scores, graph.edges, graph.tables + self.tables)

    def arrays(self) -> dict[str, Any]:
        return {"keys": self.known.keys, "rows": self.rows, "tables": self.tables}

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> "GraphWeights":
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
    graph: FactorGraph, logs_at: Callable[[Indexes, int], Doubles], none: float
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


class GraphObjective(Objective):
    def __init__(self, graph: FactorGraph, features: Features, ties: Ids, gold: Mask, l2: float, piecewise: bool):
        self.ties, self.piecewise, self.outside = ties, piecewise, np.where(gold, np.float32(0), np.float32(-np.inf))
        shares = (gold / gold.sum(axis=1, keepdims=True)).astype(np.float32)
        labelled = full_sums(graph._replace(scores=graph.scores + self.outside), sweeps=1)
        super().__init__(features, KeyIndex(np.unique(features.keys)), shares, self._tied(labelled.tables), l2)
        self.scale = (1 + 0.05 * self.exposure) ** -0.4
        self.graph, self.context = self._pieces(graph) if piecewise else (graph, np.zeros(0, np.float32))

    def _pieces(self, graph: FactorGraph) -> tuple[FactorGraph, Floats]:
        """The edges with something to learn, and as their context what the rest of the starting graph says."""
        (ends, kinds, _), (totals, messages) = graph.edges, propagate(graph)
        learned = np.max(self.ties, axis=(1, 2))[kinds] >= 0
        context = totals.astype(np.float32)[ends[learned]] - messages[learned]
        context -= context.max(axis=2, keepdims=True)
        pieces = connect((ends[learned, 0], ends[learned, 1], kinds[learned]))
        return FactorGraph(np.zeros_like(graph.scores), pieces, graph.tables), context

    def _tied(self, cells: Doubles) -> Doubles:
        return np.bincount(self.ties.ravel() + 1, cells.ravel())[1:].astype(np.float64)

    def are_common(self, seen: Floats) -> Mask:
        return np.asarray(seen.sum(axis=1) > 30)

    def tables(self, edge_weights: Doubles) -> Doubles:
        return np.append(edge_weights, 0)[self.ties]

    def misfit(self, scores: Floats, edge_weights: Doubles) -> tuple[float, Floats, Doubles]:
        graph = FactorGraph(self.graph.scores + scores, self.graph.edges, self.graph.tables + self.tables(edge_weights))
        labelled = graph._replace(scores=graph.scores + self.outside)
        if self.piecewise:
            free, held = piecewise_sums(graph, self.context, _NONE), piecewise_sums(labelled, self.context, _NEVER)
        else:
            free, held = full_sums(graph), full_sums(labelled)
        by_scores = (free.scores - held.scores).astype(np.float32)
        return free.log_z - held.log_z, by_scores, self._tied(free.tables - held.tables)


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
) -> GraphWeights:
    """`features` has a token for each variable, and `gold` [variables, states] marks the states that each may take.

    `ties` has the shape of the tables and numbers the weight of each cell, or is -1 where there is none.
    """
    if features is None:
        features = Features(np.zeros(0, np.uint32), np.zeros(len(gold) + 1, np.int64), np.array([0, len(gold)]))
    objective = GraphObjective(graph, features, ties, gold, l2, piecewise)
    rows, edge_weights = objective.best_weights(iterations, progress, maxfun=2 * iterations, maxls=8)
    weights = GraphWeights(objective.known, rows, objective.tables(edge_weights))
    return _damped(weights, graph, features, objective.outside) if piecewise else weights


def _damped(weights: GraphWeights, graph: FactorGraph, features: Features, outside: Floats) -> GraphWeights:
    """Pieces that each explain the labels alone overshoot together, so the full likelihood chooses two factors."""

    def scaled(rows: float, tables: float) -> GraphWeights:
        return GraphWeights(weights.known, weights.rows * np.float32(rows), weights.tables * tables)

    @cache
    def misfit(rows: float, tables: float) -> float:
        trial = scaled(rows, tables).added_to(graph, features)
        return full_sums(trial).log_z - full_sums(trial._replace(scores=trial.scores + outside)).log_z

    both = min(_DAMPINGS, key=lambda factor: misfit(factor, factor))
    if not weights.rows.size:
        return scaled(both, both)
    tables = min(_DAMPINGS, key=lambda factor: misfit(both, factor))
    return scaled(min(_DAMPINGS, key=lambda factor: misfit(factor, tables)), tables)
