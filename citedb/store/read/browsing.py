"""What the site lists about one paper. No query's cost grows much with how often the paper is cited."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, func, literal_column, select

from citedb.records import State, full_name
from citedb.store.bulk import Query, among
from citedb.store.read.details import BRIEF, Details, rows_of
from citedb.store.read.ids import NotFoundError
from citedb.store.schema.core import all_mentions, citations, contexts, documents, lists
from citedb.store.schema.entities import authorships
from citedb.store.schema.views import mentions, papers

PER_PAGE = 20
REFERENCES_PER_PAGE = 100
_MOST_SORTED = 1000
"""The citations of a paper that has more are listed in the order of their index, latest added first."""
_SAMPLED_CITERS = 40
_TELLING_CITATIONS = 100
"""To share a reference that is cited more often than this says little."""
_RELATED = 8
_SENTENCES = 10

_c, _m = citations.c, all_mentions.c


def unindexed(column: Any) -> Any:
    """Keeps SQLite from choosing this column's index over the one that narrows the rows."""
    return column + literal_column("0")


def paged(connection: Connection, query: Query, page: int, size: int = PER_PAGE) -> Details:
    rows = rows_of(connection, query.offset((page - 1) * size).limit(size + 1))
    return {"page": page, "has_more": len(rows) > size, "rows": rows[:size]}


def paper_row(connection: Connection, paper_id: int) -> Details:
    found = rows_of(connection, select(papers).where(papers.c.id == paper_id))
    if not found:
        raise NotFoundError(f"paper {paper_id} was removed; undoing that decision brings it back")
    return found[0]


def briefs(connection: Connection, ids: Iterable[int]) -> dict[int, Details]:
    """What names a paper in a list, and the id of a document that holds its full text."""
    text = select(func.min(documents.c.id)).where(documents.c.paper_id == papers.c.id).scalar_subquery()
    query = select(*BRIEF, text.label("document_id")).where(among(papers.c.id, ids))
    return {row["id"]: row for row in rows_of(connection, query)}


def byline(connection: Connection, paper: Details) -> list[Details]:
    """Each author's name as the record gives it, and the person where there is one."""
    linked = select(authorships.c.position, authorships.c.person_id).where(authorships.c.paper_id == paper["id"])
    person_at = dict(connection.execute(linked).all())
    authors = enumerate(paper["record"].get("author", ()), 1)
    return [{"name": full_name(author), "person_id": person_at.get(position)} for position, author in authors]


def full_texts(connection: Connection, paper_id: int) -> list[Details]:
    d = documents.c
    return rows_of(connection, select(d.id, d.uri, d.sha256).where(d.paper_id == paper_id, ~d.removed).order_by(d.id))


def versions(connection: Connection, paper: Details) -> list[Details]:
    others = select(papers.c.id).where(papers.c.work_id == paper["work_id"], papers.c.id != paper["id"])
    return list(briefs(connection, connection.scalars(others)).values())


def citations_by_year(connection: Connection, paper_id: int) -> dict[int, int]:
    """Bare lists have no year, and the index passes over them."""
    counts = select(papers.c.year, func.count()).join(citations, _c.citing_id == papers.c.id)
    counts = counts.where(_c.cited_id == paper_id, _c.citing_id > 0, papers.c.year.is_not(None))
    return dict(connection.execute(counts.group_by(papers.c.year).order_by(papers.c.year)).all())


def cited_by(connection: Connection, paper: Details, page: int) -> Details:
    """Citing papers, newest first and each with its sentences; then bare lists, whose rows have no `paper`."""
    query = select(_c.citing_id, _c.list_id, _c.confidence, _c.is_self).where(_c.cited_id == paper["id"])
    if paper["n_citations"] > _MOST_SORTED:
        query = query.order_by(_c.citing_id.desc().nulls_last(), _c.confidence.desc())
    else:
        year = select(papers.c.year).where(papers.c.id == _c.citing_id).scalar_subquery()
        query = query.order_by(year.desc().nulls_last(), _c.citing_id.desc().nulls_last(), _c.list_id)
    found = paged(connection, query, page)
    citing, listing = ([row[name] for row in found["rows"] if row[name]] for name in ("citing_id", "list_id"))
    named, sentences = briefs(connection, citing), _sentences(connection, citing, paper["id"])
    sources = select(lists, documents.c.uri).join(documents, documents.c.id == lists.c.document_id)
    source_of = {row["id"]: row for row in rows_of(connection, sources.where(among(lists.c.id, listing)))}
    for row in found["rows"]:
        citer, source = row.pop("citing_id"), row.pop("list_id")
        row |= {"paper": named.get(citer), "list": source_of.get(source), "contexts": sentences[citer][:_SENTENCES]}
    return found


