"""Rows of documents, of the places where they were seen, and of the sources whose versions they are."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, update

from citedb.store.bulk import among, insert_missing_pairs, insert_rows, next_id, storable, update_rows
from citedb.store.read.documents import Holding, location
from citedb.store.schema.core import documents, holdings, lists, locations, problems, source_marks, sources

_d = documents.c


def note_location(connection: Connection, uri: str, sha256: str | None, stamp: str | None, archive: str | None) -> None:
    """A member of an archive is noted even if it could not be unpacked, so that it is tried again."""
    known, row = location(connection, uri), (uri, sha256 or "", stamp, archive)
    if known and known != row:
        connection.execute(delete(locations).where(locations.c.uri == uri))
    if known != row and (sha256 or archive):
        insert_rows(connection, locations, ("uri", "sha256", "stamp", "archive"), [row])


def keep_only_members(connection: Connection, archive: str, uris: Iterable[str]) -> None:
    connection.execute(delete(locations).where(locations.c.archive == archive, ~among(locations.c.uri, uris)))


def save_document(connection: Connection, document_id: int | None, uri: str, **values: Any) -> int:
    """With no id, as a new one."""
    if document_id is None:
        document_id = next_id(connection, _d.id)
        row = {"id": document_id, "uri": uri, "removed": False, "forced": False} | values
        insert_rows(connection, documents, list(row), [list(row.values())])
    else:
        update_rows(connection, documents, list(values), [(*values.values(), document_id)])
        connection.execute(delete(problems).where(problems.c.document_id == document_id))
    return document_id


def set_documents(connection: Connection, ids: Collection[int], **values: Any) -> None:
    if ids:
        connection.execute(update(documents).where(among(_d.id, ids)).values(values))


def add_problems(connection: Connection, document_id: int, found: Sequence[tuple[int, str]]) -> None:
    rows = [(document_id, line, storable(cause)) for line, cause in found]
    insert_rows(connection, problems, ("document_id", "line", "cause"), rows)


def mark_removed(connection: Connection, ids: Collection[int]) -> None:
    """These documents and no others."""
    connection.execute(update(documents).where(_d.removed != among(_d.id, ids)).values(removed=among(_d.id, ids)))


def add_source(connection: Connection, uri: str) -> int:
    source_id = next_id(connection, sources.c.id)
    insert_rows(connection, sources, ("id", "uri"), [(source_id, uri)])
    return source_id


def move_source(connection: Connection, source_id: int, uri: str) -> None:
    """A source that was there before is left without a place."""
    connection.execute(update(sources).where(sources.c.uri == uri).values(uri=None))
    connection.execute(update(sources).where(sources.c.id == source_id).values(uri=uri))
    connection.execute(update(documents).where(_d.source_id == source_id, _d.status != "superseded").values(uri=uri))


def add_marks(connection: Connection, source_id: int, marks: Sequence[int]) -> None:
    insert_missing_pairs(connection, source_marks, np.array(marks, np.int64), np.full(len(marks), source_id))


def save_lists(connection: Connection, document_id: int, names: Sequence[str], known: dict[str, int]) -> list[int]:
    """Makes them the document's, under these names. Gives their ids, of which some are `known`."""
    fresh = iter(range(first := next_id(connection, lists.c.id), first + len(names)))
    ids = [known.get(name) or next(fresh) for name in names]
    if known:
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
