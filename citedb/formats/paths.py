"""Entries from trees of JSON or XML, by tables that say where each field is."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from citedb.formats.accessions import pmid_of
from citedb.formats.csl import LIST_FIELDS, NAME_FIELDS, unescaped
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry
from citedb.formats.fields import pages, plain_title
from citedb.formats.kinds import type_of
from citedb.records import Fields, loose
from citedb.records.name_fields import name_of, names_of, person

Table: TypeAlias = Mapping[str, "str | Each | Callable[[Any], object]"]
"""A path for each field, or several parted by `; `, of which the first that has a value counts.

Beside a record's fields, the keys may be `other-ids:SCHEME`, `cited-ids:SCHEME` and these:

    key           the entry's id
    refusal       why this is no publication
    sentence      a title with a full stop after it
    subtitle, month, day, last-page
    byline        all authors in one text, where they are not given one by one
    cited         `Each` cited work, whose `text` is its reference string
    name          a whole name, in the table of a person
"""

_MANY = LIST_FIELDS | {"type", "ISSN", "ISBN", "affiliation", "award", "abstract", "given"}
_HTML_TAG = re.compile(r"</?(?:p|br|div|h\d|ul|ol|li|a|b|i|em|strong|span|sub|sup|table|t[rdh]|code|pre)\b[^<>]*>")
_ADDRESS = re.compile(r"https?://\S*/(?=\w)|/$")
_NAMESAKE_NUMBER = re.compile(r" \d{4}$")


class Each(NamedTuple):
    """People, funders or cited works: the table is applied to each node at the path."""

    path: str
    table: Table


class Tree(NamedTuple):
    find: Callable[[Any, str], list[Any]]
    text: Callable[[Any], str]

    def entry(self, node: object, table: Table, types: Mapping[str, str]) -> Draft:
        """`types` has the words for types that `type_of` would mistake."""
        return _entry(self._fields_of(node, table), types)

    def _fields_of(self, node: object, table: Table) -> Fields:
        fields: Fields = {}
        for key, paths in table.items():
            if isinstance(paths, Each):
                nodes = next(filter(None, (self.find(node, path) for path in paths.path.split("; "))), [])
                fields[key] = [self._fields_of(each, paths.table) for each in nodes]
            elif not isinstance(paths, str):
                fields[key] = paths(node)
            elif texts := self._texts(node, paths):
                fields[key] = texts if key.partition(":")[0] in _MANY else texts[0]
        return fields

    def _texts(self, node: object, paths: str) -> list[str]:
        for path in paths.split("; "):
            if texts := [text for text in map(self.text, self.find(node, path)) if text]:
                return texts
        return []


def without_html(text: str) -> str:
    return unescaped(_HTML_TAG.sub(" ", unescaped(text)))


def _entry(record: Fields, types: Mapping[str, str]) -> Draft:
    if refusal := record.pop("refusal", None):
        raise ValueError(f"this is no publication: {refusal[:100]}")
    kinds = record.get("type", [])
    record["type"] = next((types[kind] for kind in kinds if kind in types), None) or type_of(" ".join(kinds))
    title = plain_title(record.pop("sentence", "")) or record.get("title")
    record["title"] = ": ".join(filter(None, (title, record.pop("subtitle", None))))
    if record.get("container-title", "").removesuffix(".") == record["title"]:
        record.pop("container-title", None)
    record["abstract"] = without_html(" ".join(record.get("abstract", ())))
    month, day = record.pop("month", ""), record.pop("day", "")
    record["issued"] = dated(record.get("issued"), month and f"{month}-{day}".rstrip("-"))
    record["page"] = pages(record.get("page"), record.pop("last-page", None))
    record |= {role: list(map(_person, record[role])) for role in NAME_FIELDS & record.keys()}
    byline = record.pop("byline", "")
    record["author"] = record.get("author") or (byline and names_of(byline.removesuffix(".")))
    _tidy_numbers(record)
    cited = [_entry(work, types) for work in record.pop("cited", ())]
    return Entry(record.pop("text", None), record, record.pop("key", None), references=cited)


def _person(fields: Fields) -> Fields:
    whole, given = _NAMESAKE_NUMBER.sub("", unescaped(fields.pop("name", ""))), " ".join(fields.pop("given", ()))
    if "ORCID" in fields:
        fields["ORCID"] = _ADDRESS.sub("", fields["ORCID"])
    if "literal" in fields:
        return {key: part for key, part in fields.items() if key not in ("family", "suffix")}
    return fields | loose(person(fields["family"], given) if "family" in fields else name_of(whole or given))


def _tidy_numbers(record: Fields) -> None:
    """Databases give many of them as links."""
    for key in [key for key in record if ":" in key]:
        field, _, scheme = key.partition(":")
        record.setdefault(field, []).extend(f"{scheme}:{_ADDRESS.sub('', number)}" for number in record.pop(key))
    if "PMID" in record:
        record["PMID"] = pmid_of(record["PMID"])
    if "PMCID" in record:
        record["PMCID"] = "PMC" + _ADDRESS.sub("", record["PMCID"]).upper().removeprefix("PMC")
    if "arxiv" in record:
        record["arxiv"] = record["arxiv"].rpartition("abs/")[2]
