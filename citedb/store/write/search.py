"""Keeping the search index in step with the papers."""

from sqlalchemy import Connection, delete

from citedb.records import Record, full_name, year_of
from citedb.store.bulk import among, insert_rows
from citedb.store.read.links import paper_records
from citedb.store.read.search import search_index, terms
from citedb.store.write.changes import Changes


def update_index(connection: Connection, changes: Changes) -> None:
    connection.execute(delete(search_index).where(among(search_index.c.rowid, changes.edited | changes.merged.keys())))
    rows = (_index_row(*paper) for paper in paper_records(connection, changes.created | changes.edited))
    insert_rows(connection, search_index, ("rowid", "title", "names", "about"), rows)


def _index_row(paper_id: int, record: Record) -> tuple[int, str, str, str]:
    people = map(full_name, (*record.get("author", ()), *record.get("editor", ())))
    names = *people, record.get("container-title", ""), str(year_of(record) or ""), record.get("DOI", "")
    about = f"{record.get('keyword', '')} {record['abstract']}" if "abstract" in record else record.get("keyword", "")
    return paper_id, terms(record.get("title", "")), terms(" ".join(names)), about and terms(about)
