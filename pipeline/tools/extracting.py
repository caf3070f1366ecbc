"""Documents to result rows, each read in the sandbox, with no database."""

import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from citedb.errors import InputError
from citedb.extract.archives import is_archive, unpack
from citedb.extract.result import Extraction
from citedb.formats.detect import detect
from citedb.settings.extract import ExtractSettings
from citedb.settings.root import Settings

from ..workers.extraction import extract_documents

Row: TypeAlias = dict[str, Any]

_BATCH_REFERENCES = 500
_BATCH_DOCUMENTS = 20


class _File(NamedTuple):
    name: str
    path: Path | None
    problem: str = ""
    last_of: Path | None = None
    """The folder of an unpacked archive that is no longer needed after this file."""


def extract_rows(paths: Iterable[Path], settings: Settings, force_paper: bool = False) -> Iterator[Row]:
    """A row for each file, each file below a folder and each member of an archive, in order."""
    with tempfile.TemporaryDirectory() as folder:
        files: deque[_File] = deque()

        def tasks() -> Iterator[tuple[Path | None, bool]]:
            for file in chain.from_iterable(_files(path, Path(folder), settings.extract) for path in paths):
                files.append(file)
                yield file.path, force_paper

        batch: list[Row] = []
        for found in extract_documents(tasks(), settings, settings.workers):
            file = files.popleft()
            if file.last_of:
                shutil.rmtree(file.last_of)
            batch.append(_row(file.name, found if file.path else Extraction("failed", file.problem)))
            if len(batch) >= _BATCH_DOCUMENTS or sum(len(row["references"]) for row in batch) >= _BATCH_REFERENCES:
                yield from _with_records(batch, settings)
                batch = []
        yield from _with_records(batch, settings)


def _document(name: str, path: Path | None, problem: str, last_of: Path | None = None) -> _File:
    """Read as a document, a bibliography file would give a paper with some of its lines as references."""
    with suppress(InputError):
        if path and path.is_file() and (format := detect(path)):
            return _File(name, None, f"it is a bibliography file ({format}); `citedb ingest` reads it", last_of)
    return _File(name, path, problem, last_of)


def _files(path: Path, folder: Path, settings: ExtractSettings) -> Iterator[_File]:
    from ..ingest.sources import files_below

    for source in files_below(path, set()):
        if source.problem or not is_archive(source.path):
            yield _document(source.uri, None if source.problem else source.path, source.problem or "")
            continue
        into = Path(tempfile.mkdtemp(dir=folder))
        try:
            members = unpack(source.path, into, settings)
        except InputError as error:
            yield _File(source.uri, None, str(error), into)
            continue
        for member in members:
            yield _document(
                f"{source.uri}/{member.name}", member.path, member.problem, into if member is members[-1] else None
            )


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
