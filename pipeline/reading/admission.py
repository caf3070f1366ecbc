"""Which files a run has to do anything about."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sqlalchemy import Connection

from citedb.errors import InputError, cause_of
from citedb.formats.detect import detect
from citedb.store.bulk import AnyRow
from citedb.store.files import MEMBER_MARK, keep, kept_path, sha256_of
from citedb.store.read import documents as stored
from citedb.store.write.documents import keep_only_members, note_location

from ..session import Session
from .documents import Document
from .files import File, with_members
from .sources import Sources


class Admission:
    def __init__(self, session: Session, connection: Connection, sources: Sources, retry: bool, forced: bool) -> None:
        """With `retry`, every file that failed or needed OCR is read again. Without, those are that failed for a
        passing reason or under other limits. `forced` overrules the filter."""
        self._session, self._connection, self._sources = session, connection, sources
        self._retry, self._forced = retry, forced
        homes = set(filter(None, stored.source_homes(connection).values()))
        self._homes = homes | {home.partition(MEMBER_MARK)[0] for home in homes}
        """The files that are sources, and the archives that hold one."""
        self.with_copies: set[str] = set()
        """The files and archives that had a copy of a source. If that moves on, the copy is a source of its own."""

    def documents(self, files: Sequence[File], scratch: Path) -> Iterator[Document]:
        due = self._due(self._counted_off(self._homes_first(files)))
        for file, members in with_members(due, scratch, self._session.settings.extract):
            if members:
                keep_only_members(self._connection, file.uri, (member.uri for member in members))
            yield from map(self._document, self._due(self._homes_first(members)))
            # An archive comes after its files, so that it is known only once they all are.
            yield Document(file, "archive") if members else self._document(file)

    def is_due(self, file: File) -> bool:
        if failure := stored.failure_at(self._connection, file.uri):
            return failure.sha256 != file.sha256 or self._is_worth_another_try(failure)
        known = stored.document_with(self._connection, file.sha256)
        if known is None:
            return True
        if known.status == "archive":
            seen = stored.location(self._connection, file.uri)
            members = (
                File(m.uri, Path(), m.sha256 or None, archive=file.uri)
                for m in stored.archive_members(self._connection, file.uri)
            )
            return seen is None or seen.sha256 != file.sha256 or any(map(self._is_due_member, members))
        if known.source_id:
            if known.uri != file.uri:
                self.with_copies.add(file.archive or file.uri)
            return not self._sources.is_in_place(known, file.uri)
        if known.status == "needs_ocr":
            return self._is_worth_another_try(known)
        return self._forced and known.status == "not_paper"

    def identified(self, file: File) -> File:
        """A file whose size and times are as they were is not read again for its hash."""
        if file.problem or file.sha256:
            return file
        try:
            status = file.path.stat()
            stamp = None if file.archive else f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            seen = stored.location(self._connection, file.uri)
            return file._replace(
                sha256=seen.sha256 if seen and stamp and seen.stamp == stamp else sha256_of(file.path), stamp=stamp
            )
        except OSError as error:
            return file._replace(problem=cause_of(error))

    def _due(self, files: Iterable[File]) -> Iterator[File]:
        for file in map(self.identified, files):
            if self.is_due(file):
                yield file
                continue
            note_location(self._connection, file.uri, file.sha256, file.stamp, file.archive)
            self._mend_copy(file)
            file.discard()
            self._session.report.documents["unchanged"] += 1

    def _is_due_member(self, member: File) -> bool:
        return self.is_due(member) or bool(member.sha256 and not kept_path(self._session.files, member.sha256).exists())

    def _is_worth_another_try(self, row: AnyRow) -> bool:
        return self._retry or row.limits != self._session.limits

    def _mend_copy(self, file: File) -> None:
        """Only what is missing or cut short is noticed here. `citedb check` reads the copies."""
        copy = kept_path(self._session.files, file.sha256 or "")
        if not file.sha256 or not file.path.is_file():
            return
        if not copy.exists() or copy.stat().st_size != file.path.stat().st_size:
            known = stored.document_with(self._connection, file.sha256)
            if file.archive or (known and known.resolver):
                keep(self._session.files, file.path)

    def _document(self, file: File) -> Document:
        if file.problem:
            return Document(file, "failed", file.problem, file.is_passing)
        known = stored.document_with(self._connection, file.sha256)
        if known and known.status not in ("not_paper", "needs_ocr"):
            self._mend_copy(file)
            return Document(file, "copy")
        document = Document(file, "unread", forced=self._forced, encoding=self._session.settings.extract.encoding)
        try:
            document.format = detect(file.path)
        except (InputError, OSError) as error:
            document.fail(error)
        return document

    def _homes_first(self, files: Sequence[File]) -> list[File]:
        """So that a source gets its next version before a copy of that can become a source of its own."""
        return sorted(files, key=lambda file: file.uri not in self._homes)

    def _counted_off(self, files: Sequence[File]) -> Iterator[File]:
        for done, file in enumerate(files):
            self._session.progress.show("Reading files", done, len(files))
            yield file
