"""All the names under which people, venues and institutions are known, the removed ones included."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, func, null, select

from citedb.store.bulk import among
from citedb.store.read.details import Details, rows_of
from citedb.store.read.entities import shown_identifiers
from citedb.store.schema.entities import all_authorships, entities, entity_names, unpacked

_e, _a = entities.c, all_authorships.c


def written_names(connection: Connection, kind: str) -> Iterator[tuple[int, str]]:
    """Each with its public id."""
    links = all_authorships if kind == "person" else entity_names
    query = select(_e.public_id, links.c.name, links.c.get("aliases", null())).join(links, links.c.entity_id == _e.id)
    for entity, name, aliases in connection.execute(query.where(_e.kind == kind)):
        yield from ((entity, each) for each in (name, *unpacked(aliases)))
    for entity, *names in connection.execute(select(_e.public_id, _e.name, _e.corrected_name).where(_e.kind == kind)):
        yield from ((entity, name) for name in names if name)


def standing_of(connection: Connection, ids: Iterable[int]) -> dict[int, Details]:
    """Of those that have papers, or were removed."""
    name = func.coalesce(_e.corrected_name, _e.name).label("name")
    qualifier = func.coalesce(_e.corrected_qualifier, _e.qualifier).label("qualifier")
    query = select(_e.id, _e.kind, name, qualifier, _e.n_papers, _e.removed).where((_e.n_papers > 0) | _e.removed)
    rows = {row["id"]: row for row in rows_of(connection, query.where(among(_e.id, ids)))}
    held = shown_identifiers(connection, rows)
    return {i: row | {"identifiers": held.get(i, {})} for i, row in rows.items()}


def places_of(connection: Connection, people: Iterable[int]) -> list[tuple[int, int, int]]:
    """The paper, position and person of their authorships."""
    query = select(_a.paper_id, _a.position, _e.public_id).join(entities, _e.id == _a.entity_id)
    return sorted(map(tuple, connection.execute(query.where(among(_e.public_id, people)))))


def all_of_kind(connection: Connection, kind: str) -> set[int]:
    return set(connection.scalars(select(_e.public_id).where(_e.kind == kind)))
