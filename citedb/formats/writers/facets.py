"""What a record says that its owner would miss, in a form in which equal things compare equal.

A facet is mostly a field. One whose value is a set is kept by an entry that has at least those members.
"""

import re

from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS, as_list, printable_line, text_of
from citedb.records import Fields, Record, loose
from citedb.records.display import family_first
from citedb.records.patterns import ORCID
from citedb.records.text import letters, words

_BOOKKEEPING = {"id", "source", "accessed", "citation-key", "citation-label", "citation-number", "year-suffix"}
_POOLED = {
    "keywords": ("keyword", "author-keywords", "index-keywords"),
    "kinds": ("genre", "publication-types"),
    "note": ("note",),
}
_SYNONYMS = {"journalAbbreviation": "container-title-short", "shortTitle": "title-short", "event": "event-title"}
_FIELDS_OF = _POOLED | {
    "standard numbers": ("ISSN", "ISBN"),
    "affiliation": ("author", "affiliation"),
    "ORCID": ("author",),
    "volume": ("volume", "collection-number"),
    "arxiv": ("custom",),
}
_POOL_OF = {field: facet for facet, fields in _POOLED.items() for field in fields}
_TEXTS = TEXT_FIELDS - _BOOKKEEPING - {"ISSN", "ISBN", "page-first", "references"}
_DATES = DATE_FIELDS - _BOOKKEEPING
_NOTED_BY_CITEDB = ("arxiv", "et-al", "not-a-doi")
_ONE_PAGE = re.compile(r"^([^-]+)-\1$")
_ORCID = re.compile(ORCID)


def facets_of(record: Record) -> Fields:
    facets: Fields = {}
    for field, value in loose(record).items():
        if field in _POOL_OF:
            facets.setdefault(_POOL_OF[field], set()).update(_members(value))
        elif field in _TEXTS:
            facets[field] = printable_line(value)
        elif field in NAME_FIELDS:
            facets[field] = [printable_line(family_first(name)) for name in value]
        elif field in _DATES:
            facets[field] = value
    for synonym in _SYNONYMS.keys() & facets.keys():
        facets.setdefault(_SYNONYMS[synonym], facets.pop(synonym))
    # A paper in a series has one number, under either name.
    if (number := facets.get("collection-number")) and facets.setdefault("volume", number) == number:
        del facets["collection-number"]
    if facets.get("type") == "book" and facets.get("container-title") == facets.get("title"):
        facets.pop("container-title", None)
    if "page" in facets:
        facets["page"] = _ONE_PAGE.sub(r"\1", facets["page"])
    if facets.get("type") == "document":
        del facets["type"]
    return {facet: value for facet, value in (facets | _additions(record)).items() if value}


def _additions(record: Record) -> Fields:
    custom = record.get("custom", {})
    return {
        "arxiv": custom.get("arxiv"),
        "custom": {key: value for key, value in custom.items() if key not in _NOTED_BY_CITEDB},
        "standard numbers": sorted(_members(record.get("ISSN", "")) | _members(record.get("ISBN", ""))),
        "other-ids": set(record.get("other-ids", ())),
        # Databases count differently, so an entry that has a count keeps its own.
        "times-cited": {"is known"} if "times-cited" in record else None,
        "funder": {
            word for each in record.get("funder", ()) for word in words(" ".join((each["name"], *each["award"])))
        },
        "ORCID": set(orcids_of(record).items()),
        "affiliation": {
            (owner, letters(address)) for address, owners in addresses_of(record).items() for owner in (None, *owners)
        },
    }


def _members(value: str | list[str]) -> set[str]:
    text = value if isinstance(value, str) else ";".join(value)
    return set(map(letters, re.split("[,;]", text))) - {""} if text else set()


def missed(wanted: Fields, shown: Fields) -> set[str]:
    """The facets in which an entry differs from its paper. It may tell a type that the paper lacks."""
    return {
        facet
        for facet in wanted.keys() | shown.keys() - {"type"}
        for own, other in [(wanted.get(facet), shown.get(facet))]
        if own != other and not (isinstance(own or other, set) and (own or set()) <= (other or set()))
    }


def fields_for(facets: set[str], record: Record) -> Fields:
    """The fields that hold these facets, with None for those that the record lacks."""
    fields = {field for facet in facets for field in _FIELDS_OF.get(facet, (facet,))}
    fields |= {synonym for synonym, field in _SYNONYMS.items() if field in facets and synonym in record}
    return {field: loose(record).get(field) for field in sorted(fields)}


def addresses_of(record: Record) -> dict[str, list[int]]:
    """Each address, and the places among the authors of those who have it."""
    owners: dict[str, list[int]] = {}
    for place, name in enumerate(record.get("author", ())):
        for address in name.get("affiliation", ()):
            owners.setdefault(address["name"], []).append(place)
    if "affiliation" in record:
        for text in filter(None, map(text_of, as_list(record["affiliation"]))):
            owners.setdefault(text, [])
    return owners


def orcids_of(record: Record) -> dict[int, str]:
    """By the author's place."""
    given = ((place, loose(name)["ORCID"]) for place, name in enumerate(record.get("author", ())) if "ORCID" in name)
    return {place: found[0] for place, text in given if (found := _ORCID.search(str(text)))}
