"""Why two mentions are, or are not, one paper."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from citedb.errors import UsageError
from citedb.records import ROLES, full_name, year_of

from ..output import print_json, say
from .options import Config, Db, Set, settings_from

if TYPE_CHECKING:
    from citedb.records.mentions import MentionTable
    from citedb.refine.explain import Explanation, Side

_Side = Annotated[str, typer.Argument(help="A reference string, a paper's id, or a mention's id such as m12.")]
_ID = re.compile(r"[mpd]?\d{1,18}")
_FIELDS = ("title", "container-title", "volume", "issue", "page", "publisher", "genre", "number", "DOI")


def explain(
    first: _Side,
    second: _Side,
    format: Annotated[Literal["text", "jsonl"], typer.Option("--format", help="How to print the answer.")] = "text",
    db: Db = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Say why two references or papers are, or are not, the same paper.

    Example: citedb explain m12 "Laurel, B. Interface agents. Addison-Wesley, 1990."
    """
    from citedb.refine.explain import explain as explained

    settings = settings_from(config, overrides, db=db)
    explanation = explained(_mention(first, settings.db), _mention(second, settings.db), settings)
    (print_json if format == "jsonl" else _print)(explanation)


def _mention(argument: str, db: str) -> "MentionTable":
    from citedb.records.mentions import MentionTable
    from citedb.store.bulk import storable
    from citedb.store.database import reading
    from citedb.store.read.mentions import mention_for

    if not argument.strip():
        raise UsageError("each side must be a reference string or an id, and one is empty")
    if not _ID.fullmatch(argument):
        return MentionTable.of([storable(argument) or ""])
    with reading(db) as connection:
        return mention_for(connection, argument)


def _print(explanation: "Explanation") -> None:
    _print_side("A", explanation["first"])
    _print_side("B", explanation["second"])
    if explanation["alignments"]:
        say("Alignment, with [A|B] where they differ")
        for name, steps in explanation["alignments"].items():
            say(f"  {name:16}{_aligned(steps)}")
        say()
    say("Weight")
    for name, added in [*explanation["contributions"].items(), ("total", explanation["weight"])]:
        say(f"  {name:16}{added:+6.2f}")
    why = explanation["reason"] or f"the probability of one paper is {explanation['probability']:.3f}"
    say(f"\n{explanation['decision'].capitalize()}: {why}.")


def _print_side(name: str, side: "Side") -> None:

    record = side["record"]
    say(f"{name}  {' '.join((side['text'] or 'a record').split())}")
    fields = {role: "; ".join(map(full_name, record.get(role, ()))) for role in ROLES}
    for field, value in (fields | {"year": year_of(record)} | {key: record.get(key) for key in _FIELDS}).items():
        if value:
            say(f"  {field:16}{value}")
    say(f"  {'sure of parse':16}{side['confidence']:.2f}\n" if side["spans"] else "")


def _aligned(steps: Sequence[tuple[str, str, str]]) -> str:
    parts = []
    for is_same, run in groupby(steps, lambda step: step[1] == step[2]):
        _, first, second = ("".join(column) for column in zip(*run, strict=True))
        parts.append(first if is_same or first == second else f"[{first}|{second}]")
    return "".join(parts)
