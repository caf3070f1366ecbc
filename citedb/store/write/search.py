"""Keeping the search index in step with the papers."""

from sqlalchemy import Connection, delete, select

from citedb.records import Record, full_name, year_of
from citedb.store.bulk import among, insert_rows
from citedb.store.read.links import paper_records
from citedb.store.read.search import INDEX_ROWS, search_index, terms
from citedb.store.schema.views import papers
from citedb.store.write.changes import Changes

_ROWS_AT_ONCE = 20_000


def update_index(connection: Connection, changes: Changes) -> None:
    connection.execute(delete(search_index).where(among(search_index.c.rowid, changes.edited | changes.merged.keys())))
    rows = (_index_row(*paper) for paper in paper_records(connection, changes.created | changes.edited))
    insert_rows(connection, search_index, ("rowid", "title", "names", "about"), rows)


def stale_rows(connection: Connection) -> set[int]:
    """The papers whose row is missing or says something else than their record, and the rows of no paper."""
    stale = set(connection.scalars(select(search_index.c.rowid).except_(select(papers.c.id))))
    ids = sorted(connection.scalars(select(papers.c.id)))
    for part in (ids[start : start + _ROWS_AT_ONCE] for start in range(0, len(ids), _ROWS_AT_ONCE)):
        stored = set(map(tuple, connection.execute(INDEX_ROWS.where(search_index.c.rowid.between(part[0], part[-1])))))
        stale.update(paper[0] for paper in paper_records(connection, part) if _index_row(*paper) not in stored)
    return stale


def _index_row(paper_id: int, record: Record) -> tuple[int, str, str, str]:
    people = map(full_name, (*record.get("author", ()), *record.get("editor", ())))
    names = *people, record.get("container-title", ""), str(year_of(record) or ""), record.get("DOI", "")
    about = f"{record.get('keyword', '')} {record['abstract']}" if "abstract" in record else record.get("keyword", "")
    return paper_id, terms(record.get("title", "")), terms(" ".join(names)), about and terms(about)
