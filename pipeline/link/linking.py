"""The stage after the papers are settled: their people, venues, institutions and grants."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection

from citedb.entities.mentioned import Use, uses_in
from citedb.entities.profiles import profiles_of
from citedb.store.bulk import refresh_statistics
from citedb.store.write import entities, links
from citedb.store.write.changes import Changes

from ..session import Session
from ..workers.memory import release_freed_memory
from .names import link_names
from .people import Authors, Linked, link_people

_PAPERS_AT_ONCE = 90_000


def link_entities(session: Session, connection: Connection, changes: Changes) -> None:
    stale = changes.edited | changes.merged.keys()
    recounted = entities.entities_of(connection, stale)
    blocks = {person: block for _, block, person in links.author_blocks(connection, stale)}
    before = links.unlink_papers(connection, stale)
    # The changed papers go first: a later part could merge away the people whom they had.
    papers = [*sorted(changes.edited), *sorted(changes.created)]
    size = max(_PAPERS_AT_ONCE, len(changes.edited))
    grown: set[int] = set()
    counted: set[int] = set()
    for start in range(0, max(len(papers), 1), size):
        citing = changes.citing if start + size >= len(papers) else set()
        linked = _link(session, connection, papers[start : start + size], Authors(before, blocks), citing)
        release_freed_memory()
        grown |= linked.grown
        counted = (counted | linked.created) - linked.extended

    if changes.is_large:
        refresh_statistics(connection)
    grown |= entities.apply_decisions(connection)
    rewritten = entities.papers_by(connection, set(entities.live_ids(connection, grown).values())) | changes.edited
    entities.mark_self_citations(connection, changes.citing | rewritten, changes.regrouped | rewritten)
    recounted |= entities.entities_of(connection, changes.recounted | rewritten)
    entities.recount_entities(connection, (recounted - counted) | grown)


def _link(session: Session, connection: Connection, papers: list[int], authors: Authors, citing: set[int]) -> Linked:
    uses: list[tuple[int, Use]] = []

    def read() -> Iterator[Any]:
        for paper, record in links.paper_records(connection, papers):
            uses.extend((paper, use) for use in uses_in(record))
            yield authors.take(paper, record)

    linked = link_people(connection, authors, profiles_of(read()), citing)
    link_names(session, connection, uses)
    return linked
