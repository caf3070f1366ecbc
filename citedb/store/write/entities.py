"""Rows of entities: lasting ids, curators' decisions and counts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Subquery, exists, func, select, union, update

from citedb.store.bulk import Query, among, exact_sum, insert_rows, next_id, storable, update_rows
from citedb.store.schema.core import all_papers, citations
from citedb.store.schema.entities import KINDS, all_authorships, authorships, entities, entity_names, name_uses
from citedb.store.write.decisions import Decision, in_force

_e = entities.c
_TOTALS = "n_papers", "n_citations", "expected_citations"


class Description(NamedTuple):
    name: str
    compared_name: str
    qualifier: str
    block: int | None = None
    profile: bytes | None = None


class Stored(NamedTuple):
    id: int
    n_papers: int
    description: Description


def load_entities(connection: Connection, condition: ColumnElement[bool]) -> list[Stored]:
    query = select(_e.id, _e.n_papers, *(_e[name] for name in Description._fields))
    rows = connection.execute(query.where(condition, _e.merged_into.is_(None))).all()
    return sorted(Stored(row[0], row[1], Description._make(row[2:])) for row in rows)


def save_entities(
    connection: Connection,
    kind: str,
    descriptions: Mapping[int, Description],
    old: Iterable[tuple[Stored, int]],
    totals: Sequence[Sequence[float]] | None = None,
) -> dict[int, int]:
    """Gives the id of each described cluster: that of its largest old entity, into which the others are merged.

    `totals` are the papers, citations and expected citations of each cluster, should it be a new entity.
    """
    id_of: dict[int, int] = {}
    edits = []
    for stored, cluster in sorted(old, key=lambda pair: (-pair[0].n_papers, pair[0].id)):
        if cluster not in descriptions:
            continue
        if id_of.setdefault(cluster, stored.id) != stored.id:
            absorb(connection, stored.id, id_of[cluster])
        elif descriptions[cluster] != stored.description:
            edits.append((*descriptions[cluster], stored.id))
    update_rows(connection, entities, Description._fields, edits)
    fresh = dict(enumerate((cluster for cluster in descriptions if cluster not in id_of), next_id(connection, _e.id)))
    columns = "id", "public_id", "kind", "removed", *_TOTALS, *Description._fields
    rows = ((i, i, kind, False, *(totals[c] if totals else (0, 0, 0)), *descriptions[c]) for i, c in fresh.items())
    insert_rows(connection, entities, columns, rows)
    return id_of | {cluster: i for i, cluster in fresh.items()}


def absorb(connection: Connection, gone: int, heir: int) -> None:
    for links in (all_authorships, entity_names):
        connection.execute(update(links).where(links.c.entity_id == gone).values(entity_id=heir))
    public = select(_e.public_id).where(_e.id == gone).scalar_subquery()
    earlier = _e.public_id.in_([public]) & (func.coalesce(_e.merged_into, _e.id) == gone)
    ended = {"merged_into": heir, "public_id": heir, "block": None, "profile": None} | dict.fromkeys(_TOTALS, 0)
    connection.execute(update(entities).where(earlier).values(ended))


def live_ids(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    """Follows the model's merges."""
    return dict(connection.execute(select(_e.id, func.coalesce(_e.merged_into, _e.id)).where(among(_e.id, ids))).all())


def entity_decisions(connection: Connection, *kinds: str) -> list[Decision]:
    """Their `detail` has `ids`, which here follow the model's merges."""
    made = in_force(connection, *kinds or KINDS)
    live = live_ids(connection, {i for decision in made for i in decision.detail["ids"]})
    return [d._replace(detail=d.detail | {"ids": [live[i] for i in d.detail["ids"]]}) for d in made]


