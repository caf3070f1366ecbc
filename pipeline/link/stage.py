"""The stage after the papers are settled: their people, venues, institutions and grants."""

from sqlalchemy import Connection

from citedb.entities import linker_name
from citedb.store.bulk import refresh_statistics
from citedb.store.facts import fact, set_fact
from citedb.store.read import damage
from citedb.store.read import links as read
from citedb.store.write import entities
from citedb.store.write.changes import Changes

from ..session import Session
from ..workers.memory import release_freed_memory
from .keys import entity_keys
from .linking import Linker, parts
from .rebuilding import regroup_people
from .standings import apply_decisions


def link_entities(session: Session, connection: Connection, changes: Changes) -> None:
    if not read.has_entities(connection):
        set_fact(connection, "linker", linker_name())
    elif read.are_outdated(connection) and fact(connection, "entity keys") != linker_name():
        # Until they are rebuilt, new names must still find the entities that other rules have made.
        entities.add_name_keys(connection, *entity_keys(damage.spellings(connection, without_keys=False)))
        set_fact(connection, "entity keys", linker_name())
    stale = changes.edited | changes.merged.keys()
    touched = read.entities_of(connection, stale)
    linker = Linker(session, connection, changes.by_decision)
    if changes.merged:
        linker.link(sorted(changes.merged), [])
    for papers, is_last in parts(connection, changes):
        is_told = is_last and not changes.by_decision
        linker.link(papers, read.citations_by(connection, changes.citing, changes.reached) if is_told else [])
        release_freed_memory()

    if changes.is_large:
        refresh_statistics(connection)
    regrouped = regroup_people(session, connection, linker.doubted) if linker.doubted else set()
    grown = regrouped.union(read.live_ids(connection, linker.grown).values())
    touched |= read.entities_of(connection, changes.recounted | changes.edited | changes.created)
    changed = grown | apply_decisions(connection, touched | grown)
    rewritten = read.papers_by(connection, changed) | changes.edited | changes.reweighed
    entities.mark_self_citations(
        connection, changes.citing | rewritten, changes.regrouped | changes.reached | rewritten
    )
    entities.recount_entities(connection, (touched - linker.counted) | changed)
