"""Rows of entities: their ids, the model's merges, and their counts."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, delete, exists, insert, select, update

from citedb.entities.stored import Description, Grouping
from citedb.store.bulk import among, insert_rows, next_id, update_rows
from citedb.store.read.canopies import Ints
from citedb.store.read.edges import is_self_citation
from citedb.store.read.links import DESCRIBED, IS_PROVISIONAL, last_of_nights, live_ids, true_totals
from citedb.store.schema.core import DECIDED_IDS, citations, decisions
from citedb.store.schema.entities import (
    all_authorships,
    entities,
    entity_joins,
    entity_keys,
    entity_names,
    held_identifiers,
    name_uses,
)
from citedb.store.write.canopies import add_keys

_e, _h = entities.c, held_identifiers.c
_TOTALS = "n_papers", "n_citations", "expected_citations"


class Standing(NamedTuple):
    """The columns that decisions set."""

    public_id: int
    removed: bool
    corrected_name: str | None
    corrected_qualifier: str | None
    model_papers: int | None


def decided_id(*named: object) -> int:
    """Depends on nothing but what was named. Forty bits keep it exact in JavaScript and in spreadsheets."""
    return DECIDED_IDS + int.from_bytes(blake2b(orjson.dumps(named), digest_size=5).digest())


def save_entities(
    connection: Connection, kind: str, grouping: Grouping, totals: Sequence[Sequence[float]] | None = None
) -> dict[int, int]:
    """Gives the id of each described cluster: that of its first stored entity, into which the others are merged.

    `totals` are the papers, citations and expected citations of each cluster, should it be a new entity.
    """
    descriptions, heirs = grouping.descriptions, {c: s for s, c in reversed(grouping.held) if not s.is_provisional}
    describe(connection, {s.id: descriptions[c] for c, s in heirs.items() if descriptions[c] != s.description})
    fresh = dict(enumerate((c for c in descriptions if c not in heirs), 1 + last_of_nights(connection, _e.id)))
    _insert(connection, kind, [(i, descriptions[c], totals[c] if totals else (0, 0, 0)) for i, c in fresh.items()])
    id_of = {cluster: stored.id for cluster, stored in heirs.items()} | {cluster: i for i, cluster in fresh.items()}
    for stored, cluster in grouping.held:
        if stored.id != id_of[cluster]:
            absorb(connection, stored.id, id_of[cluster])
    return id_of


def add_decided(connection: Connection, kind: str, descriptions: Mapping[int, Description]) -> None:
    """Passes over those that are there already."""
    missing = descriptions.keys() - live_ids(connection, descriptions).keys()
    _insert(connection, kind, [(i, descriptions[i], (0, 0, 0)) for i in missing])


def _insert(connection: Connection, kind: str, new: Sequence[tuple[int, Description, Sequence[float]]]) -> None:
    columns = "id", "public_id", "kind", "removed", *_TOTALS, *DESCRIBED
    insert_rows(connection, entities, columns, ((i, i, kind, False, *totals, *each[:-1]) for i, each, totals in new))
    hold_identifiers(connection, {i: each.identifiers for i, each, _ in new if each.identifiers})


def hold_identifiers(connection: Connection, held: Mapping[int, Iterable[str]], is_decided: bool = False) -> None:
    """In place of those that the entities had."""
    connection.execute(delete(held_identifiers).where(among(_h.entity_id, held), _h.is_decided == is_decided))
    rows = ((i, is_decided, *each.split(":", 1)) for i, own in held.items() for each in set(own))
    insert_rows(connection, held_identifiers, _h.keys(), rows)


def add_name_keys(connection: Connection, keys: Ints, owners: Ints) -> None:
    add_keys(connection, entity_keys, keys, owners)


def describe(connection: Connection, descriptions: Mapping[int, Description]) -> None:
    update_rows(connection, entities, DESCRIBED, ((*each[:-1], i) for i, each in descriptions.items()))
    hold_identifiers(connection, {i: each.identifiers for i, each in descriptions.items()})


def absorb(connection: Connection, gone: int, heir: int, annuls: bool = False) -> None:
    """The links stay with the row that is gone, so that a decision can keep the two apart."""
    ended = {"merged_into": heir, "public_id": heir, "block": None, "profile": None} | dict.fromkeys(_TOTALS, 0)
    connection.execute(update(entities).where((_e.id == gone) | (_e.merged_into == gone)).values(ended))
    connection.execute(delete(held_identifiers).where(_h.entity_id == gone))
    turn = next_id(connection, entity_joins.c.id), gone, heir, next_id(connection, decisions.c.id) - 1, annuls
    connection.execute(insert(entity_joins).values(turn))


def drop_entities(connection: Connection, ids: set[int]) -> None:
    connection.execute(delete(entities).where(among(_e.id, ids)))
    connection.execute(delete(held_identifiers).where(among(_h.entity_id, ids)))
    connection.execute(delete(entity_joins).where(among(entity_joins.c.gone_id, ids)))


def drop_unused_provisional(connection: Connection) -> dict[int, int]:
    """The spellings and entities that decisions on papers brought, and that no paper has any more.
    Gives those entities, each with its live id."""
    n = entity_names.c
    connection.execute(delete(entity_names).where(n.id >= DECIDED_IDS, ~exists().where(name_uses.c.name_id == n.id)))
    unused = set(connection.scalars(select(_e.id).where(IS_PROVISIONAL)))
    for links in (all_authorships, entity_names) if unused else ():
        for column in (links.c.entity_id, links.c.moved_from):
            unused -= set(connection.scalars(select(column).where(column >= DECIDED_IDS)))
    dropped = live_ids(connection, unused)
    drop_entities(connection, unused)
    return dropped


def save_standings(connection: Connection, standings: Mapping[int, Standing]) -> None:
    update_rows(connection, entities, Standing._fields, ((*standing, i) for i, standing in standings.items()))


def recount_entities(connection: Connection, ids: set[int]) -> None:
    """The views show only the entities that have papers, which leaves out the removed and the merged ones."""
    found = connection.execute(true_totals(lambda public: among(public, ids)))
    totals = {entity: (papers, int(cited), float(expected)) for entity, papers, cited, expected in found}
    stored = connection.execute(select(_e.id, *(_e[name] for name in _TOTALS)).where(among(_e.id, ids))).all()
    edits = ((*total, row[0]) for row in stored if (total := totals.get(row[0], (0, 0, 0))) != row[1:])
    update_rows(connection, entities, _TOTALS, edits)


def mark_self_citations(connection: Connection, citing: set[int], cited: set[int]) -> None:
    c, is_self = citations.c, is_self_citation()
    for chosen in (among(c.citing_id, citing), among(c.cited_id, cited) & (c.citing_id > 0)):
        connection.execute(update(citations).where(chosen, c.is_self != is_self).values(is_self=is_self))
