"""What only the files can give again: the kept copies, and the records that were read from them."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from citedb.store.files import MEMBER_MARK, keep, kept_path, sha256_of
from citedb.store.read import damage
from citedb.store.read.damaged_records import entries_of
from citedb.store.read.documents import documents_by_id
from citedb.store.write.repairs import restore_reading

from ..ingest.reprocessing import stored_documents
from ..reading.documents import Document, read_documents
from ..reading.files import File, with_members
from ..reading.identity import unnumbered
from ..session import Session
from ..workers.scratch import scratch_folder
from .finding import damaged_copies


def mend_copies(session: Session, connection: Connection) -> None:
    """From any place that has had the content and still has, or from an archive there."""
    wanted = set(damaged_copies(connection, session.files))
    places, archives = damage.places_of(connection, wanted), damage.archives(connection)
    outer = {uri[:end] for uri in places for end, mark in enumerate(uri) if mark == MEMBER_MARK}
    hashes = {row.sha256 for row in archives if row.uri in outer}
    paths = {*map(Path, places | outer | damage.places_of(connection, hashes))}
    paths.update(kept_path(session.files, sha256) for sha256 in hashes)
    with scratch_folder() as scratch:
        files = (File(str(path), path) for path in sorted(paths) if wanted and os.path.isfile(path))  # noqa: PTH113
        for file, members in with_members(files, scratch, session.settings.extract):
            for each in file, *members:
                with suppress(OSError):
                    if (sha256 := sha256_of(each.path)) in wanted:
                        keep(session.files, each.path)
                        wanted.remove(sha256)
                each.discard()


def read_records_again(session: Session, connection: Connection, damaged: set[int]) -> None:
    """Unlike a reprocess, this changes no other mention and does not go by what a damaged one says."""
    rows = documents_by_id(
        connection, {row.document_id for row in damage.places_of_mentions(connection, "id", damaged)}
    )
    for document in read_documents(session, stored_documents(session, rows, forced=False)):
        unclaimed = _entries_in(document)
        entries = entries_of(connection, document.again.id) if document.again else []
        for i, digest, key, kind, text, is_parsed, *stored in sorted(entries, key=lambda entry: entry.id in damaged):
            alike = unclaimed[digest or key, kind, unnumbered(text)]
            record, inherited = (data.encode() if isinstance(data, str) else data for data in stored)
            if i in damaged and alike:
                restore_reading(connection, i, *alike.pop(0))
            elif (content := (None if is_parsed else record, inherited)) in alike:
                alike.remove(content)


def _entries_in(document: Document) -> defaultdict[object, list[tuple[bytes | None, bytes | None]]]:
    entries: defaultdict[object, list[tuple[bytes | None, bytes | None]]] = defaultdict(list)
    rows = document.mentions.rows("id", "citing_mention_id", "external_id", "kind", "text", "record", "inherited")
    for number, citer, key, kind, text, record, inherited in rows:
        identity = document.identities.get((citer or number) - 1)
        digest = identity and identity.digest
        for sign in {digest, key or digest}:
            entries[sign, kind, unnumbered(text)].append((record, inherited))
    return entries
