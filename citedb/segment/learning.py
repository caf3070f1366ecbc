"""Trains a network by the CRF's likelihood, with Adam and dropout."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from citedb.crf import recurrent
from citedb.crf.adam import Adam
from citedb.crf.arrays import Doubles, Floats, Ids, Indexes, Keys, Offsets, ranges, select
from citedb.crf.features import spread_rows, sum_rows
from citedb.crf.sums import loss
from citedb.jit import float_kernel
from citedb.segment.features import FAMILY_BITS, PARTS, Encoded
from citedb.segment.labels import LABEL_IDS, OUTSIDE, STATES, Example
from citedb.segment.network import TokenNetwork, part_entries
from citedb.segment.tokens import ReferenceTokens

_ONE_HOT = np.eye(len(STATES), dtype=np.bool_)
_BEAM = 14.0
_NOISE = 1 << 21


class Lessons(NamedTuple):
    """Labelled references, encoded."""

    encoded: Encoded
    rows: Ids
    """The embedding of each key, or -1."""
    states: Ids


class Recipe(NamedTuple):
    rate: float = 0.008
    embedding_rate: float = 0.005
    dropout: float = 0.1
    hidden_features: tuple[float, ...] = (0.0, 0.2, 0.35, 0.2)
    """How often a feature of each family is hidden, so that the others learn to stand in for it."""
    decay: float = 0.03
    tolerance: float = 5.0
    """Once under way, a reference that is this many nats from its labels counts half, as they are often wrong."""


class Gradient(NamedTuple):
    loss: float
    dense: list[Floats]
    """By each layer, the head and the transitions."""
    rows: Ids
    by_rows: Floats


def gold_states(tokens: ReferenceTokens, examples: Sequence[Example]) -> Ids:
    """A token belongs to the span in which it starts."""
    spans = [(start, end, LABEL_IDS[label]) for example in examples for start, end, label in example.spans]
    starts, ends, labels = np.array([*spans, (0, 0, 0)], np.int64).T[:, :-1]
    shifts = np.repeat(tokens.text_offsets[:-1], [len(example.spans) for example in examples])
    first, last = np.searchsorted(tokens.starts, starts + shifts), np.searchsorted(tokens.starts, ends + shifts)
    states = np.full(len(tokens.starts), OUTSIDE, np.int32)
    states[ranges(first, last - first)] = np.repeat(2 * labels + 1, last - first)
    states[first[last > first]] -= 1
    return states


def key_counts(encoded: Encoded, weights: Doubles) -> tuple[Keys, Doubles]:
    """The distinct keys, and how often each occurs, given a weight for each reference."""
    uses = np.bincount(encoded.parts.ravel(), np.repeat(weights, PARTS * np.diff(encoded.offsets)))
    keys, places = np.unique(encoded.keys, return_inverse=True)
    return keys, np.bincount(places, np.repeat(uses, np.diff(encoded.starts))).astype(np.float64)


def batches(references: Indexes, offsets: Offsets, size: int, rng: np.random.Generator) -> Iterator[Offsets]:
    """In about the order given, with references of about one length together, which keeps the matrix products full."""
    for start in range(0, len(references), 8 * size):
        near = references[start : start + 8 * size]
        near = near[np.argsort((offsets[near + 1] - offsets[near]) * rng.uniform(0.6, 1.4, len(near)))]
        for first in rng.permutation(np.arange(0, len(near), size)):
            yield near[first : first + size]


class Learner:
    """Changes its network in place."""

    def __init__(self, network: TokenNetwork, lessons: Lessons, recipe: Recipe, rng: np.random.Generator) -> None:
        self.network, self.lessons, self.recipe, self.rng = network, lessons, recipe, rng
        self.adam = Adam([*network.layers, network.head, network.transitions], memory=100, decay=recipe.decay)
        self.row_moments = np.zeros((len(network.embeddings), 2), np.float32)
        self.hiding = np.array(recipe.hidden_features, np.float32)[lessons.encoded.keys % (1 << FAMILY_BITS)]
        self.noise = ((rng.random(_NOISE) >= recipe.dropout) / (1 - recipe.dropout)).astype(np.float32)

    def learn(self, schedule: Iterable[Offsets]) -> None:
        """The rate warms up, then falls to nothing."""
        steps = list(schedule)
        for step, references in enumerate(steps):
            pace = min((step + 1) / 30, 1, 1.3 * (1 - step / len(steps)))
            if (self.lessons.encoded.offsets[references + 1] > self.lessons.encoded.offsets[references]).any():
                tolerance = self.recipe.tolerance if step > len(steps) / 5 else np.inf
                self._update(self.gradient(references, tolerance), pace)

    def gradient(self, references: Offsets, tolerance: float = np.inf) -> Gradient:
        network, encoded = self.network, self.lessons.encoded
        tokens, offsets = select(encoded.offsets, references)
        packing = recurrent.pack(offsets)
        distinct, parts = np.unique(encoded.parts.take(tokens[packing.tokens], axis=0), return_inverse=True)
        entries, starts = select(encoded.starts, distinct)
        rows = np.where(self.rng.random(len(entries)) < self.hiding[entries], np.int32(-1), self.lessons.rows[entries])
        sums = part_entries(parts.astype(np.int32))
        part_vectors = network.part_vectors(rows, starts)
        vectors = sum_rows(part_vectors, *sums)
        masks, traces = [self._drop(vectors)], []
        for layer in network.layers:
            vectors, trace = recurrent.run(vectors, packing.steps, layer, keep=True)
            masks.append(self._drop(vectors))
            traces.append(trace)
        scores = (vectors @ network.head).take(packing.rows, axis=0)
        allowed = _ONE_HOT.take(self.lessons.states[tokens], axis=0)
        found = loss(scores, offsets, network.transitions, allowed, beam=_BEAM)
        trust = 1 / (1 + (found.each / tolerance) ** 2)
        found.scores[:] *= np.repeat(trust.astype(np.float32), np.diff(offsets))[:, None]

        by_scores = found.scores.take(packing.tokens, axis=0)
        dense = [vectors.T @ by_scores, found.transitions.astype(np.float32)]
        slope = by_scores @ network.head.T
        for layer in reversed(network.layers):
            slope *= masks.pop()
            slope, by_layer = recurrent.gradients(slope, packing.steps, layer, traces.pop())
            dense.insert(0, by_layer)
        slope *= masks.pop()
        by_parts = np.zeros_like(part_vectors)
        spread_rows(by_parts, *sums, slope)
        used, places = np.unique(rows, return_inverse=True)
        by_rows = np.zeros((len(used), slope.shape[1]), np.float32)
        spread_rows(by_rows, places.astype(np.int32), np.ones(len(rows), np.float32), starts, by_parts)
        return Gradient(found.value, dense, used[used >= 0], by_rows[int(used[0] < 0) :])

    def _drop(self, vectors: Floats) -> Floats:
        """Dropout in place. Slices of one long mask cost much less than fresh random numbers."""
        if vectors.size >= len(self.noise):
            self.noise = np.resize(self.noise, 2 * vectors.size)
        start = self.rng.integers(len(self.noise) - vectors.size)
        mask: Floats = self.noise[start : start + vectors.size].reshape(vectors.shape)
        vectors *= mask
        return mask

    def _update(self, gradient: Gradient, pace: float) -> None:
        self.adam.step(gradient.dense, pace * self.recipe.rate)
        row_rate = np.float32(pace * self.recipe.embedding_rate)
        _update_rows(self.network.embeddings, gradient.rows, gradient.by_rows, self.row_moments, row_rate)


@float_kernel
def _update_rows(table: Floats, rows: Ids, slopes: Floats, moments: Floats, rate: np.float32) -> None:
    """RMSProp with one scale for each row. Its floor keeps a word that was already labelled well from moving far."""
    for index in range(len(rows)):
        row, slope, square = table[rows[index]], slopes[index], np.float32(0)
        for column in range(len(row)):
            square += slope[column] * slope[column]
        moment = moments[rows[index]]
        moment[1] = min(moment[1] + 1, 100)
        moment[0] += (square / len(row) - moment[0]) / moment[1]
        step = np.float32(rate / (np.sqrt(moment[0]) + 0.02))
        for column in range(len(row)):
            row[column] -= step * slope[column]
