"""A paper's fields in RIS or BibTeX: those that it was imported with, changed only where the paper says otherwise.

What a field means depends on the database that wrote the entry, so that is found by reading the entry back.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from citedb.formats.csl import well_formed
from citedb.formats.entry import Draft
from citedb.formats.remainder import remainder_of
from citedb.formats.writers.facets import facets_of, fields_for, missed
from citedb.records import Fields, Record

Pairs: TypeAlias = list[tuple[str, str]]
Spelled: TypeAlias = list[tuple[str, str, str]]
"""A facet, the name of a field that holds it, and its value. An empty value says that the field must not be there."""

_CITATIONS = "citations"
_ROUNDS = 2
"""A field that is replaced may have said something more, which the second round puts back."""


class Syntax(NamedTuple):
    read: Callable[[Pairs], Draft]
    context: frozenset[str]
    """The fields that decide how the others are read. The first of an entry is its type."""
    repeats: bool
    """Whether a name can come more than once."""


def entry_for(
    record: Record, originals: Sequence[Pairs], spell: Callable[[Fields], Spelled], syntax: Syntax
) -> tuple[Pairs, str | None]:
    """The fields and, if they do not say all, the remainder. `spell` is given the record's facets."""
    wanted = facets_of(record)
    pairs = _pooled(originals, syntax) if originals else [(name, value) for _, name, value in spell(wanted) if value]
    for rounds_left in range(_ROUNDS if originals else 0, -1, -1):
        shown = well_formed(syntax.read(pairs).record or {})
        given = wanted if shown == record else facets_of(shown)
        wrong = missed(wanted, given)
        if not wrong or not rounds_left:
            break
        pairs, before = _mended(pairs, wrong, given, spell(wanted), syntax), pairs
        if pairs == before:
            break
    return pairs, remainder_of(fields_for(wrong, record), shown)


def _pooled(originals: Sequence[Pairs], syntax: Syntax) -> Pairs:
    """The first, and the fields that only the others have, unless the first has them under another name."""
    pairs = list(originals[0])
    for other in originals[1:]:
        names = {name for name, value in pairs if value}
        if more := [(name, value) for name, value in other if value and name not in names]:
            taken = {facet for facet, value in _facets(pairs, syntax).items() if not isinstance(value, set)}
            meanings = _meanings(pairs, more, syntax)
            more = [pair for pair in more if taken.isdisjoint(meanings[pair[0]].keys() - {_CITATIONS})]
            added = {name for name, _ in more}
            pairs = [pair for pair in pairs if pair[0] not in added] + more
    return pairs


def _mended(pairs: Pairs, wrong: set[str], given: Fields, spelled: Spelled, syntax: Syntax) -> Pairs:
    """A wrong value gives its place to the right one, and what is lacking goes last."""
    conflicts = {facet for facet in wrong if facet in given and not isinstance(given[facet], set)}
    meanings = _meanings(pairs, pairs, syntax) if conflicts else {}
    for facet in dict.fromkeys([*(facet for facet, _, _ in spelled if facet in wrong), *sorted(conflicts)]):
        own = [(name, value) for each, name, value in spelled if each == facet]
        new = [pair for pair in own if pair[1]]
        if syntax.repeats and facet not in conflicts:
            present = {(name, line.strip().casefold()) for name, value in pairs for line in value.split("\n")}
            pairs = pairs + [(name, value) for name, value in new if (name, value.casefold()) not in present]
            continue
        outdated = {name for name, _ in own}
        if facet in conflicts:
            outdated |= {name for name, said in meanings.items() if _is_source(said.get(facet), given[facet])}
        place = next((place for place, (name, _) in enumerate(pairs) if name in outdated), len(pairs))
        # A field that says more than this stays, behind the right value.
        outdated -= {name for name in outdated if meanings.get(name, {}).keys() - wrong}
        outdated |= {name for name, value in own if not (value and syntax.repeats) or facet == "type"}
        pairs = pairs[:place] + new + [pair for pair in pairs[place:] if pair[0] not in outdated]
    return pairs


def _is_source(said: object, given: object) -> bool:
    """A text that is no part of the value, such as a journal's abbreviation, is only what readers fall back on."""
    return said in str(given) if isinstance(said, str) else said is not None


def _meanings(entry: Pairs, pairs: Iterable[tuple[str, str]], syntax: Syntax) -> dict[str, Fields]:
    """For each name among `pairs`, the facets that its fields would give by themselves in such an entry."""
    groups: dict[str, Pairs] = {}
    for pair in pairs:
        groups.setdefault(pair[0], []).append(pair)
    meanings = {}
    for is_context, context in (True, entry[:1]), (False, [pair for pair in entry if pair[0] in syntax.context]):
        usual = _facets(context, syntax)
        for name, group in groups.items():
            if is_context == (name in syntax.context):
                said = _facets(context + group, syntax)
                meanings[name] = {facet: value for facet, value in said.items() if usual.get(facet) != value}
    return meanings


def _facets(pairs: Pairs, syntax: Syntax) -> Fields:
    entry = syntax.read(pairs)
    return facets_of(well_formed(entry.record or {})) | ({_CITATIONS: set()} if entry.references else {})
