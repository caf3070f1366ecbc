"""Reads the input of `citedb parse` in batches, each as soon as it has arrived."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import orjson

from citedb.errors import InputError
from citedb.formats import jsonl, readers
from citedb.formats.detect import detect
from citedb.formats.entry import Outcome, Problem
from citedb.records.encoding import decode, text_stream
from citedb.records.signatures import NOT_TEXT, office_kind
from citedb.settings.root import Settings

_CHUNK_BYTES = 1 << 17
_LONGEST_LINE = 1 << 20
_HOLD_STRINGS = ("bbl", "csv", "csl-json", "unknown-json", "unknown-xml")
_JSON_ROW = re.compile(r'\s*\{\s*"')


def read_batches(path: Path | None, settings: Settings) -> Iterator[list[dict[str, Any]]]:
    """Rows with `id`, `text` and perhaps `source`, or with `id` and `error`. None is standard input."""
    try:
        if path is None:
            yield from _line_rows(cast(io.BufferedReader, sys.stdin.buffer), settings.extract.encoding, is_json=False)
        else:
            yield from _file_rows(path, settings)
    except InputError as error:
        raise InputError(f"{path or 'standard input'}: {error}") from error


def _file_rows(path: Path, settings: Settings) -> Iterator[list[dict[str, Any]]]:
    format = detect(path) if path.is_file() else None
    if format in _HOLD_STRINGS:
        rows = map(_row, readers.read(path, format, settings.extract.encoding), range(1, sys.maxsize))
        yield from iter(lambda: list(islice(rows, 1000)), [])
    elif format is None and path.is_file() and office_kind(path):
        yield _document_rows(path, settings)
    elif format in (None, "jsonl"):
        with path.open("rb") as stream:
            yield from _line_rows(stream, settings.extract.encoding, is_json=format == "jsonl")
    else:
        raise InputError(f"holds records ({format}), not reference strings; `citedb ingest` reads it")


def _document_rows(path: Path, settings: Settings) -> list[dict[str, Any]]:
    from ..workers.extraction import Task, extract_documents

    (found,) = extract_documents([Task(path, force_paper=False, encoding=None)], settings, workers=1)
    if found.status == "not_paper":
        (found,) = extract_documents([Task(path, force_paper=True, encoding=None)], settings, workers=1)
    if not found.references:
        raise InputError(found.reason or "no references were found in it")
    return [{"id": number, "text": each.text, "source": ""} for number, each in enumerate(found.references, 1)]


def _line_rows(stream: io.BufferedReader, encoding: str | None, is_json: bool) -> Iterator[list[dict[str, Any]]]:
    count, is_first = 0, True
    for lines in _lines(stream, encoding):
        filled = [(number, line) for number, line in enumerate(lines, count + 1) if line and not line.isspace()]
        count += len(lines)
        if is_first and filled:
            is_json, is_first = is_json or bool(_JSON_ROW.match(filled[0][1])), False
        if is_json:
            yield [_json_row(number, line) for number, line in filled]
        else:
            yield [{"id": number, "text": line, "source": ""} for number, line in filled]


def _lines(stream: io.BufferedReader, encoding: str | None) -> Iterator[list[str]]:
    """Whole lines, of which an endless one is cut. Unlike a file object, this never waits with lines in hand."""
    newlines, pending = io.IncrementalNewlineDecoder(None, translate=True), ""
    for text in _texts(stream, encoding):
        *lines, pending = (pending + newlines.decode(text)).split("\n")
        pending = pending[: _LONGEST_LINE + 1]
        yield lines
    yield (pending + newlines.decode("", final=True)).split("\n")


def _texts(stream: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    """A file is judged as a whole, and a pipe as its lines arrive."""
    head = stream.read1(_CHUNK_BYTES)
    chunks = chain([head], iter(lambda: stream.read1(_CHUNK_BYTES), b""))
    if head.startswith(NOT_TEXT):
        raise InputError("not a text file; `citedb extract` finds the references of a document")
    if stream.seekable():
        stream.seek(-len(head), io.SEEK_CUR)
        text = text_stream(stream, encoding)
        yield from iter(lambda: text.read(_CHUNK_BYTES), "")
        text.detach()
    elif (codec := json.detect_encoding(head)).startswith("utf-8"):
        yield from (decode(lines, encoding) for lines in _whole_lines(chunks))
    else:
        yield from codecs.iterdecode(chunks, codec, "replace")


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A pipe may stop inside a character, which would make UTF-8 look like something else."""
    pending = b""
    for chunk in chunks:
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1
        if end:
            yield pending + chunk[:end]
        pending = chunk[end:] if end else (pending + chunk)[: 4 * _LONGEST_LINE + 4]
    yield pending


def _json_row(number: int, line: str) -> dict[str, Any]:
    if len(line) > _LONGEST_LINE:
        return {"id": number, "error": f"line {number}: longer than {_LONGEST_LINE:,} characters"}
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError:
        row = None
    if isinstance(row, dict) and isinstance(row.setdefault("id", number), str | int | float | None):
        return row
    # The general reader is slower, but it mends what can be mended and names what cannot.
    entry = next(jsonl.read(io.StringIO(line)))
    return _row(entry._replace(line=number) if isinstance(entry, Problem) else entry, number)


def _row(entry: Outcome, number: int) -> dict[str, Any]:
    if isinstance(entry, Problem):
        return {"id": number, "error": f"line {entry.line}: {entry.cause}"}
    return {"id": entry.external_id or number, "text": entry.text, "source": entry.source}
