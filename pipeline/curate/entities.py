"""Curators' decisions on people, venues, institutions and grants."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection

from citedb.entities.names import NAMINGS, name_keys
from citedb.entities.person_names import name_parts, person_name
from citedb.entities.profiles import profiles_of
from citedb.errors import UsageError
from citedb.store.bulk import among
from citedb.store.canopy_index import add_keys
from citedb.store.read.entities import Entity, find_entity, is_entity
from citedb.store.read.ids import find
from citedb.store.schema.entities import all_authorships, entities, entity_keys
from citedb.store.write import entities as store
from citedb.store.write import links
from citedb.store.write.decisions import Decision, add_decision
from citedb.store.write.entities import Description

from ..link.names import describe_name
from ..link.people import describe_people

Names = Sequence[str | int]


def merge(connection: Connection, names: Names) -> Decision:
    """The first that is named keeps its id and its name."""
    found = _of_one_kind(connection, names)
    if len(found) < 2:
        raise UsageError("merge needs two that are not one already")
    return _decide(connection, "merge", found, f"merge {' and '.join(map(str, found))}")


def split(connection: Connection, first: Names, second: Names) -> Decision:
    """Keeps two apart, or takes some papers from one and gives them to a new one."""
    if len(first) != 1 or not second:
        raise UsageError(f"name the papers that are another's, as in `citedb split {first[0]} 12,40`")
    if is_entity(second[0]):
        found = _of_one_kind(connection, [*first, *second])
        if len(found) != 2:
            raise UsageError("name two that are apart now; to part what was merged, undo the merge")
        return _decide(connection, "split", found, f"keep {found[0]} apart from {found[1]}")
    entity, papers = find_entity(connection, first[0]), {find(connection, name).paper_id or 0 for name in second}
    members = store.load_entities(connection, entities.c.public_id == entity.id)
    other = Entity(entity.kind, _split_off(connection, entity, members, papers))
    description = f"split {other} from {entity}, for papers {', '.join(map(str, sorted(papers)))}"
    return _decide(connection, "split", [entity, other], description, moved=True)


def correct(connection: Connection, name: str | int, values: Mapping[str, str]) -> Decision:
    entity = find_entity(connection, name)
    field = "award" if entity.kind == "grant" else "name"
    if [key.lower() for key in values] != [field] or not (text := " ".join(next(iter(values.values())).split())):
        raise UsageError(f'write `citedb correct {entity} {field}="..."`')
    return _decide(connection, "correct", [entity], f"correct {entity}: {field}={text}", name=text)


def remove(connection: Connection, name: str | int) -> Decision:
    entity = find_entity(connection, name)
    return _decide(connection, "remove", [entity], f"remove {entity}")


def carry_out(connection: Connection, decision: Decision, is_undone: bool) -> list[int]:
    """Gives the ids that the decision concerns, as they are afterwards."""
    ids, kind = decision.detail["ids"], decision.subject
    live = store.live_ids(connection, ids)
    if is_undone and decision.detail.get("moved") and live[ids[0]] != live[ids[1]]:
        store.absorb(connection, live[ids[1]], live[ids[0]])
        _describe_again(connection, kind, store.load_entities(connection, entities.c.id == live[ids[0]]))
    changed = store.apply_decisions(connection, ids)
    public = [find_entity(connection, f"{kind}:{i}").id for i in ids]
    store.recount_entities(connection, changed | {*ids, *public})
    papers = store.papers_by(connection, changed | {*ids, *live.values()})
    store.mark_self_citations(connection, papers, papers)
    return sorted(set(public))


def _of_one_kind(connection: Connection, names: Names) -> list[Entity]:
    if not all(map(is_entity, names)) or len({str(name).lower().partition(":")[0] for name in names}) > 1:
        raise UsageError(f"{' and '.join(map(str, names))} are not of one kind")
    return list(dict.fromkeys(find_entity(connection, name) for name in names))


def _decide(connection: Connection, action: str, found: Sequence[Entity], description: str, **more: object) -> Decision:
    return add_decision(connection, action, found[0].kind, description, detail={"ids": [e.id for e in found], **more})


def _split_off(connection: Connection, entity: Entity, members: list[store.Stored], papers: set[int]) -> int:
    """A person's authorships move. For the other kinds, what moves is the spellings that the papers use."""
    other = store.save_entities(connection, entity.kind, {0: members[0].description}, [])[0]
    moved, left = links.move_links(connection, entity.kind, {member.id for member in members}, papers, other)
    if not moved or not left:
        cause = "that would leave it nothing" if moved else "it has none of these papers"
        raise UsageError(f"{entity} cannot be split: {cause}")
    _describe_again(connection, entity.kind, [*members, *store.load_entities(connection, entities.c.id == other)])
    return other


def _describe_again(connection: Connection, kind: str, members: list[store.Stored]) -> None:
    for member in members:
        describe = _person_from_papers if kind == "person" else _from_names
        if description := describe(connection, kind, member.id):
            store.save_entities(connection, kind, {0: description}, [(member, 0)])


def _person_from_papers(connection: Connection, _: str, person: int) -> Description | None:
    own = links.authorships_where(connection, among(all_authorships.c.entity_id, [person]))
    records = dict(links.paper_records(connection, {authorship.paper_id for authorship in own}))
    bylines = [[person_name(*name_parts(author)) for author in records[a.paper_id]["author"]] for a in own]
    parts = profiles_of(
        (a.paper_id, records[a.paper_id], names, [a.position - 1]) for a, names in zip(own, bylines, strict=True)
    )
    names = [(a.name, names[a.position - 1]) for a, names in zip(own, bylines, strict=True)]
    return describe_people(parts, np.zeros(len(own), np.int64), names)[0] if own else None


def _from_names(connection: Connection, kind: str, entity: int) -> Description | None:
    names = [(name, NAMINGS[kind].form(*name), 1) for name in links.names_of_entity(connection, entity)]
    _, keys = name_keys(kind, [form for _, form, _ in names])
    add_keys(connection, entity_keys, keys, np.full(len(keys), entity))
    return describe_name(kind, names) if names else None
