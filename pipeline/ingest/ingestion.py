"""The main job: files through every stage into the database, a batch to a transaction."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from sqlalchemy import Connection

from citedb.store.files import sha256_of
from citedb.store.write import documents as catalogue
from citedb.store.write.decisions import apply_removals, in_force
from citedb.store.write.incoming import Document
from citedb.store.write.intake import Arrival, Intake

from ..report import Remark
from ..session import Session
from .reading import Task, read_documents
from .sources import Source


def ingest_sources(session: Session, sources: Sequence[Source], retry: bool = True, forced: bool = False) -> None:
    """With `retry`, files that failed or needed OCR before are read again. `forced` overrules the filter."""
    with session.engine.connect() as connection:
        admit = partial(_admit, session, connection, retry, forced)
        with closing(read_documents(session, counted_off(session, sources), admit)) as documents:
            is_full = True
            while is_full:
                with connection.begin():
                    is_full = take_batch(session, connection, documents, Intake.add)


def counted_off(session: Session, sources: Sequence[Source]) -> Iterator[Source]:
    for done, source in enumerate(sources):
        session.progress.show("Reading files", done, len(sources))
        yield source


def take_batch(
    session: Session, connection: Connection, documents: Iterator[Document], add: Callable[[Intake, Document], Arrival]
) -> bool:
    """Stores and resolves the next documents. False once there are no more.

    Only documents that bring mentions fill a batch, so a rerun after a crash cuts its batches in the same places.
    """
    settings, intake = session.settings, Intake(connection, session.extractor, session.resolver)
    is_full = False
    for document in documents:
        with session.progress.stage("store"):
            arrival = add(intake, document)
            if document.sha256:
                catalogue.note_location(connection, document.uri, document.sha256, document.stamp)
        _report(session, document, arrival)
        document.sightings.clear()
        if is_full := len(intake.document_ids) >= settings.batch_documents or intake.load >= settings.batch_mentions:
            break
    _resolve_intake(session, connection, intake)
    return is_full


def _resolve_intake(session: Session, connection: Connection, intake: Intake) -> None:
    if not intake.new and not intake.reopened:
        return
    from ..increments import resolve_increment

    # A batch that is just over the limit is still resolved as one.
    parts = max(1, min(len(intake.new), math.ceil(intake.load / session.settings.batch_mentions - 0.1)))
    for left in range(parts, 0, -1):
        part = intake.new[: len(intake.new) // left]
        del intake.new[: len(part)]
        resolve_increment(session, connection, part, intake.reopened if left == 1 else set())

    hidden = catalogue.supersede_harvested(connection, intake.harvested, keep_latest=True)
    if intake.has_edits and in_force(connection, "document", "mention"):
        hidden |= apply_removals(connection)
    if hidden:
        resolve_increment(session, connection, [], hidden)


def _admit(session: Session, connection: Connection, retry: bool, forced: bool, source: Source) -> Task | None:
    document = Document(source.uri, source.sha256, "failed", source.problem, forced=forced)
    if not source.problem and not source.sha256:
        try:
            _identify(connection, document, source)
        except OSError as error:
            document.reason = error.strerror
    if stored := catalogue.stored_document(connection, source.uri, document.sha256):
        is_due = (
            stored.sha256 != document.sha256
            or (retry and stored.status in ("failed", "needs_ocr"))
            or (forced and stored.status == "not_paper")
            or catalogue.is_reverted(connection, source.uri, stored)
        )
        if not is_due:
            if document.sha256 and stored.status != "failed":
                catalogue.note_location(connection, source.uri, document.sha256, document.stamp)
                catalogue.forget_failure(connection, source.uri)
            session.report.documents["unchanged"] += 1
            return None
    return Task(document, None if document.reason else source.path)


def _identify(connection: Connection, document: Document, source: Source) -> None:
    """A file whose size and times are as they were is not read again for its hash."""
    status = source.path.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    known = catalogue.location(connection, source.uri)
    document.sha256 = known.sha256 if known and known.stamp == stamp else sha256_of(source.path)
    document.stamp = None if source.is_unpacked else stamp


def _report(session: Session, document: Document, arrival: Arrival) -> None:
    report, uri = session.report, document.uri
    if document.status == "failed":
        report.documents["failed"] += 1
        report.failed.append(Remark(uri, document.reason or ""))
        return
    report.documents[arrival] += 1
    if document.status in ("not_paper", "needs_ocr"):
        report.set_aside.append(Remark(uri, document.reason or document.status))
    report.failed += (Remark(f"{uri}, line {line}" if line else uri, cause) for line, cause in document.problems)
