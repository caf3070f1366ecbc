"""Finds a table's header, and the role of each column, by the names that databases and people give them."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citedb.formats import wos
from citedb.records.text import fold

_NAMES = {
    "text": "text, reference, references text, citation, reference string, citation string, full reference, raw, ref,"
    " full citation, reference text, raw reference, string, citations text, bibliography",
    "id": "id, key, eid, lens id, publication id, ref id, storeid, identifier, nct number, trial id",
    "numbers": "accession number, central id, embase id, ctgov id, ictrp id, pui, clinical trial numbers,"
    " ids openalex, openalex id, eric number, ut, an",
    "title": "title, article title, document title, item title, paper title, titles, display name, primary title,"
    " title primary, study title, public title, titel, titre, titulo, titolo, 题名, 篇名, 标题, ti, t1",
    "original-title": "original title, original foreign title",
    "author": "author full names, authors full name, fa, author, authors, author(s), author names, author name,"
    " authors primary, creator, creators,"
    " autor, autoren, auteur, auteurs, autores, autori, authorships author display name, first author,"
    " 作者, contributors, first authors, author editor or organization, autor herausgeber oder institution, au, a1",
    "glued authors": "glued authors",
    "groups": "corporate authors, group authors",
    "editor": "editor, editors, authors secondary, book editors",
    "translator": "translator",
    "collection-editor": "series editor",
    "year": "year, publication year, pubyear, pub year, year published, published year, publication date year, jahr,"
    " jahr ermittelt, annee, ano, anno, 年, year of publication, py, yr",
    "date": "date, publication date, date published, issued, published, pubdate, cover date, date of publication,"
    " first posted, date registration, datum, month, published month, 发表时间, issue date, start date",
    "container-title": "container title, source title, journal, journal title, journal name, publication title,"
    " venue, journal/book, pubtitle, booktitle, publication, primary location source display name, periodical full,"
    " title secondary, anthology title, zeitschrift, revue, revista, 文献来源, source title/anthology title,"
    " periodical, secondary title, jf, t2, jo, source",
    "source line": "source line, so",
    "source line or venue": "source",
    "container-title-short": "abbreviated source title, journal abbreviation, periodical abbrev",
    "collection-title": "collection title, series, book series title, title tertiary",
    "event-title": "conference name",
    "event-place": "conference location",
    "volume": "volume, vol, journal volume, volume number, biblio volume, 卷, vl",
    "issue": "issue, issue number, journal issue, number, biblio issue, 期, issue no",
    "page": "page, pages, pagination, page range, 页码, page info",
    "first page": "page start, start page, first page, biblio first page, art no, article number, other pages",
    "last page": "page end, end page, last page, biblio last page, other pages",
    "edition": "edition",
    "publisher": "publisher, book publisher, sponsor, primary sponsor",
    "publisher-place": "publisher place, place, place of publication",
    "type": "type, type crossref, document type, doctype, item type, publication type, content type, reference type,"
    " document identifier, doctypes, bibliography type",
    "publication-types": "document type, doctype, publication type, publication types, study type, doctypes",
    "language": "language, language of original document, article language",
    "abstract": "abstract, abstract note, brief summary, 摘要, notes abstract, ab",
    "author-keywords": "keyword, keywords, author keywords, manual tags, identifier keywords, 关键词, kw",
    "index-keywords": "index keywords, indexed keywords, mesh terms, ieee terms, subjects, subject terms,"
    " mesh subject headings, subject headings,"
    " descriptors, inspec controlled terms, automatic tags, keywords display name, conditions,"
    " emtree drug index terms, emtree medical index terms, emtree drug index terms (major focus),"
    " emtree medical index terms (major focus), controlled/subject terms",
    "times-cited": "times cited, cited by, cited by count, cites, citing works count, article citation count,"
    " citation count, tc",
    "note": "note, notes",
    "DOI": "doi, item doi, digital object identifier, doi link, di, do",
    "URL": "url, link, article url, document url, pdf link, source linkout, external url, study url, plink,"
    " embase link, primary location landing page url, dimensions url, web address, fulltext url",
    "ISSN": "issn, issns, eissn, primary location source issn, primary location source issn l",
    "ISBN": "isbn, isbns",
    "standard numbers": "issn/isbn",
    "PMID": "pmid, pubmed id, medline pmid, ids pmid",
    "PMCID": "pmcid, pmc id",
    "ORCIDs": "orcids, authorships author orcid",
    "ResearcherIDs": "researcher ids",
    "Scopus ids": "author(s) id, author ids, scopus author ids",
    "e-mails": "correspondence address",
    "addressed authors": "authors with affiliations, authors (raw affiliation), authors affiliations",
    "addresses": "affiliations, author affiliations, affiliation, author addresses, author/address,"
    " author address, institution,"
    " authorships raw affiliation strings, authorships institutions display name, 单位, author affiliation",
    "funder": "funding details, funder, funders, funding, funding information, grants funder display name,"
    " funders display name",
    "references": "references, cited references, referenced works",
    "rest": "citedb",
}
_DIALECTS = {
    "itemdoi": {"authors": "gluedauthors"},  # SpringerLink
    "journalbook": {"citation": "sourceline"},  # PubMed
    "uniqueidentifier": {"source": "sourceline"},  # Ovid
    "entrezuid": {"description": "authors", "details": "sourceline", "entrezuid": "pmid"},  # PubMed until 2020
}
"""A column that tells a database, and the names that mean something else there."""
_EXPORTED = (
    "id type title author editor year date container-title volume issue page publisher publisher-place DOI URL ISSN"
    " ISBN PMID keyword abstract n_citations citedb times-cited author-keywords index-keywords publication-types PMCID"
    " other-ids affiliation ORCID funder container-title-short collection-title event-title event-place number language"
    " edition note"
)
EXPORTED = {name: name for name in _EXPORTED.split()} | {"keyword": "", "n_citations": "", "citedb": "rest"}
"""The columns of citedb's own export, and their roles. Those after them repeat what these say, or cite works."""
EXPORTED |= {"other-ids": "numbers", "affiliation": "addresses", "ORCID": "ORCIDs"}
_OF_PEOPLE = re.compile("(?:e?mail|phone|telephone|mobile|(?:first|last|given|family|sur)name|company|jobtitle).*")
_OF_STAFF = frozenset(("name", "fullname", "department", "position", "organization", "organisation"))
_SEPARATORS = ",\t;|"
LINES_ABOVE = 20


