"""Decisions that outlive every later run."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from citedb.errors import UsageError

from ..output import print_rows, say
from .options import Config, Db, Set, settings_from

if TYPE_CHECKING:
    from ...curate.curation import Curated


def merge(
    names: Annotated[list[str], typer.Argument(metavar="ID...", help="Papers (12) or mentions (m12).")],
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Make several papers one.

    Example: citedb merge 12 40
    """
    from ... import api

    _print(api.merge(names, settings=settings_from(config, overrides, db=db)))


def split(
    first: Annotated[str, typer.Argument(help="A mention (m12), several (m12,m13) or a paper.")],
    second: Annotated[str, typer.Argument(help="What it differs from; the rest of its paper if not given.")] = "",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Part mentions that are different papers, and keep them apart.

    Example: citedb split m12 m31
    """
    from ... import api

    groups = ([name for name in group.split(",") if name.strip()] for group in (first, second))
    _print(api.split(next(groups), next(groups), settings=settings_from(config, overrides, db=db)))


def correct(
    name: Annotated[str, typer.Argument(metavar="ID")],
    values: Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...", help="An empty value takes a field away.")],
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Set fields of a paper by hand.

    Example: citedb correct 12 year=1990 authors="Laurel, Brenda; Mountford, S. Joy"
    """
    from ... import api

    if wrong := [value for value in values if "=" not in value]:
        raise UsageError(f"{wrong[0]}: write field=value, and quote a value that has spaces")
    fields = {field: text for field, _, text in (value.partition("=") for value in values)}
    _print(api.correct(name, fields, settings=settings_from(config, overrides, db=db)))


def remove(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="A paper (12), a mention (m12) or a document (d12, a path).")
    ],
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Take a paper, a mention or a document out of every count and query.

    Example: citedb remove d7
    """
    from ... import api

    _print(api.remove(name, settings=settings_from(config, overrides, db=db)))


def undo(
    decision: Annotated[str, typer.Argument(help="Its number, or a range such as 5-40; the latest if not given.")] = "",
    listing: Annotated[bool, typer.Option("--list", help="List the decisions in force instead.")] = False,
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Withdraw a decision.

    Example: citedb undo 3
    """
    from ... import api

    settings = settings_from(config, overrides, db=db)
    if listing:
        rows = api.sql(
            "SELECT id, made_at, description FROM decisions WHERE undone_at IS NULL ORDER BY id", settings.db
        )
        print_rows(("decision", "made", "description"), (list(row.values()) for row in rows))
        return
    if not (numbers := re.fullmatch(r"([0-9]{1,18})?|([0-9]{1,18})-([0-9]{1,18})", decision.strip())):
        raise UsageError(f"{decision} is not the number of a decision", "`citedb undo --list` gives them")
    if numbers[2]:
        undone = api.undo_all(int(numbers[2]), int(numbers[3]), settings=settings)
    else:
        undone = [api.undo(int(numbers[1]) if numbers[1] else None, settings=settings)]
    for each in undone:
        say(f"Undid decision {each.decision_id}: {each.description}.{_outcome(each)}")


def _print(curated: "Curated") -> None:
    say(f"Decision {curated.decision_id}: {curated.description}.{_outcome(curated)}")


def _outcome(curated: "Curated") -> str:
    is_regrouping = curated.description.startswith(("merge", "split"))
    return f" Now: {', '.join(map(str, curated.ids))}." if is_regrouping and curated.ids else ""
