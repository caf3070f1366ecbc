"""Curators' decisions on papers, mentions and documents."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from citedb.errors import UsageError
from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS, well_formed
from citedb.records import Record
from citedb.store.bulk import among
from citedb.store.read.ids import Target, find
from citedb.store.read.members import exemplars, papers_of
from citedb.store.schema.core import all_mentions
from citedb.store.write.decisions import Decision, add_decision, apply_removals
from citedb.store.write.papers import FIELD_OF_COLUMN

from ..session import Session

_FIELDS = {field.lower(): field for field in (*TEXT_FIELDS, *NAME_FIELDS, *DATE_FIELDS) if field != "id"}
_FIELDS |= FIELD_OF_COLUMN | {"authors": "author", "editors": "editor", "year": "issued", "journal": "container-title"}


def merge(connection: Connection, names: Sequence[str | int]) -> Decision:
    """A mention stands for its paper. Mentions that share a paper already are confirmed to belong together."""
    targets = [_of_a_paper(connection, name) for name in names]
    if len({target.paper_id for target in targets}) > 1:
        sides = [_held(connection, [target]) for target in targets]
    elif len(set(targets)) > 1 and all(target.kind == "mention" for target in targets):
        sides = [{target.id} for target in targets]
    else:
        raise UsageError("merge needs two different papers" + ("; these are one already" if len(names) > 1 else ""))
    description = f"merge {' and '.join(map(str, targets))}"
    return add_decision(connection, "merge", "paper", description, [set().union(*sides)])


def split(connection: Connection, first: Sequence[str | int], second: Sequence[str | int]) -> Decision:
    """The two groups are different papers. With no second group, the first leaves the rest of its paper."""
    groups = [[_of_a_paper(connection, name) for name in names] for names in (first, second)]
    named = [{target.id for target in group if target.kind == "mention"} for group in groups]
    if not {target.paper_id for target in groups[0]} & {target.paper_id for target in groups[1] or groups[0]}:
        sides = [_held(connection, group) for group in groups]
    elif named[0] & named[1] or not any(named):
        raise UsageError("name the mentions that do not belong, as in `citedb split m12`; `citedb show` lists them")
    else:
        # Where one group is the paper itself, or is not given, it stands for all the mentions that were not named.
        rest = _held(connection, groups[0]) - named[0] - named[1]
        sides = [mentions or rest for mentions in named]
    if not all(sides):
        raise UsageError("that is every mention of the paper; to part two of them, write `citedb split m12 m13`")
    first_text, second_text = (", ".join(map(str, group)) or f"paper {groups[0][0].paper_id}" for group in groups)
    return add_decision(connection, "split", "paper", f"split {first_text} from {second_text}", sides)


def correct(connection: Connection, name: str | int, values: Mapping[str, str]) -> Decision:
    """An empty value takes the field away."""
    target = _of_a_paper(connection, name)
    fields = dict(_corrected(field, value) for field, value in values.items())
    if not fields:
        raise UsageError("say what to correct, as in year=1990")
    description = f"correct paper {target.paper_id}: {', '.join(f'{field}={value}' for field, value in values.items())}"
    return add_decision(connection, "correct", "paper", description, [_held(connection, [target])], fields)


def remove(connection: Connection, name: str | int) -> Decision:
    """Hides a paper, a mention or a document with its mentions. Nothing is deleted."""
    target = find(connection, name)
    sides = {"paper": [_held(connection, [target])], "mention": [{target.id}], "document": []}[target.kind]
    detail = target.id if target.kind == "document" else None
    return add_decision(connection, "remove", target.kind, f"remove {target}", sides, detail)


def _of_a_paper(connection: Connection, name: str | int) -> Target:
    target = find(connection, name)
    if target.paper_id is None:
        raise UsageError(f"{target} is not a paper")
    return Target("paper", target.paper_id, target.paper_id) if target.kind == "document" else target


def _held(connection: Connection, targets: Sequence[Target]) -> set[int]:
    """The mentions by which a decision holds on to these papers."""
    standing = exemplars(connection, {target.paper_id for target in targets if target.paper_id})
    return {member.id for member in standing} | {target.id for target in targets if target.kind == "mention"}


def _corrected(name: str, value: str) -> tuple[str, Record | None]:
    field = _FIELDS.get(name.strip().lower())
    if field is None:
        raise UsageError(
            f"{name}: there is no such field; use a column of `papers` or a CSL variable such as publisher"
        )
    checked = well_formed({field: value}).get(field)
    if value.strip() and (checked is None or (field in DATE_FIELDS and "date-parts" not in checked)):
        raise UsageError(f"{name}: cannot read {value!r}")
    return field, checked


def carry_out(session: Session, connection: Connection, decision: Decision) -> list[int]:
    """Resolves again the papers that a decision, made or undone, concerns. Gives their ids afterwards."""
    from ..increments import resolve_increment

    held = among(all_mentions.c.id, (mention for side in decision.sides for mention in side))
    reopened = papers_of(connection, held)
    if decision.subject in ("document", "mention"):
        reopened |= apply_removals(connection)
    if reopened:
        resolve_increment(session, connection, [], reopened, decision.action in ("correct", "remove"), by_decision=True)
    return sorted(papers_of(connection, held))
