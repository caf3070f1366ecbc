"""Makes and undoes curators' decisions, each as the one writer and in one transaction."""

from itertools import groupby
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection

from citedb.errors import UsageError
from citedb.settings.root import Settings
from citedb.store.read.decisions import Decision, in_force
from citedb.store.read.entities import is_entity
from citedb.store.read.ids import find
from citedb.store.schema.entities import KINDS
from citedb.store.write.decisions import withdraw, withdraw_decision

from .. import stages
from ..batch import Batch
from ..ingest.runs import opened
from ..session import Session
from ..storing.bearing import clusters_named
from . import entities
from .papers import PaperCuration

Action: TypeAlias = Literal["merge", "split", "correct", "remove"]


class Curated(NamedTuple):
    decision_id: int
    description: str
    ids: list[int]
    """The papers or entities that the decision concerns, as things stand after it."""


def decide(settings: Settings, action: Action, *arguments: Any) -> Curated:
    """The first argument is a name, or a list of names, and tells what kind of thing is decided on."""
    names = arguments[0] if isinstance(arguments[0], list) else arguments[:1]
    with opened(settings) as session, session.engine.begin() as connection:
        if any(map(is_entity, names)):
            decision = getattr(entities, action)(connection, *arguments)
        else:
            decision = getattr(PaperCuration(connection, settings), action)(*arguments)
        return _carried_out(session, connection, decision, is_undone=False)


def undo(settings: Settings, decision_id: int | None) -> Curated:
    with opened(settings) as session, session.engine.begin() as connection:
        return _carried_out(session, connection, withdraw_decision(connection, decision_id), is_undone=True)


def undo_all(settings: Settings, first: int, last: int) -> list[Curated]:
    """Latest first. Those on entities are carried out together, as a thesaurus can make thousands."""
    with opened(settings) as session, session.engine.begin() as connection:
        if not (chosen := [each for each in reversed(in_force(connection)) if first <= each.id <= last]):
            raise UsageError(f"no decision from {first} to {last} is in force")
        for is_on_entities, run in groupby(chosen, lambda decision: decision.subject in KINDS):
            if is_on_entities:
                withdraw(connection, together := list(run))
                entities.settle_all(connection, together, are_undone=True)
            else:
                for decision in run:
                    _carried_out(session, connection, withdraw_decision(connection, decision.id), is_undone=True)
        return [Curated(each.id, each.description, []) for each in chosen]


def _carried_out(session: Session, connection: Connection, decision: Decision, is_undone: bool) -> Curated:
    if decision.subject in KINDS:
        return Curated(decision.id, decision.description, entities.carry_out(connection, decision, is_undone))
    batch = Batch(session, connection)
    (batch.decided,) = clusters_named(connection, [decision])
    stages.run(batch, first=stages.store)
    targets = (find(connection, name) for name in decision.detail["named"] if decision.subject != "document")
    return Curated(decision.id, decision.description, sorted({target.paper_id or 0 for target in targets}))
