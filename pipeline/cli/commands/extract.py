"""`citedb extract`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from citedb.records import family_name, year_of

from ..output import print_json, print_rows
from .options import Config, Encoding, Set, Workers, settings_from

_COLUMNS = ("file", "status", "title or reason", "authors", "year", "references")
_AUTHORS_NAMED = 3


def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Documents, archives or folders.")],
    format: Annotated[
        Literal["table", "csv", "jsonl"], typer.Option("--format", help="jsonl has everything; the others a summary.")
    ] = "table",
    force_paper: Annotated[bool, typer.Option("--force-paper", help="Read every document as a paper.")] = False,
    encoding: Encoding = None,
    workers: Workers = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Read the header and the references of documents, with no database.

    Example: citedb extract paper.pdf --format jsonl
    """
    from ...tools.extracting import extract_rows

    rows = extract_rows(files, settings_from(config, overrides, encoding=encoding, workers=workers), force_paper)
    if format == "jsonl":
        for row in rows:
            print_json(row)
    else:
        print_rows(_COLUMNS, map(_summary, rows), format)


def _summary(row: dict[str, Any]) -> tuple[object, ...]:
    header = row["header"]
    names = [family_name(name) for name in header.get("author", ())]
    authors = ", ".join(names[:_AUTHORS_NAMED]) + " et al." * (len(names) > _AUTHORS_NAMED)
    count = len(row["references"]) if row["status"] in ("paper", "list") else None
    return row["file"], row["status"], header.get("title") or row["reason"], authors, year_of(header), count
