"""Reads the input of `citedb parse` in batches, each as soon as it has arrived."""

import codecs
import io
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
from citedb.records.encoding import text_stream
from citedb.records.signatures import NOT_TEXT

_CHUNK_BYTES = 1 << 17
_LONGEST_LINE = 1 << 20
_HOLD_STRINGS = ("bbl", "csv", "csl-json")
_JSON_ROW = re.compile(r'\s*\{\s*"')


def read_batches(path: Path | None) -> Iterator[list[dict[str, Any]]]:
    """Rows with `id`, `text` and perhaps `source`, or with `id` and `error`. None is standard input."""
    if path is None:
        yield from _line_rows(cast(io.BufferedReader, sys.stdin.buffer), "standard input", is_json=False)
        return
    format = detect(path) if path.is_file() else None
    if format in _HOLD_STRINGS:
        try:
            rows = map(_row, readers.read(path, format), range(1, sys.maxsize))
            yield from iter(lambda: list(islice(rows, 1000)), [])
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    elif format in (None, "jsonl"):
        with path.open("rb") as stream:
            yield from _line_rows(stream, str(path), is_json=format == "jsonl")
    else:
        raise InputError(f"{path}: holds records ({format}), not reference strings; `citedb ingest` reads it")


def _line_rows(stream: io.BufferedReader, name: str, is_json: bool) -> Iterator[list[dict[str, Any]]]:
    count, is_first = 0, True
    for lines in _lines(stream, name):
        filled = [(number, line) for number, line in enumerate(lines, count + 1) if line and not line.isspace()]
        count += len(lines)
        if is_first and filled:
            is_json, is_first = is_json or bool(_JSON_ROW.match(filled[0][1])), False
        if is_json:
            yield [_json_row(number, line) for number, line in filled]
        else:
            yield [{"id": number, "text": line, "source": ""} for number, line in filled]


def _lines(stream: io.BufferedReader, name: str) -> Iterator[list[str]]:
    """Whole lines, of which an endless one is cut. Unlike a file object, this never waits with lines in hand."""
    head = stream.read1(_CHUNK_BYTES)
    if head.startswith(NOT_TEXT):
        raise InputError(f"{name}: not a text file; `citedb extract` finds the references of a document")
    # A pipe may stop inside a character, which would make UTF-8 look like something else.
    sample = text_stream(io.BytesIO(head if b"\x00" in head else head.rpartition(b"\n")[0] or head))
    decoder = codecs.getincrementaldecoder(sample.encoding)(sample.errors or "replace")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    pending = ""
    for chunk in chain([head.removeprefix(codecs.BOM_UTF8)], iter(lambda: stream.read1(_CHUNK_BYTES), b"")):
        *lines, pending = (pending + newlines.decode(chunk)).split("\n")
        pending = pending[: _LONGEST_LINE + 1]
        yield lines
    yield (pending + newlines.decode(b"", final=True)).split("\n")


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
