"""What linking and curation read of entities, and of the links that tie papers to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Connection, Subquery, Table, func, literal, select, union

from citedb.entities import linker_name
from citedb.entities.stored import Description, Identifiers, Link, Spelling, Stored
from citedb.records import Record
from citedb.store.bulk import AnyRow, Query, among, exact_sum
from citedb.store.facts import fact
from citedb.store.read.canopies import Ints, nearest, postings
from citedb.store.schema.core import DECIDED_IDS, all_papers, citations, paper_redirects
from citedb.store.schema.entities import (
    all_authorships,
    entities,
    entity_joins,
    entity_keys,
    entity_names,
    former_bylines,
    held_identifiers,
    name_uses,
    unpacked,
)
from citedb.store.schema.views import mentions, papers

_e, _a, _n, _u, _h = entities.c, all_authorships.c, entity_names.c, name_uses.c, held_identifiers.c

LIVE_ID = func.coalesce(_e.merged_into, _e.id)
"""The entity after the model's merges."""
MODEL_PAPERS = func.coalesce(_e.model_papers, _e.n_papers)
IS_PROVISIONAL = (_e.id >= DECIDED_IDS) & (_e.compared_name != "")
DESCRIBED = Description._fields[:-1]
"""The columns of a description. Its identifiers have a table."""
_NEIGHBOURS = 6


class Join(NamedTuple):
    after_decision: int
    gone_id: int
    heir_id: int
    annuls: bool


def origin(links: Table) -> ColumnElement[int]:
    """The entity that the model chose for a link."""
    return func.coalesce(links.c.moved_from, links.c.entity_id)


def paper_records(connection: Connection, ids: Iterable[int]) -> Iterator[tuple[int, Record]]:
    query = select(papers.c.id, papers.c.record).where(among(papers.c.id, ids))
    return _records(connection, query.order_by(papers.c.id))


def rival_records(connection: Connection, ids: Iterable[int]) -> Iterator[tuple[int, Record]]:
    """The imported records of those papers that have several."""
    m = mentions.c
    is_imported = (m.kind == "record") & ~m.superseded
    several = select(m.paper_id).where(among(m.paper_id, ids), is_imported).group_by(m.paper_id)
    chosen = among(m.paper_id, list(connection.scalars(several.having(func.count() > 1))))
    return _records(connection, select(m.paper_id, m.record).where(chosen, is_imported))


def _records(connection: Connection, query: Query) -> Iterator[tuple[int, Record]]:
    # PostgreSQL can store no NUL, and a record's JSON can hold one as an escape.
    return (
        (paper, orjson.loads(data.replace("\\u0000", "\\ufffd"))) for paper, data in connection.execute(query).all()
    )


def long_bylines(connection: Connection, ids: Iterable[int], usual: int) -> dict[int, int]:
    """For the papers with more than the usual number of authors, how many more."""
    authors = papers.c.authors
    more = func.length(authors) - func.length(func.replace(authors, ";", "")) + 1 - usual
    return dict(connection.execute(select(papers.c.id, more).where(among(papers.c.id, ids), more > 0)).all())


def paper_totals(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[int, float]]:
    """The citations, and their expected number, of those that count for their authors."""
    query = select(papers.c.id, papers.c.n_citations, papers.c.expected_citations).where(papers.c.n_mentions > 0)
    return {
        paper: (cited, expected) for paper, cited, expected in connection.execute(query.where(among(papers.c.id, ids)))
    }


def citations_by(connection: Connection, citing: set[int], or_of: set[int]) -> list[tuple[int, int]]:
    c = citations.c
    chosen = among(c.citing_id, citing), among(c.cited_id, or_of) & (c.citing_id > 0)
    found = (connection.execute(select(c.citing_id, c.cited_id).where(each)) for each in chosen)
    return list(dict.fromkeys(edge for edges in found for edge in edges))


def has_entities(connection: Connection) -> bool:
    return connection.execute(select(_e.id).limit(1)).first() is not None


def are_outdated(connection: Connection) -> bool:
    """Whether other rules or models than today's made the entities."""
    return has_entities(connection) and fact(connection, "linker") != linker_name()


