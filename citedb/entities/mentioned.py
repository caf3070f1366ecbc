"""The venue, institutions and grants that a paper's record names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from citedb.entities.institutions.affiliations import Found
from citedb.entities.institutions.funders import funder_of
from citedb.entities.institutions.likeness import listed_name
from citedb.entities.stored import Identifiers, Spelling
from citedb.entities.venues.serials import venue_in
from citedb.records import Funder, Record
from citedb.records.countries import country_code, is_country, stated_country
from citedb.records.identifiers import organisation_ids
from citedb.records.text import letters

NO_AUTHOR = -1
"""The position of an affiliation that its source ties to no author."""

_LONGEST = 300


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
    """An author's institution is given here as the whole affiliation, for `named_in` to replace."""
    if (venue := venue_in(record)) and _is_name(venue.name):
        yield Use("venue", 0, *venue)
    addresses = list(_addresses(record))
    yield from addresses
    if "funder" in record:
        countries = sorted({use.qualifier or stated_country(use.name) for use in addresses} - {""})
        for funder in record["funder"]:
            yield from _funding(funder, tuple(countries))


def with_names_in(venue: Use, records: Sequence[Record]) -> Use:
    """Adds the names and ISSNs of those records that share an ISSN with the venue."""
    alike = [each for each in map(venue_in, records) if each and {*each.identifiers} & {*venue.identifiers}]
    names = {
        letters(name): name for each in sorted([*alike, Spelling(*venue[2:])]) for name in (each.name, *each.aliases)
    }
    del names[letters(venue.name)]
    identifiers = {*venue.identifiers}.union(*(each.identifiers for each in alike))
    return venue._replace(identifiers=tuple(sorted(identifiers)), aliases=tuple(sorted(names.values())))


def _addresses(record: Record) -> Iterator[Use]:
    """A database's own names for the organisations stand for an author's addresses. If they are given for the whole
    paper, they are offered to each address."""
    listed = tuple(dict.fromkeys(place["name"][:_LONGEST] for place in record.get("organisations", ())))
    places = [
        (position, place)
        for position, author in enumerate(record.get("author", ()), 1)
        for place in author.get("organisations") or author.get("affiliation", ())
    ]
    unowned = record.get("affiliation")
    for each in unowned if isinstance(unowned, list) else ():
        if isinstance(each, dict) and isinstance(each.get("name"), str):
            places.append((NO_AUTHOR, {"name": each["name"]}))
    for position, place in places or [(NO_AUTHOR, place) for place in record.get("organisations", ())]:
        identifiers = organisation_ids(place["ROR"]) if "ROR" in place else ()
        country = country_code(place["country"]) if identifiers and "country" in place else ""
        yield Use(
            "institution", position, place["name"][: 2 * _LONGEST], country, identifiers, () if country else listed
        )


def _funding(funder: Funder, countries: tuple[str, ...]) -> Iterator[Use]:
    name = funder["name"][:_LONGEST]
    if _is_name(name) and not is_country(name):
        fields: Mapping[str, object] = funder
        identifiers = organisation_ids(" ".join(str(fields[key]) for key in ("ROR", "DOI", "id") if key in fields))
        shorter, country = funder_of(name, countries)
        name = name if identifiers else shorter
        if isinstance(acronym := fields.get("acronym"), str) and name == funder["name"] != acronym:
            name = f"{name} ({acronym[:20]})"
        yield Use("institution", 0, name, country, identifiers)
    yield from (Use("grant", 0, award[:_LONGEST], name) for award in funder.get("award", ()) if letters(award))


def is_address(use: Use) -> bool:
    return bool(use.position) and not use.qualifier


def named_in(address: Use, found: Sequence[Found]) -> list[Use]:
    """The institutions that were `found` in it. Its identifier is theirs only if it can be of no other."""
    kind, position, _, _, identifiers, listed = address
    if identifiers and not found:
        return [address._replace(aliases=())]
    return [
        Use(kind, position, listed_name(name, country, listed), country, identifiers if is_sole else ())
        for name, country, is_sole in found
    ]


def _is_name(text: str) -> bool:
    return len(core := letters(text)) > 1 and not core.isdigit()
