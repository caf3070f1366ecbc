"""Citations over time. A citation is dated by the citing paper, so those of bare lists have no date."""

import math
from typing import Any

from sqlalchemy import Connection, func, select

from citedb.mining.question import Answer, Question, TrendChart, names_of, with_names
from citedb.store.bulk import Query, among
from citedb.store.schema.core import citations
from citedb.store.schema.views import papers

RECENT_YEARS = 3
_LINES_DRAWN = 8

_citing = papers.alias("citing")
_c = citations.c


def _dated(question: Question, *columns: Any) -> Query:
    query = select(*columns).join_from(citations, _citing, _citing.c.id == _c.citing_id)
    query = query.where(_citing.c.year.is_not(None), question.covers(_c.cited_id))
    query = query if question.paper_id is None else query.where(_c.cited_id == question.paper_id)
    return query.where(~_c.is_self) if question.without_self else query


def by_year(connection: Connection, question: Question) -> Answer:
    """The rows are the latest years; the chart has all."""
    p = papers.c
    is_chosen = question.chosen() if question.paper_id is None else p.id == question.paper_id
    published = select(p.year, func.count()).where(is_chosen, p.year.is_not(None), p.n_mentions > 0).group_by(p.year)
    appeared = dict(connection.execute(published).all())
    counts = _dated(question, _citing.c.year, func.count(), func.sum(_c.confidence)).group_by(_citing.c.year)
    cited = {year: (count, round(expected, 1)) for year, count, expected in connection.execute(counts)}
    rows = [(year, appeared.get(year, 0), *cited.get(year, (0, 0.0))) for year in sorted({*appeared, *cited})]
    series = {"papers published": appeared, "citations made": {year: count for year, (count, _) in cited.items()}}
    chart = TrendChart("in each year", {label: dict(values) for label, values in series.items() if values})
    return Answer(("year", "papers", "citations", "expected"), list(rows[-question.limit :]), chart)


def rising(connection: Connection, question: Question) -> Answer:
    """Ranked by the standard deviations by which a paper's share of recent citations exceeds that of all papers."""
    everything = Question(without_self=question.without_self)
    made: dict[int, int] = dict(
        connection.execute(_dated(everything, _citing.c.year, func.count()).group_by(_citing.c.year)).all()
    )
    # One mistyped year must not become the present.
    latest = max((year for year, count in made.items() if 200 * count >= sum(made.values())), default=0)
    is_recent = _citing.c.year > latest - RECENT_YEARS
    all_recent = sum(count for year, count in made.items() if year > latest - RECENT_YEARS)
    share = all_recent / (sum(made.values()) + 1)

    recent = func.count().filter(is_recent)
    counts = _dated(question, _c.cited_id, recent, func.sum(_c.confidence).filter(is_recent), func.count() - recent)
    rows = [
        (paper, now, round(expected, 1), before, round((now - usual) / math.sqrt(usual * (1 - share)), 2))
        for paper, now, expected, before in connection.execute(counts.group_by(_c.cited_id).having(recent > 1))
        if now > (usual := share * (now + before))
    ]
    rows = sorted(rows, key=lambda row: (-row[-1], row[0]))[: question.limit]
    answer = with_names(connection, ("id", "recent", "expected", "earlier", "rise"), rows)

    names = names_of(connection, (row[0] for row in rows[:_LINES_DRAWN]))
    series: dict[str, dict[int, float]] = {}
    yearly = _dated(everything, _c.cited_id, _citing.c.year, func.count()).where(among(_c.cited_id, names))
    for paper, year, count in sorted(connection.execute(yearly.group_by(_c.cited_id, _citing.c.year)).all()):
        series.setdefault(f"{names[paper].short} ({paper})", {})[year] = count
    answer.chart = TrendChart("citations", series)
    return answer
