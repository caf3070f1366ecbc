"""Documents, the places where they were seen, and the sources whose versions they are."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, select, text

from citedb.formats import READERS_VERSION
from citedb.records import State
from citedb.store.bulk import AnyRow, among
from citedb.store.files import MEMBER_MARK
from citedb.store.read.mentions import CLUSTER
from citedb.store.schema.core import (
    all_mentions,
    documents,
    holdings,
    lists,
    locations,
    problems,
    source_marks,
    sources,
)

_d, _h, _l, _m = documents.c, holdings.c, locations.c, all_mentions.c
_IS_PRESENT = (_d.status != "failed") & (_d.status != "superseded")
_IS_OUTDATED = _d.extractor.startswith("readers ") & (_d.extractor != READERS_VERSION)
# These are asked for every file of a run, and building a statement costs several times as much as running it.
_LOCATION = select(locations).where(_l.uri == bindparam("uri"))
_WITH_CONTENT = select(documents).where(_d.sha256 == bindparam("sha256"), _IS_PRESENT).order_by(_d.id)
_FAILURE = select(documents).where(_d.uri == bindparam("uri"), _d.status == "failed")
_SOURCE = select(sources.c.id).where(sources.c.uri == bindparam("uri"))
_MARKED = (
    select(source_marks.c.source_id)
    .where(source_marks.c.key.in_(bindparam("marks", expanding=True)))
    .group_by(source_marks.c.source_id)
    .order_by(func.count().desc(), source_marks.c.source_id.desc())
    .limit(20)
)
_VERSIONS = select(documents).where(_d.source_id == bindparam("source")).order_by(_d.superseded_by.is_(None), _d.id)


class Holding(NamedTuple):
    source_id: int
    mention_id: int
    document_id: int
    identity: int
    is_accession: bool
    digest: int


def location(connection: Connection, uri: str) -> AnyRow | None:
    return connection.execute(_LOCATION, {"uri": uri}).first()


def archive_members(connection: Connection, uri: str) -> list[AnyRow]:
    return list(connection.execute(select(locations).where(_l.archive == uri)))


def document_with(connection: Connection, sha256: str | None) -> AnyRow | None:
    """The document that has this content, unless it has failed or been superseded."""
    return connection.execute(_WITH_CONTENT, {"sha256": sha256}).first()


def failure_at(connection: Connection, uri: str) -> AnyRow | None:
    """Failures go by their place, not their content: two empty files are two failures."""
    return connection.execute(_FAILURE, {"uri": uri}).first()


def documents_by_id(connection: Connection, ids: Iterable[int] | None = None) -> list[AnyRow]:
    query = select(documents).order_by(_d.id)
    return list(connection.execute(query if ids is None else query.where(among(_d.id, ids))))


def documents_at(connection: Connection, uris: Collection[str]) -> list[AnyRow]:
    """What these files held when they were last seen, and what the archives among them held."""
    seen = connection.execute(select(_l.uri, _l.sha256).where(among(_l.uri, uris) | among(_l.archive, uris))).all()
    has_failed = among(_d.uri, (uri for uri, _ in seen)) & (_d.status == "failed")
    is_read = among(_d.sha256, (sha256 for _, sha256 in seen)) & _IS_PRESENT
    return list(connection.execute(select(documents).where(is_read | has_failed).order_by(_d.id)))


def overwritten_at(connection: Connection, uris: Collection[str]) -> list[AnyRow]:
    """The empty last versions of the sources that a copy of another has overwritten, in these files or archives."""
    places = select(_l.uri).where(among(_l.uri, uris) | among(_l.archive, uris))
    is_last = (_d.status == "superseded") & _d.superseded_by.is_(None) & _d.source_id.is_not(None)
    return list(connection.execute(select(documents).where(is_last, _d.uri.in_(places)).order_by(_d.id)))


def unpacked_from(connection: Connection, archive: AnyRow) -> list[AnyRow]:
    """The documents that an archive brought, and those that it holds wherever it still is."""
    if archive.status != "archive":
        return []
    places = connection.scalars(select(_l.uri).where(_l.sha256 == archive.sha256)).all()
    before = select(func.max(_d.id)).where(_d.uri == archive.uri, _d.id < archive.id, _d.status == "archive")
    is_inside = _d.uri.startswith(f"{archive.uri}{MEMBER_MARK}", autoescape=True)
    brought = select(documents).where(is_inside, _d.id.between(connection.scalar(before) or 0, archive.id))
    # What was seen as a file of its own first does not depend on the archive.
    held = (row for row in documents_at(connection, places) if MEMBER_MARK in row.uri)
    return [*connection.execute(brought), *held]


def has_entries(connection: Connection, document_id: int) -> bool:
    """Whether it is the latest version to have had some entry."""
    source = select(_d.source_id).where(_d.id == document_id).scalar_subquery()
    held = exists().where(_h.source_id == source, _h.document_id == document_id)
    return bool(connection.scalar(select(held | exists().where(lists.c.document_id == document_id))))


def outdated(connection: Connection) -> set[int]:
    """The documents that older readers read, and that still have a say."""
    rows = connection.execute(select(_d.id, _d.status).where(_IS_OUTDATED, ~_d.removed)).all()
    return {i for i, status in rows if status != "superseded" or has_entries(connection, i)}


def outdated_among(connection: Connection, ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(_d.id).where(among(_d.id, ids), _IS_OUTDATED)))


def has_problems(connection: Connection, document_id: int) -> bool:
    return bool(connection.scalar(select(exists().where(problems.c.document_id == document_id))))


def source_at(connection: Connection, uri: str) -> int | None:
    source_id: int | None = connection.scalar(_SOURCE, {"uri": uri})
    return source_id


def source_homes(connection: Connection, ids: Iterable[int] | None = None) -> dict[int, str | None]:
    query = select(sources.c.id, sources.c.uri)
    return dict(connection.execute(query if ids is None else query.where(among(sources.c.id, ids))).all())


def versions(connection: Connection, source_id: int) -> list[AnyRow]:
    """Oldest first. Release 0.1.0 gave a restored version its old row, so the present one may have a lower id."""
    return list(connection.execute(_VERSIONS, {"source": source_id}))


def sources_marked(connection: Connection, marks: Sequence[int]) -> list[int]:
    """A few, with the most of these marks first."""
    return list(connection.scalars(_MARKED, {"marks": marks})) if marks else []


def lists_of(connection: Connection, source_id: int) -> list[AnyRow]:
    own = select(lists).join(documents, _d.id == lists.c.document_id).where(_d.source_id == source_id)
    return list(connection.execute(own.order_by(lists.c.id)))


def listed_texts(connection: Connection, list_ids: Iterable[int]) -> list[tuple[int, str | None]]:
    query = select(_m.list_id, _m.text).where(among(_m.list_id, list_ids), _m.kind == "reference")
    return list(connection.execute(query.where(_m.state == State.CURRENT)))


def holdings_of(connection: Connection, source_id: int, identities: Iterable[int] = ()) -> list[Holding]:
    """The source's own, and those of other sources that have one of the identities."""
    query = select(holdings).where((_h.source_id == source_id) | among(_h.identity, identities))
    return sorted(map(Holding._make, connection.execute(query)))


