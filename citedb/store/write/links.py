"""What ties papers to entities: authorships, and uses of the names of venues, institutions and grants."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import orjson
from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from citedb.records import Record
from citedb.store.bulk import among, insert_rows, next_id
from citedb.store.schema.core import citations
from citedb.store.schema.entities import all_authorships, entities, entity_names, name_uses
from citedb.store.schema.views import papers

Written: TypeAlias = tuple[str, str]
"""A name and its qualifier."""

_a, _n = all_authorships.c, entity_names.c


class Authorship(NamedTuple):
    paper_id: int
    position: int
    entity_id: int
    name: str


def paper_records(connection: Connection, ids: Iterable[int]) -> Iterator[tuple[int, Record]]:
    query = select(papers.c.id, papers.c.record).where(among(papers.c.id, ids)).order_by(papers.c.id)
    # PostgreSQL can store no NUL, and a record's JSON can hold one as an escape.
    return (
        (paper, orjson.loads(data.replace("\\u0000", "\\ufffd"))) for paper, data in connection.execute(query).all()
    )


def paper_totals(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[int, float]]:
    """The citations, and their expected number, of those that count for their authors."""
    query = select(papers.c.id, papers.c.n_citations, papers.c.expected_citations).where(papers.c.n_mentions > 0)
    return {
        paper: (cited, expected) for paper, cited, expected in connection.execute(query.where(among(papers.c.id, ids)))
    }


def unlink_papers(connection: Connection, ids: set[int]) -> dict[int, list[Authorship]]:
    """Gives the authorships that the papers had."""
    connection.execute(delete(name_uses).where(among(name_uses.c.paper_id, ids)))
    had = defaultdict(list)
    for row in sorted(connection.execute(delete(all_authorships).where(among(_a.paper_id, ids)).returning(*_a)).all()):
        had[row.paper_id].append(Authorship._make(row))
    return had


def add_authorships(connection: Connection, rows: Iterable[tuple[int, int, int, str]]) -> None:
    insert_rows(connection, all_authorships, Authorship._fields, rows)


def authorships_where(connection: Connection, condition: ColumnElement[bool]) -> list[Authorship]:
    return sorted(map(Authorship._make, connection.execute(select(all_authorships).where(condition))))


def citations_by(connection: Connection, citing: set[int]) -> list[tuple[int, int]]:
    query = select(citations.c.citing_id, citations.c.cited_id).where(among(citations.c.citing_id, citing))
    return list(connection.execute(query))


def author_blocks(connection: Connection, ids: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    """Paper, block and person."""
    query = select(_a.paper_id, entities.c.block, _a.entity_id).join(entities, entities.c.id == _a.entity_id)
    return iter(connection.execute(query.where(among(_a.paper_id, ids))))


def known_names(connection: Connection, kind: str, names: Iterable[Written]) -> dict[Written, int]:
    query = select(_n.name, _n.qualifier, _n.id, _n.kind).where(among(_n.name, {name for name, _ in names}))
    return {(name, qualifier): i for name, qualifier, i, its_kind in connection.execute(query) if its_kind == kind}


def add_names(connection: Connection, kind: str, entity_of: Mapping[Written, int]) -> dict[Written, int]:
    ids = {name: i for i, name in enumerate(entity_of, next_id(connection, _n.id))}
    rows = ((ids[name], kind, *name, entity) for name, entity in entity_of.items())
    insert_rows(connection, entity_names, ("id", "kind", "name", "qualifier", "entity_id"), rows)
    return ids


def add_uses(connection: Connection, rows: Iterable[tuple[int, int, int]]) -> None:
    insert_rows(connection, name_uses, ("paper_id", "position", "name_id"), sorted(set(rows)))


def names_of_entity(connection: Connection, entity: int) -> list[Written]:
    return sorted(connection.execute(select(_n.name, _n.qualifier).where(_n.entity_id == entity)))


def move_links(connection: Connection, kind: str, members: set[int], ids: set[int], target: int) -> tuple[int, int]:
    """Gives the target what ties these papers to the members. Counts the links that moved and that stayed."""
    used = select(name_uses.c.name_id).where(among(name_uses.c.paper_id, ids))
    table, chosen = (all_authorships, among(_a.paper_id, ids)) if kind == "person" else (entity_names, _n.id.in_(used))
    own = among(table.c.entity_id, members)
    moved = connection.execute(update(table).where(own, chosen).values(entity_id=target)).rowcount
    return moved, connection.scalar(select(func.count()).select_from(table).where(own)) or 0
