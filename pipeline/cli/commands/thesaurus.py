"""Thesaurus files in VOSviewer's form."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from citedb.errors import UsageError

from ..output import counted, note, say
from .options import Config, Db, Encoding, Set, settings_from

_SOME_LINES_UNUSED = 3


def thesaurus(
    action: Annotated[Literal["import", "export"], typer.Argument(help="Make decisions of a file, or a file of them.")],
    file: Annotated[Path, typer.Argument(help="With the columns `label` and `replace by`.", readable=False)],
    kind: Annotated[
        Literal["people", "venues", "institutions", "entities"], typer.Option(help="What the labels name.")
    ] = "entities",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what an import would decide.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Export the spellings that the models joined too.")] = False,
    encoding: Encoding = None,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Import or export a VOSviewer thesaurus of people, venues and institutions.

    Example: citedb thesaurus import authors.txt --dry-run
    """
    from ... import api

    if everything if action == "import" else dry_run or encoding:
        raise UsageError("--all is for an export, and --dry-run and --encoding are for an import")
    settings = settings_from(config, overrides, db=db)
    if action == "export":
        lines, left_out = api.export_thesaurus(file, kind=kind, everything=everything, settings=settings)
        note(f"Wrote {counted(lines, 'line')} to {file}.")
        if left_out:
            note(f"Left out {counted(left_out, 'label')} that several entities share.")
        if not lines and not everything:
            note("--all adds the spellings that the models joined to those that curators did.")
        return
    lines, made, unused = api.import_thesaurus(file, kind=kind, dry_run=dry_run, encoding=encoding, settings=settings)
    for decision in made:
        say(f"{'Would' if dry_run else f'Decision {decision.decision_id}:'} {decision.description}.")
    for number, cause in unused:
        say(f"Not used: {file}, line {number}: {cause}")
    held = f"{lines - len({number for number, _ in unused}):,} of {counted(lines, 'line')}"
    say(f"{held} {'would hold' if dry_run else 'hold'}, with {counted(len(made), 'new decision')}.")
    if made and not dry_run:
        say(f"`citedb undo {made[0].decision_id}-{made[-1].decision_id}` takes the import back.")
    if unused:
        raise typer.Exit(_SOME_LINES_UNUSED)
