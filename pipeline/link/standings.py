"""Lays the decisions in force over the people, venues, institutions and grants that the model made."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from sqlalchemy import Connection

from citedb.coref.clustering import connected
from citedb.entities.attribution import authors_nearer_to, fullest_name
from citedb.entities.spellings import describe_spellings, spellings_nearer_to
from citedb.entities.stored import Description, Identifiers, Link
from citedb.store.bulk import storable
from citedb.store.read import links as read
from citedb.store.read.decisions import Decision, ids_named, in_force
from citedb.store.read.entities import KINDS
from citedb.store.read.ids import NotFoundError, find
from citedb.store.write import entities, links

from .replay import EntityReplay, Group


def apply_decisions(connection: Connection, touched: set[int]) -> set[int]:
    """After links or counts of these entities have changed. Gives all that decisions tie to them."""
    rows, dropped = set(), entities.drop_unused_provisional(connection)
    for kind in KINDS:
        named = ids_named(connection, kind)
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
    held = read.identifiers_of(connection, rows)
    standings, identifiers = {}, {row: set[str]() for row in replay.group_of}
    named = set(read.live_ids(connection, ids_named(connection, kind)).values()) if replay.effective else set()
    for group in set(replay.group_of.values()):
        name, qualifier = _shown(connection, kind, replay, group)
        # One that an undo has just freed is settled with the others, but no later night would settle it again.
        is_decided = bool(named) and any(row in born or replay.live[row] in named for row in group.rows)
        if is_decided:
            identifiers[group.id] = _identifiers(replay, group, held)
        for row in group.rows:
            shown = (name, qualifier) if row == group.id else (None, None)
            count = counts.get(row, 0) if is_decided else None
            standings[row] = entities.Standing(group.id, group.removal is not None, *shown, count)
    entities.save_standings(connection, standings)
    entities.hold_identifiers(connection, identifiers, is_decided=True)
    return rows


def replayed(connection: Connection, kind: str, ids: Iterable[int]) -> tuple[EntityReplay, set[int], dict[Link, int]]:
    """For these entities and all that decisions tie to them. Also gives their ids, and who holds their links now."""
    made, ids = in_force(connection, kind), set(ids)
    live_id = read.live_ids(connection, ids.union(*(each.detail["ids"] for each in made)))
    live = {live_id.get(i, i) for i in ids}
    decisions, tied = tied_to(live, made, [{live_id.get(i, i) for i in each.detail["ids"]} for each in made])
    live |= tied
    family = read.families(connection, live)
    holders = read.links_of(connection, kind, live | family.keys())
    nearer = partial(_authors_nearer_to, connection) if kind == "person" else partial(spellings_nearer_to, kind)
    replay = EntityReplay(family, nearer)
    replay.run(holders, read.joins_of(connection, family), [_with_keys(connection, each) for each in decisions])
    return replay, live | family.keys(), holders


def tied_to(ids: set[int], decisions: Sequence[Decision], named: Sequence[set[int]]) -> tuple[list[Decision], set[int]]:
    """The decisions that name these ids, directly or through each other, and all that those name."""
    place = {i: number for number, i in enumerate(set().union(*named), len(named))}
    ends = np.array([(number, place[i]) for number, own in enumerate(named) for i in own], np.int64)
    component = connected(len(named) + len(place), *ends.reshape(-1, 2).T.copy()).tolist()
    reached = {component[place[i]] for i in place.keys() & ids}
    tied = [decision for number, decision in enumerate(decisions) if component[number] in reached]
    return tied, {i for i, number in place.items() if component[number] in reached}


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


def _identifiers(replay: EntityReplay, group: Group, held: Mapping[int, Identifiers]) -> set[str]:
    """Where decisions part one of the model's entities, its identifiers go with the links that gave them."""
    rows = {link.origin for link in group.links} | group.rows & replay.live.keys()
    own = {identifier for row in rows for identifier in held.get(replay.live[row], ())}
    return own & {identifier for link in group.links for identifier in link.identifiers} if group.is_parted else own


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
