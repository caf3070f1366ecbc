"""Rows of documents, of the places where they were seen, and of the sources whose versions they are."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from citedb.store.bulk import among, insert_rows, next_id, storable
from citedb.store.read.documents import Holding, location
from citedb.store.schema.core import documents, holdings, lists, locations, problems, source_marks, sources

_d = documents.c


def note_location(connection: Connection, uri: str, sha256: str | None, stamp: str | None, archive: str | None) -> None:
    """A member of an archive is noted even if it could not be unpacked, so that it is tried again."""
    known, values = location(connection, uri), {"sha256": sha256 or "", "stamp": stamp, "archive": archive}
    if known is None and (sha256 or archive):
        connection.execute(insert(locations).values(uri=uri, **values))
    elif known and known._asdict() != values | {"uri": uri}:
        connection.execute(update(locations).where(locations.c.uri == uri).values(values))


def keep_only_members(connection: Connection, archive: str, uris: Iterable[str]) -> None:
    connection.execute(delete(locations).where(locations.c.archive == archive, ~among(locations.c.uri, uris)))


def add_document(connection: Connection, uri: str) -> int:
    document_id = next_id(connection, _d.id)
    connection.execute(insert(documents).values(id=document_id, uri=uri, status="failed", removed=False, forced=False))
    return document_id


def set_documents(connection: Connection, ids: Iterable[int], **values: Any) -> None:
    connection.execute(update(documents).where(among(_d.id, ids)).values(values))


def set_problems(connection: Connection, document_id: int, found: Sequence[tuple[int, str]]) -> None:
    connection.execute(delete(problems).where(problems.c.document_id == document_id))
    rows = ((document_id, line, storable(cause)) for line, cause in found)
    insert_rows(connection, problems, ("document_id", "line", "cause"), rows)


def mark_removed(connection: Connection, ids: Collection[int]) -> None:
    """These documents and no others."""
    connection.execute(update(documents).where(_d.removed != among(_d.id, ids)).values(removed=among(_d.id, ids)))


def add_source(connection: Connection, uri: str) -> int:
    source_id = next_id(connection, sources.c.id)
    connection.execute(insert(sources).values(id=source_id, uri=uri))
    return source_id


def move_source(connection: Connection, source_id: int, uri: str) -> None:
    """A source that was there before is left without a place."""
    connection.execute(update(sources).where(sources.c.uri == uri).values(uri=None))
    connection.execute(update(sources).where(sources.c.id == source_id).values(uri=uri))
    connection.execute(update(documents).where(_d.source_id == source_id, _d.status != "superseded").values(uri=uri))


def add_marks(connection: Connection, source_id: int, marks: Collection[int]) -> None:
    s = source_marks.c
    known = connection.scalars(select(s.key).where(among(s.key, marks), s.source_id == source_id))
    insert_rows(connection, source_marks, ("key", "source_id"), ((mark, source_id) for mark in set(marks) - set(known)))


def save_lists(connection: Connection, document_id: int, names: Sequence[str], known: dict[str, int]) -> list[int]:
    """Makes them the document's, under these names. Gives their ids, of which some are `known`."""
    fresh = iter(range(first := next_id(connection, lists.c.id), first + len(names)))
    ids = [known.get(name) or next(fresh) for name in names]
    connection.execute(delete(lists).where(among(lists.c.id, ids)))
    rows = ((i, document_id, name) for i, name in zip(ids, names, strict=True))
    insert_rows(connection, lists, ("id", "document_id", "name"), rows)
    return ids


def replace_holdings(
    connection: Connection, source_id: int, stale: Sequence[int], rows: Iterable[Sequence[int]]
) -> None:
    """`stale` are ids of mentions, and `rows` have the fields of a Holding."""
    if stale:
        connection.execute(
            delete(holdings).where(holdings.c.source_id == source_id, among(holdings.c.mention_id, stale))
        )
    insert_rows(connection, holdings, Holding._fields, rows)