def _sentences(connection: Connection, citing: list[int], cited: int) -> defaultdict[int, list[Details]]:
    """Starts from the citing papers, where the view `citation_contexts` would read every mention of the cited one."""
    header, entry = all_mentions.alias(), all_mentions.alias()
    query = (
        select(header.c.paper_id, header.c.document_id, contexts.c.page, contexts.c.text)
        .join_from(header, entry, entry.c.citing_mention_id == header.c.id)
        .join(contexts, contexts.c.mention_id == entry.c.id)
        .where(among(header.c.paper_id, citing), unindexed(entry.c.paper_id) == cited)
        .where(entry.c.state == State.CURRENT, ~entry.c.removed, ~header.c.removed)
        .order_by(header.c.document_id, contexts.c.page)
    )
    found: defaultdict[int, list[Details]] = defaultdict(list)
    for paper, document, page, text in connection.execute(query) if citing else ():
        if all(text != seen["text"] for seen in found[paper]):
            found[paper].append({"document_id": document, "page": page, "text": text})
    return found


def references(connection: Connection, paper_id: int, page: int) -> Details:
    """The most cited first."""
    cited = select(papers.c.id).join(citations, _c.cited_id == papers.c.id).where(_c.citing_id == paper_id)
    found = paged(connection, cited.order_by(papers.c.n_citations.desc(), papers.c.id), page, REFERENCES_PER_PAGE)
    named = briefs(connection, (row["id"] for row in found["rows"]))
    total = connection.scalar(select(func.count()).where(_c.citing_id == paper_id))
    return found | {"rows": [named[row["id"]] for row in found["rows"]], "total": total}


def mentions_of(connection: Connection, paper_id: int, page: int) -> Details:
    """Those that stand for the paper come first, as they differ most. The order is that of an index."""
    ids = select(_m.id).where(_m.paper_id == paper_id, _m.state < State.REPLACED, _m.removed.is_not(True))
    found = paged(connection, ids.order_by(_m.exemplar.desc(), _m.state.desc(), _m.removed.desc(), _m.id.desc()), page)
    rows = mention_rows(among(mentions.c.id, (row["id"] for row in found["rows"])))
    in_order = sorted(rows_of(connection, rows), key=lambda row: (row["superseded"], row["kind"] == "reference"))
    return found | {"rows": in_order}


def mention_rows(condition: Any) -> Query:
    seen = select(mentions, documents.c.uri).join(documents, documents.c.id == mentions.c.document_id)
    return seen.where(condition).order_by(mentions.c.id)


def related(connection: Connection, paper: Details) -> list[Details]:
    """Papers that are cited `together` with this one, among a sample of its citers, or have `shared` references."""
    own = paper["id"]
    sample = select(_c.citing_id, _c.list_id).where(_c.cited_id == own).limit(_SAMPLED_CITERS)
    citers = connection.execute(sample).all()
    by_a_citer = among(_c.citing_id, filter(None, (a for a, _ in citers)))
    by_a_citer |= among(_c.list_id, filter(None, (b for _, b in citers)))
    is_telling = select(papers.c.n_citations <= _TELLING_CITATIONS).where(papers.c.id == _c.cited_id).scalar_subquery()
    telling = select(_c.cited_id).where(_c.citing_id == own, is_telling)

    def commonest(column: Any, condition: Any) -> Counter[int]:
        counts = select(column, func.count()).where(condition, column != own).group_by(column).having(func.count() > 1)
        return Counter(dict(connection.execute(counts.order_by(func.count().desc(), column).limit(5 * _RELATED)).all()))

    together = commonest(unindexed(_c.cited_id), by_a_citer)
    shared = commonest(unindexed(_c.citing_id), among(_c.cited_id, connection.scalars(telling)))
    best = [other for other, _ in (together + shared).most_common(_RELATED)]
    named = briefs(connection, best)
    return [named[other] | {"together": together[other], "shared": shared[other]} for other in best if other in named]
