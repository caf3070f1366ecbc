"""Reading the database."""

import sys
from typing import Annotated

import typer

from ..output import note, print_json, print_rows
from .options import Config, Db, DetailFormat, RowFormat, Set, settings_from


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT statement, or - to read it from standard input.")],
    format: RowFormat = "table",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Run a read-only query.

    Example: citedb sql "SELECT title, n_citations FROM papers ORDER BY n_citations DESC LIMIT 10"
    """
    from citedb.store.database import reading
    from citedb.store.read.user_sql import run_query

    with reading(settings_from(config, overrides, db=db).db) as connection:
        print_rows(*run_query(connection, sys.stdin.read() if query == "-" else query), format)


def show(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="A paper (12), a mention (m12) or a document (d12, a path).")
    ],
    everything: Annotated[bool, typer.Option("--all", help="Do not cut the lists short.")] = False,
    format: DetailFormat = "table",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Show a paper with its mentions and citations, or a mention or a document.

    Example: citedb show 12
    """
    from ... import api
    from ..display import print_details

    address = settings_from(config, overrides, db=db).db
    found = api.show(name, address, limit=None) if everything else api.show(name, address)
    if name.isdecimal() and int(name) != found["id"]:
        note(f"Paper {name} has been merged into paper {found['id']}.")
    (print_details if format == "table" else print_json)(found)
