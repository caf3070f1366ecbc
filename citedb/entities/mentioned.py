"""The venue, institutions and grants that a paper's record names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citedb.entities.stored import Identifiers
from citedb.records import Record, Span
from citedb.records.countries import country_code
from citedb.records.text import letters

NO_AUTHOR = -1
"""The position of an affiliation that its source ties to no author."""

_LONGEST = 300
_SUBDIVISION = re.compile(r"(?i)(dep(t|artment)|sch(ool)?|fac(ulty)?|div(ision)?|coll(?!ege)|college of)\b")


class Use(NamedTuple):
    kind: str
    position: int
    """An author's, from 1, or 0 for the paper itself."""
    name: str
    qualifier: str = ""
    identifiers: Identifiers = ()
    aliases: tuple[str, ...] = ()
    """Other names that the same record gives it, such as a journal's short name."""


def uses_in(record: Record) -> Iterator[Use]:
    """An author's institution is given here as the whole affiliation, for `institutions_in` to reduce."""
    if _is_name(venue := record.get("container-title", "")):
        yield Use("venue", 0, venue[:_LONGEST])
    for position, author in enumerate(record.get("author", ()), 1):
        for place in author.get("affiliation", ()):
            yield Use("institution", position, place["name"][: 2 * _LONGEST])
    places = record.get("affiliation")
    for place in places if isinstance(places, list) else ():
        if isinstance(place, dict) and isinstance(place.get("name"), str):
            yield Use("institution", NO_AUTHOR, place["name"][: 2 * _LONGEST])
    for funder in record.get("funder", ()):
        if _is_name(name := funder["name"][:_LONGEST]):
            yield Use("institution", 0, name)
        yield from (Use("grant", 0, award[:_LONGEST], name) for award in funder.get("award", ()) if letters(award))


def institutions_in(affiliations: Sequence[str]) -> list[list[tuple[str, str]]]:
    """For each affiliation, the name and country of each institution in it."""
    if not affiliations:
        return []
    from citedb.extract.spans.tagging import find_spans, shipped_tagger

    tagged = find_spans(shipped_tagger("affiliations"), affiliations)
    return [_institutions(text, spans) for text, spans in zip(affiliations, tagged, strict=True)]


def _institutions(text: str, spans: Sequence[Span]) -> list[tuple[str, str]]:
    def named(*labels: str) -> list[Span]:
        return [span for span in spans if span[2] in labels]

    found = []
    for start, end, _ in named("institution") or named("laboratory", "department")[-1:] or [(0, len(text), "")]:
        country = next((text[a:b] for a, b, _ in named("country") if a >= end), "")
        found.append((text[start:end], country_code(country)))
    found = [(name, country) for name, country in found if _is_name(name)]
    return [(name, country) for name, country in found if not _SUBDIVISION.match(name)] or found


def _is_name(text: str) -> bool:
    return len(core := letters(text)) > 1 and not core.isdigit()
