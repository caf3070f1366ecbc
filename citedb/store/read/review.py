"""The close calls that no curator has settled, most doubtful first."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from citedb.store.bulk import among
from citedb.store.read.decisions import in_force
from citedb.store.read.details import Details, rows_of
from citedb.store.schema.core import all_mentions, all_papers, doubts
from citedb.store.schema.views import mentions


class Doubt(NamedTuple):
    first: Details
    second: Details
    """Rows of `mentions`."""
    probability: float
    """That the two are one paper."""
    dois: tuple[str | None, str | None]
    """Those of their papers."""

    @property
    def is_together(self) -> bool:
        return bool(self.first["paper_id"] == self.second["paper_id"])

    @property
    def reason(self) -> str | None:
        """Why the pair stands otherwise than its probability would suggest."""
        if self.is_together == (self.probability >= 0.5):
            return None
        if self.is_together:
            return "the paper's other mentions hold them together"
        first, second = self.dois
        if first and second and first != second:
            return "their papers have different DOIs"
        return "one of them fits both papers, whose other mentions do not agree"


def review_queue(connection: Connection, limit: int) -> list[Doubt]:
    first, second = mentions.alias(), mentions.alias()
    query = (
        select(first.c.id, first.c.paper_id, second.c.id, second.c.paper_id, doubts.c.probability)
        .join_from(doubts, first, first.c.id == doubts.c.first_id)
        .join(second, second.c.id == doubts.c.second_id)
        .where(~first.c.superseded, ~second.c.superseded)
        .order_by(func.abs(doubts.c.probability - 0.5), doubts.c.first_id, doubts.c.second_id)
    )
    by_mention, by_paper = _decisions_on(connection)
    chosen: dict[tuple[int, int], tuple[int, int, float]] = {}
    for a, paper_a, b, paper_b, probability in connection.execute(query):
        is_settled = by_mention[a] & by_mention[b] if paper_a == paper_b else by_paper[paper_a] & by_paper[paper_b]
        if len(chosen) == limit:
            break
        if not is_settled:
            chosen.setdefault((min(paper_a, paper_b), max(paper_a, paper_b)), (a, b, probability))
    wanted = {mention for a, b, _ in chosen.values() for mention in (a, b)}
    rows = {row["id"]: row for row in rows_of(connection, select(mentions).where(among(mentions.c.id, wanted)))}
    p = all_papers.c
    doi_of = dict(connection.execute(select(p.id, p.doi).where(among(p.id, set().union(*chosen)))).all())
    return [
        Doubt(rows[a], rows[b], probability, (doi_of[x], doi_of[y])) for (x, y), (a, b, probability) in chosen.items()
    ]


def _decisions_on(connection: Connection) -> tuple[defaultdict[int, set[int]], defaultdict[int, set[int]]]:
    """The merges and splits that hold on to each mention, and to each paper."""
    by_mention: defaultdict[int, set[int]] = defaultdict(set)
    by_paper: defaultdict[int, set[int]] = defaultdict(set)
    for decision in in_force(connection, "paper"):
        for paper in decision.detail["ids"] if decision.action == "split" else ():
            by_paper[paper].add(decision.id)
        for side in decision.sides if decision.action in ("merge", "split") else ():
            for mention in side:
                by_mention[mention].add(decision.id)
    m = all_mentions.c
    for mention, paper in connection.execute(select(m.id, m.paper_id).where(among(m.id, by_mention))):
        by_paper[paper] |= by_mention[mention]
    return by_mention, by_paper
