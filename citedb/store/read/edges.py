"""What the citation edges and counts should be, given the mentions."""

from typing import Any

from sqlalchemy import ColumnElement, exists, false, func, null, select

from citedb.records import State
from citedb.store.bulk import Query, exact_sum
from citedb.store.schema.core import all_mentions, all_papers, citations
from citedb.store.schema.entities import authorships
from citedb.store.schema.views import mentions

CITED = mentions.alias("cited")
CITING = mentions.alias("citing")


def paper_edges() -> Query:
    confidence = func.max(CITED.c.confidence * CITING.c.confidence)
    return (
        select(CITING.c.paper_id, null(), CITED.c.paper_id, confidence, false())
        .join_from(CITING, CITED, CITED.c.citing_mention_id == CITING.c.id)
        .where(~CITED.c.superseded, CITED.c.paper_id != CITING.c.paper_id)
        .group_by(CITING.c.paper_id, CITED.c.paper_id)
    )


def list_edges() -> Query:
    return (
        select(null(), CITED.c.list_id, CITED.c.paper_id, func.max(CITED.c.confidence), false())
        .where(~CITED.c.superseded, CITED.c.list_id.is_not(None))
        .group_by(CITED.c.list_id, CITED.c.paper_id)
    )


def true_counts() -> dict[str, ColumnElement[Any]]:
    """What the counts of a row of `all_papers` should be."""
    m = all_mentions.c
    counted = (m.paper_id == all_papers.c.id) & (m.state == State.CURRENT) & ~m.removed
    cites = citations.c.cited_id == all_papers.c.id
    return {
        "n_mentions": select(func.count()).where(counted).scalar_subquery(),
        "n_citations": select(func.count()).where(cites).scalar_subquery(),
        "expected_citations": select(exact_sum(citations.c.confidence)).where(cites).scalar_subquery(),
    }


def is_self_citation() -> ColumnElement[bool]:
    """One person wrote both papers."""
    own, other = authorships.alias(), authorships.alias()
    cited_authors = select(other.c.person_id).where(other.c.paper_id == citations.c.cited_id).correlate(citations)
    return exists().where(own.c.paper_id == citations.c.citing_id, (own.c.person_id + 0).in_(cited_authors))
