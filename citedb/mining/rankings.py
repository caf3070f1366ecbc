"""Who and what is cited most."""

from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, column, func, select, table

from citedb.mining.question import Answer, Question, with_names
from citedb.store.bulk import Query, among
from citedb.store.schema import entities as e
from citedb.store.schema.core import citations
from citedb.store.schema.views import papers

_TOTALS = "citations", "expected", "papers"
_wanted = table("wanted_papers", *map(column, ("id", "year", "n_citations", "expected_citations")))
_work_citations = table("work_citations", *map(column, ("cited_work_id", "confidence", "is_self")))


def _top_papers(among_rows: Any, connection: Connection, question: Question) -> Answer:
    counts = _paper_counts(question, among_rows)
    paper, cited, _ = counts.selected_columns
    rows = connection.execute(counts.order_by(cited.desc(), paper.desc()).limit(question.limit))
    return with_names(connection, ("id", "citations", "expected"), [(i, n, round(x, 1)) for i, n, x in rows if n])


def _paper_counts(question: Question, rows: Any) -> Query:
    """A paper, its citations and their expected number. A work goes by its first paper."""
    if question.by_work:
        edges = _work_citations
        cited: ColumnElement[Any] = edges.c.cited_work_id
        is_chosen = cited.in_(select(papers.c.work_id).where(papers.c.id.in_(select(rows.c.id)), question.chosen()))
    elif question.without_self:
        edges, cited = citations, citations.c.cited_id
        is_chosen = cited.in_(select(rows.c.id).where(question.chosen(rows)))
    else:
        counts = rows.c.id.label("id"), rows.c.n_citations.label("cited"), rows.c.expected_citations.label("expected")
        return select(*counts).where(question.chosen(rows))
    query = select(cited.label("id"), func.count().label("cited"), func.sum(edges.c.confidence).label("expected"))
    query = query.where(~edges.c.is_self) if question.without_self else query
    return query.where(is_chosen).group_by(cited)


def _links(question: Question, link: Any) -> Any:
    """Distinct pairs of an entity and one of its chosen papers, or works."""
    paper = papers.c.work_id if question.by_work else papers.c.id
    pairs = select(link.label("entity"), paper.label("paper")).join(papers, papers.c.id == link.table.c.paper_id)
    return pairs.where(question.chosen(), papers.c.n_mentions > 0).distinct().subquery()


def _top_entities(view: Table, link: Any, connection: Connection, question: Question) -> Answer:
    # An institution's stored totals hold the papers that it funded as well as those written there.
    if view is not e.institutions and not (question.is_narrowed or question.without_self or question.by_work):
        query: Query = select(view.c.id, view.c.n_citations, view.c.expected_citations, view.c.n_papers)
    else:
        query = _totals(question, link)
    return _with_entity_names(connection, view, ("id", *_TOTALS), _top(connection, question, query))


def _totals(question: Question, link: Any) -> Query:
    links, counts = _links(question, link), _paper_counts(question, papers).subquery()
    sums = (func.coalesce(func.sum(counts.c[name]), 0) for name in ("cited", "expected"))
    query = select(links.c.entity, *sums, func.count()).outerjoin(counts, counts.c.id == links.c.paper)
    return query.where(links.c.entity.is_not(None)).group_by(links.c.entity)


def _top(connection: Connection, question: Question, totals: Query) -> list[Any]:
    entity, cited, _, written = totals.selected_columns
    rows = connection.execute(totals.order_by(cited.desc(), written.desc(), entity).limit(question.limit)).all()
    return [(i, int(cited), round(expected, 1), written) for i, cited, expected, written in rows]


def most_cited_countries(connection: Connection, question: Question) -> Answer:
    """A paper counts once for each country among its addresses."""
    names: dict[str, str] = dict(connection.execute(select(e.country_names)).all())
    rows = _top(connection, question, _totals(question, e.affiliations.c.country_code))
    return Answer(("country", "code", *_TOTALS), [(names.get(row[0]), *row) for row in rows])


most_cited_papers = partial(_top_papers, papers)
wanted_papers = partial(_top_papers, _wanted)
most_cited_people = partial(_top_entities, e.people, e.authorships.c.person_id)
most_cited_venues = partial(_top_entities, e.venues, e.paper_venues.c.venue_id)
most_cited_institutions = partial(_top_entities, e.institutions, e.affiliations.c.institution_id)
most_cited_funders = partial(_top_entities, e.institutions, e.paper_funders.c.institution_id)
most_cited_grants = partial(_top_entities, e.grants, e.paper_grants.c.grant_id)


def h_index(connection: Connection, question: Question) -> Answer:
    """The expected value is the index of the papers' expected citations."""
    links, counts = _links(question, e.authorships.c.person_id), _paper_counts(question, papers).subquery()
    places = (
        func.row_number().over(partition_by=links.c.entity, order_by=counts.c[name].desc())
        for name in ("cited", "expected")
    )
    placed = select(links.c.entity, counts.c.cited, counts.c.expected, *places).join(
        counts, counts.c.id == links.c.paper
    )
    if question.person_id is not None:
        placed = placed.where(links.c.entity == question.person_id)
    person, cited, expected, place, expected_place = placed.where(counts.c.cited > 0).subquery().c
    index, total = func.count().filter(cited >= place), func.sum(cited)
    query = select(person, index, func.count().filter(expected + 0.5 >= expected_place), total).group_by(person)
    rows = connection.execute(query.order_by(index.desc(), total.desc(), person).limit(question.limit))
    found = [(*row[:3], int(row[3])) for row in rows]
    return _with_entity_names(connection, e.people, ("id", "h_index", "expected", "citations"), found)


def _with_entity_names(connection: Connection, view: Table, columns: tuple[str, ...], rows: list[Any]) -> Answer:
    shown = [view.c[name] for name in ("name", "country", "funder", "award", "orcid", "issn", "ror") if name in view.c]
    named = connection.execute(select(view.c.id, *shown).where(among(view.c.id, (row[0] for row in rows))))
    names = {entity: rest for entity, *rest in named}
    return Answer((*columns, *(name.name for name in shown)), [(*row, *names[row[0]]) for row in rows])
