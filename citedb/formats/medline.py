"""MEDLINE text, which PubMed saves as `.nbib` or `.txt`, and ERIC's imitation of it."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from citedb.formats import roles
from citedb.formats.bylines import ends_in_others, one_to_a_line
from citedb.formats.entry import Draft, Outcome
from citedb.formats.fields import plain_title
from citedb.formats.tagged import Layout, Tags, read_tagged
from citedb.records import Fields, loose

_LAYOUT = Layout("medline", r"{} {{0,2}}[-–—](?= |\n|$)", "[A-Z]{2,4}", "PMID", ("TI", "OWN"), ("DP",), prose=("AB",))
_ROLES = roles.roles(
    {
        "id": "PMID OID",
        "title": "TI BTI",
        "original-title": "TT",
        "container-title": "JT TA",
        "container-title-short": "TA",
        "collection-title": "CTI",
        "year": "DP",
        "volume": "VI",
        "issue": "IP",
        "page": "PG",
        "edition": "EN",
        "publisher": "PB",
        "abstract": "AB",
        "language": "LA",
        "PMID": "PMID",
        "PMCID": "PMC",
        "numbers": "SI",
        "standard numbers": "IS ISSN ISBN",
        "author-keywords": "OT",
        "index-keywords": "MH",
        "publication-types": "PT",
    }
)
_ERIC = _ROLES | roles.roles(
    {"author-keywords": "", "index-keywords": "OT", "URL": "LID", "links": "AID", "type": "PT"}
)


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, _entry)


def _entry(tags: Tags) -> Draft:
    tags = Tags([(tag, " ".join(value.split()) if "\n" in value else value) for tag, value in tags.pairs])
    is_eric, book = tags.first("OWN") == "ERIC", tags.first("BTI")
    values = tags.by_role(_ERIC if is_eric else _ROLES)
    if dois := [value[:-5] for tag, value in tags.pairs if tag in ("LID", "AID") and value.endswith("[doi]")]:
        values["DOI"] = dois
    entry = roles.entry_of(values)
    record = entry.record or {}
    record |= _people(tags) | {"title": plain_title(record.get("title", ""))}
    if ends_in_others((tags.every("AU") or [""])[-1]):
        record["custom"] = {"et-al": True}
    if book and "TI" in tags.values:
        record |= {"type": "chapter", "container-title": book}
    elif not is_eric or "JT" in tags.values:
        record["type"] = "book" if book else "article-journal"
    record["funder"] = [] if is_eric else list(map(_funder, tags.values.get("GR", ())))
    return entry


def _people(tags: Tags) -> dict[str, list[Fields]]:
    """An address or ORCID follows the name that it belongs to."""
    author, editor = ("FAU" if "FAU" in tags.values else "AU"), ("FED" if "FED" in tags.values else "ED")
    people: dict[str, list[Fields]] = {"author": [], "editor": []}
    name: Fields = {}
    for tag, value in tags.pairs:
        if tag in (author, editor, "CN"):
            for name in [{"literal": value}] if tag == "CN" else map(loose, one_to_a_line([value])):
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
