"""The reads behind `citedb export`."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from citedb.store.bulk import among
from citedb.store.schema.core import citations, documents, locations, paper_redirects
from citedb.store.schema.views import papers

_PAPERS_AT_ONCE = 5_000


def exported_ids(connection: Connection, chosen: Sequence[int] | None, min_citations: int) -> list[int]:
    """All papers by id, or the chosen ones in their order. The id of a merged paper leads to its successor."""
    query = select(papers.c.id).where(papers.c.n_mentions > 0, papers.c.n_citations >= min_citations)
    if chosen is None:
        return list(connection.scalars(query.order_by(papers.c.id)))
    moves = select(paper_redirects.c.old_id, paper_redirects.c.new_id).where(among(paper_redirects.c.old_id, chosen))
    moved = {row.old_id: row.new_id for row in connection.execute(moves)}
    ids = dict.fromkeys(moved.get(paper_id, paper_id) for paper_id in chosen)
    present = set(connection.scalars(query.where(among(papers.c.id, ids))))
    return [paper_id for paper_id in ids if paper_id in present]


def paper_rows(connection: Connection, ids: Sequence[int]) -> Iterator[Row[Any]]:
    for start in range(0, len(ids), _PAPERS_AT_ONCE):
        part = ids[start : start + _PAPERS_AT_ONCE]
        rows = {row.id: row for row in connection.execute(select(papers).where(among(papers.c.id, part)))}
        yield from (rows[paper_id] for paper_id in part)


def full_texts_of(connection: Connection, ids: Sequence[int]) -> dict[int, list[tuple[str, str]]]:
    """The address and SHA-256 of each paper's documents."""
    d = documents.c
    query = select(d.paper_id, d.uri, d.sha256).where(among(d.paper_id, ids), d.sha256.is_not(None), ~d.removed)
    found: dict[int, list[tuple[str, str]]] = {}
    for paper, uri, sha256 in connection.execute(query.where(d.superseded_by.is_(None)).order_by(d.id)):
        found.setdefault(paper, []).append((uri, sha256))
    return found


def citations_among(connection: Connection, ids: Sequence[int]) -> list[tuple[int, int, int]]:
    wanted, c = set(ids), citations.c
    query = select(c.citing_id, c.cited_id).where(among(c.citing_id, ids)).order_by(c.citing_id, c.cited_id)
    return [(citing, cited, 1) for citing, cited in connection.execute(query) if cited in wanted]


def was_ingested(connection: Connection, uris: Sequence[str]) -> bool:
    queries = (select(table.c.uri).where(among(table.c.uri, uris)).limit(1) for table in (locations, documents))
    return any(connection.scalar(query) for query in queries)
