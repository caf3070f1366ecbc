"""Which mentions stand for a paper when later mentions are matched against it."""

import numpy as np

from citedb.coref.batch import Batch
from citedb.coref.canopies import Indexes
from citedb.coref.nodes import Nodes, places_within
from citedb.coref.profiles import DOI, FAMILY, PAGE, SOURCE, TITLE, VENUE, VOLUME, YEAR, has_field

_TELLING = [TITLE, FAMILY, VENUE, SOURCE, YEAR, VOLUME, PAGE, DOI]


def exemplar_ranks(batch: Batch, nodes: Nodes, label: Indexes) -> Indexes:
    """For each mention, from 0 within its paper.

    Headers and imported records come first. Mentions with the same fields make a style; the styles take turns, in
    proportion to the root of how common they are, each with its fullest mention first. Repeats come last.
    """
    fields = np.packbits(has_field(batch.profiles)[:, _TELLING], axis=1)[nodes.rows, 0]
    _, style, sizes = np.unique(label << 8 | fields, return_inverse=True, return_counts=True)
    turn = (places_within(style) + 0.5) / np.sqrt(sizes[style])
    turn[label == np.arange(len(label))] = 0
    is_cited = np.array([kind == "reference" for kind in batch.kinds], np.bool_)[nodes.rows]
    node = nodes.node_of
    order = np.lexsort(
        (node, (turn + len(batch) * (is_cited + 0.0))[node] + 2 * len(batch) * (places_within(node) > 0))
    )
    ranks = np.empty(len(batch), np.int64)
    ranks[order] = places_within(label[node[order]])
    return ranks
