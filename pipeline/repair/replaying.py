"""Carries the decisions out once more, without writing, to see whether the stored rows are what they give."""

from collections.abc import Iterator

from sqlalchemy import Connection

from citedb.records import State
from citedb.settings.root import Settings
from citedb.store.bulk import storable
from citedb.store.read import damage
from citedb.store.read.decisions import ids_named, in_force
from citedb.store.read.documents import documents_by_id, removed_mentions
from citedb.store.read.ids import current_id
from citedb.store.schema.entities import KINDS

from ..link.standings import replayed
from ..storing.bearing import clusters_named
from ..storing.removals import due_removals
from ..storing.replay import PaperReplay


def against_decisions(connection: Connection, settings: Settings) -> dict[str, set[int]]:
    removed, hidden = due_removals(connection)
    return {
        "documents": removed ^ {row.id for row in documents_by_id(connection) if row.removed},
        "mentions": hidden ^ removed_mentions(connection).keys(),
        "papers": set(_papers(connection, settings)),
        "entities": {i for kind in KINDS for i in _entities(connection, kind)},
    }


def entities_decided_on(connection: Connection, kind: str) -> set[int]:
    named = ids_named(connection, kind)
    return named.union(damage.stored_standings(connection, kind, named))


def _papers(connection: Connection, settings: Settings) -> Iterator[int]:
    made = in_force(connection, "paper")
    clusters = damage.decided_papers(connection).union(removed_mentions(connection).values())
    replay = PaperReplay(connection, settings, clusters.union(*clusters_named(connection, made)), clusters)
    mentions, due, corrections = replay.mentions, replay.paper_of, replay.corrections()
    yield from due[due != mentions.paper_id].tolist()
    yield from (old for old, paper in replay.leads().items() if current_id(connection, old) != paper)
    shown = set(due[(mentions.state != State.REPLACED) & ~mentions.removed].tolist()) - replay.removed()
    for paper, is_removed, record in damage.paper_standings(connection, set(due.tolist())):
        corrected = corrections.get(paper, {}).items()
        if is_removed == (paper in shown) or any(record.get(name) != value for name, value in corrected):
            yield paper


def _entities(connection: Connection, kind: str) -> Iterator[int]:
    if not (ids := entities_decided_on(connection, kind)):
        return
    replay, _, holders = replayed(connection, kind, ids)
    yield from (holder for link, holder in holders.items() if replay.moved.get(link, link.origin) != holder)
    stored = damage.stored_standings(connection, kind, set(replay.group_of))
    for i, group in replay.group_of.items():
        row, naming = stored.get(i), group.naming if i == group.id else None
        is_right = row and (row.public_id, row.removed) == (group.id, group.removal is not None)
        if not row or not is_right or (naming and row.corrected_name != storable(naming.detail["name"])):
            yield i
