"""Files -> documents, by way of a format's reader or of extraction."""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import orjson

from citedb.errors import InputError
from citedb.extract.archives import is_archive, unpack
from citedb.extract.result import Extraction
from citedb.formats.detect import detect
from citedb.formats.entry import Entry, Problem
from citedb.formats.readers import read
from citedb.records import Record
from citedb.store.bulk import storable
from citedb.store.files import keep
from citedb.store.write.incoming import Document, Sighting

from ..session import Session
from .list_fields import fields_from_list
from .sources import Source


class Task(NamedTuple):
    """A file to read, or a document that needs no reading."""

    document: Document
    path: Path | None = None

    @property
    def needs_extraction(self) -> bool:
        return self.path is not None and self.document.format is None


def read_documents(
    session: Session, sources: Iterable[Source], admit: Callable[[Source], Task | None]
) -> Generator[Document, None, None]:
    """In order, and lazily. `admit` gives the task for a file, or None if it is known already."""
    with tempfile.TemporaryDirectory(prefix="citedb-") as scratch:
        tasks, ahead = tee(_tasks(session, sources, admit, Path(scratch)))
        files = ((task.path, task.document.forced) for task in ahead if task.path and task.needs_extraction)
        extractions = session.workers.extract(files)
        for task in tasks:
            document, path = task
            with session.progress.stage("extract"):
                if task.needs_extraction:
                    _fill_from_extraction(document, next(extractions))
                elif path:
                    _fill_from_bibliography(document, path)
                _resolve_repeats(document, session.settings.segment.model)
            # A file that is set aside can be large and of no use; one from an archive has no other home.
            is_unpacked = path is not None and path.is_relative_to(scratch)
            if path and (document.sightings or is_unpacked):
                keep(session.files, path)
            if path and is_unpacked:
                path.unlink()
            yield document


def _tasks(
    session: Session, sources: Iterable[Source], admit: Callable[[Source], Task | None], scratch: Path
) -> Iterator[Task]:
    for source in sources:
        if (task := admit(source)) is None:
            continue
        document, path = task
        members = []
        try:
            if path and is_archive(path):
                members = unpack(path, scratch, session.settings.extract)
                document.status, path = "archive", None
            elif path:
                document.format = detect(path)
        except (InputError, OSError) as error:
            _fail(document, error)
            path = None
        inside = (
            Source(f"{source.uri}!{storable(name)}", file or scratch, None, why or None, True)
            for name, file, why in members
        )
        yield from _tasks(session, inside, admit, scratch)
        # An archive comes after its files, so that it is known only once they all are.
        yield Task(document, path)


def _fail(document: Document, error: Exception) -> None:
    document.status, document.reason = "failed", getattr(error, "strerror", None) or str(error)


def _fill_from_extraction(document: Document, extraction: Extraction) -> None:
    document.status, document.reason = extraction.status, extraction.reason
    if extraction.status == "paper":
        document.sightings.append(Sighting("header", extraction.header.get("title"), _json(extraction.header)))
        cited = (Sighting("reference", r.text, is_cited=True, contexts=r.contexts) for r in extraction.references)
        document.sightings += cited
    elif extraction.status == "list":
        document.sightings += (Sighting("reference", r.text, source="") for r in extraction.references)


def _fill_from_bibliography(document: Document, path: Path) -> None:
    document.status = "bibliography"
    try:
        for entry in read(path, document.format or ""):
            if isinstance(entry, Problem):
                document.problems.append(entry)
            else:
                document.sightings.append(_sighting(entry, is_cited=False))
                document.sightings += (_sighting(reference, is_cited=True) for reference in entry.references)
    except (InputError, OSError) as error:
        if not document.sightings:
            _fail(document, error)
            return
        document.problems.append(Problem(0, f"the rest of the file could not be read: {error}"))
    if document.problems and not document.sightings:
        line, cause = document.problems[0]
        document.status, document.reason, document.problems = "failed", f"line {line}: {cause}", []


def _sighting(entry: Entry, is_cited: bool) -> Sighting:
    record = None if entry.record is None or (entry.text and not entry.record) else _json(entry.record)
    source = None if is_cited or entry.source is None else sys.intern(entry.source)
    return Sighting(
        "record" if record and not is_cited else "reference",
        entry.text,
        record,
        None,
        entry.external_id,
        source,
        is_cited,
    )


def _json(record: Record) -> bytes:
    # orjson's result keeps the capacity of its buffer, which is several times the size of a record.
    return bytes(memoryview(orjson.dumps(record, option=orjson.OPT_SORT_KEYS)))


def _resolve_repeats(document: Document, model: Path | None) -> None:
    """Notes what a dash, "idem" or "ibid." stands for, while the order of each list is still known."""
    sightings = document.sightings
    lists: defaultdict[str | int, list[int]] = defaultdict(list)
    citer = 0
    for place, sighting in enumerate(sightings):
        citer = citer if sighting.is_cited else place
        if sighting.record is None and (sighting.is_cited or sighting.source is not None):
            lists[citer if sighting.source is None else sighting.source].append(place)
    for places in lists.values():
        inherited = fields_from_list([sightings[place].text or "" for place in places], model)
        for place, fields in zip(places, inherited, strict=True):
            if fields:
                sightings[place] = sightings[place]._replace(inherited=_json(fields))
