"""Which source a bibliography or reference list is a version of.

A source lives at one path, and whatever is saved there is its next version. A file with the present content of a
source is a copy, and counts for nothing until the two differ. A source follows its content when its file is renamed.
"""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import nsmallest
from pathlib import Path

from sqlalchemy import Connection

from citedb.store.bulk import AnyRow
from citedb.store.files import kept_path, sha256_of
from citedb.store.read import documents as stored
from citedb.store.write.documents import add_marks, add_source, move_source

from .documents import Document
from .files import File, is_url
from .identity import unnumbered

_STORED_MARKS, _SOUGHT_MARKS = 16, 512
"""The lowest hashes of a source's entries are among the lowest of a version that has grown many times over."""


class Sources:
    def __init__(self, connection: Connection, files: Sequence[File], copies: Path) -> None:
        """`files` are all those of the run, and `copies` is the folder of the kept ones."""
        self._connection, self._files, self._copies = connection, files, copies
        self._uris = {file.uri for file in files}

    def present_version(self, source_id: int | None) -> AnyRow | None:
        versions = stored.versions(self._connection, source_id) if source_id else []
        return versions[-1] if versions and versions[-1].status != "superseded" else None

    def is_in_place(self, twin: AnyRow, uri: str) -> bool:
        """Whether a file that has the present content of a source changes nothing."""
        own = stored.source_at(self._connection, uri)
        return own == twin.source_id or not (self.present_version(own) or self._has_gone(twin.source_id))

    def place_copy(self, twin: AnyRow, uri: str) -> int | None:
        """Gives the source that the copy has overwritten, if there is one."""
        own = stored.source_at(self._connection, uri)
        if own == twin.source_id:
            return None
        overwritten = self.present_version(own)
        if overwritten and (aside := self._found_elsewhere(overwritten, twin.source_id)):
            move_source(self._connection, overwritten.source_id, aside)
            overwritten = None
        if self._has_gone(twin.source_id):
            move_source(self._connection, twin.source_id, uri)
        return overwritten.source_id if overwritten else None

    def source_of(self, document: Document) -> int:
        """For content that no source has at present."""
        connection, uri, marks = self._connection, document.file.uri, set(_marks_in(document))
        source = stored.source_at(connection, uri)
        before = self.present_version(source)
        # The old file was renamed, and a new one has taken its name.
        if before and (aside := self._found_elsewhere(before)) and not _keeps_most(self.marks_of(before), marks):
            move_source(connection, before.source_id, aside)
            source = None
        if source is None and (source := self._renamed_and_edited(marks, document.file)):
            move_source(connection, source, uri)
        source = source or add_source(connection, uri)
        self.mark(source, marks)
        return source

    def mark(self, source_id: int, marks: Iterable[int]) -> None:
        add_marks(self._connection, source_id, nsmallest(_STORED_MARKS, marks))

    def marks_of(self, version: AnyRow) -> set[int]:
        lists = (
            row.id for row in stored.lists_of(self._connection, version.source_id) if row.document_id == version.id
        )
        holdings = stored.holdings_of(self._connection, version.source_id)
        marks = {_mark(text) for _, text in stored.listed_texts(self._connection, lists)}
        return marks | {holding.digest % 2**32 for holding in holdings if holding.document_id == version.id}

    def list_grown_into(self, paper: Document) -> int | None:
        """The list at the same path whose entries a paper cites: a draft, before it had a title and a text."""
        before = self.present_version(stored.source_at(self._connection, paper.file.uri))
        return (
            before.source_id
            if before and _keeps_most(self.marks_of(before), set(map(_mark, paper.mentions.text)))
            else None
        )

    def _renamed_and_edited(self, marks: set[int], file: File) -> int | None:
        for source in stored.sources_marked(self._connection, nsmallest(_SOUGHT_MARKS, marks)):
            last = self.present_version(source)
            if (
                last
                and (self._has_gone(source) or _is_same(last.uri, file))
                and _keeps_most(self.marks_of(last), marks)
            ):
                return source
        return None

    def _has_gone(self, source_id: int) -> bool:
        uri = stored.source_homes(self._connection, [source_id])[source_id]
        if uri is None or is_url(uri):
            return uri is None
        seen = stored.location(self._connection, uri)
        outer = seen.archive if seen and seen.archive else uri
        return not (outer in self._uris or is_url(outer) or os.path.exists(outer))  # noqa: PTH110

    def _found_elsewhere(self, version: AnyRow, swapped_with: int | None = None) -> str | None:
        """A file of this run that has the version's content and is no other source's."""
        with suppress(OSError):
            for file in self._by_size[kept_path(self._copies, version.sha256).stat().st_size]:
                is_free = stored.source_at(self._connection, file.uri) in (None, swapped_with)
                if is_free and sha256_of(file.path) == version.sha256:
                    return file.uri
        return None

    @cached_property
    def _by_size(self) -> defaultdict[int, list[File]]:
        files = defaultdict(list)
        for file in self._files:
            with suppress(OSError):
                files[file.path.stat().st_size].append(file)
        return files


def renamed_lists(connection: Connection, document: Document, known: dict[str, int]) -> dict[str, int]:
    """The new names in a file of several lists, each with the id of a list that it has lost and that this continues."""
    lost = {known[name] for name in known.keys() - set(document.list_names)}
    if not lost or known.keys() >= set(document.list_names):
        return {}
    old: defaultdict[int, set[int]] = defaultdict(set)
    new: defaultdict[int, set[int]] = defaultdict(set)
    for list_id, text in stored.listed_texts(connection, lost):
        old[list_id].add(_mark(text))
    for number, text in document.mentions[document.mentions.list_id > 0].rows("list_id", "text"):
        new[number].add(_mark(text))
    owner = {mark: list_id for list_id, marks in old.items() for mark in marks}
    renamed = {}
    for number, name in enumerate(document.list_names, 1):
        for list_id in sorted({owner[mark] for mark in new[number] & owner.keys()}) if name not in known else ():
            if list_id in old and name not in renamed and _keeps_most(old[list_id], new[number]):
                renamed[name] = list_id
                del old[list_id]
    return renamed


def _is_same(uri: str, file: File) -> bool:
    """Whether a source's own file has changed to this content, as when it is reached through a link."""
    with suppress(OSError):
        return Path(uri).stat().st_size == file.path.stat().st_size and sha256_of(Path(uri)) == file.sha256
    return False


def _keeps_most(old: set[int], new: set[int]) -> bool:
    return 2 * len(old & new) > len(old)


def _mark(text: str | None) -> int:
    return zlib.crc32(unnumbered(text).encode())


def _marks_in(document: Document) -> Iterable[int]:
    mentions = document.mentions
    yield from map(_mark, mentions.text[(mentions.list_id > 0) & (mentions.kind == "reference")])
    yield from (identity.digest % 2**32 for identity in document.identities.values())
