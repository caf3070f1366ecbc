"""Documents, and the places where they were seen."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from citedb.store.bulk import AnyRow, among, insert_rows, next_id, storable
from citedb.store.schema.core import State, all_mentions, documents, lists, locations, problems
from citedb.store.write.incoming import Document

OAI_FORMAT = "oai-pmh"

_d = documents.c


def location(connection: Connection, uri: str) -> AnyRow | None:
    return connection.execute(select(locations).where(locations.c.uri == uri)).first()


def note_location(connection: Connection, uri: str, sha256: str, stamp: str | None) -> None:
    known = location(connection, uri)
    if known is None:
        connection.execute(insert(locations).values(uri=uri, sha256=sha256, stamp=stamp))
    elif (known.sha256, known.stamp) != (sha256, stamp):
        connection.execute(update(locations).where(locations.c.uri == uri).values(sha256=sha256, stamp=stamp))


def stored_document(connection: Connection, uri: str, sha256: str | None) -> AnyRow | None:
    """The document with this content. Failures go by their place instead: two empty files are two failures."""
    readable = _first(connection, (_d.sha256 == sha256) & (_d.status != "failed")) if sha256 else None
    return readable or _first(connection, _failed_at(uri))


def is_reverted(connection: Connection, uri: str, stored: AnyRow) -> bool:
    """True if an earlier version of a bibliography has come back in place of the one that superseded it."""
    if stored.superseded_by is None or (before := location(connection, uri)) is None:
        return False
    return _first(connection, (_d.id == stored.superseded_by) & (_d.sha256 == before.sha256)) is not None


def earlier_bibliographies(connection: Connection, document: Document) -> list[int]:
    """The documents that this one may be an edit of, latest first."""
    if document.status not in ("bibliography", "list") or document.format == OAI_FORMAT:
        return []
    was_here = _d.sha256.in_(
        connection.scalars(select(locations.c.sha256).where(locations.c.uri == document.uri)).all()
    )
    query = select(_d.id).where((_d.uri == document.uri) | was_here, _d.status.in_(("bibliography", "list")))
    return list(connection.scalars(query.order_by(_d.id.desc())))


def save_document(connection: Connection, document: Document, document_id: int | None, **stamps: str | None) -> int:
    values = {
        "sha256": document.sha256,
        "status": document.status,
        "reason": storable(document.reason) or None,
        "format": document.format,
        "forced": document.forced,
        "superseded_by": None,
        **stamps,
    }
    if document_id is None:
        document_id = next_id(connection, _d.id)
        connection.execute(insert(documents).values(id=document_id, uri=document.uri, removed=False, **values))
    else:
        connection.execute(update(documents).where(_d.id == document_id).values(values))
        connection.execute(delete(problems).where(problems.c.document_id == document_id))
    if document.problems:
        rows = ((document_id, line, storable(cause)) for line, cause in document.problems)
        insert_rows(connection, problems, ("document_id", "line", "cause"), rows)
    return document_id


def forget_failure(connection: Connection, uri: str) -> None:
    """For a file that failed before and now reads as another document."""
    connection.execute(update(documents).where(_failed_at(uri)).values(status="superseded", sha256=None))


def supersede(connection: Connection, old_id: int, new_id: int) -> None:
    earlier = ((_d.id == old_id) | (_d.superseded_by == old_id)) & (_d.id != new_id)
    connection.execute(update(documents).where(earlier).values(status="superseded", superseded_by=new_id))
    connection.execute(update(lists).where(lists.c.document_id == old_id).values(document_id=new_id))


def list_ids(connection: Connection, document_id: int, names: Iterable[str]) -> dict[str, int]:
    """The ids of a document's reference lists, which are made where they are missing."""
    query = select(lists.c.name, lists.c.id).where(lists.c.document_id == document_id)
    stored = dict(connection.execute(query).all())
    stored_name = {name: storable(name) or "" for name in names}
    missing = dict.fromkeys(name for name in stored_name.values() if name not in stored)
    added = {name: number for number, name in enumerate(missing, next_id(connection, lists.c.id))}
    insert_rows(connection, lists, ("id", "document_id", "name"), ((n, document_id, name) for name, n in added.items()))
    stored |= added
    return {name: stored[key] for name, key in stored_name.items()}


def supersede_harvested(connection: Connection, identifiers: Iterable[str], keep_latest: bool) -> set[int]:
    """Marks OAI-PMH records that were deleted, or all but their latest version. Gives the papers affected."""
    m = all_mentions.c
    query = (
        select(m.external_id, m.id)
        .join(documents, _d.id == m.document_id)
        .where(among(m.external_id, identifiers), m.state == State.CURRENT, _d.format == OAI_FORMAT)
    )
    found = connection.execute(query.order_by(m.id)).all()
    outdated = {mention for _, mention in found} - set(dict(found).values() if keep_latest else ())
    change = update(all_mentions).where(among(m.id, outdated) | among(m.citing_mention_id, outdated))
    return set(connection.scalars(change.values(state=State.SUPERSEDED).returning(m.paper_id)))


def stamp_resolver(connection: Connection, condition: ColumnElement[bool], resolver: str) -> None:
    connection.execute(update(documents).where(condition, _d.resolver != resolver).values(resolver=resolver))


def _failed_at(uri: str) -> ColumnElement[bool]:
    return (_d.uri == uri) & (_d.status == "failed")


def _first(connection: Connection, condition: ColumnElement[bool]) -> AnyRow | None:
    return connection.execute(select(documents).where(condition).limit(1)).first()
