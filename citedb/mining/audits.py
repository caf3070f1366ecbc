"""What looks wrong, and how complete the data is."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, column, func, select, table

from citedb.mining.question import Answer, Question, with_names
from citedb.store.schema.core import all_mentions, citations, documents, doubts, problems
from citedb.store.schema.views import papers

DOUBTFUL = 0.8
_FEWEST_SELF_CITATIONS = 5

_future = table("future_citations", *map(column, ("citing_id", "citing_year", "cited_id", "cited_year")))
_rates = table("self_citation_rates", *map(column, ("paper_id", "n_references", "n_self")))


def outliers(connection: Connection, question: Question) -> Answer:
    """Up to `limit` of each kind."""
    f, r, p, c = _future.c, _rates.c, papers.c, citations.c
    own = func.count().filter(c.is_self)
    kinds = (
        (
            "cites the future",
            "cites paper {} of {}",
            select(f.citing_id, f.cited_id, f.cited_year).order_by(
                f.citing_year - f.cited_year, f.citing_id, f.cited_id
            ),
        ),
        ("dated in the future", "{}", select(p.id, p.year).where(p.year > date.today().year + 1).order_by(p.id)),
        (
            "cites its authors",
            "{} of {} references",
            select(r.paper_id, r.n_self, r.n_references)
            .where(r.n_self >= _FEWEST_SELF_CITATIONS, 3 * r.n_self >= r.n_references)
            .order_by(r.n_self.desc(), r.paper_id),
        ),
        (
            "cited by its authors",
            "{} of {} citations",
            select(c.cited_id, own, func.count())
            .where(c.cited_id.in_(select(c.cited_id).where(c.is_self)))
            .group_by(c.cited_id)
            .having(own >= _FEWEST_SELF_CITATIONS, 2 * own >= func.count())
            .order_by(own.desc(), c.cited_id),
        ),
    )
    rows = [
        (paper, kind, detail.format(*values))
        for kind, detail, query in kinds
        for paper, *values in connection.execute(
            query.where(question.covers(query.selected_columns[0])).limit(question.limit)
        )
    ]
    return with_names(connection, ("id", "kind", "detail"), rows)


def quality(connection: Connection, question: Question) -> Answer:
    """The filters narrow the papers, mentions and citations, not the documents."""
    answer = Answer(("measure", "count", "of", "percent"))

    def count(things: str, source: Any, chosen: Any, measures: dict[str, Any]) -> None:
        counts = (func.count().filter(condition) for condition in measures.values())
        total, *found = connection.execute(select(func.count(), *counts).select_from(source).where(chosen)).one()
        for measure, number in zip(measures, found, strict=True):
            answer.rows.append((f"{things} {measure}", number, total, round(100 * number / max(total, 1), 1)))

    d, p, m, c = documents.c, papers.c, all_mentions.c, citations.c
    has_references = select(m.id).where(m.document_id == d.id, m.kind == "reference").exists()
    trouble = {
        "that failed": d.status == "failed",
        "that need OCR": d.status == "needs_ocr",
        "that are no papers": d.status == "not_paper",
        "that are papers without references": (d.status == "paper") & ~has_references,
        "with unread entries": d.id.in_(select(problems.c.document_id)),
    }
    count("documents", documents, ~d.removed & (d.status != "superseded"), trouble)
    gaps = {f"without {name}": p[name].is_(None) for name in ("title", "authors", "year", "venue", "doi")}
    count(
        "papers",
        papers,
        question.chosen(),
        gaps | {"seen once": p.n_mentions == 1, "in doubt": p.confidence < DOUBTFUL},
    )
    calls = {"in doubt": m.confidence < DOUBTFUL, "in a close call": m.id.in_(select(doubts.c.second_id))}
    count("mentions", all_mentions, question.covers(m.paper_id) & (m.state == 0) & ~m.removed, calls)
    count(
        "citations",
        citations,
        question.covers(c.cited_id),
        {"in doubt": c.confidence < DOUBTFUL, "of oneself": c.is_self},
    )
    del answer.rows[question.limit :]
    return answer
