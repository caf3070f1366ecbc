"""Files -> documents with their mentions, by way of a format's reader or of extraction."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from itertools import tee
from pathlib import Path
from typing import Any

from citedb.errors import InputError, cause_of, is_passing
from citedb.extract.result import Context, Extraction
from citedb.formats.entry import Entry, Problem
from citedb.formats.readers import read
from citedb.records import Record
from citedb.records.mentions import MentionTable, as_read
from citedb.store.bulk import AnyRow, storable
from citedb.store.files import keep
from citedb.store.write.originals import Packed, packed

from ..session import Session
from ..workers.extraction import Task
from .files import File
from .identity import Identity, identify
from .list_fields import fields_from_list

_READ = "id", "citing_mention_id", "list_id", "kind", "external_id", "text", "record"


@dataclass(slots=True)
class Document:
    file: File
    status: str
    """As in the database, or else `unread`, or `copy` for content that is stored already."""
    reason: str = ""
    is_passing: bool = False
    """Whether the reason why it failed may be gone by the next run."""
    format: str | None = None
    forced: bool = False
    """A user overruled the filter."""
    encoding: str | None = None
    """The one that a user named for it."""
    again: AnyRow | None = None
    """The stored document that this is, where that is read once more."""
    mentions: MentionTable = field(default_factory=lambda: MentionTable.of([]))
    """They and their lists are numbered from 1, within the document."""
    list_names: list[str] = field(default_factory=list)
    emptied_lists: list[str] = field(default_factory=list)
    identities: dict[int, Identity] = field(default_factory=dict)
    """By row, for the entries that are there in their own right: records, and strings that are in no list."""
    originals: dict[int, Packed] = field(default_factory=dict)
    """By row."""
    contexts: list[tuple[int, Context]] = field(default_factory=list)
    """By row."""
    problems: list[Problem] = field(default_factory=list)
    deleted_pmids: list[str] = field(default_factory=list)

    @property
    def is_bibliography(self) -> bool:
        return self.status in ("bibliography", "list")

    @property
    def needs_extraction(self) -> bool:
        return self.status == "unread" and self.format is None

    def fail(self, error: Exception) -> None:
        self.status, self.reason, self.is_passing = "failed", cause_of(error), is_passing(error)


def read_documents(session: Session, documents: Iterable[Document]) -> Generator[Document, None, None]:
    """Reads those that are unread: in order, and lazily."""
    documents, ahead = tee(documents)
    extractions = session.workers.extract(
        Task(each.file.path, each.forced, each.encoding) for each in ahead if each.needs_extraction
    )
    for document in documents:
        file, is_read = document.file, document.status == "unread"
        with session.progress.stage("extract"):
            if document.needs_extraction:
                _fill_from_extraction(document, next(extractions))
            elif is_read:
                _fill_from_bibliography(document)
            _resolve_repeats(document.mentions, session.settings.segment.model)
        # A file that is set aside can be large and of no use; one from an archive has no other home.
        if is_read and (len(document.mentions) or file.archive):
            keep(session.files, file.path)
        file.discard()
        yield document


def _fill_from_extraction(document: Document, found: Extraction) -> None:
    document.status, document.reason, document.is_passing = found.status, found.reason, found.is_passing
    is_paper = found.status == "paper"
    rows: list[tuple[Any, ...]] = []
    if is_paper:
        rows.append((1, 0, 0, "header", None, storable(found.header.get("title")), as_read(found.header)))
    elif found.status == "list":
        document.list_names = [""]
    for reference in found.references:
        document.contexts += ((len(rows), context) for context in reference.contexts)
        rows.append((len(rows) + 1, is_paper, not is_paper, "reference", None, storable(reference.text), None))
    document.mentions = MentionTable.from_rows(_READ, rows)


def _fill_from_bibliography(document: Document) -> None:
    document.status, format = "bibliography", document.format or ""
    rows: list[tuple[Any, ...]] = []
    lists: dict[str, int] = {}

    def add(entry: Entry[Record], citer: int, list_name: str | None) -> None:
        record = None if entry.record is None or (entry.text and not entry.record) else as_read(entry.record)
        key, text = storable(entry.external_id), storable(entry.text)
        if not citer and (record or list_name is None):
            document.identities[len(rows)] = identify(format, key, text, entry.record if record else None, list_name)
            if entry.original:
                document.originals[len(rows)] = packed(entry.original)
        listed = 0 if list_name is None else lists.setdefault(list_name, len(lists) + 1)
        rows.append(
            (len(rows) + 1, citer, listed, "record" if record and not citer else "reference", key, text, record)
        )

    try:
        for entry in read(document.file.path, format, document.encoding):
            if isinstance(entry, Problem):
                document.problems.append(entry)
                continue
            if entry.is_deleted:
                document.deleted_pmids.append(entry.external_id or "")
                continue
            add(entry, 0, storable(entry.source))
            citer = len(rows)
            for reference in entry.references:
                add(reference, citer, None)
    except (InputError, OSError) as error:
        if not rows or is_passing(error):
            document.problems = []
            document.fail(error)
            return
        document.problems.append(Problem(0, f"the rest of the file could not be read: {error}"))
    document.mentions, document.list_names = MentionTable.from_rows(_READ, rows), list(lists)
    if document.problems and not rows:
        line, cause = document.problems[0]
        document.status, document.reason, document.problems = "failed", f"line {line}: {cause}", []


def _resolve_repeats(mentions: MentionTable, model: Path | None) -> None:
    """Notes what a dash, "idem" or "ibid." stands for, while the order of each list is still known."""
    lists: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for row, (citer, list_id, record) in enumerate(mentions.rows("citing_mention_id", "list_id", "record")):
        if record is None and (citer or list_id):
            lists[citer, list_id].append(row)
    for rows in lists.values():
        inherited = fields_from_list([text or "" for text in mentions.text[rows]], model)
        mentions.inherited[rows] = [as_read(fields) if fields else None for fields in inherited]
