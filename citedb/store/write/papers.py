"""The rows of papers: their records, and the ids that lead to them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, delete, select

from citedb.store.bulk import among, insert_rows, update_rows
from citedb.store.read.paper_columns import SHOWN_COLUMNS, shown_fields
from citedb.store.schema.core import DECIDED_IDS, all_papers, paper_redirects
from citedb.store.write.changes import Changes

_COLUMNS = ("removed", "confidence", "record", *SHOWN_COLUMNS)
_p = all_papers.c


class PaperRow(NamedTuple):
    removed: bool
    confidence: float
    record: bytes


def save_papers(connection: Connection, papers: Mapping[int, PaperRow], changes: Changes) -> None:
    """Deletes those that `changes` has as merged, and notes there which are created and edited."""

    def row(paper: int) -> tuple[Any, ...]:
        removed, confidence, data = papers[paper]
        return removed, confidence, data.decode(), *shown_fields(orjson.loads(data)), paper

    edits, stored = [], set()
    for old in connection.execute(select(_p.id, _p.removed, _p.confidence, _p.record).where(among(_p.id, papers))):
        stored.add(old.id)
        new = row(old.id)
        if (old.removed, old.confidence, old.record) != new[:3]:
            edits.append(new)
        if (old.removed, old.record) != (new[0], new[2]):
            changes.edited.add(old.id)
        if old.removed != new[0]:
            changes.regrouped.add(old.id)
    changes.created = papers.keys() - stored
    update_rows(connection, all_papers, _COLUMNS, edits)
    additions = ((*row(paper), paper, 0, 0, 0) for paper in sorted(changes.created))
    insert_rows(
        connection,
        all_papers,
        (*_COLUMNS, "id", "work_id", "n_mentions", "n_citations", "expected_citations"),
        additions,
    )
    connection.execute(delete(all_papers).where(among(_p.id, changes.merged)))


def stored_papers(connection: Connection, ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(_p.id).where(among(_p.id, ids))))


def former_splits(connection: Connection, papers: set[int]) -> list[int]:
    """The ids that splits once gave, and that now lead to one of these papers."""
    r = paper_redirects.c
    return list(connection.scalars(select(r.old_id).where(r.old_id >= DECIDED_IDS, among(r.new_id, papers))))


def save_redirects(connection: Connection, leads: Mapping[int, int]) -> None:
    """An id that leads to itself is a paper's again."""
    connection.execute(delete(paper_redirects).where(among(paper_redirects.c.old_id, leads)))
    insert_rows(
        connection, paper_redirects, ("old_id", "new_id"), (pair for pair in leads.items() if pair[0] != pair[1])
    )
