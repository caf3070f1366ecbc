"""The main job: files through every stage into the database, a batch to a transaction."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import chain

from sqlalchemy import Connection

from citedb.store.read.documents import documents_by_id
from citedb.store.write.documents import set_documents

from ..reading.admission import Admission
from ..reading.documents import Document, read_documents
from ..reading.files import File
from ..reading.intake import Intake
from ..reading.sources import Sources
from ..report import Remark
from ..session import Session
from ..workers.scratch import scratch_folder


def ingest_files(session: Session, files: Sequence[File], retry: bool, forced: bool = False) -> None:
    with session.engine.connect() as connection, scratch_folder() as scratch:

        def commit() -> None:
            session.save_progress(connection)
            connection.commit()

        sources = Sources(connection, files, session.files)
        admission = Admission(session, connection, sources, retry, forced)
        take_in(session, connection, admission.documents(files, scratch), sources, commit)
        # A copy that was passed over may have become the only file with its content.
        again = Admission(session, connection, sources, retry=False, forced=False)
        copies = [again.identified(file) for file in files if file.uri in admission.with_copies]
        if due := list(filter(again.is_due, copies if session.report.documents["changed"] else ())):
            session.report.documents -= {"unchanged": len(due)}
            take_in(session, connection, again.documents(due, scratch), sources, commit)
        commit()


def take_in(
    session: Session,
    connection: Connection,
    documents: Iterable[Document],
    sources: Sources,
    after_batch: Callable[[], None],
) -> None:
    lasting_failures = []
    with closing(read_documents(session, documents)) as read:
        while first := next(read, None):
            # Imported only now, so that a night with nothing new loads no model.
            from .. import stages
            from ..batch import Batch
            from ..storing.keys import update_cluster_keys

            update_cluster_keys(connection)
            intake = Intake(session, connection, chain([first], read), sources)
            while intake.has_more:
                batch = Batch(session, connection)
                batch.intake = intake
                stages.run(batch)
            removed = (row.uri for row in documents_by_id(connection, intake.document_ids) if row.removed)
            session.report.set_aside += (
                Remark(uri, "a curator has removed it, or a version before it") for uri in removed
            )
            lasting_failures += intake.lasting_failures
            after_batch()
    # Until a run has come this far, the next one reads and reports its failures again.
    if lasting_failures:
        set_documents(connection, lasting_failures, limits=session.limits)