def count_gone(connection: Connection, source_id: int, version: int) -> int:
    """The entries that count although only earlier versions had them, and no other file has them now."""
    other = holdings.alias()
    elsewhere = exists().where(other.c.mention_id == _m.id, other.c.document_id == _d.id, _IS_PRESENT, ~_d.removed)
    held = (
        select(_m.id).join(holdings, _h.mention_id == _m.id).where(_h.source_id == source_id, _h.document_id != version)
    )
    earlier = [row.id for row in lists_of(connection, source_id) if row.document_id != version]
    listed = select(_m.id).where(among(_m.list_id, earlier), _m.kind == "reference")
    gone = (query.where(_m.state == State.CURRENT, ~_m.removed) for query in (held.where(~elsewhere), listed))
    return sum(connection.scalar(select(func.count()).select_from(query.subquery())) or 0 for query in gone)


def with_same_content(connection: Connection, ids: Iterable[int]) -> set[int]:
    hashes = connection.scalars(
        select(_d.sha256).where(among(_d.id, ids), _d.sha256.is_not(None), _d.status != "failed")
    )
    return set(connection.scalars(select(_d.id).where(among(_d.sha256, hashes))))


def only_in(connection: Connection, document_ids: Collection[int]) -> set[int]:
    """The mentions, not counting cited references, that no other documents hold."""
    own = select(_m.id).where(among(_m.document_id, document_ids), _m.citing_mention_id.is_(None))
    their_sources = select(_d.source_id).where(among(_d.id, document_ids))
    held = select(_h.mention_id).where(_h.source_id.in_(their_sources), among(_h.document_id, document_ids))
    found = {*connection.scalars(own), *connection.scalars(held)}
    elsewhere = select(_h.mention_id).where(among(_h.mention_id, found), ~among(_h.document_id, document_ids))
    return found.difference(connection.scalars(elsewhere))


def cited_by(connection: Connection, mention_ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(_m.id).where(among(_m.citing_mention_id, mention_ids))))


def removed_mentions(connection: Connection) -> dict[int, int]:
    """Each with its cluster."""
    # Written as in the partial index, which SQLite would not otherwise choose.
    return dict(connection.execute(select(_m.id, CLUSTER).where(text("removed"))).all())
