"""Loading stored mentions so that they can be resolved again."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from citedb.records import Kind
from citedb.store.bulk import among
from citedb.store.schema.core import State, all_mentions, decision_mentions
from citedb.store.write.incoming import Sighting

_m = all_mentions.c


class Member(NamedTuple):
    """A stored mention."""

    id: int
    paper_id: int
    exemplar: bool
    confidence: float
    parse_confidence: float
    spans: str | None
    record: str
    state: int
    removed: bool
    kind: Kind
    text: str | None
    inherited: str | None

    @property
    def counts(self) -> bool:
        return self.state == State.CURRENT and not self.removed

    @property
    def sighting(self) -> Sighting:
        return Sighting(self.kind, self.text, self.record if self.spans is None else None, self.inherited)


def all_members(connection: Connection, papers: Iterable[int]) -> list[Member]:
    return _load(connection, among(_m.paper_id, papers))


def exemplars(connection: Connection, papers: set[int]) -> list[Member]:
    """The mentions that stand for these papers, and those that a decision holds on to."""
    chosen = _load(connection, among(_m.paper_id, papers) & (_m.exemplar == True))  # noqa: E712
    decided = _load(connection, _m.id.in_(select(decision_mentions.c.mention_id)))
    return chosen + [member for member in decided if member.paper_id in papers and not member.exemplar]


def papers_of(connection: Connection, condition: ColumnElement[bool]) -> set[int]:
    """The papers of the mentions that meet the condition."""
    return set(connection.scalars(select(_m.paper_id).where(condition)))


def _load(connection: Connection, condition: ColumnElement[bool]) -> list[Member]:
    rows = connection.execute(select(*(_m[name] for name in Member._fields)).where(condition))
    return sorted(map(Member._make, rows))
