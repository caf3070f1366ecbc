"""MEDLINE text, which PubMed saves as `.nbib` or `.txt`."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import standard_numbers
from citedb.formats.tagged import Layout, Tags, read_tagged
from citedb.records import Fields, loose
from citedb.records.name_fields import name_of

_LAYOUT = Layout(re.compile(r"\n(?=[A-Z ]{4}[-–—])([A-Z]+) *[-–—] ?"), re.compile(r"PMID(?<!\SPMID)(?<! PMID)-"))
_FIELDS = {
    "container-title": "JT",
    "container-title-short": "TA",
    "collection-title": "CTI",
    "issued": "DP",
    "volume": "VI",
    "issue": "IP",
    "page": "PG",
    "edition": "EN",
    "publisher": "PB",
    "abstract": "AB",
    "language": "LA",
    "PMID": "PMID",
    "PMCID": "PMC",
}


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, _entry)


def plain_title(title: str) -> str:
    """MEDLINE ends each title with a full stop, and puts translated ones in brackets."""
    title = title.removesuffix(".")
    return title[1:-1] if title.startswith("[") and title.find("]") == len(title) - 1 else title


def _entry(tags: Tags) -> Draft:
    title, book = tags.first("TI"), tags.first("BTI")
    record: Fields = {
        "type": "article-journal" if not book else "chapter" if title else "book",
        "title": plain_title(title or book or ""),
        **_people(tags),
        **{field: tags.first(tag) for field, tag in _FIELDS.items()},
        **standard_numbers(" ".join(tags.every("IS", "ISBN"))),
        "DOI": next((value[:-5] for value in tags.every("LID", "AID") if value.endswith("[doi]")), None),
        "keyword": [keyword.replace("*", "") for keyword in tags.every("OT", "MH")],
        "funder": list(map(_funder, tags.every("GR"))),
    }
    record["container-title"] = record["container-title"] or tags.first("TA") or (title and book)
    return Entry(record=record, external_id=tags.first("PMID"))


def _people(tags: Tags) -> dict[str, list[Fields]]:
    """An address or ORCID follows the name that it belongs to."""
    author, editor = ("FAU" if "FAU" in tags.values else "AU"), ("FED" if "FED" in tags.values else "ED")
    people: dict[str, list[Fields]] = {"author": [], "editor": []}
    name: Fields = {}
    for tag, value in tags.pairs:
        if tag in (author, editor, "CN"):
            name = {"literal": value} if tag == "CN" else loose(name_of(value))
            people["editor" if tag == editor else "author"].append(name)
        elif tag == "AD":
            name.setdefault("affiliation", []).append(value.removesuffix("."))
        elif tag == "AUID" and value.startswith("ORCID:"):
            name["ORCID"] = value[6:].strip()
    return people


def _funder(grant: str) -> dict[str, Any]:
    """`Number/Acronym/Agency/Country`, where the number may be absent or hold slashes."""
    *number, agency = grant.split("/")[:-1] or [grant]
    if len(number) > 1 and re.fullmatch("[A-Z_]{0,6}", number[-1]):
        number.pop()
    return {"name": agency, "award": ["/".join(number)]}
