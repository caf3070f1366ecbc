"""The commands that build the database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from citedb.errors import UsageError

from ..output import say
from ..progress import shown_progress
from .options import Config, Db, Encoding, Scheduler, Set, Workers, settings_from

if TYPE_CHECKING:
    from citedb.settings.root import Settings

    from ...report import Report

ForcePaper = Annotated[
    bool, typer.Option("--force-paper", help="Take each document for a paper, whatever the filter says.")
]
SOME_INPUTS_UNREAD = 3


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    force_paper: ForcePaper = False,
    prune: Annotated[bool, typer.Option("--prune", help="Hide the records that these files no longer have.")] = False,
    encoding: Encoding = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Read PDFs, bibliographies and reference lists into the database.

    Example: citedb ingest papers/ library.bib
    """
    from ... import api

    settings = settings_from(config, overrides, db=db, workers=workers, scheduler=scheduler)
    with shown_progress() as progress:
        report = api.ingest(
            paths, force_paper=force_paper, prune=prune, encoding=encoding, settings=settings, progress=progress
        )
    _finish(report, settings, suggest=True)


def crawl(
    urls: Annotated[list[str], typer.Argument(help="Web pages, sitemaps and OAI-PMH endpoints.")],
    workers: Workers = None,
    scheduler: Scheduler = None,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Fetch documents from web sites and ingest them.

    Example: citedb crawl https://example.org/publications/
    """
    from ... import api

    settings = settings_from(config, overrides, db=db, workers=workers, scheduler=scheduler)
    with shown_progress() as progress:
        report = api.crawl(urls, settings=settings, progress=progress)
    _finish(report, settings, suggest=True)


def nightly(
    workers: Workers = None, scheduler: Scheduler = None, db: Db = None, config: Config = None, overrides: Set = None
) -> None:
    """Take in what is new at every source in the settings.

    Example: citedb nightly --config /srv/citedb/config.yaml
    """
    from ... import api

    settings = settings_from(config, overrides, db=db, workers=workers, scheduler=scheduler)
    with shown_progress() as progress:
        report = api.nightly(settings=settings, progress=progress)
    _finish(report, settings)


def reprocess(
    stage: Annotated[
        Literal["extract", "segment", "coref", "refine", "link"] | None,
        typer.Option("--from", help="The first stage; with --stale, extract if not given."),
    ] = None,
    documents: Annotated[list[str] | None, typer.Argument(help="Ids such as d12, paths or URLs; all if none.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only documents that failed or need OCR.")] = False,
    stale: Annotated[bool, typer.Option("--stale", help="Only what other models or readers produced.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    force_paper: ForcePaper = False,
    encoding: Encoding = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Run a stage and those after it again, from what is stored.

    Example: citedb reprocess --from segment --stale --dry-run
    """
    from ... import api

    settings = settings_from(config, overrides, db=db, workers=workers, scheduler=scheduler)
    if not stage and not stale:
        raise UsageError("name the first stage with --from, or give --stale")
    choices = {"failed": failed, "stale": stale, "force_paper": force_paper, "dry_run": dry_run}
    with shown_progress() as progress:
        report = api.reprocess(
            stage or "extract",
            documents or (),
            db=None,
            encoding=encoding,
            settings=settings,
            progress=progress,
            **choices,
        )
    if dry_run:
        say("Nothing was changed. This is what would be:")
    for example in report.examples:
        say(f"  {example}")
    _finish(report, settings)


def _finish(report: "Report", settings: "Settings", suggest: bool = False) -> None:
    from ..summary import print_summary

    print_summary(report, settings, suggest)
    if report.failed:
        raise typer.Exit(SOME_INPUTS_UNREAD)
