"""Scores each state at each token: summed feature vectors, under bidirectional LSTM layers, under a linear one."""

from dataclasses import dataclass

import numpy as np

from citedb.crf import recurrent
from citedb.crf.arrays import Floats, Ids, Offsets
from citedb.crf.features import sum_rows
from citedb.segment.features import PARTS


@dataclass(slots=True)
class TokenNetwork:
    embeddings: Floats
    """[features, size]"""
    layers: list[Floats]
    head: Floats
    """[2 * width, states]"""
    transitions: Floats

    def part_vectors(self, rows: Ids, starts: Offsets) -> Floats:
        return sum_rows(self.embeddings, rows, np.ones(len(rows), np.float32), starts)

    def scores(self, part_vectors: Floats, parts: Ids, offsets: Offsets) -> Floats:
        packing = recurrent.pack(offsets)
        vectors = sum_rows(part_vectors, *part_entries(parts.take(packing.tokens, axis=0)))
        for layer in self.layers:
            vectors, _ = recurrent.run(vectors, packing.steps, layer)
        scores: Floats = (vectors @ self.head).take(packing.rows, axis=0)
        return scores


def part_entries(parts: Ids) -> tuple[Ids, Floats, Offsets]:
    """The rows, values and starts with which `sum_rows` adds up each token's parts."""
    return parts.ravel(), np.ones(parts.size, np.float32), np.arange(0, parts.size + 1, PARTS)
