"""What the citation edges and counts should be, given the mentions and the cited ids."""

from typing import Any

from sqlalchemy import ColumnElement, exists, false, func, literal_column, null, select, true, union_all

from citedb.records import State
from citedb.store.bulk import Query, among, exact_sum
from citedb.store.read.descriptors import SAME_ID
from citedb.store.schema.core import all_mentions, all_papers, citations, cited_ids, identifiers
from citedb.store.schema.entities import authorships
from citedb.store.schema.views import mentions

_CITED, _CITING = mentions.alias("cited"), mentions.alias("citing")


def paper_edges(citing: set[int] | None = None, cited: set[int] | None = None) -> Query:
    """Of all papers, unless narrowed. A reference by id is certain."""

    def pairs(source: ColumnElement[int], target: ColumnElement[int], confidence: ColumnElement[float]) -> Query:
        query = select(source.label("source"), target.label("target"), confidence.label("confidence"))
        return query.where(source != target, _narrowed(source, citing), _narrowed(target, cited))

    by_mention = pairs(_CITING.c.paper_id, _CITED.c.paper_id, _CITED.c.confidence * _CITING.c.confidence)
    by_mention = by_mention.where(_CITED.c.citing_mention_id == _CITING.c.id, ~_CITED.c.superseded)
    by_id = pairs(cited_ids.c.paper_id, identifiers.c.paper_id, literal_column("1.0")).where(SAME_ID)
    source, target, confidence = union_all(by_mention, by_id).subquery().c
    return select(source, null(), target, func.max(confidence), false()).group_by(source, target)


def list_edges(lists: set[int] | None = None, cited: set[int] | None = None) -> Query:
    m = _CITED.c
    return (
        select(null(), m.list_id, m.paper_id, func.max(m.confidence), false())
        .where(~m.superseded, m.list_id.is_not(None), _narrowed(m.list_id, lists), _narrowed(m.paper_id, cited))
        .group_by(m.list_id, m.paper_id)
    )


def _narrowed(column: ColumnElement[int], ids: set[int] | None) -> ColumnElement[bool]:
    return true() if ids is None else among(column, ids)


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
