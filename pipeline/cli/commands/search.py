"""Full-text search."""

from typing import Annotated

import typer

from ..output import note, print_rows
from .options import Config, Db, Limit, Person, RowFormat, Set, Venue, Years, settings_from


def search(
    words: Annotated[list[str], typer.Argument(help="Words of a title, author, venue, abstract, year or DOI.")],
    years: Years = None,
    venue: Venue = None,
    person: Person = None,
    limit: Limit = 20,
    format: RowFormat = "table",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Find papers by their words, best first.

    Example: citedb search lafferty random fields
    """
    from citedb.store.read.details import BRIEF

    from ... import api
    from ..display import print_papers

    address = settings_from(config, overrides, db=db).db
    found = api.search(" ".join(words), address, years=years, venue=venue, person=person, limit=limit)
    if format != "table":
        print_rows([column.name for column in BRIEF], (list(paper.values()) for paper in found), format)
    elif found:
        print_papers(found)
    else:
        note("No paper has all of these words.")
