"""Lays the decisions in force over the people, venues, institutions and grants that the model made."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from sqlalchemy import Connection

from citedb.coref.clustering import connected
from citedb.entities.attribution import authors_nearer_to, fullest_name
from citedb.entities.spellings import describe_spellings, spellings_nearer_to
from citedb.entities.stored import Description, Link
from citedb.store.bulk import storable
from citedb.store.read import links as read
from citedb.store.read.decisions import Decision, in_force
from citedb.store.read.entities import KINDS
from citedb.store.read.ids import NotFoundError, find
from citedb.store.write import entities, links

from .replay import EntityReplay, Group


def apply_decisions(connection: Connection, touched: set[int]) -> set[int]:
    """After links or counts of these entities have changed. Gives all that decisions tie to them."""
    rows, dropped = set(), entities.drop_unused_provisional(connection)
    for kind in KINDS:
        named = {i for decision in in_force(connection, kind) for i in decision.detail["ids"]}
        family = read.families(connection, set(read.live_ids(connection, named).values())) if named else {}
        orphaned = {i for gone in named & dropped.keys() for i in (gone, dropped[gone])}
        respelled = read.people_respelled(connection) if kind == "person" else ()
        if concerned := touched & {*named, *family, *respelled} | orphaned:
            rows |= settle(connection, kind, concerned)
    return rows


def settle(connection: Connection, kind: str, ids: Iterable[int]) -> set[int]:
    """Writes the standing of these entities and of all that decisions tie to them, and gives their ids."""
    replay, rows, holders = replayed(connection, kind, ids)
    born = replay.group_of.keys() - replay.live.keys()
    entities.add_decided(connection, kind, dict.fromkeys(born, Description("", "", "")))
    for link, holder in holders.items():
        if (due := replay.moved.get(link, link.origin)) != holder:
            links.move_link(connection, kind, link, due)
    entities.drop_entities(connection, rows - replay.group_of.keys())

    counts = read.true_model_papers(connection, kind, rows)
    standings = {}
    for group in set(replay.group_of.values()):
        name, qualifier = _shown(connection, kind, replay, group)
        for row in group.rows:
            shown = (name, qualifier) if row == group.id else (None, None)
            count = counts.get(row, 0) if replay.effective else None
            standings[row] = entities.Standing(group.id, group.removal is not None, *shown, count)
    entities.save_standings(connection, standings)
    return rows


def replayed(connection: Connection, kind: str, ids: Iterable[int]) -> tuple[EntityReplay, set[int], dict[Link, int]]:
    """For these entities and all that decisions tie to them. Also gives their ids, and who holds their links now."""
    decisions, live = _tied_to(connection, in_force(connection, kind), set(ids))
    family = read.families(connection, live)
    holders = read.links_of(connection, kind, live | family.keys())
    nearer = partial(_authors_nearer_to, connection) if kind == "person" else partial(spellings_nearer_to, kind)
    replay = EntityReplay(family, nearer)
    replay.run(holders, read.joins_of(connection, family), [_with_keys(connection, each) for each in decisions])
    return replay, live | family.keys(), holders


def _tied_to(connection: Connection, decisions: Sequence[Decision], ids: set[int]) -> tuple[list[Decision], set[int]]:
    """The decisions, and the live entities, that a chain of decisions leads to from these entities."""
    pairs = [(decision.detail["ids"][0], other) for decision in decisions for other in decision.detail["ids"]]
    named = ids.union(*pairs)
    live = {i: i for i in named} | read.live_ids(connection, named)
    place = {entity: place for place, entity in enumerate(set(live.values()))}
    first, second = np.array([[place[live[i]] for i in pair] for pair in pairs], np.int64).reshape(-1, 2).T.copy()
    component = connected(len(place), first, second).tolist()
    wanted = {component[place[live[i]]] for i in ids}
    tied = {entity for entity in place if component[place[entity]] in wanted}
    return [decision for decision in decisions if live[decision.detail["ids"][0]] in tied], tied


def _with_keys(connection: Connection, decision: Decision) -> Decision:
    """A person's split names papers, and follows them through their merges."""
    if "papers" not in decision.detail:
        return decision
    keys = []
    for name in decision.detail["papers"]:
        with suppress(NotFoundError):
            keys.append(find(connection, name).paper_id)
    return decision._replace(detail=decision.detail | {"keys": keys})


def _authors_nearer_to(connection: Connection, *sides: Sequence[Link]) -> list[Link]:
    own, others, undecided = sides
    records = dict(read.paper_records(connection, {link.key for side in sides for link in side}))
    return authors_nearer_to(own, others, undecided, records)


def _shown(connection: Connection, kind: str, replay: EntityReplay, group: Group) -> tuple[str | None, str | None]:
    """The name and qualifier, where they are not those that the model gave the group's first row."""
    name = qualifier = None
    model_entity = replay.live.get(group.id, group.id)
    own = sorted(k for k in group.links if replay.live.get(h := replay.moved.get(k, k.origin), h) == model_entity)
    if group.is_parted and (own := own or sorted(group.links)):
        if kind == "person":
            name = fullest_name(own, dict(read.paper_records(connection, {link.key for link in own})))
        else:
            name, _, qualifier, *_ = describe_spellings(kind, own)
    else:
        (stored,) = read.stored_entities(connection, "id", [model_entity])
        if model_entity != group.id:
            name, _, qualifier, *_ = stored.description
        if kind == "person" and (decided := read.with_decided_bylines(connection, {link.key for link in own})):
            records = dict(read.paper_records(connection, decided))
            name = fullest_name([link for link in own if link.key in decided], records, stored.description) or name
    return storable(group.naming.detail["name"]) if group.naming else name, qualifier
