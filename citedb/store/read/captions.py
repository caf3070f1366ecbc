"""A decision's description, cut into pieces so that each thing that it names can be shown by title and linked."""

import re
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, func, select

from citedb.store.read.details import Details
from citedb.store.read.entities import find_entity, is_entity, shown_name
from citedb.store.read.ids import NotFoundError, find, label_of
from citedb.store.schema.core import all_mentions, cluster_redirects
from citedb.store.schema.entities import entities

_MOST_LOOKED_UP = 20
_NAMED = re.compile(
    r"""(?<!\S) (?P<id> (?:[a-z]+:|[md])? [0-9]+ ) \b
        (?: [ ]“ (?P<title> .*? ) ” (?= $ | [,:][ ] | [ ](?:and|from|apart)[ ] ) )?""",
    re.VERBOSE | re.DOTALL,
)


class Piece(NamedTuple):
    text: str
    title: str | None = None
    """Set if the text is an id."""
    page: tuple[str, int] | None = None
    """The kind and id of what shows it now, unless it is hidden."""


def caption(connection: Connection, decision: Details) -> list[Piece]:
    """The decisions of 0.1.0 hold no titles, so those are looked up."""
    text, done = decision["description"], 0
    pieces: list[Piece] = []
    waiting = set((decision["detail"] or {}).get("named", ())[:_MOST_LOOKED_UP])
    for match in _NAMED.finditer(text):
        if (name := match["id"]) in waiting:
            waiting.remove(name)
            try:
                found = (_entity if is_entity(name) else _target)(connection, name)
            except NotFoundError:
                found = Piece(name)
            pieces += Piece(text[done : match.start()]), found._replace(title=match["title"] or found.title)
            done = match.end()
    return [*pieces, Piece(text[done:])]


def _entity(connection: Connection, name: str) -> Piece:
    own = connection.scalar(select(entities.c.name).where(entities.c.id == int(name.partition(":")[2])))
    entity = find_entity(connection, name)
    shown = shown_name(connection, entity)
    return Piece(name, shown if shown and str(entity) == name else own, entity if shown else None)


def _target(connection: Connection, name: str) -> Piece:
    target = find(connection, name)
    title, is_hidden = label_of(connection, target)
    if target.kind == "document":
        return Piece(name, title, (target.kind, target.id))
    if target.name != name:
        title = _title_before_merge(connection, int(name)) or title
    return Piece(name, title, None if is_hidden or not target.paper_id else ("paper", target.paper_id))


def _title_before_merge(connection: Connection, paper_id: int) -> str | None:
    m, r = all_mentions.c, cluster_redirects.c
    member = select(func.min(m.id)).where(m.cluster_id == paper_id).scalar_subquery()
    trace = select(r.mention_id).where(r.old_id == paper_id).scalar_subquery()
    record = connection.scalar(select(m.record).where(m.id == func.coalesce(member, trace)))
    return orjson.loads(record).get("title") if record else None
