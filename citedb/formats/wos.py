"""The Web of Science's plain text. Its tables have the same tags as columns, or in a workbook their full names."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats import roles
from citedb.formats.entry import Draft, Outcome
from citedb.formats.fields import items_of
from citedb.formats.tagged import Layout, Tags, read_tagged

COLUMNS = {
    "PT": "Publication Type", "AU": "Authors", "AF": "Author Full Names", "BA": "Book Authors", "BE": "Book Editors",
    "CA": "Group Authors", "TI": "Article Title", "SO": "Source Title", "SE": "Book Series Title", "LA": "Language",
    "DT": "Document Type", "CT": "Conference Title", "CL": "Conference Location", "DE": "Author Keywords",
    "ID": "Keywords Plus", "AB": "Abstract", "C1": "Addresses", "OI": "ORCIDs", "FU": "Funding Orgs",
    "CR": "Cited References", "TC": "Times Cited, WoS Core", "PU": "Publisher", "PI": "Publisher City", "SN": "ISSN",
    "EI": "eISSN", "BN": "ISBN", "J9": "Journal Abbreviation", "PD": "Publication Date", "PY": "Publication Year",
    "VL": "Volume", "IS": "Issue", "BP": "Start Page", "EP": "End Page", "AR": "Article Number", "DI": "DOI",
    "C3": "Affiliations", "EA": "Early Access Date", "PM": "Pubmed Id", "UT": "UT (Unique WOS ID)",
    "RI": "Researcher Ids", "EM": "Email Addresses", "RP": "Reprint Addresses",
}  # fmt: skip
_LAYOUT = Layout("wos", r"{}(?= |\n|$)", "(?!FN|VR|EF)[A-Z][A-Z0-9]", "PT", ("TI",), ("PY",), "ER")
ROLES = roles.roles(
    {
        "id": "UT",
        "type": "DT",
        "title": "TI",
        "author": "AU",
        "editor": "BE",
        "groups": "CA",
        "container-title": "SO",
        "container-title-short": "J9",
        "collection-title": "SE",
        "event-title": "CT",
        "event-place": "CL",
        "year": "PY EA",
        "date": "PD",
        "volume": "VL",
        "issue": "IS",
        "first page": "BP PS AR",
        "last page": "EP",
        "publisher": "PU",
        "publisher-place": "PI",
        "abstract": "AB",
        "language": "LA",
        "DOI": "DI",
        "PMID": "PM",
        "ISSN": "SN EI",
        "ISBN": "BN",
        "addresses": "C1",
        "organisations": "C3",
        "ORCIDs": "OI",
        "ResearcherIDs": "RI",
        "e-mails": "EM",
        "corresponding author": "RP",
        "funder": "FU",
        "author-keywords": "DE",
        "index-keywords": "ID",
        "publication-types": "DT",
        "times-cited": "TC",
        "WoS references": "CR",
    }
)
_TYPES = {"J": "article-journal", "B": "book", "C": "paper-conference", "S": "chapter", "P": "patent"}
_FIRST_OF_TWO_WORDS = re.compile(r"(?m)^ *\w+(?= [\w-]+$)")
_LISTS = frozenset(("AU", "AF", "BA", "BF", "BE", "CA", "CR", "C1"))


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, lambda tags: _entry(tags.pairs))


def entry_of_row(row: dict[str, str]) -> Draft:
    """Only a semicolon before a space parts references, since old DOIs have one within."""
    lists = {
        tag: "\n".join(cell.split("; ") if tag == "CR" else items_of(cell))
        for tag, cell in row.items()
        if tag in _LISTS
    }
    return _entry(list((row | lists).items()))


def _entry(pairs: list[tuple[str, str]]) -> Draft:
    tags = Tags([(tag, text if tag in _LISTS else " ".join(text.split()).removeprefix("UNSP ")) for tag, text in pairs])
    values = tags.by_role(ROLES)
    if names := next(filter(None, map(tags.values.get, ("AF", "AU", "BF", "BA"))), None):
        lacks_commas = tags.first("UT").startswith("CSCD:")  # Its names have the family name first.
        values["author"] = [_FIRST_OF_TWO_WORDS.sub(r"\g<0>,", text) for text in names] if lacks_commas else names
    entry = roles.entry_of(values)
    record, kind = entry.record or {}, _TYPES.get(tags.first("PT"))
    record["type"] = kind if kind == "article-journal" else record["type"] or kind
    return entry
