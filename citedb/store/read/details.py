"""One paper, mention or document with what belongs to it, and the state of the whole database."""

from typing import Any, TypeAlias

import orjson
from sqlalchemy import Connection, func, select

from citedb.refine.support import supporters
from citedb.store.bulk import Query
from citedb.store.read.descriptors import count_waiting, identifiers_by_scheme
from citedb.store.read.documents import outdated
from citedb.store.read.ids import NotFoundError, find
from citedb.store.read.links import are_outdated
from citedb.store.schema.core import all_mentions, all_papers, citations, decisions, documents, problems, runs
from citedb.store.schema.views import mentions, papers

Details: TypeAlias = dict[str, Any]

BRIEF = tuple(papers.c[name] for name in ("id", "year", "authors", "title", "venue", "volume", "pages", "n_citations"))
"""The columns that name a paper in a list."""

_JSON_COLUMNS = ("record", "spans", "report", "detail")


def rows_of(connection: Connection, query: Query) -> list[Details]:
    """Dicts, with the JSON columns decoded."""
    return [
        {name: orjson.loads(value) if value and name in _JSON_COLUMNS else value for name, value in row.items()}
        for row in connection.execute(query).mappings()
    ]


def details(connection: Connection, name: str | int, limit: int | None = 20) -> Details:
    """`limit` bounds each list, so that the cost does not grow with how much a paper is cited."""
    target = find(connection, name)
    if target.kind == "document":
        return {"is": "document"} | _document(connection, target.id, limit)
    found = paper_details(connection, target.id, limit) if target.kind == "paper" else _mention(connection, target.id)
    if found is None:
        raise NotFoundError(f"{target} was removed", "`citedb undo --list` shows the decisions")
    return {"is": target.kind} | found


def paper_details(connection: Connection, paper_id: int, limit: int | None) -> Details | None:
    found = rows_of(connection, select(papers).where(papers.c.id == paper_id))
    if not found:
        return None
    paper, m, c = found[0], all_mentions.c, citations.c
    exemplars_first = select(m.id).where(m.paper_id == paper_id).order_by(m.exemplar.desc()).limit(limit)
    seen = select(mentions, documents.c.uri).join(documents, documents.c.id == mentions.c.document_id)
    paper["mentions"] = rows_of(connection, seen.where(mentions.c.id.in_(exemplars_first)).order_by(mentions.c.id))
    support = supporters(paper["record"], [mention["record"] for mention in paper["mentions"]])
    paper["support"] = {field: [paper["mentions"][i]["id"] for i in places] for field, places in support.items()}
    paper["identifiers"] = identifiers_by_scheme(connection, paper_id)
    citing = select(c.citing_id).where(c.cited_id == paper_id, c.citing_id > 0).limit(limit)
    cited = select(c.cited_id).where(c.citing_id == paper_id)
    brief = select(*BRIEF).order_by(papers.c.n_citations.desc(), papers.c.id).limit(limit)
    paper["cited_by"] = rows_of(connection, brief.where(papers.c.id.in_(citing)))
    paper["references"] = rows_of(connection, brief.where(papers.c.id.in_(cited)))
    paper["n_references"] = connection.scalar(select(func.count()).where(c.citing_id == paper_id))
    paper["versions"] = rows_of(connection, brief.where(papers.c.work_id == paper["work_id"], papers.c.id != paper_id))
    return paper


def most_cited(connection: Connection, limit: int) -> list[Details]:
    query = select(*BRIEF).where(papers.c.n_citations > 0)
    return rows_of(connection, query.order_by(papers.c.n_citations.desc(), papers.c.id.desc()).limit(limit))


def totals(connection: Connection) -> dict[str, int]:
    def count(table: Any, *conditions: Any) -> int:
        return connection.scalar(select(func.count()).select_from(table).where(*conditions)) or 0

    # From the indexes alone: the views would read every row.
    hidden = select(all_papers.c.id).where(all_papers.c.removed)
    m = all_mentions.c
    return {
        "documents": count(documents, documents.c.status != "superseded", ~documents.c.removed),
        "mentions": count(all_mentions, m.state == 0, ~m.removed, m.paper_id.not_in(hidden)),
        "papers": count(all_papers) - count(hidden.subquery()),
        "citations": count(citations),
    }


def status(connection: Connection) -> Details:
    d = documents.c
    by_status = select(d.status, func.count()).where(~d.removed).group_by(d.status).order_by(d.status)
    return {
        **totals(connection),
        "waiting_references": count_waiting(connection),
        "outdated_documents": len(outdated(connection)),
        "outdated_entities": are_outdated(connection),
        "documents_by_status": dict(connection.execute(by_status).all()),
        "decisions": connection.scalar(select(func.count()).where(decisions.c.undone_at.is_(None))),
        "runs": rows_of(connection, select(runs).order_by(runs.c.id.desc()).limit(5)),
    }


def _mention(connection: Connection, mention_id: int) -> Details | None:
    seen = select(mentions, documents.c.uri).join(documents, documents.c.id == mentions.c.document_id)
    return next(iter(rows_of(connection, seen.where(mentions.c.id == mention_id))), None)


def _document(connection: Connection, document_id: int, limit: int | None) -> Details:
    (document,) = rows_of(connection, select(documents).where(documents.c.id == document_id))
    held = select(mentions).where(mentions.c.document_id == document_id).order_by(mentions.c.id)
    unread = select(problems.c.line, problems.c.cause).where(problems.c.document_id == document_id)
    return document | {
        "mentions": rows_of(connection, held.limit(limit)),
        "problems": rows_of(connection, unread.order_by(problems.c.line).limit(limit)),
    }
