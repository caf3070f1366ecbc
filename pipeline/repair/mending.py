"""`citedb check --repair`: clears away what is damaged, and has the stages write it again."""

from collections.abc import Callable, Iterator, Sequence

from sqlalchemy import Connection

from citedb.entities.bylines import names_in
from citedb.entities.profiles import block_key
from citedb.settings.root import Settings
from citedb.store.database import BusyError, writing
from citedb.store.read import damage
from citedb.store.read.damaged_records import damaged_mentions, damaged_papers
from citedb.store.read.decisions import in_force
from citedb.store.read.documents import documents_by_id
from citedb.store.read.links import paper_records
from citedb.store.read.mentions import overruled, stored_clusters
from citedb.store.schema.entities import KINDS
from citedb.store.write import entities, repairs
from citedb.store.write.changes import Changes
from citedb.store.write.papers import PaperRow
from citedb.store.write.schema_repairs import restore_schema
from citedb.store.write.search import stale_rows, update_index

from .. import stages
from ..batch import Batch
from ..ingest.reprocessing import read_again, refine_in_place
from ..ingest.runs import opened
from ..link.keys import entity_keys
from ..link.rebuilding import rebuild_entities
from ..link.standings import settle
from ..session import Session
from ..storing.bearing import clusters_named
from ..storing.clusters import Saved
from ..storing.keys import add_all_cluster_keys
from ..storing.papers import publish
from . import finding
from .files import mend_copies, read_records_again
from .replaying import entities_decided_on

_AT_ONCE = 20_000


def mend(settings: Settings, on_mended: Callable[[str], object]) -> list[str]:
    """Gives the faults that are left. Each remedy is one transaction, and one that fails does not stop the next."""
    found = finding.findings(settings)
    seen, failures = dict.fromkeys(fault for faults in found.values() for fault in faults), []
    for finders, remedy in _REMEDIES:
        if not any(found[finder] for finder in finders):
            continue
        try:
            if remedy:
                with opened(settings) as session, session.engine.begin() as connection:
                    remedy(session, connection)
            else:
                with writing(settings.db) as engine:
                    restore_schema(engine)
        except BusyError:
            raise
        except Exception as error:  # Damage that cannot be mended can make anything fail.
            failures.append(f"the repair of the {finders[0].__name__.replace('_', ' ')} failed: {finding.cause(error)}")
        found = finding.findings(settings)
    left = [fault for faults in found.values() for fault in faults]
    for fault in seen:
        if not any(each.partition(": ")[0] == fault.partition(": ")[0] for each in left):
            on_mended(fault)
    return left and left + failures


def _mend_papers(session: Session, connection: Connection) -> None:
    miscounted, bereft = damage.miscounted_papers(connection), damage.documents_that_lost_mentions(connection)
    _mend_records(session, connection)
    repairs.drop_strays(connection)
    if sum(miscounted.values()) < 0 and bereft:
        read_again(session, connection, documents_by_id(connection, bereft), forced=False)
    elif miscounted and not sum(miscounted.values()):
        # What some papers lack, others have: mentions have gone astray, and only the models know where they belong.
        clusters = {row.cluster for row in damage.places_of_mentions(connection, "paper_id", set(miscounted))}
        stages.run(Batch(session, connection).reopen(clusters), first=stages.block)
    repairs.drop_derived(connection)
    _publish_again(session, connection)


def _mend_records(session: Session, connection: Connection) -> None:
    parses, readings = damaged_mentions(connection)
    read_records_again(session, connection, readings)
    unread = {row.cluster for row in damage.places_of_mentions(connection, "id", damaged_mentions(connection)[1])}
    if lost := damage.lost_papers(connection):
        # What the models made of a decided paper may be lost too, and that leaves no sign.
        decided = set().union(*clusters_named(connection, in_force(connection, "paper")))
        lost |= decided - overruled(connection, decided)
    papers = (damaged_papers(connection) | lost) - unread
    unparsed = [row for row in damage.places_of_mentions(connection, "id", parses) if row.cluster not in unread]
    rows = (
        *unparsed,
        # Today's readers may have given more than what their papers were made from.
        *damage.places_of_mentions(connection, "id", readings),
        *(row for by in ("paper_id", "cluster_id") for row in damage.places_of_mentions(connection, by, papers)),
    )
    repairs.forget_parses(connection, (row.id for row in unparsed))
    repairs.blank_papers(connection, papers)
    for clusters in _parts(sorted({row.cluster for row in rows} - unread)):
        refine_in_place(Batch(session, connection).reopen(clusters), last=stages.store)


def _publish_again(session: Session, connection: Connection) -> None:
    """Everything that follows from the clusters and the decisions."""
    papers: set[int] = set()
    for clusters in _parts(damage.all_clusters(connection)):
        shown, stored = damage.shown_clusters(connection, clusters), stored_clusters(connection, clusters)
        saved = Saved(
            {i: PaperRow(i not in shown, *stored[i][1:]) for i in stored}, regrouped=clusters, in_works=clusters
        )
        changes = publish(Batch(session, connection), saved)
        papers |= changes.regrouped
    decided = damage.papers_with_decided_links(connection) | damage.decided_papers(connection)
    for kind in KINDS:
        settle(connection, kind, entities_decided_on(connection, kind))
    for by_decision in False, True:
        for part in _parts(sorted(papers & decided if by_decision else papers - decided)):
            _drop_misattributed(connection, part)
            batch = Batch(session, connection)
            batch.changes = Changes(edited=part, by_decision=by_decision)
            stages.run(batch, first=stages.link)
    entities.recount_entities(connection, damage.all_entities(connection))


def _drop_misattributed(connection: Connection, papers: set[int]) -> None:
    """Linking keeps an authorship that is there. That must not be of a person with another name."""
    records = paper_records(connection, papers)
    due = {(i, place): block_key(name) for i, record in records for place, name in enumerate(names_in(record), 1)}
    stored = damage.authorship_blocks(connection, papers)
    repairs.drop_authorships(connection, [(i, place) for i, place, block in stored if due.get((i, place)) != block])


def _mend_search_index(_: Session, connection: Connection) -> None:
    for part in _parts(sorted(stale_rows(connection))):
        update_index(connection, Changes(edited=part))


def _mend_keys(_: Session, connection: Connection) -> None:
    """All of them, since only those are noticed that have lost every key."""
    repairs.drop_keys(connection, damage.keyless_and_unknown(connection)[1])
    add_all_cluster_keys(connection)
    entities.add_name_keys(connection, *entity_keys(damage.spellings(connection, without_keys=False)))


def _parts(ids: Sequence[int]) -> Iterator[set[int]]:
    return (set(ids[start : start + _AT_ONCE]) for start in range(0, len(ids), _AT_ONCE))


_REMEDIES: list[tuple[list[finding.Finder], Callable[[Session, Connection], None] | None]] = [
    ([finding.schema], None),
    ([finding.copies], mend_copies),
    ([finding.records, finding.links, finding.decisions], _mend_papers),
    ([finding.entities], rebuild_entities),
    ([finding.search_index], _mend_search_index),
    ([finding.keys], _mend_keys),
]
