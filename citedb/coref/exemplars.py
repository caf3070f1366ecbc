"""Which mentions stand for a paper when later mentions are matched against it."""

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.nodes import Nodes
from citedb.coref.profiles import DOI, FAMILY, PAGE, SOURCE, TITLE, VENUE, VOLUME, YEAR, has_field
from citedb.crf.arrays import Indexes, places_within
from citedb.records import State
from citedb.records.mentions import Marks

EXEMPLARS = 8
"""How many mentions stand for a paper, so that a much-cited one costs a night no more than another."""
_TELLING = [TITLE, FAMILY, VENUE, SOURCE, YEAR, VOLUME, PAGE, DOI]


def node_ranks(blocked: Blocked, nodes: Nodes, label: Indexes) -> Indexes:
    """For each node, from 0 within its paper.

    Headers and imported records come first. Mentions with the same fields make a style; the styles take turns, in
    proportion to the root of how common they are, each with its most surely parsed mention first.
    """
    fields = np.packbits(has_field(blocked.profiles)[:, _TELLING], axis=1)[nodes.rows, 0]
    styles = label << 9 | (nodes.n_designations > 0) << 8 | fields
    _, style, sizes = np.unique(styles, return_inverse=True, return_counts=True)
    turn = (places_within(style) + 0.5) / np.sqrt(sizes[style])
    turn[label == np.arange(len(label))] = 0
    is_cited = blocked.mentions.kind[nodes.rows] == "reference"
    return _ranks(label, np.lexsort((turn, is_cited)))


def exemplars_of(blocked: Blocked, nodes: Nodes, label: Indexes) -> Marks:
    """For each mention. Repeats come late, and those that no longer count come last."""
    node, is_past = nodes.node_of, blocked.mentions.state != State.CURRENT
    order = np.lexsort((node_ranks(blocked, nodes, label)[node], places_within(node), is_past))
    return _ranks(label[node], order) < EXEMPLARS


def _ranks(groups: Indexes, order: Indexes) -> Indexes:
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = places_within(groups[order])
    return ranks
