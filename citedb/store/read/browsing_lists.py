"""What the site lists across the database: search results, colleagues, runs, decisions and unread files."""

from typing import Any, Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, func, literal_column, select

from citedb.store.bulk import Query, among, table_of
from citedb.store.read.browsing import PER_PAGE, briefs, paged, unindexed
from citedb.store.read.captions import caption
from citedb.store.read.details import Details, rows_of
from citedb.store.read.entities import KINDS
from citedb.store.read.ids import NotFoundError
from citedb.store.read.search import ranked
from citedb.store.schema.core import all_mentions, all_papers, decisions, documents, runs
from citedb.store.schema.views import papers

Order: TypeAlias = Literal["relevance", "citations", "newest", "oldest"]

MOST_COUNTED = 1000
_BROAD, _WELL_KNOWN = 2000, 5000
"""Of more results than the first, those among the second number of most cited papers are ranked ahead."""
_SUMMARISED = 100
_COMMONEST = 6

_p, _d = papers.c, documents.c
_ORDERS = {
    "citations": (_p.n_citations.desc(), _p.id.desc()),
    "newest": (_p.year.desc().nulls_last(), _p.n_citations.desc(), _p.id),
    "oldest": (_p.year.asc().nulls_last(), _p.n_citations.desc(), _p.id),
}


def find_papers(
    connection: Connection, text: str, chosen: ColumnElement[bool], full_text: bool, order: Order, page: int
) -> Details:
    """With no text, every chosen paper fits. `people` and `venues` are the commonest among the first results."""
    query: Query = ranked(connection, text, _p.id) if text.strip() else select(_p.id).where(_p.n_mentions > 0)
    is_ranked = order == "relevance" and bool(text.strip())
    if not is_ranked:
        query = query.order_by(None).order_by(*_ORDERS.get(order, _ORDERS["citations"]))
    query = query.where(chosen, *([_p.id.in_(select(_d.paper_id))] if full_text else []))
    most = max(MOST_COUNTED, page * PER_PAGE)
    is_broad = is_ranked and connection.scalar(query.order_by(None).offset(_BROAD).limit(1)) is not None
    if is_broad:
        ids = _well_known_first(connection, query, max(_SUMMARISED, page * PER_PAGE + 1))
    else:
        ids = list(connection.scalars(query.limit(most + 1)))
    is_exact = len(ids) <= most and not is_broad
    shown = ids[(page - 1) * PER_PAGE : page * PER_PAGE]
    named = briefs(connection, shown)
    return {
        "total": len(ids) if is_exact else MOST_COUNTED,
        "total_is_exact": is_exact,
        "page": page,
        "has_more": len(ids) > page * PER_PAGE,
        "rows": [named[paper] for paper in shown],
        "people": commonest(connection, "person", ids[:_SUMMARISED], _COMMONEST),
        "venues": commonest(connection, "venue", ids[:_SUMMARISED], _COMMONEST),
    }


def _well_known_first(connection: Connection, query: Query, wanted: int) -> list[int]:
    """To rank every paper that has a common word is slow, and the best of them are much cited anyway."""
    p = all_papers.c
    most_cited = select(p.id).order_by(p.n_citations.desc(), p.id.desc()).limit(_WELL_KNOWN)
    is_well_known = unindexed(literal_column("search_index.rowid")).in_(most_cited)
    ids = list(connection.scalars(query.where(is_well_known).limit(wanted)))
    if len(ids) < wanted:
        ids += connection.scalars(query.where(~is_well_known).limit(wanted - len(ids)))
    return ids


def commonest(connection: Connection, kind: str, paper_ids: list[int], limit: int) -> list[Details]:
    """The people or venues that most of these papers have."""
    link = KINDS[kind].links[0]
    entity = unindexed(link)
    counts = select(entity, func.count()).where(among(link.table.c.paper_id, paper_ids)).group_by(entity)
    rows = connection.execute(counts.order_by(func.count().desc(), entity).limit(limit)).all()
    names = entity_names(connection, kind, [found for found, _ in rows])
    return [{"id": found, "name": names[found], "count": count} for found, count in rows if found in names]


def entity_names(connection: Connection, kind: str, ids: list[int]) -> dict[int, str]:
    """One look-up for each: given `id IN (...)`, SQLite would read every entity of the kind."""
    view, wanted = KINDS[kind].view, table_of(connection, ids)
    query = select(wanted.c.value, select(view.c.name).where(view.c.id == wanted.c.value).scalar_subquery())
    return {entity: name for entity, name in connection.execute(query) if name is not None}


def run_history(connection: Connection, page: int) -> Details:
    return paged(connection, select(runs).order_by(runs.c.id.desc()), page)


def decision_history(connection: Connection, page: int) -> Details:
    found = paged(connection, select(decisions).order_by(decisions.c.id.desc()), page)
    return found | {"rows": [_captioned(connection, row) for row in found["rows"]]}


def decision_row(connection: Connection, decision_id: int) -> Details | None:
    rows = rows_of(connection, select(decisions).where(decisions.c.id == decision_id))
    return _captioned(connection, rows[0]) if rows else None


def _captioned(connection: Connection, decision: Details) -> Details:
    return decision | {"caption": [piece._asdict() for piece in caption(connection, decision)]}


def document_list(connection: Connection, status: str, page: int) -> Details:
    """The latest first, with the number of documents that have each status."""
    title = select(_p.title).where(_p.id == _d.paper_id).scalar_subquery().label("title")
    query = select(_d.id, _d.uri, _d.status, _d.reason, _d.paper_id, title).where(~_d.removed).order_by(_d.id.desc())
    counts = select(_d.status, func.count()).where(~_d.removed).group_by(_d.status).order_by(_d.status)
    found = paged(connection, query.where(_d.status == status) if status else query, page, 50)
    return found | {"counts": dict(connection.execute(counts).all())}


def held_file(connection: Connection, document_id: int) -> tuple[str, str]:
    """The address and the SHA-256 of a document that is neither removed nor the text of a removed paper."""
    m = all_mentions.c
    is_shown = _d.paper_id.is_not(None) | ~select(m.id).where(m.document_id == _d.id, m.kind == "header").exists()
    query = select(_d.uri, _d.sha256).where(_d.id == document_id, _d.sha256.is_not(None), ~_d.removed, is_shown)
    row = connection.execute(query).first()
    if row is None:
        raise NotFoundError(f"the database holds no file for document d{document_id}")
    return row.uri, row.sha256


def edition(connection: Connection) -> tuple[Any, ...]:
    """Differs whenever a writer has changed what reports would say, and costs next to nothing."""
    marks = (
        func.max(runs.c.started_at),
        func.count(runs.c.id).filter(runs.c.status != "running"),
        func.max(_d.id),
        func.max(all_mentions.c.id),
        func.count(decisions.c.id) + func.count(decisions.c.undone_at),
    )
    return tuple(connection.execute(select(*(select(mark).scalar_subquery() for mark in marks))).one())
