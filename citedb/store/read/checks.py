"""What must hold in every committed state of the database, as far as SQL can tell."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, SelectBase, exists, func, select, true, union

from citedb.store.read import descriptors
from citedb.store.read.edges import is_self_citation, list_edges, paper_edges, true_counts
from citedb.store.read.links import true_totals
from citedb.store.read.mentions import CLUSTER
from citedb.store.schema.core import (
    all_mentions,
    all_papers,
    citations,
    cluster_redirects,
    contexts,
    decision_mentions,
    documents,
    doubts,
    holdings,
    lists,
    originals,
    overruled_clusters,
    paper_redirects,
    paper_versions,
    sources,
)
from citedb.store.schema.entities import (
    all_authorships,
    entities,
    entity_joins,
    entity_names,
    held_identifiers,
    name_uses,
)
from citedb.store.schema.views import mentions, papers

_m, _p, _c, _r = all_mentions.c, all_papers.c, citations.c, paper_redirects.c
_a, _e, _n = all_authorships.c, entities.c, entity_names.c

DERIVED_LINKS: list[tuple[Any, Any]] = [
    (holdings.c.mention_id, _m.id),
    (originals.c.mention_id, _m.id),
    (contexts.c.mention_id, _m.id),
    (doubts.c.first_id, _m.id),
    (doubts.c.second_id, _m.id),
    (cluster_redirects.c.mention_id, _m.id),
    (_r.new_id, _p.id),
    *((table.c.paper_id, papers.c.id) for table in descriptors.TABLES),
    (_a.paper_id, papers.c.id),
    (_a.entity_id, _e.id),
    (_n.entity_id, _e.id),
    (held_identifiers.c.entity_id, _e.id),
    (name_uses.c.paper_id, papers.c.id),
    (name_uses.c.name_id, _n.id),
]
"""A row whose link leads nowhere can go."""
_LINKS = [
    (_m.paper_id, _p.id),
    (_m.document_id, documents.c.id),
    (_m.citing_mention_id, all_mentions.alias().c.id),
    (_m.list_id, lists.c.id),
    (_p.id, _m.paper_id),
    (_m.cluster_id, overruled_clusters.c.id),
    (holdings.c.document_id, documents.c.id),
    (documents.c.source_id, sources.c.id),
    (_p.work_id, all_papers.alias().c.id),
    (documents.c.paper_id, papers.c.id),
    (lists.c.document_id, documents.c.id),
    (decision_mentions.c.mention_id, _m.id),
    (_e.public_id, entities.alias().c.id),
    *DERIVED_LINKS,
]


def broken_rules(connection: Connection) -> dict[str, int]:
    """How many rows break each."""
    counts = ((rule, connection.scalar(select(func.count()).select_from(rows.subquery()))) for rule, rows in _rules())
    return {rule: count for rule, count in counts if count}


def misjoined_entities(connection: Connection) -> set[int]:
    """Those whose merges disagree with the record of them, or that cannot be compared with a newcomer."""
    j, heir = entity_joins.c, entities.alias()
    live = select(func.coalesce(heir.c.merged_into, heir.c.id)).where(heir.c.id == j.heir_id).scalar_subquery()
    joined = select(live).where(j.gone_id == _e.id).order_by(j.id.desc()).limit(1).scalar_subquery()
    is_person = (_e.kind == "person") & _e.merged_into.is_(None) & (_e.compared_name != "")
    is_wrong = _e.merged_into.is_distinct_from(joined) | is_person & (_e.profile.is_(None) | _e.block.is_(None))
    return set(connection.scalars(select(_e.id).where(is_wrong)))


def without_target(link: ColumnElement[Any], target: ColumnElement[Any]) -> ColumnElement[bool]:
    return link.is_not(None) & ~exists().where(target == link)


def unknown_versions() -> Iterator[tuple[Any, ColumnElement[bool]]]:
    for cluster in paper_versions.c:
        yield cluster, without_target(cluster, _p.id) & without_target(cluster, _r.old_id)


def _rules() -> Iterator[tuple[str, SelectBase]]:
    strays = (*((link, without_target(link, target)) for link, target in _LINKS), *unknown_versions())
    yield from ((f"values of {link} that lead nowhere", select(link).where(is_stray)) for link, is_stray in strays)
    yield "ids that are both a paper and a redirect", select(_r.old_id).join(all_papers, _p.id == _r.old_id)
    merged = cluster_redirects.c
    is_undecided = ~exists().where(overruled_clusters.c.id == merged.new_id)
    yield "ids that lead astray", select(merged.old_id).where(_m.id == merged.mention_id, merged.new_id != CLUSTER)
    yield (
        "merged ids without their redirect",
        select(merged.old_id, merged.new_id).where(is_undecided).except_(select(paper_redirects)),
    )
    yield "clusters that no mention stands for", select(CLUSTER).except_(select(CLUSTER).where(_m.exemplar))
    for column, true_count in true_counts().items():
        yield f"papers with a wrong {column}", select(_p.id).where(func.abs(_p[column] - true_count) > 1e-6)
    headers = select(documents.c.id).join(mentions, mentions.c.document_id == documents.c.id)
    is_astray = documents.c.paper_id.is_distinct_from(mentions.c.paper_id)
    yield "documents that are not linked to their paper", headers.where(mentions.c.kind == "header", is_astray)

    ends = [func.coalesce(select(_r.new_id).where(_r.old_id == end).scalar_subquery(), end) for end in paper_versions.c]
    first, second = all_papers.alias(), all_papers.alias()
    versions = select(first.c.id).select_from(paper_versions).join(first, first.c.id == ends[0])
    parted = versions.join(second, second.c.id == ends[1]).where(first.c.work_id != second.c.work_id)
    linked = union(*(select(end).select_from(paper_versions) for end in ends))
    yield "papers with a wrong work_id", parted.union(select(_p.id).where(_p.work_id != _p.id, _p.id.not_in(linked)))

    totals = true_totals(lambda _: true()).subquery()
    stored = select(_e.id).outerjoin(totals, totals.c.public_id == _e.id)
    pairs = zip((_e.n_papers, _e.n_citations, _e.expected_citations), list(totals.c)[1:], strict=True)
    errors = [func.abs(count - func.coalesce(due, 0)) for count, due in pairs]
    yield "entities with wrong counts", stored.where(errors[0] + errors[1] + errors[2] > 1e-6)
    is_unlisted = func.length(func.replace(_p.authors, _a.name, "")).is_not_distinct_from(func.length(_p.authors))
    yield "authorships that their paper lacks", select(_a.paper_id).where(_p.id == _a.paper_id, is_unlisted)

    edge = _c.citing_id, _c.list_id, _c.cited_id
    yield "citations that count twice", select(*edge).group_by(*edge).having(func.count() > 1)
    yield "citations with a wrong is_self", select(*edge).where(_c.citing_id > 0, _c.is_self != is_self_citation())
    for citer, derived, place in ((_c.citing_id, paper_edges(), 0), (_c.list_id, list_edges(), 1)):
        stored = select(citer, _c.cited_id).where(citer.is_not(None))
        expected = derived.with_only_columns(derived.selected_columns[place], derived.selected_columns[2])
        yield f"citations by {citer.name} that no mention makes", stored.except_(expected)
        yield f"citations by {citer.name} that are missing", expected.except_(stored)
