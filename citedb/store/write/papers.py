"""The rows of papers: canonical records with curators' corrections and removals laid over them."""

from collections.abc import Mapping
from typing import Any

import orjson
from sqlalchemy import Connection, delete, select

from citedb.records import Record, full_name, year_of
from citedb.store.bulk import among, insert_rows, storable, update_rows
from citedb.store.schema.core import all_papers
from citedb.store.write.changes import Changes
from citedb.store.write.decisions import in_force, with_papers

FIELD_OF_COLUMN = {
    "type": "type",
    "title": "title",
    "venue": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "doi": "DOI",
}
_COLUMNS = ("removed", "confidence", "record", "year", "authors", *FIELD_OF_COLUMN)
_p = all_papers.c


def save_papers(
    connection: Connection, papers: Mapping[int, tuple[bytes, float]], hidden: set[int], changes: Changes
) -> None:
    """`papers` gives the canonical record and the confidence for each id. Fills in `changes`."""
    corrections: dict[int, Record] = {}
    removed = set(hidden)
    overlays = [decision for decision in in_force(connection, "paper") if decision.action in ("correct", "remove")]
    for decision, (paper,) in with_papers(connection, overlays):
        if decision.action == "remove":
            removed.add(paper)
        else:
            corrections.setdefault(paper, {}).update(decision.detail)

    def row(paper: int) -> tuple[Any, ...]:
        data, confidence = papers[paper]
        if paper in corrections:
            fields = orjson.loads(data) | corrections[paper]
            data = orjson.dumps({name: value for name, value in fields.items() if value is not None})
        return paper in removed, confidence, data.decode(), *_fields(orjson.loads(data)), paper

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


def _fields(record: Record) -> tuple[Any, ...]:
    year = year_of(record)
    authors = "; ".join(map(full_name, record.get("author", ())))
    if record.get("type") == "paper-conference" and "container-title" not in record:
        record["container-title"] = record.get("collection-title")
    texts = (record.get(field) for field in FIELD_OF_COLUMN.values())
    return (
        year if year is not None and abs(year) < 10_000 else None,
        storable(authors) or None,
        *(None if text is None else storable(str(text)) for text in texts),
    )