def live_ids(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    return dict(connection.execute(select(_e.id, LIVE_ID).where(among(_e.id, ids))).all())


def stored_entities(connection: Connection, by: str, values: Iterable[int]) -> list[Stored]:
    """By `id` or by `block`."""
    query = select(_e.id, MODEL_PAPERS, *(_e[name] for name in DESCRIBED))
    rows = connection.execute(query.where(among(_e[by], values), _e.merged_into.is_(None))).all()
    held = identifiers_of(connection, (row[0] for row in rows))
    return sorted(Stored(i, n, i >= DECIDED_IDS, Description._make((*row, held.get(i, ())))) for i, n, *row in rows)


def identifiers_of(connection: Connection, ids: Iterable[int]) -> dict[int, Identifiers]:
    """As the model has them."""
    held = defaultdict(list)
    query = select(_h.entity_id, _h.scheme, _h.value).where(among(_h.entity_id, ids), ~_h.is_decided)
    for entity, scheme, value in connection.execute(query):
        held[entity].append(f"{scheme}:{value}")
    return {entity: tuple(sorted(own)) for entity, own in held.items()}


def holders_of(connection: Connection, identifiers: set[str]) -> set[int]:
    """Leaves out provisional entities."""
    values = {identifier.partition(":")[2] for identifier in identifiers}
    rows = connection.execute(select(held_identifiers).where(among(_h.value, values)))
    return {i for i, is_decided, *held in rows if ":".join(held) in identifiers and not is_decided and i < DECIDED_IDS}


def people_read_as(connection: Connection, blocks: Ints) -> set[int]:
    """Those of other blocks whose names can be read to belong in these."""
    owners = postings(connection, entity_keys, blocks)[1].tolist()
    return set(connection.scalars(select(LIVE_ID).where(among(_e.id, owners), _e.kind == "person")))


def entities_near(
    connection: Connection, kind: str, spellings: Sequence[Spelling], owners: Ints, keys: Ints
) -> list[Stored]:
    """Those that have an identifier or a name of one of the spellings, and the few that share the most telling keys."""
    near = nearest(owners, keys, *postings(connection, entity_keys, keys), _NEIGHBOURS)
    near |= holders_of(connection, {identifier for each in spellings for identifier in each.identifiers})
    names = {name for each in spellings for name in (each.name, *each.aliases)}
    alike = connection.execute(select(origin(entity_names), _n.kind, _n.id).where(among(_n.name, names)))
    near |= {entity for entity, its_kind, i in alike if its_kind == kind and i < DECIDED_IDS}
    return stored_entities(connection, "id", live_ids(connection, near).values())


def provisional_entities(connection: Connection, kind: str) -> list[Stored]:
    rows = connection.execute(select(_e.id, _e.kind).where(IS_PROVISIONAL))
    return stored_entities(connection, "id", [i for i, its_kind in rows if its_kind == kind])


def people_blocks(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[int, int]]:
    """The live id and the block of each."""
    live = entities.alias()
    query = select(_e.id, live.c.id, live.c.block).join_from(entities, live, live.c.id == LIVE_ID)
    return {row[0]: (row[1], row[2]) for row in connection.execute(query.where(among(_e.id, ids)))}


def author_blocks(connection: Connection, ids: Iterable[int]) -> list[tuple[int, int, int]]:
    """Paper, block and person, as the model has them."""
    rows = connection.execute(select(_a.paper_id, origin(all_authorships)).where(among(_a.paper_id, ids))).all()
    people = people_blocks(connection, {person for _, person in rows})
    return [(paper, people[person][1], people[person][0]) for paper, person in rows]


def known_names(connection: Connection, kind: str, names: Iterable[Spelling]) -> dict[Spelling, int]:
    """Leaves out the spellings that only a decision brought."""
    rows = connection.execute(select(entity_names).where(among(_n.name, {each.name for each in names})).order_by(_n.id))
    return {spelling_in(row): row.id for row in rows if row.kind == kind and row.id < DECIDED_IDS}


def spelling_in(row: AnyRow) -> Spelling:
    return Spelling(row.name, row.qualifier, unpacked(row.identifiers), unpacked(row.aliases))


def spellings_used(connection: Connection, kind: str, ids: Iterable[int]) -> set[int]:
    query = select(_n.id).join(name_uses, _u.name_id == _n.id).where(among(_u.paper_id, ids), _n.kind == kind)
    return set(connection.scalars(query))


def last_of_nights(connection: Connection, column: ColumnElement[int]) -> int:
    return connection.scalar(select(func.max(column)).where(column < DECIDED_IDS)) or 0


def last_link_key(connection: Connection, kind: str) -> int:
    """A link with a higher key, below `DECIDED_IDS`, comes with a later night."""
    columns = (all_papers.c.id, paper_redirects.c.old_id) if kind == "person" else (_n.id,)
    return max(last_of_nights(connection, column) for column in columns)


def with_decided_bylines(connection: Connection, ids: Iterable[int]) -> set[int]:
    f = former_bylines.c
    return set(connection.scalars(select(f.paper_id).where(among(f.paper_id, ids), f.is_decided)))


def people_respelled(connection: Connection) -> set[int]:
    """Those whose shown name a decision on a paper may have changed."""
    f, query = former_bylines.c, select(_e.public_id, _e.kind)
    authors = select(_a.entity_id).where(_a.paper_id.in_(select(f.paper_id).where(f.is_decided)))
    rows = connection.execute(union(query.where(_e.id.in_(authors)), query.where(_e.corrected_name.is_not(None))))
    return {i for i, kind in rows if kind == "person"}


def families(connection: Connection, live: set[int]) -> dict[int, int]:
    """These entities and all that the model merged into them, each with its live id. Those of splits are left out."""
    query = select(_e.id, LIVE_ID).where(among(_e.id, live) | among(_e.merged_into, live), _e.compared_name != "")
    return dict(connection.execute(query).all())


def joins_of(connection: Connection, ids: Iterable[int]) -> list[Join]:
    j = entity_joins.c
    query = select(*(j[name] for name in Join._fields)).where(among(j.gone_id, ids)).order_by(j.id)
    return list(map(Join._make, connection.execute(query)))


def links_of(connection: Connection, kind: str, ids: Iterable[int]) -> dict[Link, int]:
    """The links that these entities hold, each with its holder."""
    table = all_authorships if kind == "person" else entity_names
    key = (_a.paper_id, _a.position) if kind == "person" else (_n.id, literal(0))
    query = select(*key, origin(table), table.c.name, table.c.get("qualifier", literal("")))
    rows = connection.execute(
        query.add_columns(table.c.identifiers, table.c.entity_id).where(among(table.c.entity_id, ids))
    )
    return dict(sorted((Link._make((*row, unpacked(identifiers))), holder) for *row, identifiers, holder in rows))


def _entity_papers(chosen: Any) -> Subquery:
    """Distinct pairs of a public id and a paper. `chosen` gives the condition, from those two columns."""
    by_author = select(_e.public_id, _a.paper_id).join(all_authorships, _a.entity_id == _e.id)
    by_name = select(_e.public_id, _u.paper_id).join(entity_names, _n.entity_id == _e.id)
    by_name = by_name.join(name_uses, _u.name_id == _n.id)
    return union(*(links.where(chosen(*links.selected_columns)) for links in (by_author, by_name))).subquery()


def entities_of(connection: Connection, ids: set[int]) -> set[int]:
    """The public ids of what these papers are linked to."""
    return set(connection.scalars(select(_entity_papers(lambda _, paper: among(paper, ids)).c.public_id).distinct()))


def papers_by(connection: Connection, public_ids: set[int]) -> set[int]:
    query = select(_a.paper_id).join(entities, _e.id == _a.entity_id)
    return set(connection.scalars(query.where(among(_e.public_id, public_ids))))


def true_totals(chosen: Any) -> Query:
    links, p = _entity_papers(lambda public, _: chosen(public) & ~_e.removed), all_papers.c
    totals = select(links.c.public_id, func.count(), func.sum(p.n_citations), exact_sum(p.expected_citations))
    return totals.join(all_papers, p.id == links.c.paper_id).where(p.n_mentions > 0).group_by(links.c.public_id)


def true_model_papers(connection: Connection, kind: str, holders: Iterable[int]) -> dict[int, int]:
    """Counts the papers behind the links that these entities hold, by the live entity that the model chose."""
    table, paper = (all_authorships, _a.paper_id) if kind == "person" else (entity_names, _u.paper_id)
    query = select(LIVE_ID, func.count(paper.distinct())).join_from(table, entities, _e.id == origin(table))
    query = query if kind == "person" else query.join(name_uses, _u.name_id == _n.id)
    query = query.join(all_papers, all_papers.c.id == paper).where(all_papers.c.n_mentions > 0)
    return dict(connection.execute(query.where(among(table.c.entity_id, holders)).group_by(LIVE_ID)).all())
