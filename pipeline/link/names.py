"""Gives the venues, institutions and grants that papers name their entities."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection

from citedb.entities.mentioned import Use, institutions_in
from citedb.entities.names import NAMINGS, cluster_names, name_keys
from citedb.entities.titles import without_edition
from citedb.store.bulk import among
from citedb.store.canopy_index import add_keys, nearest, postings
from citedb.store.schema.entities import entities, entity_keys
from citedb.store.write import links
from citedb.store.write.entities import Description, Stored, entity_decisions, live_ids, load_entities, save_entities
from citedb.store.write.links import Written

from ..session import Session

_AFFILIATIONS_AT_ONCE = 5000
_NEIGHBOURS = 6


def link_names(session: Session, connection: Connection, uses: list[tuple[int, Use]]) -> None:
    uses = _with_institutions(session, uses)
    rows = []
    for kind in NAMINGS:
        own = [(paper, use.position, (use.name, use.qualifier)) for paper, use in uses if use.kind == kind]
        counts = Counter(name for _, _, name in own)
        ids = links.known_names(connection, kind, counts) if counts else {}
        if unknown := {name: counts[name] for name in sorted(counts) if name not in ids}:
            ids |= links.add_names(connection, kind, _resolve(connection, kind, unknown))
        rows += [(paper, position, ids[name]) for paper, position, name in own]
    links.add_uses(connection, rows)


def _with_institutions(session: Session, uses: list[tuple[int, Use]]) -> list[tuple[int, Use]]:
    texts = sorted({use.name for _, use in uses if use.position})
    chunks = (texts[start : start + _AFFILIATIONS_AT_ONCE] for start in range(0, len(texts), _AFFILIATIONS_AT_ONCE))
    tagged = (found for chunk in session.workers.map(institutions_in, chunks) for found in chunk)
    inside = dict(zip(texts, tagged, strict=True))
    return [(paper, use) for paper, use in uses if not use.position] + [
        (paper, Use(use.kind, use.position, *name)) for paper, use in uses if use.position for name in inside[use.name]
    ]


def _resolve(connection: Connection, kind: str, counts: Mapping[Written, int]) -> dict[Written, int]:
    """The entity of each name that is new. A stored entity is compared by its fullest name."""
    form_of = {name: NAMINGS[kind].form(*name) for name in counts}
    place_of = {form: place for place, form in enumerate(dict.fromkeys(form_of.values()))}
    owners, keys = name_keys(kind, list(place_of))
    near = nearest(owners, keys, *postings(connection, entity_keys, keys), _NEIGHBOURS)
    old = load_entities(connection, among(entities.c.id, live_ids(connection, near).values()))
    old_forms = [NAMINGS[kind].form(*_compared(stored)) for stored in old]
    old_owners, old_keys = name_keys(kind, old_forms)
    places = {stored.id: place for place, stored in enumerate(old, len(place_of))}
    splits = (split.detail["ids"] for split in entity_decisions(connection, kind) if split.action == "split")
    apart = [(places[a], places[b]) for a, b in splits if a in places and b in places]
    both = np.r_[owners, len(place_of) + old_owners], np.r_[keys, old_keys]
    uses = np.bincount([place_of[form] for form in form_of.values()], list(counts.values())).astype(int).tolist()
    label = cluster_names(kind, [*place_of, *old_forms], both, apart, uses + [s.n_papers for s in old]).tolist()

    members: dict[int, list[tuple[Written, Any, int]]] = {}
    for name, form in form_of.items():
        members.setdefault(label[place_of[form]], []).append((name, form, counts[name]))
    held = [(stored, label[places[stored.id]]) for stored in old]
    for (stored, cluster), form in zip(held, old_forms, strict=True):
        if cluster in members:
            members[cluster].append((_compared(stored), form, stored.n_papers))
    id_of = save_entities(connection, kind, {c: describe_name(kind, named) for c, named in members.items()}, held)
    add_keys(connection, entity_keys, keys, np.array([id_of[cluster] for cluster in label[: len(place_of)]])[owners])
    return {name: id_of[label[place_of[form]]] for name, form in form_of.items()}


def describe_name(kind: str, names: Sequence[tuple[Written, Any, int]]) -> Description:
    """From each name with its form and how often it is used."""
    (name, qualifier), form, _ = NAMINGS[kind].best(names) if len(names) > 1 else names[0]
    return Description(without_edition(name, form) if kind == "venue" else name, name, qualifier)


def _compared(stored: Stored) -> Written:
    return stored.description.compared_name, stored.description.qualifier
