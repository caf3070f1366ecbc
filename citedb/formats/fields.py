"""Fields that several formats write alike: pages, standard numbers, addresses and funding."""

import re
from collections.abc import Iterable
from typing import Any

from citedb.records import Fields, Name, family_name, loose
from citedb.records.name_fields import name_of
from citedb.records.text import words

_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dXx])(?![\d-])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89]-?)?(?:\d-?){9}[\dXx](?![\d-])")
_IN_BRACKETS, _IN_PARENTHESES = r"\[[^\[\]]*\]", r"\((?:[^()]|\([^()]*\))*+\)"
_ITEM = re.compile(rf"(?:{_IN_BRACKETS}|{_IN_PARENTHESES}|[^;\n])+")
_AWARDS = re.compile(r"(?: \[(?P<wos>[^\[\]]*)\]|, \((?P<scopus>[^()]*)\)|[:,] (?P<bare>(?=[^,:]*\d)[^:]{1,200}))\.?$")
_NAMED_ORCID = re.compile(r"([^;/\n]{1,100})/(\d{4}-\d{4}-\d{4}-\d{3}[\dX])")
_ACRONYM = re.compile(r", [A-Z][A-Za-z&-]?[A-Z&-]{1,10}$")


def pages(first: str | None, last: str | None) -> str | None:
    return f"{first}-{last}" if first and last and first != last and "-" not in first else first


def standard_numbers(text: str | None) -> Fields:
    """Tells ISSNs from ISBNs where one field holds both."""
    if not text:
        return {}
    return {"ISSN": ["-".join(halves) for halves in _ISSN.findall(text)], "ISBN": _ISBN.findall(text)}


def items_of(text: str) -> list[str]:
    """Splits at line ends and at semicolons outside brackets."""
    return [item for item in map(str.strip, _ITEM.findall(text)) if item]


def keywords_of(lists: Iterable[str | None]) -> list[str]:
    return [keyword for text in lists if text for keyword in re.split("[;\n]", text)]


def funders_of(text: str | None) -> list[dict[str, Any]]:
    """Reads `Funder [1, 2]` of the Web of Science, and Scopus's `Funder, ABC, (1, 2)` and `Funder, ABC: 1, 2`."""
    awards: dict[str, list[str]] = {}
    for item in items_of(text or ""):
        found = _AWARDS.search(item)
        name = _ACRONYM.sub("", item[: found.start()] if found else item)
        awards.setdefault(name, []).extend(re.split("[,;] ", found[found.lastindex or 0]) if found else ())
    return [{"name": name, "award": numbers} for name, numbers in awards.items()]


def add_addresses(record: Fields, addresses: list[str]) -> None:
    """Gives `[Doe, J; Roe, R] Address` to the authors that it names, and a sole address to all.

    The record itself keeps, as `affiliation`, the addresses that cannot be assigned.
    """
    authors: list[Name] = record.get("author") or []
    by_name: dict[tuple[str, ...], list[Name]] = {}
    if any(address.startswith("[") for address in addresses):
        for author in authors:
            by_name.setdefault(_key(author), []).append(author)
    for address in addresses:
        owners = authors if 1 in (len(authors), len(addresses)) else []
        if address.startswith("[") and "]" in address:
            names, _, address = address[1:].partition("]")
            owners = [author for name in names.split(";") for author in by_name.get(_key(name_of(name.strip())), ())]
        for owner in map(loose, owners) if owners else [record]:
            owner.setdefault("affiliation", []).append({"name": address.strip(" .")})


def add_orcids(record: Fields, text: str) -> None:
    """From `Doe, Jane/0000-...` of the Web of Science. The names are those of ORCID's profiles, not of the paper."""
    namesakes: dict[tuple[str, ...], list[Name]] = {}
    for author in record.get("author") or []:
        namesakes.setdefault(_short_key(author), []).append(author)
    for written, orcid in _NAMED_ORCID.findall(text):
        name = name_of(written.strip())
        owners = namesakes.get(_short_key(name), [])
        if len(owners) > 1:
            owners = [author for author in owners if _key(author) == _key(name)]
        if len(owners) == 1:
            loose(owners[0])["ORCID"] = orcid


def _short_key(name: Name) -> tuple[str, ...]:
    return tuple(words(f"{family_name(name)} {name.get('given', '')[:1]}"))


def _key(name: Name) -> tuple[str, ...]:
    return tuple(words(f"{family_name(name)} {name.get('given', '')}"))
