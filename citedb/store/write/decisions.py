"""Curators' decisions: the log, and what the decisions in force ask for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, func, insert, select, update

from citedb.errors import UsageError
from citedb.store.bulk import among, insert_rows, next_id, storable
from citedb.store.schema.core import all_mentions, decision_mentions, decisions, documents
from citedb.store.write.runs import now

_d = decisions.c


class Decision(NamedTuple):
    id: int
    action: str
    """merge, split, correct or remove."""
    subject: str
    description: str
    detail: Any
    sides: list[list[int]]
    """The mentions that it holds on to, in groups."""


def add_decision(
    connection: Connection,
    action: str,
    subject: str,
    description: str,
    sides: Sequence[Iterable[int]] = (),
    detail: Any = None,
) -> Decision:
    groups = [sorted(side) for side in sides]
    decision = Decision(next_id(connection, _d.id), action, subject, storable(description) or "", detail, groups)
    values = decision._asdict() | {"detail": orjson.dumps(detail).decode(), "made_at": now()}
    connection.execute(insert(decisions).values({name: values[name] for name in values if name != "sides"}))
    held = ((decision.id, mention, number) for number, side in enumerate(groups) for mention in side)
    insert_rows(connection, decision_mentions, ("decision_id", "mention_id", "side"), held)
    return decision


def withdraw_decision(connection: Connection, decision_id: int | None) -> Decision:
    """Marks a decision as undone: the latest one in force, unless one is named."""
    candidates = [decision for decision in in_force(connection) if decision_id in (None, decision.id)]
    if not candidates:
        raise UsageError(
            "there is nothing to undo" if decision_id is None else f"no decision {decision_id} is in force"
        )
    connection.execute(update(decisions).where(_d.id == candidates[-1].id).values(undone_at=now()))
    return candidates[-1]


def in_force(connection: Connection, *subjects: str) -> list[Decision]:
    """Oldest first."""
    query = select(_d.id, _d.action, _d.subject, _d.description, _d.detail).where(_d.undone_at.is_(None))
    rows = connection.execute(query.where(_d.subject.in_(subjects)) if subjects else query)
    found = {row.id: Decision(*row[:4], orjson.loads(row.detail), []) for row in rows}
    held = select(decision_mentions).order_by(decision_mentions.c.side, decision_mentions.c.mention_id)
    for decision_id, mention, side in connection.execute(held) if found else ():
        if decision := found.get(decision_id):
            decision.sides.extend([] for _ in range(side + 1 - len(decision.sides)))
            decision.sides[side].append(mention)
    return [found[decision_id] for decision_id in sorted(found)]


def with_papers(connection: Connection, made: Sequence[Decision]) -> list[tuple[Decision, list[int]]]:
    """For each side of each decision, the paper that now holds most of its mentions."""
    held = {mention for decision in made for side in decision.sides for mention in side}
    query = select(all_mentions.c.id, all_mentions.c.paper_id).where(among(all_mentions.c.id, held))
    paper_of = dict(connection.execute(query).all())
    return [
        (decision, [Counter(paper_of[mention] for mention in side).most_common(1)[0][0] for side in decision.sides])
        for decision in made
    ]


def apply_removals(connection: Connection) -> set[int]:
    """Brings the `removed` flags of documents and mentions in line with the decisions. Gives the papers affected."""
    removals = [decision for decision in in_force(connection, "document", "mention") if decision.action == "remove"]
    named = [decision.detail for decision in removals if decision.subject == "document"]
    # A removal passes to later versions of the file.
    latest = func.coalesce(documents.c.superseded_by, documents.c.id)
    versions = select(documents.c.id).where(latest.in_(select(latest).where(among(documents.c.id, named))))
    gone = among(documents.c.id, connection.scalars(versions))
    connection.execute(update(documents).where(documents.c.removed != gone).values(removed=gone))

    m = all_mentions.c
    mentions = [mention for decision in removals for side in decision.sides for mention in side]
    hidden = (
        m.document_id.in_(select(documents.c.id).where(documents.c.removed))
        | among(m.id, mentions)
        | (m.citing_mention_id.is_not(None) & among(m.citing_mention_id, mentions))
    )
    change = update(all_mentions).where(m.removed != hidden).values(removed=hidden)
    return set(connection.scalars(change.returning(m.paper_id)))
