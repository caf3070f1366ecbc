"""Runs a stage and those after it again, from what is stored, in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, func, select, true

from citedb.errors import UsageError
from citedb.store.bulk import AnyRow, among
from citedb.store.files import kept_path, sha256_of
from citedb.store.read import entities as entity_reads
from citedb.store.read.ids import find_documents
from citedb.store.schema.core import all_mentions, all_papers, documents
from citedb.store.write.documents import stamp_resolver
from citedb.store.write.incoming import Document
from citedb.store.write.intake import Arrival, Intake

from ..report import Remark
from ..session import Session
from .ingestion import counted_off, take_batch
from .reading import Task, read_documents
from .sources import Source

Stage: TypeAlias = Literal["extract", "segment", "coref", "refine"]

_d = documents.c


@dataclass(frozen=True)
class Selection:
    """Which documents. All, unless narrowed."""

    names: Sequence[str] = ()
    failed: bool = False
    """Only those that failed or that need OCR."""
    stale: bool = False
    """Only those that other models than today's produced."""


def reprocess(session: Session, stage: Stage, selection: Selection, dry_run: bool, forced: bool) -> None:
    if stage != "extract" and (selection.failed or forced):
        raise UsageError("--failed and --force-paper read the files again, so they need --from extract")
    with session.engine.connect() as connection, connection.begin() as transaction:
        chosen = connection.execute(select(documents).where(_chosen(session, connection, stage, selection))).all()
        if stage == "extract":
            _extract_again(session, connection, sorted(chosen, key=lambda row: row.id), forced)
        ids = {row.id for row in chosen}
        _resolve_again(session, connection, ids, stage)
        if stage != "refine":
            stamp_resolver(connection, among(_d.id, ids), session.resolver)
        if dry_run:
            transaction.rollback()


def _chosen(session: Session, connection: Connection, stage: Stage, selection: Selection) -> ColumnElement[bool]:
    condition: ColumnElement[bool] = true()
    if selection.names:
        condition &= among(_d.id, (found.id for name in selection.names for found in find_documents(connection, name)))
    if selection.failed:
        condition &= _d.status.in_(("failed", "needs_ocr"))
    if selection.stale:
        condition &= _d.extractor != session.extractor if stage == "extract" else _d.resolver != session.resolver
    return condition


def _extract_again(session: Session, connection: Connection, chosen: Sequence[AnyRow], forced: bool) -> None:
    rows = [row for row in chosen if row.status not in ("archive", "superseded") and not row.removed]
    stored = {(row.uri, row.sha256): row for row in rows}
    sources = [Source(row.uri, _file_of(row, session.files), row.sha256) for row in rows]

    def admit(source: Source) -> Task | None:
        row = None if source.is_unpacked else stored[source.uri, source.sha256]
        try:
            sha256 = sha256_of(source.path)
        except OSError as error:
            session.report.failed.append(Remark(source.uri, source.problem or error.strerror or ""))
            return None
        if row and row.status != "failed" and sha256 != row.sha256:
            session.report.failed.append(Remark(source.uri, "the file has changed since; ingest it again"))
            return None
        document = Document(source.uri, sha256, "failed", forced=forced or bool(row and row.forced))
        document.format = row.format if row and row.status == "bibliography" else None
        return Task(document, source.path)

    def add(intake: Intake, document: Document) -> Arrival:
        row = stored.get((document.uri, document.sha256))
        if row is None or row.status == "failed":
            return intake.add(document)
        # What was read before is worth more than a failure now.
        return "unchanged" if document.status == "failed" else intake.read_again(document, row.id)

    with closing(read_documents(session, counted_off(session, sources), admit)) as read:
        while take_batch(session, connection, read, add):
            pass


def _file_of(row: AnyRow, files: Path) -> Path:
    copy = kept_path(files, row.sha256) if row.sha256 else None
    return copy if copy and copy.is_file() else Path(row.uri)


def _resolve_again(session: Session, connection: Connection, document_ids: set[int], stage: Stage) -> None:
    from citedb.segment.lexicon import settled_names

    from ..increments import resolve_increment

    settled = settled_names(*entity_reads.settled_names(connection)) if stage in ("extract", "segment") else None
    m = all_mentions.c
    chosen = select(m.paper_id).where(among(m.document_id, document_ids))
    sizes = select(m.paper_id, func.count()).where(m.paper_id.in_(chosen)).group_by(m.paper_id).order_by(m.paper_id)
    for papers in _batches(connection.execute(sizes).all(), session.settings.batch_mentions):
        # An earlier batch may have taken some of them in.
        if left := set(connection.scalars(select(all_papers.c.id).where(among(all_papers.c.id, papers)))):
            resolve_increment(session, connection, [], left, keep_clusters=stage == "refine", settled=settled)


def _batches(sizes: Sequence[tuple[int, int]], limit: int) -> Iterator[list[int]]:
    batch: list[int] = []
    total = 0
    for paper, size in sizes:
        if batch and total + size > limit:
            yield batch
            batch, total = [], 0
        batch.append(paper)
        total += size
    if batch:
        yield batch
