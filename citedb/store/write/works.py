"""Versions of one work. The links join clusters, and a work's id is the lowest id among the papers that hold them."""

from collections.abc import Iterable, Mapping

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, delete, select

from citedb.coref.clustering import connected
from citedb.store.bulk import among, insert_missing_pairs, update_rows
from citedb.store.schema.core import all_papers, paper_redirects, paper_versions


def link_versions(
    connection: Connection,
    pairs: Iterable[tuple[int, int]],
    judged: set[int],
    compared: set[int],
    merged: Mapping[int, int],
) -> set[int]:
    """`pairs` replace the stored links between a cluster in `judged` and one in `compared`. Gives all their ends."""
    stale = delete(paper_versions).where(_touching(paper_versions, judged))
    old = connection.execute(stale.returning(*paper_versions.c)).all()
    kept = [(merged.get(a, a), merged.get(b, b)) for a, b in old if not {a, b} <= compared]
    links = np.array(sorted({(min(pair), max(pair)) for pair in (*kept, *pairs) if pair[0] != pair[1]}), np.int64)
    insert_missing_pairs(connection, paper_versions, *links.reshape(-1, 2).T)
    return {*links.ravel().tolist(), *(end for pair in old for end in pair)}


def number_works(connection: Connection, ids: set[int]) -> None:
    """For the works of these papers or clusters."""
    if not ids:
        return
    links: set[tuple[int, int]] = set()
    frontier = ids
    while frontier:
        for table in paper_versions, paper_redirects:
            links.update(connection.execute(select(table).where(_touching(table, frontier))))
        frontier = {end for pair in links for end in pair} - ids
        ids = ids | frontier
    stored = dict(
        connection.execute(select(all_papers.c.id, all_papers.c.work_id).where(among(all_papers.c.id, ids))).all()
    )
    # The papers come first, so that one of them is the lowest of each work.
    nodes = [*sorted(stored), *(ids - stored.keys())]
    place = {node: number for number, node in enumerate(nodes)}
    ends = np.array([(place[a], place[b]) for a, b in links], np.int64).reshape(-1, 2).T
    lowest = connected(len(nodes), *ends.copy()).tolist()
    works = ((nodes[lowest[place[paper]]], paper) for paper in stored)
    update_rows(connection, all_papers, ["work_id"], ((work, paper) for work, paper in works if work != stored[paper]))


def _touching(pairs: Table, ids: set[int]) -> ColumnElement[bool]:
    return among(pairs.c[0], ids) | among(pairs.c[1], ids)
