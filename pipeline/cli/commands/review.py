"""Walking through the close calls."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..output import note, print_rows, say
from .options import Config, Db, RowFormat, Set, settings_from

if TYPE_CHECKING:
    from citedb.settings.root import Settings
    from citedb.store.read.review import Doubt

_SHOWN = 3
"""Of an entity's spellings and papers."""


def review(
    what: Annotated[
        Literal["papers", "people", "venues", "institutions", "entities"],
        typer.Argument(help="`entities` are people, venues and institutions together."),
    ] = "papers",
    limit: Annotated[int, typer.Option(min=1, help="How many pairs.")] = 20,
    listing: Annotated[bool, typer.Option("--list", help="List the pairs and ask nothing.")] = False,
    format: RowFormat = "table",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Decide the most doubtful matches, or the likely duplicates that matter most, one pair at a time.

    Example: citedb review people --limit 50
    """
    settings = settings_from(config, overrides, db=db)
    if what != "papers":
        _review_entities(settings, what, limit, listing, format)
        return
    _review_papers(settings, limit, listing, format)
    if format == "table":
        note("\n`citedb review entities` has the likely duplicates among people, venues and institutions.")


def _review_papers(settings: "Settings", limit: int, listing: bool, format: str) -> None:
    from citedb.records.display import mention_text
    from citedb.store.database import reading
    from citedb.store.read.review import review_queue

    with reading(settings.db) as connection:
        queue = review_queue(connection, limit)
    if listing or format != "table":
        rows: Iterator[Sequence[object]] = (
            (f"m{a['id']}", f"m{b['id']}", probability, _state(doubt), mention_text(a), mention_text(b), doubt.reason)
            for doubt in queue
            for a, b, probability, _ in [doubt]
        )
        if format == "table":
            lines: list[Sequence[object]] = []
            for first, second, chance, state, first_text, second_text, reason in rows:
                lines += (chance, state, first, first_text), (None, None, second, second_text)
                lines += [(None, None, "reason", reason)] if reason else []
            print_rows(("probability", "now", "mention", "text"), lines)
            return
        print_rows(("first", "second", "probability", "now", "first_text", "second_text", "reason"), rows, format)
        return
    if not queue:
        say("Nothing is in doubt.")
    for place, doubt in enumerate(queue, 1):
        say(f"\n{place} of {len(queue)}: now {_state(doubt)}; the same paper with probability {doubt.probability:.2f}")
        if doubt.reason:
            say(f"  They are {_state(doubt)} because {doubt.reason}.")
        for mention in doubt.first, doubt.second:
            say(f"  m{mention['id']} (paper {mention['paper_id']}): {mention_text(mention)}")
        if not _ask("paper", f"m{doubt.first['id']}", f"m{doubt.second['id']}", settings):
            return


def _review_entities(settings: "Settings", what: str, limit: int, listing: bool, format: str) -> None:
    from citedb.mining.duplicates import REVIEWED, is_undecided, likely_duplicates
    from citedb.store.database import reading
    from citedb.store.read.entities import entity_details, find_entity

    from ..display import print_duplicates, print_side

    with reading(settings.db) as connection:
        queue = likely_duplicates(connection, REVIEWED[what], limit)
    if listing or format != "table":
        print_duplicates(queue, format)
        return
    if not queue:
        say("Nothing is in doubt.")
    for place, pair in enumerate(queue, 1):
        with reading(settings.db) as connection:
            if not is_undecided(connection, pair):
                continue
            sides = [entity_details(connection, find_entity(connection, name), _SHOWN) for name in pair.names]
        say(f"\n{place} of {len(queue)}: likelihood {pair.likelihood:.2f}; {'; '.join(pair.evidence)}")
        for side in sides:
            print_side(side)
        first, second = (f"{pair.kind}:{side['id']}" for side in sides)
        if not _ask(pair.kind, first, second, settings):
            return


def _state(doubt: "Doubt") -> str:
    return "together" if doubt.is_together else "apart"


def _ask(noun: str, first: str, second: str, settings: "Settings") -> bool:
    """False when the user has had enough. The database is locked only while an answer is carried out."""
    from ... import api

    answer = "?"
    while answer not in ("y", "n", "s", "q", ""):
        print(f"The same {noun}? [y]es, [n]o, [s]kip, [q]uit: ", end="", flush=True)
        answer = (sys.stdin.readline() or "q").strip().lower()[:1]
    if answer in ("y", "n"):
        made = (
            api.merge([first, second], settings=settings)
            if answer == "y"
            else api.split([first], [second], settings=settings)
        )
        say(f"Decision {made.decision_id}: {made.description}.")
    return answer != "q"
