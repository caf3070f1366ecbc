"""The citation graph as sparse matrices, and what follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu
from sqlalchemy import Connection, func, select

from citedb.store.bulk import Query
from citedb.store.read.links import last_of_nights
from citedb.store.schema.core import DECIDED_IDS, all_papers, citations

Ids = NDArray[np.int64]
Values = NDArray[np.float64]

DAMPING = 0.85
_PRODUCTS_AT_ONCE = 10_000_000


class Pairs(NamedTuple):
    """Pairs of paper ids, the lower first, with how much they share and its expected value under the confidences."""

    first: Ids
    second: Ids
    shared: Ids
    expected: Values


@dataclass(frozen=True)
class CitationGraph:
    edges: csr_array
    """Confidences. Columns are papers. Rows are papers too, and after those the bare reference lists."""
    ids: Ids
    """The paper id of each column, ascending."""

    @property
    def size(self) -> int:
        return int(self.edges.shape[1])

    def places(self, ids: Ids) -> Ids:
        return np.searchsorted(self.ids, ids)

    def marked(self, ids: Ids | None) -> NDArray[np.bool_]:
        return np.ones(self.size, bool) if ids is None else np.isin(self.ids, ids)


def columns_of(connection: Connection, query: Query, dtype: type = np.int64) -> NDArray[Any]:
    """(columns, rows) of a query of numbers."""
    flat: NDArray[Any] = np.fromiter(chain.from_iterable(connection.execute(query).cursor.fetchall()), dtype)
    return flat.reshape(-1, len(query.selected_columns)).T


def load_graph(connection: Connection, without_self: bool = False) -> CitationGraph:
    c = citations.c
    decided = columns_of(connection, select(all_papers.c.id).where(all_papers.c.id >= DECIDED_IDS))[0]
    ids = np.r_[np.arange(1 + last_of_nights(connection, all_papers.c.id)), np.sort(decided)]
    query = select(func.coalesce(c.citing_id, -c.list_id), c.cited_id, c.confidence)
    citing, cited, confidence = columns_of(connection, query.where(~c.is_self) if without_self else query, np.float64)
    rows = np.where(citing < 0, len(ids) - citing, np.searchsorted(ids, citing)).astype(np.int32)
    shape = max(len(ids), int(rows.max(initial=0)) + 1), len(ids)
    # An edge of no confidence is still an edge, and a sparse matrix would drop a zero.
    ends = rows, np.searchsorted(ids, cited).astype(np.int32)
    return CitationGraph(csr_array((np.maximum(confidence, 1e-6), ends), shape=shape), ids)


def pagerank(graph: CitationGraph, nodes: Ids) -> Values:
    """By column. `nodes` are the ids of all the papers; the lists are nodes too, which nothing cites."""
    out = np.diff(graph.edges.indptr)
    restart = (out > 0).astype(float)
    restart[graph.places(nodes)] = 1
    restart /= max(restart.sum(), 1)
    incoming, rank = graph.edges.sign().T.tocsr(), restart
    for _ in range(200):
        passed = np.zeros(len(rank))
        passed[: graph.size] = DAMPING * (incoming @ (rank / np.maximum(out, 1)))
        before, rank = rank, passed + (1 - passed.sum()) * restart
        if np.abs(rank - before).sum() < 1e-10:
            break
    return np.asarray(rank[: graph.size])


def cocitation(graph: CitationGraph, ids: Ids | None = None, limit: int | None = None) -> Pairs:
    """Pairs among these papers by how many papers and lists cite both; the strongest `limit`, or all."""
    return _shared(graph, graph.edges.T.tocsr(), ids, limit)


def coupling(graph: CitationGraph, ids: Ids | None = None, limit: int | None = None) -> Pairs:
    """Pairs among these papers by how many references they share; the strongest `limit`, or all."""
    return _shared(graph, graph.edges[: graph.size], ids, limit)


def _shared(graph: CitationGraph, rows: csr_array, wanted: Ids | None, limit: int | None) -> Pairs:
    degree = np.diff(rows.indptr) * graph.marked(wanted)
    # Longest rows first: no row can share more than it has, so the search ends once the rest are too short.
    ids = np.argsort(-degree, kind="stable")[: np.count_nonzero(degree)]
    ones = rows[ids].sign().astype(np.int32)
    best = np.empty((3, 0), np.int64)
    for start, stop in _parts(ones):
        if limit and best.shape[1] == limit and best[2, -1] > degree[ids[start]]:
            break
        counts = triu(ones[:stop] @ ones[start:stop].T, k=1 - start, format="coo")
        kept = counts.data >= _least(counts.data, limit)
        a, b = ids[counts.row[kept]], ids[start + counts.col[kept]]
        best = np.c_[best, [np.minimum(a, b), np.maximum(a, b), counts.data[kept]]]
        best = _strongest(best, limit) if limit else best
    first, second, count = _strongest(best, limit)
    return Pairs(graph.ids[first], graph.ids[second], count, _expected(rows, first, second))


def _least(counts: NDArray[np.int32], limit: int | None) -> int:
    return int(np.partition(counts, -limit)[-limit]) if limit and len(counts) > limit else 1


def _strongest(pairs: Ids, limit: int | None) -> Ids:
    return pairs[:, np.lexsort((pairs[1], pairs[0], -pairs[2]))[:limit]]


def _parts(ones: csr_array) -> Iterator[tuple[int, int]]:
    work = np.cumsum(ones @ ones.sum(axis=0).astype(np.int64))
    return pairwise(np.unique([0, *np.flatnonzero(np.diff(work // _PRODUCTS_AT_ONCE)) + 1, len(work)]).tolist())


def _expected(rows: csr_array, first: Ids, second: Ids) -> Values:
    if len(first) > 1000:
        used, places = np.unique(np.r_[first, second], return_inverse=True)
        return np.asarray((rows[used] @ rows[used].T)[places[: len(first)], places[len(first) :]])
    return np.asarray(rows[first].multiply(rows[second]).sum(axis=1))


def likely_references(edges: csr_array, references: Ids) -> Values:
    """A score for each paper as a further reference of a list: a vote of the lists like it.

    Lists are alike by the cosine of their references, rare ones counting for more.
    """
    ones = edges.sign()
    cited = ones.sum(axis=0)
    rarity = np.zeros(ones.shape[1])
    rarity[references] = np.log1p(ones.shape[0] / np.maximum(cited[references], 1))
    likeness = ones @ rarity / np.sqrt(np.maximum(np.diff(ones.indptr), 1))
    scores: Values = ones.T @ likeness**2
    scores[references] = 0
    return scores / max((likeness**2).sum(), 1e-12)
