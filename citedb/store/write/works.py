"""Versions of one work. A work's id is the lowest id among its papers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, delete, select

from citedb.coref.clustering import connected
from citedb.store.bulk import among, insert_missing_pairs, update_rows
from citedb.store.schema.core import all_papers, paper_versions

_v = paper_versions.c


def link_versions(
    connection: Connection,
    pairs: Iterable[tuple[int, int]],
    judged: set[int],
    compared: set[int],
    merged: dict[int, int],
) -> None:
    """`pairs` replace the stored links between a paper in `judged` and one in `compared`."""
    old = connection.execute(delete(paper_versions).where(_touching(judged)).returning(*_v)).all()
    kept: list[tuple[Any, Any]] = [(merged.get(a, a), merged.get(b, b)) for a, b in old if not {a, b} <= compared]
    links = np.array(sorted({(min(pair), max(pair)) for pair in (*kept, *pairs) if pair[0] != pair[1]}), np.int64)
    insert_missing_pairs(connection, paper_versions, *links.reshape(-1, 2).T)
    _number_works(connection, {*links.ravel().tolist(), *(paper for pair in old for paper in pair)} - merged.keys())


def _touching(papers: set[int]) -> ColumnElement[bool]:
    return among(_v.first_id, papers) | among(_v.second_id, papers)


def _number_works(connection: Connection, papers: set[int]) -> None:
    if not papers:
        return
    links: set[tuple[int, int]] = set()
    frontier = papers
    while frontier:
        found = connection.execute(select(*_v).where(_touching(frontier))).all()
        links.update(found)
        frontier = {paper for pair in found for paper in pair} - papers
        papers = papers | frontier
    ids = np.array(sorted(papers))
    ends = np.searchsorted(ids, np.array(list(links), np.int64).reshape(-1, 2)).T
    work = ids[connected(len(ids), *ends.copy())]
    update_rows(connection, all_papers, ["work_id"], zip(work.tolist(), ids.tolist(), strict=True))
