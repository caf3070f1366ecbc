"""The tree-structured CRF: labels a document's blocks and their lines jointly.

Each line is a child of its block, and neighbouring lines and neighbouring blocks are siblings. The potentials start
from those of the chain that the tree replaces, so it needs only a few documents to learn from.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from citedb import models
from citedb.crf.arrays import Floats, Ids, Mask, offsets_of, places_within, ranges
from citedb.crf.features import Features, concatenate
from citedb.crf.sums import marginals
from citedb.crf.tagger import Tagger
from citedb.crf.training import Progress
from citedb.extract.columns import FeatureTable, after, before, bucket
from citedb.extract.labelling import ZONES
from citedb.extract.labels.geometry import gaps, measure, usual_pitch
from citedb.extract.lines import BOLD, Indices, Lines
from citedb.methods.factor_graph import FactorGraph, connect, joined, propagate, with_ends
from citedb.methods.graph_training import GraphWeights, fit, untied

_WITHIN, _ACROSS, _PARENT, _BLOCKS = range(_KINDS := 4)
_LONGEST_BLOCK = 12
_KINSHIP = 0.5
"""The nats that a line gains by sharing its block's label. If this is learned, it grows until the loops mislead."""


class Lesson(NamedTuple):
    lines: Lines
    features: Features
    """The chain's."""
    gold: Mask


class LineTree(NamedTuple):
    labels: tuple[str, ...]
    weights: GraphWeights

    def states(self, lines: Lines, features: Features, chain: Tagger) -> Ids:
        """The likeliest state of each line, among the chain's."""
        graph = self.weights.added_to(*_graph(lines, blocks_of(lines), features, chain))
        return np.asarray(propagate(graph, sweeps=4, tolerance=0.05).totals[: len(lines)].argmax(axis=1), np.int32)

    def save(self, path: Path) -> None:
        models.save(path, line_labels=self.labels, **self.weights.arrays())

    @classmethod
    def of(cls, line_labels: Any, **arrays: Any) -> "LineTree":
        tree = cls(tuple(line_labels.tolist()), GraphWeights.of(arrays))
        if tree.labels != tuple(label.name for label in ZONES) or len(tree.weights.tables) != _KINDS:
            raise ValueError("other labels")
        return tree


def train_tree(
    lessons: Sequence[Lesson],
    chain: Tagger,
    piecewise: bool = False,
    progress: Progress | None = None,
    with_blocks: bool = True,
) -> LineTree:
    """A block's label is that of most of its lines. Without blocks, the result is the chain with the same lessons."""
    graphs, features, golds = [], [], []
    for lines, own, gold in lessons:
        starts = blocks_of(lines)
        graph, described = _graph(lines, starts, own, chain)
        votes = np.add.reduceat(gold, starts[:-1], dtype=np.int64)
        graphs.append(graph)
        features.append(described)
        golds += [gold, votes == votes.max(axis=1, keepdims=True)]
    graph = joined(graphs)
    kinship = np.zeros_like(graph.tables)
    kinship[_PARENT] = _KINSHIP * with_blocks * np.eye(len(chain.labels))
    learned = np.isfinite(graph.tables)
    learned[_PARENT] = False
    weights = fit(
        graph._replace(tables=graph.tables + kinship),
        concatenate(features),
        untied(learned),
        np.concatenate(golds),
        l2=10.0,
        iterations=25,
        piecewise=piecewise,
        progress=progress,
    )
    return LineTree(chain.labels, weights._replace(tables=weights.tables + kinship))


def blocks_of(lines: Lines) -> Indices:
    """Where each block starts among the lines, and their end. A gap, a column, a size or boldness opens one."""
    geometry, bold = measure(lines), lines.share(BOLD) > 0.7
    opens = geometry.opens | (gaps(geometry, usual_pitch(geometry, 0.35)) > 2) | (bold != before(bold))
    opens |= np.abs(lines.size / before(lines.size, lines.size[0]) - 1) > 0.03
    # Plain text may have none of these, but a line that ends short often ends a paragraph.
    opens |= (not lines.typeset) & (before(geometry.room) > 8) & (geometry.room < 8)
    depth = places_within(np.cumsum(opens))
    return np.append(np.flatnonzero(depth % _LONGEST_BLOCK == 0), len(lines))


def _graph(lines: Lines, starts: Indices, features: Features, chain: Tagger) -> tuple[FactorGraph, Features]:
    """The lines' variables come first, and then the blocks'."""
    count, sizes = len(lines), np.diff(starts)
    scores, offsets = chain.scores(features), offsets_of([count])
    chances = marginals(scores, offsets, chain.transitions)
    rows, blocks = np.arange(count), count + np.arange(len(sizes))
    parents = np.repeat(blocks, sizes)
    edges = connect(
        (parents, rows, _PARENT),
        (blocks[:-1], blocks[1:], _BLOCKS),
        (rows[:-1], rows[1:], np.where(parents[:-1] == parents[1:], _WITHIN, _ACROSS)),
    )
    tables = np.zeros((_KINDS, len(chain.labels), len(chain.labels)))
    tables[[_WITHIN, _ACROSS]] = chain.transitions[:-1, :-1]
    graph = FactorGraph(
        np.pad(with_ends(scores, offsets, chain.transitions), ((0, len(blocks)), (0, 0))), edges, tables
    )
    return graph, concatenate([_line_features(lines, starts), _block_features(lines, starts, chances)])


def _line_features(lines: Lines, starts: Indices) -> Features:
    table, sizes = FeatureTable(len(lines)), np.diff(starts)
    depth = ranges(0, sizes)
    table.add("place in block", depth == 0, depth == np.repeat(sizes, sizes) - 1, int(lines.typeset))
    return table.features()


def _block_features(lines: Lines, starts: Indices, chances: Floats) -> Features:
    first, sizes, typeset = starts[:-1], np.diff(starts), int(lines.typeset)
    table, means = FeatureTable(len(sizes)), np.add.reduceat(chances, first) / sizes[:, None]
    leading, size = means.argmax(axis=1), lines.size[first]
    same_type = (np.abs(size - before(size)) < 0.2) * 2 + (np.abs(size - after(size)) < 0.2)
    table.add("block lines", bucket(sizes, (2, 3, 5, 9)), typeset)
    table.add("block size", bucket(size / np.median(lines.size), (0.85, 0.96, 1.04, 1.15)), typeset)
    table.add("block progress", bucket(first / len(lines), (0.05, 0.2, 0.6, 0.8, 0.95)))
    table.add("block before", before(leading), same_type // 2, typeset)
    table.add("block after", after(leading), same_type % 2, typeset)
    for state, column in enumerate(means.T):
        table.add_amount(f"block chance {state}", column)
    return table.features()
