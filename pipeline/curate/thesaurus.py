"""Makes decisions of the lines of a thesaurus: merges, new names and removals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from citedb.entities.labels import as_name, has_given_name, label_keys, name_keys
from citedb.entities.resemblance import are_two_names
from citedb.errors import InputError, UsageError, cause_of
from citedb.formats.entry import Problem
from citedb.formats.thesaurus import Line, read_thesaurus
from citedb.mining.duplicates import have_other_identifiers
from citedb.mining.labels import Labels
from citedb.records.encoding import read_text
from citedb.records.text import letters
from citedb.settings.root import Settings
from citedb.store.read.decisions import Decision
from citedb.store.read.details import Details
from citedb.store.read.entities import is_entity
from citedb.store.write.decisions import add_decision

from ..ingest.runs import opened
from . import entities
from .curation import Curated

_MOST_PASSES = 8
_LISTED = 4


class Imported(NamedTuple):
    lines: int
    decisions: list[Curated]
    unused: list[Problem]
    """The lines that could not be followed, each with its cause. All others now hold."""


class _Wish(NamedTuple):
    line: Line
    members: list[Details]
    target: Details | None
    """None if they are to be removed, or to get a name that nothing has yet."""

    @property
    def goal(self) -> tuple[str, int | str]:
        return self.members[0]["kind"], self.target["id"] if self.target else letters(self.line.replacement)


class _UnclearError(Exception):
    pass


def import_thesaurus(settings: Settings, path: Path, kinds: Sequence[str], dry_run: bool) -> Imported:
    try:
        read = list(read_thesaurus(read_text(path, settings.extract.encoding)))
    except (InputError, OSError) as error:
        raise UsageError(f"{path}: {cause_of(error)}") from error
    lines, unread = _without_chains([line for line in read if isinstance(line, Line)])
    unread += (line for line in read if isinstance(line, Problem))
    made: list[Decision] = []
    with opened(settings) as session, session.engine.connect() as connection:
        # A merge can make another line clear, and a second import is to find nothing left to do.
        for _ in range(_MOST_PASSES):
            wishes, unused = _wishes(connection, lines, kinds)
            if not (new := list(_decide(connection, wishes))):
                break
            entities.settle_all(connection, new)
            made += new
        if not dry_run:
            connection.commit()
    decisions = [Curated(each.id, each.description, each.detail["ids"][:1]) for each in made]
    return Imported(len(read), decisions, sorted(unread + unused))


def _without_chains(lines: Sequence[Line]) -> tuple[list[Line], list[Problem]]:
    """Where a replacement is replaced in its turn, the last one is meant."""
    first: dict[str, Line] = {}
    for line in lines:
        first.setdefault(line.label.casefold(), line)
    followed, problems = [], []
    for line in lines:
        if (earlier := first[line.label.casefold()]).replacement.casefold() != line.replacement.casefold():
            problems.append(Problem(line.number, f"“{line.label}” has another replacement in line {earlier.number}"))
            continue
        end, seen = line, {line.label.casefold()}
        while (key := end.replacement.casefold()) in first and key not in seen:
            end = first[key]
            seen.add(key)
        if key in seen - {end.label.casefold()}:
            problems.append(Problem(line.number, f"the replacements of “{line.label}” lead in a circle"))
        else:
            followed.append(line._replace(replacement=end.replacement))
    return followed, problems


def _wishes(connection: Connection, lines: Sequence[Line], kinds: Sequence[str]) -> tuple[list[_Wish], list[Problem]]:
    texts = {text for line in lines for text in line[1:]}
    labels = [Labels(connection, kind, texts) for kind in kinds]
    unknown = [text for text in texts if not is_entity(text) and not any(each.fitting(text) for each in labels)]
    for each in labels:
        each.ask_the_model(unknown)
    wishes: list[_Wish] = []
    unused = []
    for line in lines:
        try:
            wishes += _wishes_of(line, labels)
        except _UnclearError as error:
            unused.append(Problem(line.number, str(error)))
    goals: defaultdict[int, dict[object, int]] = defaultdict(dict)
    for wish in wishes:
        for member in wish.members:
            goals[member["id"]].setdefault(wish.goal, wish.line.number)
    clear = []
    for wish in wishes:
        if torn := next((member for member in wish.members if len(goals[member["id"]]) > 1), None):
            other = next(number for goal, number in goals[torn["id"]].items() if goal != wish.goal)
            cause = f"“{wish.line.label}” is {_named(torn)}, which line {other} replaces otherwise"
            unused.append(Problem(wish.line.number, cause))
        else:
            clear.append(wish)
    return clear, unused


def _wishes_of(line: Line, labels: Sequence[Labels]) -> Iterator[_Wish]:
    found = [(own, each.fitting(line.replacement)) for each in labels if (own := each.fitting(line.label))]
    if not found:
        raise _UnclearError(f"“{line.label}” matches nothing")
    if any(line.label in each.guessed for each in labels):
        # A guess may confirm that the line holds, but is no ground for changing the entity that it leads to.
        if not any(own[0]["id"] == target["id"] for own, targets in found for target in targets):
            likely = _listed([own[0] for own, _ in found])
            raise _UnclearError(f"“{line.label}” matches nothing; if it is {likely}, write the id in its place")
        return
    if not (paired := [pair for pair in found if pair[1]]) and len(found) > 1:
        raise _UnclearError(f"“{line.label}” fits {_listed([own[0] for own, _ in found])}; choose with --kind")
    if not paired and (is_entity(line.replacement) or (line.replacement and not letters(line.replacement))):
        raise _UnclearError(f"“{line.replacement}” is no name, and no {found[0][0][0]['kind']}")
    for fitting, targets in paired or found:
        if not (members := [row for row in fitting if not row["removed"]]):
            continue
        target = _one_of(line.replacement, targets, members) if targets else None
        if len(fitting) > 1 and target:
            members = [row for row in members if not _differ(row, target)]
        if not members or any(_differ(*pair) for pair in combinations(members, 2)):
            raise _UnclearError(f"“{line.label}” fits {_listed(fitting)}; write one's id in its place")
        yield _Wish(line, members, target)


def _one_of(replacement: str, targets: Sequence[Details], members: Sequence[Details]) -> Details:
    """Of several, the first needs four fifths of their papers, unless the line merges them anyway."""
    first, *others = targets
    if first["removed"]:
        raise _UnclearError(f"“{replacement}” is {_named(first)}, which was removed")
    merged = {row["id"] for row in members if not _differ(row, first)}
    if first["n_papers"] < 4 * sum(row["n_papers"] for row in others if row["id"] not in merged):
        raise _UnclearError(f"“{replacement}” fits {_listed(targets)}; write one's id in its place")
    return first


def _differ(a: Details, b: Details) -> bool:
    if a["kind"] == "person":
        return a["id"] != b["id"] and (have_other_identifiers(a, b) or are_two_names(a["name"], b["name"]))
    return have_other_identifiers(a, b) or len({a["qualifier"], b["qualifier"]} - {""}) > 1


def _decide(connection: Connection, wishes: Sequence[_Wish]) -> Iterator[Decision]:
    """One for each replacement. What would touch an entity a second time waits for the next pass."""
    by_goal: defaultdict[object, list[_Wish]] = defaultdict(list)
    for wish in wishes:
        by_goal[wish.goal].append(wish)
    merged: set[int] = set()
    for own in by_goal.values():
        (line, _, target), members = own[0], {row["id"]: row for wish in own for row in wish.members}
        head = target or max(members.values(), key=lambda row: row["n_papers"])
        rows = [head, *(row for row in members.values() if row["id"] != head["id"])]
        if not line.replacement:
            yield from (_made(connection, "remove", [row]) for row in rows if row["id"] not in merged)
            continue
        if len(rows) > 1:
            merged.update(row["id"] for row in rows)
            yield _made(connection, "merge", rows)
        if name := _new_name(head, own) if target else as_name(head["kind"], line.replacement):
            yield _made(connection, "correct", [head], name=name)


def _new_name(head: Details, wishes: Sequence[_Wish]) -> str | None:
    """A known spelling becomes the name only where a line replaces the name that is shown, and not by initials."""
    shown = set(name_keys(kind := head["kind"], head["name"]))
    if any(shown & label_keys(kind, wish.line.replacement) for wish in wishes):
        return None
    for (_, label, replacement), _, target in wishes:
        is_name = not is_entity(replacement) and (kind != "person" or has_given_name(replacement))
        if target and is_name and shown & label_keys(kind, label):
            return str(target["spelling"])
    return None


def _made(connection: Connection, action: str, rows: Sequence[Details], **more: str) -> Decision:
    kind, named = rows[0]["kind"], " and ".join(map(_named, rows))
    detail = {"ids": [row["id"] for row in rows], "named": [f"{kind}:{row['id']}" for row in rows], **more}
    fields = "".join(f": {field}={text}" for field, text in more.items())
    return add_decision(connection, action, kind, f"{action} {named}{fields}", detail=detail)


def _named(row: Details) -> str:
    return f"{row['kind']}:{row['id']} “{row['name']}”"


def _listed(rows: Sequence[Details]) -> str:
    more = f" and {len(rows) - _LISTED:,} more" if rows[_LISTED:] else ""
    return ", ".join(map(_named, rows[:_LISTED])) + more
