"""What ties papers to entities: authorships, and uses of the names of venues, institutions and grants."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, delete, select, update

from citedb.entities.stored import Authorship, Identifiers, Link, Spelling
from citedb.store.bulk import among, insert_rows
from citedb.store.read.links import last_of_nights, origin
from citedb.store.schema.entities import all_authorships, entity_names, former_bylines, name_uses, packed, unpacked
from citedb.store.write.entities import decided_id

_a, _n, _f = all_authorships.c, entity_names.c, former_bylines.c


class Past(NamedTuple):
    present: list[Authorship]
    former: list[list[Authorship]]
    """Latest first."""
    is_decided: bool
    """Whether a decision gave the paper its present authorships, or took them."""


def unlink_papers(connection: Connection, ids: Sequence[int]) -> dict[int, Past]:
    """Gives the authorships that the papers have had, as the model chose them."""
    connection.execute(delete(name_uses).where(among(name_uses.c.paper_id, ids)))
    removal = delete(all_authorships).where(among(_a.paper_id, ids))
    present = defaultdict(list)
    for paper, position, person, name, identifiers in connection.execute(
        removal.returning(_a.paper_id, _a.position, origin(all_authorships), _a.name, _a.identifiers)
    ):
        present[paper].append(Authorship(position, person, name, unpacked(identifiers)))
    pasts = {paper: Past(sorted(byline), [], False) for paper, byline in present.items()}
    for paper, bylines, is_decided in connection.execute(select(former_bylines).where(among(_f.paper_id, ids))):
        former = [[_authorship(*was) for was in byline] for byline in orjson.loads(bylines)]
        pasts[paper] = Past(sorted(present[paper]), former, is_decided)
    return pasts


def _authorship(position: int, person: int, name: str, identifiers: Sequence[str] = ()) -> Authorship:
    return Authorship(position, person, name, tuple(identifiers))


def remember_bylines(connection: Connection, bylines: Mapping[int, list[list[Authorship]]], by_decision: bool) -> None:
    connection.execute(delete(former_bylines).where(among(_f.paper_id, bylines)))
    rows = ((i, orjson.dumps(former, default=tuple).decode(), by_decision) for i, former in bylines.items())
    insert_rows(connection, former_bylines, _f.keys(), rows)


def add_authorships(connection: Connection, rows: Iterable[tuple[int, int, int, str, Identifiers]]) -> None:
    plain = ((paper, position, person, name, packed(own)) for paper, position, person, name, own in rows)
    insert_rows(connection, all_authorships, ("paper_id", *Authorship._fields), plain)


def add_names(
    connection: Connection, kind: str, entity_of: Mapping[Spelling, int], by_decision: bool
) -> dict[Spelling, int]:
    if by_decision:
        ids = {name: decided_id(kind, *name.parts) for name in entity_of}
        stored = set(connection.scalars(select(_n.id).where(among(_n.id, ids.values()))))
    else:
        ids, stored = {name: i for i, name in enumerate(entity_of, 1 + last_of_nights(connection, _n.id))}, set()
    rows = (
        (ids[each], kind, entity, each.name, each.qualifier, packed(each.identifiers), packed(each.aliases))
        for each, entity in entity_of.items()
        if ids[each] not in stored
    )
    insert_rows(connection, entity_names, ("id", "kind", "entity_id", *Spelling._fields), rows)
    return ids


def add_uses(connection: Connection, rows: Iterable[tuple[int, int, int]]) -> None:
    insert_rows(connection, name_uses, ("paper_id", "position", "name_id"), sorted(set(rows)))


def move_link(connection: Connection, kind: str, link: Link, holder: int) -> None:
    if kind == "person":
        move = update(all_authorships).where(_a.paper_id == link.key, _a.position == link.position)
    else:
        move = update(entity_names).where(_n.id == link.key)
    connection.execute(move.values(entity_id=holder, moved_from=None if holder == link.origin else link.origin))
