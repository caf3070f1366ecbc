"""Runs a stage and those after it again, from what is stored, in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection

from citedb.errors import InputError, UsageError, cause_of
from citedb.formats import READERS_VERSION
from citedb.formats.detect import detect
from citedb.segment.lexicon import settled_names
from citedb.store.bulk import AnyRow
from citedb.store.files import is_intact, kept_path, sha256_of
from citedb.store.read import documents as stored
from citedb.store.read import entities
from citedb.store.read.ids import find_documents
from citedb.store.read.links import are_outdated
from citedb.store.read.mentions import cluster_sizes, present_clusters, stored_clusters
from citedb.store.write.documents import set_documents

from .. import stages
from ..batch import Batch, Stage
from ..link.rebuilding import rebuild_entities
from ..reading.admission import Admission
from ..reading.documents import Document
from ..reading.files import File
from ..reading.sources import Sources
from ..report import Remark
from ..session import Session
from ..workers.scratch import scratch_folder
from .ingestion import take_in

FIRST_STAGES = {
    "extract": stages.read,
    "segment": stages.segment,
    "coref": stages.block,
    "refine": stages.refine,
    "link": stages.link,
}


@dataclass(frozen=True)
class Selection:
    """Which documents. All, unless narrowed."""

    names: Sequence[str] = ()
    failed: bool = False
    """Only those that failed or that need OCR."""
    stale: bool = False
    """Only those that other models or readers than today's produced."""


def reprocess(
    session: Session, start: str, selection: Selection, dry_run: bool, forced: bool, encoding: str | None
) -> None:
    first = FIRST_STAGES[start]
    if first is not stages.read and (selection.failed or forced or encoding):
        raise UsageError("--failed, --force-paper and --encoding read the files again, so they need --from extract")
    if first is stages.link and selection.names:
        raise UsageError("--from link makes all people, venues and institutions again, so it takes no documents")
    with session.engine.connect() as connection:
        is_whole = not selection.names and not selection.failed
        session.will_rebuild = is_whole and (not selection.stale or are_outdated(connection))
        chosen = [] if first is stages.link else _chosen(session, connection, selection, first is stages.read)
        if first is stages.read:
            read_again(session, connection, [row for row in chosen if not row.removed], forced, encoding)
            first = stages.segment
        names = settled_names(*entities.settled_names(connection)) if first is stages.segment else None
        for clusters in _batches(
            cluster_sizes(connection, (row.id for row in chosen)), session.settings.batch_mentions
        ):
            # An earlier batch may have taken some of them in.
            if left := {old for old, now in present_clusters(connection, clusters).items() if old == now}:
                stages.run(Batch(session, connection, names).reopen(left), first)
        if first is not stages.refine:
            set_documents(connection, [row.id for row in chosen if row.resolver], resolver=session.resolver)
        if session.will_rebuild:
            session.progress.show("Linking people, venues and institutions")
            with session.progress.stage("link"):
                rebuild_entities(session, connection)
        if not dry_run:
            connection.commit()


def refine_in_place(batch: Batch, last: Stage = stages.link) -> None:
    """Makes the records of reopened clusters again. Confidences stay, as they were reckoned beside rivals."""
    stages.run(batch, stages.segment, stages.segment)
    stages.run(batch, stages.refine, stages.refine)
    if resolution := batch.resolution:
        resolution.mentions.confidence = batch.as_stored.confidence
        label_of = dict(zip(batch.as_stored.cluster_id.tolist(), resolution.paper_of.tolist(), strict=True))
        for cluster, before in stored_clusters(batch.connection, label_of).items():
            if before.confidence:
                resolution.paper_confidence[label_of[cluster]] = before.confidence
    stages.run(batch, stages.store, last)


def _chosen(session: Session, connection: Connection, selection: Selection, is_read_again: bool) -> list[AnyRow]:
    named = {found.id for name in selection.names for found in find_documents(connection, name)}
    rows = stored.documents_by_id(connection, named or None)
    members = (member for row in rows if named for member in stored.unpacked_from(connection, row))
    rows = sorted({row.id: row for row in chain(rows, members)}.values())
    if selection.failed:
        rows = [row for row in rows if row.status in ("failed", "needs_ocr")]
    if selection.stale and is_read_again:
        stale = (row for row in rows if row.extractor not in (None, session.extractor, READERS_VERSION))
        return [row for row in stale if row.status != "superseded" or stored.has_entries(connection, row.id)]
    return [row for row in rows if not selection.stale or row.resolver not in (None, session.resolver)]


def read_again(
    session: Session, connection: Connection, rows: Sequence[AnyRow], forced: bool, encoding: str | None = None
) -> None:
    """`encoding` takes the place of the one with which each was first read."""
    present = [row for row in rows if row.status not in ("archive", "failed", "superseded")]
    # Earlier versions still hold the records that later ones lack. The latest form of an entry is met first.
    earlier = [
        row
        for row in rows[::-1]
        if row.status == "superseded" and row.sha256 and stored.has_entries(connection, row.id)
    ]
    failed = sorted({_file_with(session, connection, row) for row in rows if row.status == "failed"})
    sources = Sources(connection, failed, session.files)
    with scratch_folder() as scratch:
        retried = Admission(session, connection, sources, retry=True, forced=forced).documents(failed, scratch)
        take_in(
            session,
            connection,
            chain(map(_detected_again, stored_documents(session, present + earlier, forced, encoding)), retried),
            sources,
            lambda: None,
        )


def _detected_again(document: Document) -> Document:
    """Today's readers may know a format that was taken for another, or for a paper."""
    with suppress(InputError):
        document.format = detect(document.file.path, Path(document.file.uri).suffix) or document.format
    return document


def stored_documents(
    session: Session, rows: Sequence[AnyRow], forced: bool, encoding: str | None = None
) -> Iterator[Document]:
    """From the kept copy or, where there is no sound one, from the original."""
    for done, row in enumerate(rows):
        session.progress.show("Reading files", done, len(rows))
        path = kept_path(session.files, row.sha256) if is_intact(session.files, row.sha256) else Path(row.uri)
        try:
            fault = "" if path.name == row.sha256 or sha256_of(path) == row.sha256 else "the file has changed since"
        except OSError as error:
            fault = cause_of(error)
        if fault:
            lost = f"its copy in {session.files} is missing or damaged, and as to the original: " * bool(row.resolver)
            session.report.failed.append(Remark(row.uri, lost + fault))
        else:
            is_forced = row.forced or (forced and row.status != "superseded")
            file = File(row.uri, path, row.sha256)
            yield Document(
                file, "unread", format=row.format, forced=is_forced, encoding=encoding or row.encoding, again=row
            )


def _file_with(session: Session, connection: Connection, failure: AnyRow) -> File:
    """The file that failed, or the archive that it is in."""
    seen = stored.location(connection, failure.uri)
    if seen and seen.archive and (outer := stored.location(connection, seen.archive)):
        seen = outer
    uri = seen.uri if seen else failure.uri
    if seen and seen.sha256 and not Path(uri).exists() and is_intact(session.files, seen.sha256):
        return File(uri, kept_path(session.files, seen.sha256), seen.sha256)
    return File(uri, Path(uri))


def _batches(sizes: Sequence[tuple[int, int]], limit: int) -> Iterator[list[int]]:
    batch: list[int] = []
    total = 0
    for cluster, size in sizes:
        if batch and total + size > limit:
            yield batch
            batch, total = [], 0
        batch.append(cluster)
        total += size
    if batch:
        yield batch
