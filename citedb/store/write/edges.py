"""Keeps the citation edges and counts in line with the mentions."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from citedb.store.bulk import Query, among
from citedb.store.read.edges import list_edges, paper_edges, true_counts
from citedb.store.schema.core import all_mentions, all_papers, citations, documents
from citedb.store.schema.views import mentions
from citedb.store.write.changes import Changes

_c = citations.c
_COLUMNS = ("citing_id", "list_id", "cited_id", "confidence", "is_self")


def rewrite_edges(
    connection: Connection, changes: Changes, citing_mentions: set[int], lists: set[int], reweighed: set[int]
) -> None:
    """Writes again the edges that regrouping, new references or `reweighed` mentions change. Notes whose they are."""
    regrouped = changes.regrouped | changes.merged.keys()
    m = all_mentions.c
    changes.citing |= changes.regrouped | set(
        connection.scalars(select(m.paper_id).where(among(m.id, citing_mentions)))
    )

    def rewrite(stale: ColumnElement[bool], *fresh: Query) -> None:
        cited = select(_c.cited_id).where(stale).distinct()
        changes.recounted.update(connection.scalars(cited))
        connection.execute(delete(citations).where(stale))
        for edges in fresh:
            connection.execute(insert(citations).from_select(_COLUMNS, edges))
        changes.recounted.update(connection.scalars(cited))

    changed = connection.execute(select(m.paper_id, m.kind).where(among(m.id, reweighed))).all()
    changes.reweighed = {paper for paper, _ in changed}
    if targets := regrouped | changes.reweighed | changes.reached:
        rewrite(among(_c.cited_id, targets), paper_edges(cited=targets), list_edges(cited=targets))
    if citing := changes.citing | regrouped | {paper for paper, kind in changed if kind != "reference"}:
        rewrite(among(_c.citing_id, citing), paper_edges(citing))
    if lists:
        rewrite(among(_c.list_id, lists), list_edges(lists))
    changes.recounted -= changes.merged.keys()


def recount(connection: Connection, papers: set[int]) -> None:
    connection.execute(update(all_papers).where(among(all_papers.c.id, papers)).values(true_counts()))


def link_documents(connection: Connection, document_ids: set[int], regrouped: set[int]) -> None:
    """Points each document at the paper of its header."""
    m = all_mentions.c
    moved = connection.scalars(select(m.document_id).where(among(m.paper_id, regrouped), m.kind == "header"))
    is_header = (mentions.c.document_id == documents.c.id) & (mentions.c.kind == "header")
    paper = select(mentions.c.paper_id).where(is_header).limit(1).scalar_subquery()
    connection.execute(update(documents).where(among(documents.c.id, document_ids | set(moved))).values(paper_id=paper))
