"""Documents to result rows, each read in the sandbox, with no database."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from citedb.errors import InputError
from citedb.extract.result import Extraction
from citedb.formats.detect import detect
from citedb.settings.root import Settings

from ..reading.files import File, files_below, with_members
from ..workers.extraction import Task, extract_documents
from ..workers.scratch import scratch_folder

Row: TypeAlias = dict[str, Any]

_BATCH_REFERENCES = 500
_BATCH_DOCUMENTS = 20


def extract_rows(paths: Iterable[Path], settings: Settings, force_paper: bool = False) -> Iterator[Row]:
    """A row for each file, each file below a folder and each member of an archive, in order."""
    with scratch_folder() as scratch:
        files: deque[File] = deque()

        def tasks() -> Iterator[Task | None]:
            for file, members in with_members(
                chain.from_iterable(map(files_below, paths)), scratch, settings.extract, "/"
            ):
                for each in map(_unless_bibliography, members or [file]):
                    files.append(each)
                    yield None if each.problem else Task(each.path, force_paper, settings.extract.encoding)

        batch: list[Row] = []
        for found in extract_documents(tasks(), settings, settings.workers):
            file = files.popleft()
            file.discard()
            batch.append(_row(file.uri, Extraction("failed", file.problem) if file.problem else found))
            if len(batch) >= _BATCH_DOCUMENTS or sum(len(row["references"]) for row in batch) >= _BATCH_REFERENCES:
                yield from _with_records(batch, settings)
                batch = []
        yield from _with_records(batch, settings)


def _unless_bibliography(file: File) -> File:
    """Read as a document, a bibliography file would give a paper with some of its lines as references."""
    with suppress(InputError):
        if not file.problem and file.path.is_file() and (format := detect(file.path)):
            if format.startswith("unknown"):
                return file._replace(problem=f"it is data, not a document ({format})")
            return file._replace(problem=f"it is a bibliography file ({format}); `citedb ingest` reads it")
    return file


def _row(name: str, found: Extraction) -> Row:
    references = [
        {"text": reference.text, "record": {}, "contexts": [context._asdict() for context in reference.contexts]}
        for reference in found.references
    ]
    outcome = {"is_paper": found.status == "paper", "status": found.status, "reason": found.reason}
    return {"file": name, **outcome, "header": found.header, "references": references}


def _with_records(rows: list[Row], settings: Settings) -> list[Row]:
    references = [(source, reference) for source, row in enumerate(rows) for reference in row["references"]]
    if references:
        from .parsing import parse_rows

        texts = ({"text": reference["text"], "source": source} for source, reference in references)
        for (_, reference), parsed in zip(references, parse_rows(texts, model=settings.segment.model), strict=True):
            reference["record"] = parsed["record"]
    return rows
