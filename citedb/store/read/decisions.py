"""The log of curators' decisions."""

from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, select

from citedb.store.schema.core import decision_mentions, decisions

_d = decisions.c


class Decision(NamedTuple):
    id: int
    action: str
    """merge, split, correct, remove or prune."""
    subject: str
    description: str
    detail: Any
    sides: tuple[list[int], list[int]]
    """The mentions that it has set on either side."""


def in_force(connection: Connection, *subjects: str) -> list[Decision]:
    """Oldest first."""
    query = select(_d.id, _d.action, _d.subject, _d.description, _d.detail).where(_d.undone_at.is_(None))
    rows = connection.execute(query.where(_d.subject.in_(subjects)) if subjects else query)
    found = {row.id: Decision(*row[:4], orjson.loads(row.detail), ([], [])) for row in rows}
    held = select(decision_mentions).order_by(decision_mentions.c.mention_id)
    for decision_id, mention, side in connection.execute(held) if found else ():
        if decision_id in found:
            found[decision_id].sides[side].append(mention)
    return [found[decision_id] for decision_id in sorted(found)]


def ids_named(connection: Connection, *subjects: str) -> set[int]:
    return {i for decision in in_force(connection, *subjects) for i in decision.detail["ids"]}


def undone_details(connection: Connection, action: str) -> list[Any]:
    query = select(_d.detail).where(_d.action == action, _d.undone_at.is_not(None))
    return list(map(orjson.loads, connection.scalars(query)))
