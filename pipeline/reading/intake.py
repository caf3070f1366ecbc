"""The read stage. The rows of documents are written at once, and their new mentions wait here for the other stages."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from sqlalchemy import Connection

from citedb.formats import READERS_VERSION
from citedb.records.mentions import MentionTable
from citedb.store.bulk import AnyRow, storable
from citedb.store.read import documents as stored
from citedb.store.read.mentions import next_mention_id
from citedb.store.write.documents import add_problems, note_location, save_document, set_documents
from citedb.store.write.mentions import add_mentions, withdraw_harvested

from ..report import Bibliography, Remark
from ..session import Session
from .documents import Document
from .editions import Edition
from .sources import Sources

Arrival: TypeAlias = Literal["new", "changed", "unchanged", "failed"]

_RECORD_BYTES = 300
"""A record takes as much memory as one more string for this much of its JSON."""


class Intake:
    """The documents of one transaction."""

    def __init__(
        self, session: Session, connection: Connection, documents: Iterator[Document], sources: Sources
    ) -> None:
        self._session, self._connection, self._documents, self._sources = session, connection, documents, sources
        self._next_id = next_mention_id(connection)
        self._waiting: dict[int, MentionTable] = {}
        """The new mentions of each document."""
        self._parts: list[MentionTable] | None = None
        self._unplaced: list[int] = []
        self._reopened: set[int] = set()
        self._load = 0
        """The memory that resolving them takes, in reference strings."""
        self.document_ids: list[int] = []
        self.lasting_failures: list[int] = []

    @property
    def has_more(self) -> bool:
        return self._parts != []

    def next_part(self) -> tuple[MentionTable, set[int], list[int]]:
        """New mentions, the clusters to open again, and the mentions that were stored before they had a cluster."""
        if self._parts is not None:
            return self._parts.pop(0), set(), []
        settings = self._session.settings
        # Only documents that bring mentions fill a batch, so a rerun after a crash cuts its batches in the same places.
        for document in self._documents:
            self._report(document, self._add(document))
            if len(self.document_ids) >= settings.batch_documents or self._load >= settings.batch_mentions:
                break
        new, self._waiting = MentionTable.joined(list(self._waiting.values())), {}
        # A batch that is just over the limit is still resolved as one.
        count = max(1, min(len(new), math.ceil(self._load / settings.batch_mentions - 0.1)))
        self._parts = [new[len(new) * part // count : len(new) * (part + 1) // count] for part in range(count)]
        return self._parts.pop(0), self._reopened, self._unplaced

    def _add(self, document: Document) -> Arrival:
        connection, file = self._connection, document.file
        if document.again:
            # What was read before is worth more than a failure now.
            return "failed" if document.status == "failed" else self._read_again(document, document.again)
        note_location(connection, file.uri, file.sha256, file.stamp, file.archive)
        failure = stored.failure_at(connection, file.uri)
        if document.status == "failed":
            self._save(document, failure.id if failure else None)
            return "failed"
        twin = stored.document_with(connection, file.sha256)
        if twin is None and document.status != "copy":
            return self._add_content(document, failure)
        self._forget(failure)
        if twin and twin.source_id:
            return self._add_copy(document, twin)
        return self._read_again(document, twin) if twin and twin.status in ("not_paper", "needs_ocr") else "unchanged"

    def _add_content(self, document: Document, failure: AnyRow | None) -> Arrival:
        if document.status == "paper" and (grown := self._sources.list_grown_into(document)):
            self._empty(grown, Document(document.file, "superseded", "it has become a paper"))
        source_id = self._sources.source_of(document) if document.is_bibliography else None
        earlier = stored.versions(self._connection, source_id) if source_id else []
        # The order of a source's versions is that of their ids.
        if failure and any(version.id > failure.id for version in earlier):
            self._forget(failure)
            failure = None
        document_id = self._save(document, failure.id if failure else None, source_id=source_id)
        set_documents(self._connection, [row.id for row in earlier], status="superseded", superseded_by=document_id)
        self._take_entries(document, document_id, source_id, has_earlier=bool(earlier))
        return "changed" if earlier else "new"

    def _add_copy(self, document: Document, twin: AnyRow) -> Arrival:
        overwritten = self._sources.place_copy(twin, document.file.uri)
        if overwritten:
            names = [row.name for row in stored.lists_of(self._connection, twin.source_id)]
            self._empty(
                overwritten, Document(document.file, "superseded", f"a copy of d{twin.id}", emptied_lists=names)
            )
        return "changed" if overwritten else "unchanged"

    def _empty(self, source_id: int, empty: Document) -> None:
        """Gives a source whose file now counts as something else a version without entries. Its records stay."""
        earlier = [row.id for row in stored.versions(self._connection, source_id)]
        values = {"status": empty.status, "source_id": source_id, "reason": empty.reason}
        document_id = save_document(self._connection, None, empty.file.uri, **values)
        set_documents(self._connection, earlier, status="superseded", superseded_by=document_id)
        self._take_entries(empty, document_id, source_id, has_earlier=True)

    def _read_again(self, document: Document, row: AnyRow) -> Arrival:
        source_id = row.source_id
        if row.status != "superseded":
            if document.is_bibliography and not source_id:
                source_id = self._sources.source_of(document)
            self._save(document, row.id, source_id=source_id if document.is_bibliography else None)
            if source_id and not row.source_id:
                # What was taken for a paper turns out to be one of the versions at its path.
                *earlier, last = sorted(version.id for version in stored.versions(self._connection, source_id))
                set_documents(self._connection, earlier, status="superseded", superseded_by=last)
        else:
            set_documents(self._connection, [row.id], extractor=self._extractor(document))
        return "changed" if self._take_entries(document, row.id, source_id, is_reread=True) else "unchanged"

    def _forget(self, failure: AnyRow | None) -> None:
        if failure:
            set_documents(self._connection, [failure.id], status="superseded", sha256=None)

    def _save(self, document: Document, stored_id: int | None, **more: int | None) -> int:
        document_id = save_document(
            self._connection,
            stored_id,
            document.file.uri,
            sha256=document.file.sha256,
            status=document.status,
            reason=storable(document.reason) or None,
            format=document.format,
            forced=document.forced,
            encoding=document.encoding,
            extractor=self._extractor(document),
            resolver=self._session.resolver if len(document.mentions) else None,
            limits=None,
            **more,
        )
        add_problems(self._connection, document_id, document.problems)
        if document.status in ("failed", "needs_ocr") and not document.is_passing:
            self.lasting_failures.append(document_id)
        return document_id

    def _extractor(self, document: Document) -> str | None:
        return None if document.status == "archive" else READERS_VERSION if document.format else self._session.extractor

    def _take_entries(
        self,
        document: Document,
        document_id: int,
        source_id: int | None,
        has_earlier: bool = False,
        is_reread: bool = False,
    ) -> bool:
        """True if any mention is new or has changed."""
        if not (len(document.mentions) or source_id or is_reread):
            return False
        edition = Edition(self._connection, document, document_id, source_id or 0, is_reread)
        new = self._waiting[document_id] = edition.save(self._next_id, has_earlier or is_reread, self._write_waiting)
        self._next_id += len(new)
        self._load += len(new) + sum(len(record) // _RECORD_BYTES for record in new.record if record)
        self._reopened |= edition.reopened
        if document.deleted_pmids:
            self._write_waiting(list(self._waiting))
            clusters = withdraw_harvested(self._connection, document.deleted_pmids, ("medline", "pubmed-xml"))
            self._reopened.update(filter(None, clusters))
        self.document_ids.append(document_id)
        if edition.continues and not is_reread:
            set_documents(self._connection, [document_id], continues=True)
        if source_id and document.is_bibliography and not is_reread:
            read, added = (int((table.citing_mention_id == 0).sum()) for table in (document.mentions, new))
            kept = stored.count_gone(self._connection, source_id, document_id) if has_earlier else 0
            self._session.report.kept_records += kept
            counts = read, added, len(edition.updated), edition.n_dropped + kept, len(document.problems)
            self._session.report.bibliographies.append(
                Bibliography(document.file.uri, document.format or "list", *counts)
            )
        return bool(len(new) or edition.reopened)

    def _write_waiting(self, document_ids: Iterable[int]) -> None:
        """A document that repeats the entries of another in the same batch finds them in the database."""
        for document_id in sorted(self._waiting.keys() & document_ids):
            add_mentions(self._connection, mentions := self._waiting.pop(document_id))
            self._unplaced += mentions.id.tolist()

    def _report(self, document: Document, arrival: Arrival) -> None:
        report, uri = self._session.report, document.file.uri
        report.documents[arrival] += 1
        if arrival == "failed":
            report.failed.append(Remark(uri, document.reason))
        elif document.status in ("not_paper", "needs_ocr"):
            report.set_aside.append(Remark(uri, document.reason or document.status))
        report.failed += (Remark(f"{uri}, line {line}" if line else uri, cause) for line, cause in document.problems)
        document.mentions, document.identities, document.originals = MentionTable.of([]), {}, {}
