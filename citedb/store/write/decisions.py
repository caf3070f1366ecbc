"""Adding to the log of curators' decisions."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from sqlalchemy import Connection, delete, insert, update

from citedb.errors import UsageError
from citedb.store.bulk import among, insert_rows, next_id, storable
from citedb.store.read.decisions import Decision, in_force
from citedb.store.schema.core import decision_mentions, decisions
from citedb.store.write.runs import now

_d = decisions.c


def add_decision(
    connection: Connection,
    action: str,
    subject: str,
    description: str,
    sides: Sequence[Iterable[int]] = (),
    detail: Any = None,
) -> Decision:
    first, second = (sorted(sides[side]) if side < len(sides) else [] for side in (0, 1))
    decision = Decision(
        next_id(connection, _d.id), action, subject, storable(description) or "", detail, (first, second)
    )
    connection.execute(
        insert(decisions).values(made_at=now(), **dict(zip(Decision._fields[:4], decision, strict=False)))
    )
    restate(connection, decision)
    return decision


def restate(connection: Connection, decision: Decision) -> None:
    """Stores its detail and its sides."""
    connection.execute(
        update(decisions).where(_d.id == decision.id).values(detail=orjson.dumps(decision.detail).decode())
    )
    connection.execute(delete(decision_mentions).where(decision_mentions.c.decision_id == decision.id))
    held = ((decision.id, mention, number) for number, side in enumerate(decision.sides) for mention in side)
    insert_rows(connection, decision_mentions, ("decision_id", "mention_id", "side"), held)


def withdraw_decision(connection: Connection, decision_id: int | None) -> Decision:
    """Marks a decision as undone: the latest one in force, unless one is named."""
    candidates = [decision for decision in in_force(connection) if decision_id in (None, decision.id)]
    if not candidates:
        raise UsageError(
            "there is nothing to undo" if decision_id is None else f"no decision {decision_id} is in force"
        )
    withdraw(connection, candidates[-1:])
    return candidates[-1]


def withdraw(connection: Connection, made: Iterable[Decision]) -> None:
    connection.execute(update(decisions).where(among(_d.id, (each.id for each in made))).values(undone_at=now()))
