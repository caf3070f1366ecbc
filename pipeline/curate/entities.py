"""Curators' decisions on people, venues, institutions and grants. Each keeps the ids as they were typed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from citedb.entities.attribution import describe_as_one
from citedb.entities.spellings import describe_spellings
from citedb.errors import UsageError
from citedb.store.read import links as read
from citedb.store.read.decisions import Decision
from citedb.store.read.entities import Entity, find_entity, is_entity, shown_name
from citedb.store.read.ids import find
from citedb.store.write import entities as store
from citedb.store.write.decisions import add_decision

from ..link.replay import EntityReplay, Group
from ..link.standings import replayed, settle
from .repeats import refuse_repeat

Names = Sequence[str | int]

_TITLES_SHOWN = 3


class _Named(NamedTuple):
    typed: Entity
    name: str | None
    group: Group

    def __str__(self) -> str:
        return f"{self.typed} “{self.name}”"


def merge(connection: Connection, names: Names) -> Decision:
    """The first that is named keeps its id and its name."""
    replay, found = _look_up(connection, names)
    if len({each.group for each in found}) < 2:
        ids = {each.typed.id for each in found}
        merges = [d for d in replay.effective if d.action == "merge" and found[0].group.rows >= set(d.detail["ids"])]
        if len(ids) > 1:
            refuse_repeat([max(merges, key=lambda d: (len(ids & {*d.detail["ids"]}), d.id), default=None)])
        raise UsageError("merge needs two that are not one already")
    return _decide(connection, "merge", found, f"merge {' and '.join(map(str, found))}")


def split(connection: Connection, first: Names, second: Names) -> Decision:
    """Keeps two apart, or takes some papers from one and gives them to a new one."""
    if len(first) != 1 or not second:
        raise UsageError("name the papers that are another's", f"write `citedb split {first[0]} 12,40`")
    if not is_entity(second[0]):
        return _split_off(connection, first[0], second)
    replay, found = _look_up(connection, [*first, *second])
    if len(found) != 2 or found[0].group is found[1].group:
        raise UsageError("name two that are apart now; to part what was merged, undo the merge")
    refuse_repeat([replay.parting(found[0].group, found[1].group)])
    last_key = read.last_link_key(connection, found[0].typed.kind)
    return _decide(connection, "split", found, f"keep {found[0]} apart from {found[1]}", last_key=last_key)


def correct(connection: Connection, name: str | int, values: Mapping[str, str]) -> Decision:
    _, (entity,) = _look_up(connection, [name])
    field = "award" if entity.typed.kind == "grant" else "name"
    if [key.lower() for key in values] != [field] or not (text := " ".join(next(iter(values.values())).split())):
        raise UsageError(
            f"give the new {field}, and no other field", f'write `citedb correct {entity.typed} {field}="..."`'
        )
    if (naming := entity.group.naming) and naming.detail["name"] == text:
        refuse_repeat([naming])
    return _decide(connection, "correct", [entity], f"correct {entity}: {field}={text}", name=text)


def remove(connection: Connection, name: str | int) -> Decision:
    _, (entity,) = _look_up(connection, [name], is_removal=True)
    return _decide(connection, "remove", [entity], f"remove {entity}")


def carry_out(connection: Connection, decision: Decision, is_undone: bool) -> list[int]:
    """Gives the ids that the decision concerns, as they are afterwards."""
    ids, kind = decision.detail["ids"], decision.subject
    settle_all(connection, [decision], is_undone)
    return sorted(
        {
            find_entity(connection, f"{kind}:{i}").id
            for i in read.live_ids(connection, ids[: 2 if decision.action == "split" else None])
        }
    )


def settle_all(connection: Connection, decisions: Sequence[Decision], are_undone: bool = False) -> None:
    rows = set()
    for decision in decisions:
        if are_undone and decision.detail.get("moved"):
            _rejoin(connection, decision.subject, decision.detail["ids"])
    for kind in sorted({decision.subject for decision in decisions}):
        rows |= settle(connection, kind, (i for each in decisions if each.subject == kind for i in each.detail["ids"]))
    store.recount_entities(connection, rows)
    papers = read.papers_by(connection, rows)
    store.mark_self_citations(connection, papers, papers)


def _look_up(connection: Connection, names: Names, is_removal: bool = False) -> tuple[EntityReplay, list[_Named]]:
    """Refuses what was removed."""
    if not all(map(is_entity, names)) or len({str(name).strip().lower().partition(":")[0] for name in names}) > 1:
        raise UsageError(f"{' and '.join(map(str, names))} are not of one kind")
    public = {int(str(name).partition(":")[2]): find_entity(connection, name) for name in names}
    (kind,) = {entity.kind for entity in public.values()}
    replay = replayed(connection, kind, public)[0]
    found = [_Named(Entity(kind, i), shown_name(connection, shown), replay.group_of[i]) for i, shown in public.items()]
    for entity in found:
        if removal := entity.group.removal:
            refuse_repeat([removal if is_removal else None])
            raise UsageError(f"{entity.typed} was removed by decision {removal.id}")
        if entity.name is None:
            raise UsageError(f"{entity.typed} has no papers left")
    return replay, found


def _decide(connection: Connection, action: str, found: Sequence[_Named], description: str, **more: object) -> Decision:
    detail = {"ids": [each.typed.id for each in found], "named": [str(each.typed) for each in found], **more}
    return add_decision(connection, action, found[0].typed.kind, description, detail=detail)


def _split_off(connection: Connection, name: str | int, paper_names: Names) -> Decision:
    """A person's authorships move. For the other kinds, what moves is the spellings that the papers use."""
    replay, (entity,) = _look_up(connection, [name])
    kind, source = entity.typed.kind, entity.group
    papers = {_as_typed(connection, each): find(connection, each).paper_id or 0 for each in paper_names}
    records, typed = dict(read.paper_records(connection, papers.values())), sorted(papers, key=lambda p: (len(p), p))
    if gone := [each for each in typed if papers[each] not in records]:
        raise UsageError(f"{gone[0]} was removed, or is not a paper")
    born = Entity(kind, store.decided_id("split", str(entity.typed), typed))
    keys = set(records) if kind == "person" else read.spellings_used(connection, kind, records)
    moving = {link for link in source.links if link.key in keys}
    for earlier in replay.effective:
        named = set(earlier.detail.get("keys", ())) == keys and earlier.detail["ids"][0] in source.rows and not moving
        if named or ("keys" in earlier.detail and earlier.detail["ids"][1] == born.id):
            refuse_repeat([earlier])
    if not moving or moving == source.links:
        cause = "that would leave it nothing" if moving else "it has none of these papers"
        raise UsageError(f"{entity.typed} cannot be split: {cause}")

    titles = [f"{each} “{records[papers[each]].get('title', 'no title')}”" for each in typed[:_TITLES_SHOWN]]
    return _decide(
        connection,
        "split",
        [entity],
        f"split {born} from {entity}, for papers {', '.join(titles + typed[_TITLES_SHOWN:])}",
        ids=[entity.typed.id, born.id],
        named=[str(born), str(entity.typed), *typed],
        staying=sorted({replay.moved.get(link, link.origin) for link in source.links - moving}),
        last_key=read.last_link_key(connection, kind),
        **{"papers": typed} if kind == "person" else {"keys": sorted(keys)},
    )


def _as_typed(connection: Connection, name: str | int) -> str:
    """A paper or mention as it was named; for a document, its paper."""
    target, text = find(connection, name), str(name).strip().lower()
    if target.kind == "document":
        return str(target.paper_id or name)
    return f"m{target.id}" if target.kind == "mention" else str(int(text.removeprefix("p")))


def _rejoin(connection: Connection, kind: str, ids: Sequence[int]) -> None:
    """A split that 0.1.0 stored made two entities of the model's, so undoing it merges them."""
    live = read.live_ids(connection, ids)
    heir, gone = (live[i] for i in ids)
    if heir == gone:
        return
    if kind == "person":
        both = [*read.stored_entities(connection, "id", [heir]), *read.stored_entities(connection, "id", [gone])]
        description = describe_as_one(both if both[0].description.block == both[1].description.block else both[:1])
    else:
        replay, _, links = replayed(connection, kind, ids)
        description = describe_spellings(kind, [link for link in links if replay.live[link.origin] in (heir, gone)])
    held = {identifier for own in read.identifiers_of(connection, (heir, gone)).values() for identifier in own}
    store.describe(connection, {heir: description._replace(identifiers=tuple(sorted(held)))})
    store.absorb(connection, gone, heir, annuls=gone == ids[1])
