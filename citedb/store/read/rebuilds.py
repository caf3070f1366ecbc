"""The entities and links as they are before and after being clustered afresh."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, true, union

from citedb.entities.stored import Spelling
from citedb.store.bulk import among
from citedb.store.read.links import LIVE_ID, last_of_nights, origin, spelling_in
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.schema.entities import all_authorships, entities, entity_names, name_uses
from citedb.store.schema.views import papers

_e, _a, _n, _u = entities.c, all_authorships.c, entity_names.c, name_uses.c


class Row(NamedTuple):
    live_id: int
    public_id: int


class Signed(NamedTuple):
    """An authorship."""

    paper_id: int
    position: int
    origin: int
    holder: int
    name: str


class Spelled(NamedTuple):
    kind: str
    spelling: Spelling
    origin: int
    is_moved: bool


SIGNED = _a.paper_id, _a.position, origin(all_authorships), _a.entity_id, _a.name


def shown_papers(connection: Connection) -> set[int]:
    return set(connection.scalars(select(papers.c.id)))


def linked_papers(connection: Connection) -> set[int]:
    return set(connection.scalars(union(select(_a.paper_id), select(_u.paper_id))))


def shown_entities(connection: Connection) -> defaultdict[str, set[int]]:
    return _gathered(connection.execute(select(_e.kind, _e.id).where(_e.n_papers > 0)))


def rows_of(connection: Connection, ids: Iterable[int] | None) -> dict[int, Row]:
    """Of the model's entities with these ids, or of all."""
    query = select(_e.id, LIVE_ID, _e.public_id).where(_e.compared_name != "")
    return {i: Row(*row) for i, *row in connection.execute(query.where(true() if ids is None else among(_e.id, ids)))}


def next_entity(connection: Connection) -> int:
    return 1 + last_of_nights(connection, _e.id)


def fresh_rows(connection: Connection, first: int) -> dict[int, int]:
    """Each with its live id."""
    return dict(connection.execute(select(_e.id, LIVE_ID).where(_e.id >= first, _e.id < DECIDED_IDS)).all())


def papers_signed_by(connection: Connection, rows: set[int]) -> list[int]:
    """As the model has it."""
    found = (select(_a.paper_id).where(among(column, rows)) for column in (_a.entity_id, _a.moved_from))
    return sorted(connection.scalars(union(*found)))


def authorships_of(connection: Connection, ids: Iterable[int]) -> list[Signed]:
    return sorted(map(Signed._make, connection.execute(select(*SIGNED).where(among(_a.paper_id, ids)))))


def uses_of(connection: Connection, ids: Iterable[int]) -> defaultdict[int, set[int]]:
    return _gathered(connection.execute(select(_u.paper_id, _u.name_id).where(among(_u.paper_id, ids))))


def spellings(connection: Connection, ids: Iterable[int] | None = None) -> dict[int, Spelled]:
    rows = connection.execute(select(entity_names).where(true() if ids is None else among(_n.id, ids)).order_by(_n.id))
    return {
        row.id: Spelled(row.kind, spelling_in(row), row.moved_from or row.entity_id, bool(row.moved_from))
        for row in rows
    }


def _gathered(pairs: Iterable[Any]) -> defaultdict[Any, set[int]]:
    gathered = defaultdict(set)
    for key, value in pairs:
        gathered[key].add(value)
    return gathered
