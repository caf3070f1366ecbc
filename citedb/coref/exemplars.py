"""Which mentions stand for a paper when later mentions are matched against it."""

import numpy as np

from citedb.coref.batch import Batch
from citedb.coref.canopies import Indexes
from citedb.coref.nodes import Nodes, places_within
from citedb.coref.profiles import DOI, FAMILY, PAGE, SOURCE, TITLE, VENUE, VOLUME, YEAR, has_field

_TELLING = [TITLE, FAMILY, VENUE, SOURCE, YEAR, VOLUME, PAGE, DOI]


def node_ranks(batch: Batch, nodes: Nodes, label: Indexes) -> Indexes:
    """For each node, from 0 within its paper.

    Headers and imported records come first. Mentions with the same fields make a style; the styles take turns, in
    proportion to the root of how common they are, each with its most surely parsed mention first.
    """
    fields = np.packbits(has_field(batch.profiles)[:, _TELLING], axis=1)[nodes.rows, 0]
    _, style, sizes = np.unique(label << 8 | fields, return_inverse=True, return_counts=True)
    turn = (places_within(style) + 0.5) / np.sqrt(sizes[style])
    turn[label == np.arange(len(label))] = 0
    is_cited = np.array([kind == "reference" for kind in batch.kinds], np.bool_)[nodes.rows]
    return _ranks(label, np.lexsort((turn, is_cited)))


def exemplar_ranks(batch: Batch, nodes: Nodes, label: Indexes) -> Indexes:
    """For each mention, from 0 within its paper. Repeats come last."""
    node = nodes.node_of
    return _ranks(label[node], np.lexsort((node_ranks(batch, nodes, label)[node], places_within(node))))


def _ranks(groups: Indexes, order: Indexes) -> Indexes:
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = places_within(groups[order])
    return ranks
