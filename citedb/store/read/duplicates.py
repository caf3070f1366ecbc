"""What tells whether two people, venues or institutions are one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeAlias

from sqlalchemy import Connection, func, select

from citedb.store.bulk import Query, among
from citedb.store.read.decisions import in_force
from citedb.store.read.details import Details, rows_of
from citedb.store.read.entities import KINDS
from citedb.store.schema import entities as e
from citedb.store.schema.core import citations
from citedb.store.schema.views import papers

Sets: TypeAlias = defaultdict[int, set[Any]]
"""For each entity."""

_e, _a, _c = e.entities.c, e.authorships.c, citations.c
_LONG_BYLINE = 50


def weightiest(connection: Connection, kind: str, limit: int) -> dict[int, Details]:
    """Those with most papers and citations first."""
    view = KINDS[kind].view
    query = select(view).order_by((view.c.n_papers + view.c.n_citations).desc(), view.c.id).limit(limit)
    return {row["id"]: row for row in rows_of(connection, query)}


def public_ids(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    return dict(connection.execute(select(_e.id, _e.public_id).where(among(_e.id, ids))).all())


def kept_apart(connection: Connection, kind: str) -> set[frozenset[int | None]]:
    """The pairs that curators have found different."""
    pairs = [decision.detail["ids"][:2] for decision in in_force(connection, kind) if decision.action == "split"]
    public = public_ids(connection, {i for pair in pairs for i in pair})
    return {frozenset(map(public.get, pair)) for pair in pairs}


def papers_of(connection: Connection, people: set[int]) -> Sets:
    return _sets(connection, select(_a.person_id, _a.paper_id).where(among(_a.person_id, people)))


def people_on(connection: Connection, ids: set[int]) -> Sets:
    query = select(_a.paper_id, _a.person_id).where(among(_a.paper_id, ids), _a.position <= _LONG_BYLINE)
    return _sets(connection, query)


def venues_of(connection: Connection, ids: set[int]) -> Sets:
    return _sets(connection, select(e.paper_venues).where(among(e.paper_venues.c.paper_id, ids)))


def citers_of(connection: Connection, ids: set[int]) -> Sets:
    """A bare list goes by minus its id."""
    return _sets(
        connection, select(_c.cited_id, func.coalesce(_c.citing_id, -_c.list_id)).where(among(_c.cited_id, ids))
    )


def affiliated(connection: Connection, by: str, ids: set[int]) -> Sets:
    """The institutions of people, `by` person_id, or the people of institutions, `by` institution_id."""
    f = e.affiliations.c
    other = f.institution_id if by == "person_id" else f.person_id
    return _sets(connection, select(f[by], other).where(among(f[by], ids), f.person_id.is_not(None)))


def volumes_of(connection: Connection, venues: set[int]) -> Sets:
    """Years, each with a volume."""
    v, p = e.paper_venues.c, papers.c
    query = select(v.venue_id, p.year, p.volume).join(papers, p.id == v.paper_id).where(among(v.venue_id, venues))
    found: Sets = defaultdict(set)
    for venue, year, volume in connection.execute(query.distinct()):
        if year and volume and volume.isdecimal() and len(volume) < 6:
            found[venue].add((year, int(volume)))
    return found


def _sets(connection: Connection, query: Query) -> Sets:
    found: Sets = defaultdict(set)
    for key, value in connection.execute(query):
        found[key].add(value)
    return found