def apply_decisions(connection: Connection, withdrawn: Sequence[int] = ()) -> set[int]:
    """Lays the decisions in force over the entities that they name. Gives those whose public standing changed."""
    made = entity_decisions(connection)
    named = {*live_ids(connection, withdrawn).values(), *(i for decision in made for i in decision.detail["ids"])}
    if not named:
        return set()
    from scipy.cluster.hierarchy import DisjointSet

    sets, rank = DisjointSet(sorted(named)), dict.fromkeys(named, 0)
    for decision in made:
        for other in decision.detail["ids"][1:] if decision.action == "merge" else ():
            sets.merge(decision.detail["ids"][0], other)
            rank[decision.detail["ids"][0]] = decision.id
    head = {i: max(sets.subset(i), key=lambda member: (rank[member], -member)) for i in named}
    removed = {head[d.detail["ids"][0]] for d in made if d.action == "remove"}
    names = {head[d.detail["ids"][0]]: storable(d.detail["name"]) for d in made if d.action == "correct"}

    family = select(_e.id, func.coalesce(_e.merged_into, _e.id), _e.public_id, _e.removed, _e.corrected_name)
    publics = connection.scalars(select(_e.public_id).where(among(_e.id, named))).all()
    edits, changed = [], set()
    for entity, live, *before in connection.execute(family.where(among(_e.public_id, {*named, *publics}))).all():
        public = head.get(live, live)
        if before != (after := [public, public in removed, names.get(public)]):
            edits.append((*after, entity))
            changed |= {entity, public, before[0]}
    update_rows(connection, entities, ("public_id", "removed", "corrected_name"), edits)
    return changed


def _links(chosen: Any) -> Subquery:
    """Distinct pairs of a public id and a paper. `chosen` gives the condition, from those two columns."""
    by_author = select(_e.public_id, all_authorships.c.paper_id).join(
        all_authorships, all_authorships.c.entity_id == _e.id
    )
    by_name = (
        select(_e.public_id, name_uses.c.paper_id)
        .join(entity_names, entity_names.c.entity_id == _e.id)
        .join(name_uses, name_uses.c.name_id == entity_names.c.id)
    )
    return union(*(links.where(chosen(*links.selected_columns)) for links in (by_author, by_name))).subquery()


def entities_of(connection: Connection, papers: set[int]) -> set[int]:
    return set(connection.scalars(select(_links(lambda _, paper: among(paper, papers)).c.public_id).distinct()))


def papers_by(connection: Connection, people: set[int]) -> set[int]:
    return set(connection.scalars(select(all_authorships.c.paper_id).where(among(all_authorships.c.entity_id, people))))


def true_totals(chosen: Any) -> Query:
    links, p = _links(lambda public, _: chosen(public) & ~_e.removed), all_papers.c
    totals = select(links.c.public_id, func.count(), func.sum(p.n_citations), exact_sum(p.expected_citations))
    return totals.join(all_papers, p.id == links.c.paper_id).where(p.n_mentions > 0).group_by(links.c.public_id)


def recount_entities(connection: Connection, ids: set[int]) -> None:
    """The views show only the entities that have papers, which leaves out the removed and the merged ones."""
    found = connection.execute(true_totals(lambda public: among(public, ids)))
    totals = {entity: (papers, int(cited), float(expected)) for entity, papers, cited, expected in found}
    stored = connection.execute(select(_e.id, *(_e[name] for name in _TOTALS)).where(among(_e.id, ids))).all()
    edits = ((*total, row[0]) for row in stored if (total := totals.get(row[0], (0, 0, 0))) != row[1:])
    update_rows(connection, entities, _TOTALS, edits)


def mark_self_citations(connection: Connection, citing: set[int], cited: set[int]) -> None:
    """A citation is a self-citation if one person wrote both papers."""
    c, own, other = citations.c, authorships.alias(), authorships.alias()
    cited_authors = select(other.c.person_id).where(other.c.paper_id == c.cited_id).correlate(citations)
    is_self = exists().where(own.c.paper_id == c.citing_id, (own.c.person_id + 0).in_(cited_authors))
    for chosen in (among(c.citing_id, citing), among(c.cited_id, cited) & (c.citing_id > 0)):
        connection.execute(update(citations).where(chosen, c.is_self != is_self).values(is_self=is_self))
