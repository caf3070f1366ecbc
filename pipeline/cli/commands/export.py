"""Papers and graphs in the formats of other tools."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import Config, Db, Set, settings_from

Format = Literal["bibtex", "ris", "csl-json", "csv", "jsonl", "graphml", "pajek", "vosviewer"]
GraphKind = Literal["citation", "cocitation", "coupling"]


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write.", show_default="standard output")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="What to write.", show_default="by the file's extension, or bibtex")
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="SQL", help="Only the papers whose ids this selects.")] = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="Only the papers with these words.")] = None,
    min_citations: Annotated[int, typer.Option(min=0, max=10**9, help="Only papers cited at least this often.")] = 0,
    graph: Annotated[GraphKind | None, typer.Option(help="What links two papers.", show_default="citation")] = None,
    max_links: Annotated[int, typer.Option(min=1, help="The strongest co-citation or coupling links kept.")] = 10**6,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Write papers for a reference manager, or their graph for a network tool.

    Example: citedb export --search "random fields" -o fields.bib
    """
    from ...tools import exporting
    from ..output import counted, note

    done = exporting.export(
        settings_from(config, overrides, db=db),
        None if output == Path("-") else output,
        format=format,
        query=query,
        search=search,
        min_citations=min_citations,
        graph=graph,
        max_links=max_links,
        config=config,
    )
    if done.only_strongest:
        note("Only the strongest links are kept; raise --max-links or --min-citations to choose otherwise.")
    links = "" if done.links is None else f" and {counted(done.links, 'link')}"
    files = f" to {' and '.join(map(str, done.files))}" if done.files else ""
    note(f"Wrote {counted(done.papers, 'paper')}{links}{files}.")
