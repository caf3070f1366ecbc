"""An entry from the values of a tagged record or a table's row, once each value's role is known.

A dialect is a table from roles to tags or columns. A role is a field of the record, or one of those used below.
"""

import re
from collections.abc import Callable
from typing import TypeAlias

from citedb.formats import bylines
from citedb.formats.accessions import add_numbers, numbers_in, pmid_of
from citedb.formats.author_ids import add_author_ids
from citedb.formats.cited import packed_references, wos_reference
from citedb.formats.csl import NAME_FIELDS, TEXT_FIELDS, clean
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry
from citedb.formats.fields import items_of, keywords_of, pages, standard_numbers, whole_number
from citedb.formats.funders import funders_of
from citedb.formats.kinds import type_of
from citedb.formats.source_lines import source_fields
from citedb.records import Fields, Name
from citedb.records.patterns import DOI_PREFIX
from citedb.records.text import filled_lines

Roles: TypeAlias = dict[str, list[str]]
Values: TypeAlias = dict[str, list[str]]
"""By role, the best first. No list and no value is empty."""

_AS_WRITTEN = TEXT_FIELDS - {"id", "references"} | {"times-cited"}
_DOI_LINK = re.compile(rf"(?:^|doi.{{1,7}}){DOI_PREFIX}(?!central/)(?!.*\.supp\b)")
_COUNT_IN_NOTE = re.compile(r"(?:Cited By|Times Cited[\w ]*) ?: *(\d+)", re.IGNORECASE)
_PMID_IN_NOTE = re.compile(r"(?:^|\d\. |\n)PMID:? ?\d+")
_BEFORE_NEXT_DOI = re.compile(rf"[;,]?\s+(?=\S{{0,20}}{DOI_PREFIX})")
_WEB = ("http://", "https://")
_BEFORE_NEXT_LINK = re.compile(r"[;|]?\s+(?=https?://)")
_COMMA_BETWEEN = re.compile(r",(?![^()]*\))")


def roles(table: dict[str, str]) -> Roles:
    return {role: tags.split() for role, tags in table.items()}


def entry_of(values: Values, people: Callable[[list[str]], list[Name]] = bylines.one_to_a_line) -> Draft:
    first = {role: found[0] for role, found in values.items()}
    record: Fields = {role: text for role, text in first.items() if role in _AS_WRITTEN}
    record["type"] = next(filter(None, map(type_of, values.get("type", ()))), None)
    record["note"] = "; ".join(values.get("note", ()))
    record["issued"] = dated(first.get("year"), first.get("date"))
    record["page"] = first.get("page") or pages(first.get("first page"), first.get("last page"))
    if "source line" in first:
        record |= {field: text for field, text in source_fields(first["source line"]).items() if not record.get(field)}
    for field in ("container-title", "container-title-short"):
        if record.get(field, "").startswith(_WEB):
            record.setdefault("URL", record.pop(field))
    if record.get("URL", "").startswith(_WEB):
        record["URL"] = _BEFORE_NEXT_LINK.split(record["URL"])[0]
    _add_people(record, values, people)
    _add_numbers(record, values)
    _add_indexing(record, values)
    return Entry(record=record, external_id=first.get("id"), references=_references(record, values))


def _add_people(record: Fields, values: Values, people: Callable[[list[str]], list[Name]]) -> None:
    for role in NAME_FIELDS.intersection(values):
        record[role] = people(values[role])
    authors = record.setdefault("author", [])
    addresses = [line for value in values.get("addresses", ()) for line in filled_lines(value)]
    if addresses or "named addresses" in values:
        bylines.add_addresses(record, addresses, values.get("named addresses", ()))
    if "correspondence" in values and not any("affiliation" in author for author in authors):
        bylines.add_addresses(record, values["correspondence"])
    if "author" in values and bylines.ends_in_others(values["author"][-1]):
        record["custom"] = {"et-al": True}
    add_author_ids(authors, values)
    authors += ({"literal": line} for group in values.get("groups", ()) for line in filled_lines(group))


def _add_numbers(record: Fields, values: Values) -> None:
    if "standard numbers" in values:
        found = standard_numbers(" ".join(values["standard numbers"]))
        record |= {field: numbers for field, numbers in found.items() if numbers}
    if "ISSN" in values:
        record["ISSN"] = standard_numbers(" ".join(values["ISSN"])).get("ISSN") or record["ISSN"]
    if record.get("DOI", "").count("10.") > 1:
        record["DOI"] = next(filter(_DOI_LINK.search, _BEFORE_NEXT_DOI.split(record["DOI"])), record["DOI"])
    elif "DOI" not in record:
        record["DOI"] = next(filter(_DOI_LINK.search, (*values.get("links", ()), *values.get("URL", ()))), None)
    if "PMID" in record:
        record["PMID"] = pmid_of(record["PMID"])
    own = [*values.get("id", ()), *values.get("numbers", ()), record.get("URL", "")[:200]]
    add_numbers(record, " ".join(own + _PMID_IN_NOTE.findall(record["note"][:300])))


def _add_indexing(record: Fields, values: Values) -> None:
    for role in ("author-keywords", "index-keywords", "publication-types"):
        if role in values:
            record[role] = headings(values[role])
    if "times-cited" in record:
        record["times-cited"] = whole_number(record["times-cited"])
    elif count := _COUNT_IN_NOTE.search(record["note"][:500]):
        record["times-cited"] = count[1]
    if "organisations" in values:
        record["organisations"] = items_of("\n".join(values["organisations"]))
    if "funder" in values:
        record["funder"] = funders_of("\n".join(values["funder"]).replace("|", "\n"))


def headings(lists: list[str]) -> list[str]:
    """Commas part them only where nothing else does, since a heading such as `Diabetes, Type 2` has one."""
    found = keywords_of(lists)
    if len(found) == 1 and not re.match(r"[^,]+, [A-Z][^,]*$", found[0]):
        found = _COMMA_BETWEEN.split(found[0])
    return [heading.replace("*", "") for heading in found]


def _references(record: Fields, values: Values) -> list[Draft]:
    references = [wos_reference(line) for value in values.get("WoS references", ()) for line in filled_lines(value)]
    references += (Entry(clean(text)) for text in values.get("reference", ()))
    for text in values.get("references", ()):
        items = re.split(r"[;|] ?", text.strip(" ;"))
        if len(ids := numbers_in(" ".join(items))) == len(items) and " " not in items[0]:
            record["cited-ids"] = ids
        elif re.search(r"[^\W\d]{2}|\b10\.\d{4}", text):
            references += packed_references(text)
    return references
