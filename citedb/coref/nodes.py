"""The distinct mentions of a batch, in an order that depends on their content alone."""

from typing import NamedTuple

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.clustering import Weights
from citedb.coref.designations import ARXIV
from citedb.coref.profiles import DOI, FAMILY, PAGE, SOURCE, TITLE, VENUE, VOLUME, YEAR, has_field, names_nothing
from citedb.crf.arrays import Indexes

_SPARSE_MASS = 0.1


class Nodes(NamedTuple):
    """The fullest and most surely parsed come first."""

    node_of: Indexes
    """For each mention."""
    rows: Indexes
    """For each node, the row of a mention that it stands for."""
    copies: Indexes
    mass: Weights
    """How much a node's edges count. A sparse mention has little say, so that many of them cannot join two papers."""
    doi_length: Indexes
    n_designations: Indexes
    """Of those that part two mentions by themselves, as an edition does."""


def nodes_of(blocked: Blocked, tags: Indexes | None = None) -> Nodes:
    """Identical mentions are one node, unless their `tags` differ or they name nothing, as a stray "Ibid." does."""
    has = has_field(blocked.profiles)
    placed = has[:, VENUE] | has[:, SOURCE] | has[:, PAGE] | has[:, DOI]
    fullness = has[:, [TITLE, FAMILY, YEAR, VOLUME, PAGE, DOI]].sum(axis=1) + 2 * placed + has[:, TITLE]
    standing = fullness + 4 * blocked.mentions.parse_confidence.round(1)
    digests = blocked.digests
    tags = np.zeros(len(digests), np.int64) if tags is None else tags
    order = np.lexsort((tags, digests, -standing))
    is_new = names_nothing(blocked.profiles)[order]
    is_new[:1] = True
    is_new[1:] |= (np.diff(digests[order]) != 0) | (np.diff(tags[order]) != 0)
    node_of = np.empty(len(digests), np.int64)
    node_of[order] = np.cumsum(is_new) - 1
    rows = order[is_new]
    is_full = placed & (has[:, TITLE] | has[:, PAGE] | has[:, DOI])
    doi_length = np.zeros(len(has), np.int64)
    doi_length[has[:, DOI]] = blocked.profiles.words["length"][blocked.profiles.bounds[has[:, DOI], DOI]]
    mass, n_designations = np.where(is_full[rows], 1.0, _SPARSE_MASS), (blocked.designations[rows, :ARXIV] > 0).sum(1)
    return Nodes(node_of, rows, np.bincount(node_of), mass, doi_length[rows], n_designations)
