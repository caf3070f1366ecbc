"""Finds a table's header, and what its columns hold, by the names that databases and people give them."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from citedb.records.text import fold

_NAMES = {
    "text": "text, reference, references text, citation, reference string, citation string, full reference, raw, ref,"
    " full citation, reference text, raw reference, string, citations text, bibliography",
    "id": "id, key, eid, lens id, publication id, ref id, storeid, identifier",
    "title": "title, article title, document title, item title, paper title, titles, display name, primary title,"
    " titel, titre, titulo, titolo",
    "author": "author full names, author, authors, author(s), author names, author name, creator, creators, autor,"
    " autoren, auteur, auteurs, autores, autori, authorships author display name, first author",
    "editor": "editor, editors",
    "year": "year, publication year, pubyear, pub year, year published, published year, jahr, annee, ano, anno",
    "date": "date, publication date, date published, issued, published, pubdate, cover date, datum",
    "container-title": "container title, source title, journal, journal title, journal name, publication title, venue,"
    " journal/book, pubtitle, booktitle, publication, primary location source display name, zeitschrift, revue, source",
    "container-title-short": "abbreviated source title, journal abbreviation",
    "collection-title": "collection title, series, book series title",
    "event-title": "conference name",
    "event-place": "conference location",
    "volume": "volume, vol, journal volume, biblio volume",
    "issue": "issue, issue number, journal issue, number, biblio issue",
    "page": "page, pages, pagination, page range",
    "first page": "page start, start page, first page, biblio first page, art no, article number",
    "last page": "page end, end page, last page, biblio last page",
    "edition": "edition",
    "publisher": "publisher",
    "publisher-place": "publisher place, place, place of publication",
    "type": "type, document type, item type, publication type, content type",
    "language": "language, language of original document",
    "abstract": "abstract, abstract note",
    "keyword": "keyword, keywords, author keywords, manual tags, index keywords, mesh terms, ieee terms, subjects",
    "note": "note, notes",
    "DOI": "doi, item doi, digital object identifier, doi link",
    "URL": "url, link, article url, document url, pdf link, source linkout, external url",
    "ISSN": "issn, issns",
    "ISBN": "isbn, isbns",
    "PMID": "pmid, pubmed id",
    "PMCID": "pmcid",
    "addressed authors": "authors with affiliations, authors (raw affiliation), authors affiliations",
    "addresses": "affiliations, author affiliations, affiliation",
    "funder": "funding details, funder, funders, funding",
    "references": "references, cited references",
    "rest": "citedb",
}
_SEPARATORS = ",\t;|"
_LINES_ABOVE = 20


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", fold(name))


_FIELDS = {_plain(name): (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split(","))}


class Header(NamedTuple):
    line: int
    """Counted from 0."""
    separator: str
    names: list[str]
    columns: dict[str, list[int]]
    """For each field the columns that may hold it, best first."""

    @property
    def is_wos(self) -> bool:
        return {"PT", "AU", "TI"} <= set(self.columns)

    @property
    def certain(self) -> bool:
        """Whether no line of prose could be mistaken for it."""
        return sum(map(len, self.columns.values())) >= min(5, len(self.names)) and self.line < 5


def find_header(lines: Sequence[str]) -> Header | None:
    """The line near the top that names the most known columns, one of which identifies a publication."""
    headers = [
        header
        for number, line in enumerate(lines[:_LINES_ABOVE])
        for separator in _SEPARATORS
        if len(line) < 1 << 15 and (header := _header(number, separator, line))
    ]
    return max(headers, key=lambda header: (len(header.columns), len(header.names), -header.line), default=None)


def _header(number: int, separator: str, line: str) -> Header | None:
    names = [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    if {"PT", "AU", "TI"} <= {name.upper() for name in names}:
        return Header(number, separator, names, {name.upper(): [index] for index, name in enumerate(names)})
    columns: dict[str, list[int]] = {}
    for (field, _), index in sorted((_FIELDS[n], i) for i, n in enumerate(map(_plain, names)) if n in _FIELDS):
        columns.setdefault(field, []).append(index)
    if "title" not in columns and "text" not in columns and "references" in columns:
        columns["text"] = columns.pop("references")
    identifies = not columns.keys().isdisjoint(("title", "text", "DOI"))
    return Header(number, separator, names, columns) if identifies else None