def _plain(name: str) -> str:
    """CNKI gives each name twice, as in `Title-题名`."""
    return re.sub(r"[\W_]|^\w+-(?=[一-鿿])", "", fold(name))


_ROLES: dict[str, list[tuple[int, str]]] = {}
for _role, _names in _NAMES.items():
    for _rank, _name in enumerate(_names.split(",")):
        _ROLES.setdefault(_plain(_name), []).append((_rank, _role))
_WOS_TAGS = {_plain(name): tag for tag, name in wos.COLUMNS.items()} | {"utuniqueid": "UT"}


class Header(NamedTuple):
    line: int
    """Counted from 0."""
    separator: str
    names: list[str]
    columns: dict[str, list[int]]
    """For each role the columns that may hold it, best first."""

    @property
    def is_wos(self) -> bool:
        """If so, the roles are its tags."""
        return "PT" in self.columns

    @property
    def n_known(self) -> int:
        return len({place for places in self.columns.values() for place in places})

    @property
    def certain(self) -> bool:
        """Whether no line of prose could be mistaken for it."""
        return self.n_known >= max(2, min(5, len(self.names))) and self.line < 5

    @property
    def lists_people(self) -> bool:
        """Whether `Title` is more likely to hold `Professor` than the title of a work."""
        is_of_works = not self.columns.keys().isdisjoint(("author", "DOI", "container-title", "abstract", "text", "PT"))
        names = set(map(_plain, self.names))
        is_of_staff = bool(names & _OF_STAFF) and self.columns.keys().isdisjoint(("year", "date", "URL"))
        return not is_of_works and (is_of_staff or any(map(_OF_PEOPLE.fullmatch, names)))


def is_known(name: str) -> bool:
    return len(name) < 100 and _plain(name) in _ROLES


def find_header(lines: Sequence[str]) -> Header | None:
    """A line near the top that names known columns, one of which identifies a publication."""
    return best_header(
        header_of(
            next(csv.reader([line.lstrip("\ufeff")], delimiter=separator, skipinitialspace=True), []), at, separator
        )
        for at, line in enumerate(lines[:LINES_ABOVE])
        for separator in _SEPARATORS
        if len(line) < 1 << 15
    )


def best_header(headers: Iterable[Header | None]) -> Header | None:
    """The first that names two known columns, since a later one may head a table of its own."""

    def merit(header: Header) -> tuple[int, ...]:
        return header.n_known > 1, -header.line * (header.n_known > 1), header.n_known, len(header.names), -header.line

    return max(filter(None, headers), key=merit, default=None)


def header_of(cells: list[str], line: int = 0, separator: str = ",") -> Header | None:
    names = [cell.strip() for cell in cells]
    plain = [_plain(name[:100]) for name in names]
    if names[: len(EXPORTED)] == list(EXPORTED):
        cited = [place for place, name in enumerate(plain) if "references" in dict(_ROLES.get(name, ())).values()]
        own = {role: [place] for place, role in enumerate(EXPORTED.values()) if role}
        return Header(line, separator, names, own | {"references": cited})
    is_spelt_out = any(name.startswith("utunique") for name in plain)
    tags = [_WOS_TAGS.get(name, "") for name in plain] if is_spelt_out else list(map(str.upper, names))
    if {"PT", "AU", "TI"} <= set(tags) and "VN" not in tags:
        return Header(line, separator, names, {tag: [place] for place, tag in enumerate(tags) if tag})
    for sign in _DIALECTS.keys() & plain:
        plain = [_DIALECTS[sign].get(name, name) for name in plain]
    columns: dict[str, list[int]] = {}
    for (_, role), place in sorted((role, place) for place, name in enumerate(plain) for role in _ROLES.get(name, ())):
        columns.setdefault(role, []).append(place)
    if "title" not in columns and "text" not in columns and "references" in columns:
        columns["text"] = columns.pop("references")
    if "source" in plain and len(venues := columns["container-title"]) > 1:
        venues.remove(plain.index("source"))  # Beside a journal's name, it names the database.
    identifies = not columns.keys().isdisjoint(("title", "text", "DOI"))
    return Header(line, separator, names, columns) if identifies else None
