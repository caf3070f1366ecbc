"""Looking after a database."""

from typing import Annotated

import typer

from ..output import print_json, print_rows, say
from .options import Config, Db, DetailFormat, Set, settings_from


def status(format: DetailFormat = "table", db: Db = None, config: Config = None, overrides: Set = None) -> None:
    """Show what the database holds and how the latest runs went.

    Example: citedb status
    """
    from citedb.store.address import shown

    from ... import api

    address = settings_from(config, overrides, db=db).db
    state = api.status(address)
    if format != "table":
        print_json(state)
        return
    kinds = ", ".join(f"{count:,} {name}" for name, count in state["documents_by_status"].items())
    say(shown(address))
    for name in ("documents", "mentions", "papers", "citations", "decisions"):
        say(f"  {name:10}{state[name]:>12,}{f'  ({kinds})' if name == 'documents' and kinds else ''}")
    if waiting := state["waiting_references"]:
        say(f"\nReferences by id that wait for the cited record: {waiting:,}")
    if outdated := state["outdated_documents"]:
        say(f"\nFiles that older readers read: {outdated:,}")
        say("  `citedb reprocess --from extract --stale` reads them again, for more fields and any lost records.")
    if state["outdated_entities"]:
        say("\nOlder models made the people, venues and institutions.")
        say(f"  `citedb reprocess --from {'extract' if outdated else 'link'} --stale` makes them again.")
    say()
    rows = []
    for run in state["runs"]:
        report = run["report"] or {}
        counts = [report.get("documents", {}).get(name, 0) for name in ("new", "changed")]
        seconds = round(sum(report.get("seconds", {}).values()), 1)
        outcome = ": ".join(filter(None, (run["status"], report.get("error"))))
        rows.append(
            (run["id"], run["command"], run["started_at"], seconds, *counts, len(report.get("failed", ())), outcome)
        )
    print_rows(("run", "command", "started", "seconds", "new", "changed", "unread", "status"), rows)


def check(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild all that can be derived.")] = False,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Verify the database's records, links, counts and indexes, and its copies of files.

    Example: citedb check
    """
    from ... import api

    settings = settings_from(config, overrides, db=db)
    faults = api.check(repair=repair, on_mended=lambda fault: say(f"Mended: {fault}"), settings=settings)
    say("\n".join(f"{'Not mended: ' * repair}{fault}" for fault in faults) or "The database is sound.")
    if faults:
        if not repair:
            say("`citedb check --repair` rebuilds all that can be derived.")
        raise typer.Exit(1)


def config() -> None:
    """Print every setting with its default, as a start for config.yaml.

    Example: citedb config > config.yaml
    """
    from citedb.settings.template import default_config

    print(default_config(), end="")
