"""Reports over the database."""

from pathlib import Path
from typing import Annotated

import typer

from citedb.errors import UsageError

from ..output import print_rows
from .options import Config, Db, Person, RowFormat, Set, Venue, Years, settings_from


def report(
    name: Annotated[str | None, typer.Argument(help="Which report; leave it out to list them.")] = None,
    years: Years = None,
    venue: Venue = None,
    person: Person = None,
    paper: Annotated[str | None, typer.Option(metavar="ID", help="The paper that the report is about.")] = None,
    without_self: Annotated[bool, typer.Option("--no-self", help="Leave self-citations out.")] = False,
    by_work: Annotated[bool, typer.Option("--by-work", help="Count the versions of a work as one.")] = False,
    topics: Annotated[int, typer.Option(min=1, max=200, help="How many topics to find.")] = 12,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, help="How many rows.", show_default="20; all of years and quality"),
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")] = None,
    format: RowFormat = "table",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Answer a standard question: most cited, h-index, co-citation, topics and more.

    Example: citedb report people --years 2010-2020 --no-self
    """
    from citedb.mining.catalogue import REPORTS, analysis_of, run_report
    from citedb.mining.charts import save_chart
    from citedb.mining.question import question_for
    from citedb.store.database import reading

    if name is None:
        rows = ((known, entry.description, entry.options) for known, entry in REPORTS.items())
        print_rows(("report", "answers", "also takes"), rows, format)
        return
    if plot and "--plot" not in analysis_of(name).options:
        drawn = (known for known, entry in REPORTS.items() if "--plot" in entry.options)
        raise UsageError(f"the report {name} has no chart; these have: {', '.join(drawn)}")
    with reading(settings_from(config, overrides, db=db).db) as connection:
        limit = analysis_of(name).limit(limit)
        options = {"limit": limit, "without_self": without_self, "by_work": by_work, "topics": topics}
        answer = run_report(connection, name, question_for(connection, years, venue, person, paper, **options))
    if plot and answer.chart:
        save_chart(answer.chart, REPORTS[name].description, plot)
    print_rows(answer.columns, answer.rows, format)
