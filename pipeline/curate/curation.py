"""Makes and undoes curators' decisions, each as the one writer and in one transaction."""

from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from citedb.settings.root import Settings
from citedb.store.read.entities import is_entity
from citedb.store.schema.entities import KINDS
from citedb.store.write.decisions import Decision, withdraw_decision

from ..session import Session, opened
from . import entities as entity_curation
from . import papers as paper_curation


class Curated(NamedTuple):
    decision_id: int
    description: str
    ids: list[int]
    """The papers or entities that the decision concerns, as things stand after it."""


def decide(settings: Settings, action: Literal["merge", "split", "correct", "remove"], *arguments: Any) -> Curated:
    """The first argument is a name, or a list of names, and tells what kind of thing is decided on."""
    names = arguments[0] if isinstance(arguments[0], list) else arguments[:1]
    curation = entity_curation if any(map(is_entity, names)) else paper_curation
    with opened(settings) as session, session.engine.begin() as connection:
        return _carried_out(session, connection, getattr(curation, action)(connection, *arguments), is_undone=False)


def undo(settings: Settings, decision_id: int | None) -> Curated:
    with opened(settings) as session, session.engine.begin() as connection:
        return _carried_out(session, connection, withdraw_decision(connection, decision_id), is_undone=True)


def _carried_out(session: Session, connection: Connection, decision: Decision, is_undone: bool) -> Curated:
    if decision.subject in KINDS:
        ids = entity_curation.carry_out(connection, decision, is_undone)
    else:
        ids = paper_curation.carry_out(session, connection, decision)
    return Curated(decision.id, decision.description, ids)
