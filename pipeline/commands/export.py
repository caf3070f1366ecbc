"""Papers and graphs in the formats of other tools."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from citedb.errors import UsageError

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
    from citedb.store.database import reading
    from citedb.store.files import files_folder

    from .. import exporting
    from ..output import counted, note

    output = None if output == Path("-") else output
    chosen = format or exporting.format_for(output, wants_graph=graph is not None)
    if graph and chosen not in exporting.GRAPH_WRITERS:
        raise UsageError(f"--graph needs one of the formats {', '.join(exporting.GRAPH_WRITERS)}")
    targets = exporting.targets_for(output, chosen)
    settings = settings_from(config, overrides, db=db)
    own = files_folder(settings.db, settings.files), config or Path("config.yaml")
    with reading(settings.db) as connection:
        for target in targets:
            exporting.refuse_to_overwrite(connection, target, settings.db, own)
        ids = exporting.chosen_ids(connection, query, search, min_citations)
        if chosen in exporting.GRAPH_WRITERS:
            network = exporting.graph_of(connection, ids, graph or "citation", max_links)
            exporting.write_files([partial(write, network) for write in exporting.GRAPH_WRITERS[chosen]], targets)
            written = f"{counted(len(network.nodes), 'paper')} and {counted(len(network.edges), 'link')}"
            if not network.directed and len(network.edges) == max_links:
                note("Only the strongest links are kept; raise --max-links or --min-citations to choose otherwise.")
        else:
            exporting.write_files([exporting.paper_writer(connection, ids, chosen)], targets)
            written = counted(len(ids), "paper")
    note(f"Wrote {written}{' to ' if targets else ''}{' and '.join(map(str, targets))}.")
