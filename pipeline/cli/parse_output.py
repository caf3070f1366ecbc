"""Prints the results of `citedb parse`."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import orjson

from citedb.records import Record, as_record
from citedb.records.display import family_first, value_text

from .output import note, print_json, say

_NAME_WIDTH = 18


def print_results(batches: Iterable[list[dict[str, Any]]], format: str) -> None:
    if format in ("csl-json", "bibtex", "ris"):
        from citedb.formats.writers import Paper, bibtex, write

        papers = map(Paper, _records(chain.from_iterable(batches)))
        (bibtex.write_for_citing if format == "bibtex" else partial(write, format))(papers, sys.stdout)
        sys.stdout.flush()
        return
    for rows in batches:
        if format == "jsonl" and not sys.stdout.isatty():
            # Each result of orjson holds a buffer of kilobytes, so none is kept.
            lines = bytearray()
            for row in rows:
                lines += orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            sys.stdout.buffer.write(lines)
        else:
            for row in rows:
                (print_json if format == "jsonl" else _print_table)(row)
        sys.stdout.flush()


def _records(rows: Iterable[dict[str, Any]]) -> Iterator[Record]:
    """These formats have no place for a failure, so it goes to standard error."""
    for row in rows:
        if "error" in row:
            note(f"citedb: row {row['id']} is left out: {row['error']}")
        else:
            yield as_record({"id": row["id"], **row["record"]}) if isinstance(row["id"], str) else row["record"]


def _print_table(row: dict[str, Any]) -> None:
    """The string, a line for each field, and for each alternative the fields in which it differs."""
    width = max(shutil.get_terminal_size((100, 24)).columns, 2 * _NAME_WIDTH)
    say(textwrap.fill(f"{row['id']}  {row['text']}", width, subsequent_indent="  "))
    best = _cells(row["record"])
    lines = [*best.items(), ("error", row["error"]) if "error" in row else ("confidence", f"{row['confidence']:.2f}")]
    for rank, alternative in enumerate(row["alternatives"], 2):
        cells = _cells(alternative["record"])
        lines.append((f"reading {rank}", f"probability {alternative['probability']:.2g}"))
        lines += [(f"  {key}", cells.get(key, "-")) for key in cells | best if cells.get(key) != best.get(key)]
    for name, value in lines:
        indent = f"  {name} ".ljust(_NAME_WIDTH + 2)
        say(textwrap.fill(value, width, initial_indent=indent, subsequent_indent=" " * len(indent)))
    say()


def _cells(record: Record) -> dict[str, str]:
    custom = record.get("custom", {})
    cells = {key: _cell(value) for key, value in (record | custom).items() if key not in ("custom", "et-al")}
    if custom.get("et-al") and "author" in cells:
        cells["author"] += "; et al."
    return cells


def _cell(value: Any) -> str:
    return "; ".join(map(family_first, value)) if isinstance(value, list) else value_text(value)
