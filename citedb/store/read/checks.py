"""What must hold in every committed state of the database."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, SelectBase, exists, func, select, true

from citedb.store.files import kept_path
from citedb.store.read.edges import list_edges, paper_edges, true_counts
from citedb.store.read.links import true_totals
from citedb.store.read.mentions import CLUSTER
from citedb.store.schema.core import (
    all_mentions,
    all_papers,
    canopy_keys,
    citations,
    contexts,
    decision_mentions,
    documents,
    doubts,
    holdings,
    lists,
    overruled_clusters,
    paper_redirects,
    paper_versions,
    sources,
)
from citedb.store.schema.entities import all_authorships, entities, entity_names, name_uses
from citedb.store.schema.views import mentions, papers

_m, _p, _c, _r = all_mentions.c, all_papers.c, citations.c, paper_redirects.c

LINKS = [
    (_m.paper_id, _p.id),
    (_m.document_id, documents.c.id),
    (_m.citing_mention_id, all_mentions.alias().c.id),
    (_m.list_id, lists.c.id),
    (_p.id, _m.paper_id),
    (_m.cluster_id, overruled_clusters.c.id),
    (holdings.c.mention_id, _m.id),
    (holdings.c.document_id, documents.c.id),
    (documents.c.source_id, sources.c.id),
    (_p.work_id, all_papers.alias().c.id),
    (_c.cited_id, papers.c.id),
    (_c.citing_id, papers.c.id),
    (_c.list_id, lists.c.id),
    (_r.new_id, _p.id),
    (documents.c.paper_id, papers.c.id),
    (lists.c.document_id, documents.c.id),
    (contexts.c.mention_id, _m.id),
    (doubts.c.first_id, _m.id),
    (doubts.c.second_id, _m.id),
    (decision_mentions.c.mention_id, _m.id),
    (all_authorships.c.paper_id, papers.c.id),
    (all_authorships.c.entity_id, entities.c.id),
    (name_uses.c.paper_id, papers.c.id),
    (name_uses.c.name_id, entity_names.c.id),
    (entity_names.c.entity_id, entities.c.id),
    (entities.c.public_id, entities.alias().c.id),
]


def faults(connection: Connection, files: Path) -> list[str]:
    found = []
    if connection.dialect.name == "sqlite":
        found += [line for line in connection.exec_driver_sql("PRAGMA quick_check").scalars() if line != "ok"]
    for description, offenders in _rules():
        if count := connection.scalar(select(func.count()).select_from(offenders.subquery())):
            found.append(f"{description}: {count:,}")
    kept = select(documents.c.sha256).where(documents.c.id.in_(select(_m.document_id)))
    if missing := sum(not kept_path(files, sha256).is_file() for sha256 in connection.scalars(kept)):
        found.append(f"documents whose copy is missing from {files}: {missing:,}")
    return found


def dangling(link: ColumnElement[Any], target: ColumnElement[Any]) -> tuple[str, SelectBase]:
    return f"values of {link} that lead nowhere", select(link).where(link.is_not(None), ~exists().where(target == link))


def _rules() -> Iterator[tuple[str, SelectBase]]:
    yield from (dangling(link, target) for link, target in LINKS)
    yield "ids that are both a paper and a redirect", select(_r.old_id).join(all_papers, _p.id == _r.old_id)
    for cluster in canopy_keys.c.paper_id, *paper_versions.c:
        is_known = exists().where(_p.id == cluster) | exists().where(_r.old_id == cluster)
        yield f"values of {cluster} that lead nowhere", select(cluster).where(~is_known)
    yield "clusters that no mention stands for", select(CLUSTER).except_(select(CLUSTER).where(_m.exemplar))
    for column, true_count in true_counts().items():
        yield f"papers with a wrong {column}", select(_p.id).where(_p[column] != true_count)
    headers = select(documents.c.id).join(mentions, mentions.c.document_id == documents.c.id)
    is_astray = documents.c.paper_id.is_distinct_from(mentions.c.paper_id)
    yield "documents that are not linked to their paper", headers.where(mentions.c.kind == "header", is_astray)

    totals = true_totals(lambda _: true())
    due = totals.with_only_columns(*totals.selected_columns[:3])
    counted = select(entities.c.id, entities.c.n_papers, entities.c.n_citations).where(entities.c.n_papers > 0)
    yield "entities with wrong counts", counted.except_(due)
    yield "entities whose papers are not counted", due.except_(counted)

    edge = _c.citing_id, _c.list_id, _c.cited_id
    yield "citations that count twice", select(*edge).group_by(*edge).having(func.count() > 1)
    for citer, derived, place in ((_c.citing_id, paper_edges(), 0), (_c.list_id, list_edges(), 1)):
        stored = select(citer, _c.cited_id).where(citer.is_not(None))
        expected = derived.with_only_columns(derived.selected_columns[place], derived.selected_columns[2])
        yield f"citations by {citer.name} that no mention makes", stored.except_(expected)
        yield f"citations by {citer.name} that are missing", expected.except_(stored)
