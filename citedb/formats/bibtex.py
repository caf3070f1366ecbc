"""BibTeX and BibLaTeX, with the extra fields of the Web of Science and Scopus."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import TextIO

from citedb.formats.author_ids import add_author_ids
from citedb.formats.bibtex_inheritance import Ancestors
from citedb.formats.bibtex_names import bibtex_names
from citedb.formats.bibtex_syntax import RawEntry, raw_entries
from citedb.formats.bylines import add_addresses
from citedb.formats.checked import checked
from citedb.formats.cited import packed_references, wos_reference
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry, Original, Outcome, Problem
from citedb.formats.fields import items_of, keywords_of
from citedb.formats.funders import funders_of
from citedb.formats.kinds import type_of
from citedb.formats.latex import to_text, verbatim
from citedb.formats.remainder import with_remainder
from citedb.records import Fields
from citedb.records.text import filled_lines

TYPES = {
    "article": "article-journal",
    "inproceedings": "paper-conference",
    "book": "book",
    "incollection": "chapter",
    "phdthesis": "thesis",
    "techreport": "report",
    "unpublished": "manuscript",
    "booklet": "pamphlet",
    "online": "webpage",
    "patent": "patent",
    "dataset": "dataset",
    "software": "software",
    "standard": "standard",
    "conference": "paper-conference",
    **dict.fromkeys(("proceedings", "collection", "mvbook", "mvcollection", "mvproceedings", "reference"), "book"),
    **dict.fromkeys(("inbook", "bookinbook"), "chapter"),
    **dict.fromkeys(("mastersthesis", "thesis"), "thesis"),
    **dict.fromkeys(("report", "manual"), "report"),
    **dict.fromkeys(("electronic", "www"), "webpage"),
    "inreference": "entry-encyclopedia",
}
FIELDS = {
    "title": ("title",),
    "title-short": ("shorttitle",),
    "container-title": ("journal", "journaltitle", "booktitle"),
    "container-title-short": ("shortjournal", "abbrev_source_title", "journal-iso"),
    "collection-title": ("series", "maintitle"),
    "event-title": ("eventtitle",),
    "event-place": ("venue",),
    "volume": ("volume",),
    "page": ("pages", "article-number", "art_number", "eid"),
    "number-of-pages": ("pagetotal", "numpages"),
    "chapter-number": ("chapter",),
    "edition": ("edition",),
    "version": ("version",),
    "publisher": ("publisher", "school", "institution", "organization"),
    "publisher-place": ("address", "location"),
    "ISBN": ("isbn",),
    "ISSN": ("issn", "eissn"),
    "PMID": ("pmid", "pubmed_id"),
    "PMCID": ("pmcid",),
    "language": ("language", "langid"),
    "status": ("pubstate",),
    "note": ("note", "addendum"),
    "annote": ("annote", "annotation"),
    "abstract": ("abstract",),
    "accessed": ("urldate",),
}
NAMES = ("author", "editor", "translator")
REMAINDER_FIELD = "citedb"
KEY = "@key"
NUMBERED_ALONE = ("report", "patent", "standard", "thesis", None)
"""The types whose `number` is no issue."""
_FIELD_OF = {name: (field, rank) for field, names in FIELDS.items() for rank, name in enumerate(names)}
_NOT_WORKS = ("xdata", "set")
_ABOUT_AUTHORS = {"orcid-numbers": "ORCIDs", "researcherid-numbers": "ResearcherIDs"} | dict.fromkeys(
    ("author-email", "correspondence_address", "correspondence_address1"), "e-mails"
)
_CORRESPONDING = re.compile(r"\((Corresponding|Reprint) Author\)", re.IGNORECASE)
_SCOPUS_COUNT = re.compile(r"cited by:? (\d+)", re.IGNORECASE)
_SCOPUS_NUMBER = re.compile(r"scopus\.com/(?:.{0,60}\beid=2-s2\.0-|pages/publications/)(\d+)")
_SCOPUS_FUNDER = re.compile(r"^(.{3,300})\1(?:(, [A-Z]{3,10})(?=,|$)|, [^\W\d][^,\d]*\d{0,2}(?=,|$))?")
"""Older exports write a funder's name twice, and then its acronym."""
_BETWEEN_THESAURI = re.compile(r", (?=[A-Z])")
_KEY_SCHEMES = {"WOS": "wos", "ISI": "wos", "DBLP": "dblp"}
_THESES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "mathesis": "Master's thesis"}


def read(stream: TextIO) -> Iterator[Outcome]:
    ancestors = Ancestors(stream)
    for raw in raw_entries(stream):
        if isinstance(raw, Problem):
            yield raw
        elif raw.type not in _NOT_WORKS:
            yield checked(raw.line, entry_of, raw._replace(fields=ancestors.fields_of(raw)))


def entry_of(raw: RawEntry) -> Draft:
    fields, kind = raw.fields, TYPES.get(raw.type)
    subtype = type_of(to_text(fields.get("entrysubtype", ""))) if kind in (None, "article-journal", "chapter") else None
    record: Fields = {"type": subtype or kind}
    for (field, _), value in sorted((_FIELD_OF[name], value) for name, value in fields.items() if name in _FIELD_OF):
        if value and field not in record:
            record[field] = to_text(value)
    record |= {role: bibtex_names(fields[role]) for role in NAMES if role in fields}
    if fields.get("author", "").endswith("and others"):
        record["custom"] = {"et-al": True}

    def text(*names: str) -> str:
        return next((to_text(fields[name]).strip() for name in names if fields.get(name)), "")

    if "subtitle" in fields:
        record["title"] = ": ".join(filter(None, (text("title"), text("subtitle"))))
    if "booksubtitle" in fields and "booktitle" in fields:
        record["container-title"] = f"{text('booktitle')}: {text('booksubtitle')}"
    if kind == "book" and "container-title" in record and "journal" not in fields:
        record.setdefault("title", record.pop("container-title"))
    if kind in NUMBERED_ALONE:
        genre = text("type") or _THESES.get(raw.type)
        record |= {"number": text("number"), "issue": text("issue"), "genre": _THESES.get(genre or "", genre)}
    else:
        record["issue"] = text("number", "issue")
    month_and_day = text("month") and f"{text('month')}-{text('day')}".rstrip("-")
    record["issued"] = text("date") or dated(text("year") or text("earlyaccessdate"), month_and_day)
    record |= _indexing(raw) | _links(fields, record)
    _add_credits(raw, record)
    record = with_remainder(record, fields.get(REMAINDER_FIELD))
    original = Original("bibtex", [("@", raw.type), (KEY, raw.key), *fields.items(), *raw.repeats])
    return Entry(record=record, external_id=raw.key or None, references=_references(fields), original=original)


def _indexing(raw: RawEntry) -> Fields:
    """Keywords, and what a database adds: its number for the record, its word for the type, and a count."""
    fields = raw.fields
    count = _SCOPUS_COUNT.search(fields.get("note", ""))
    from_scopus = bool(count) or fields.get("source") == "Scopus"
    keywords = _values(raw, "keywords", "keyword")
    own, index = _values(raw, "author_keywords"), _values(raw, "keywords-plus")
    if from_scopus:
        # Each thesaurus has a list, and commas part those lists.
        index += [_BETWEEN_THESAURI.sub(";", text) for text in keywords]
    else:
        own += [text if ";" in text else text.replace(",", ";") for text in keywords]
    prefix, _, number = (fields.get("unique-id") or raw.key).strip("{}").partition(":")
    numbers = [f"{_KEY_SCHEMES[prefix]}:{number}"] if number and prefix in _KEY_SCHEMES else []
    if from_scopus and (link := _SCOPUS_NUMBER.search(fields.get("url", ""))):
        numbers.append(f"scopus:2-s2.0-{link[1]}")
    is_export = from_scopus or "unique-id" in fields
    return {
        "author-keywords": keywords_of(own),
        "index-keywords": keywords_of(index),
        "publication-types": keywords_of(_values(raw, "document_type", *["type"] * is_export)),
        "times-cited": count[1] if count else to_text(fields.get("times-cited", "")),
        "other-ids": numbers + keywords_of(_values(raw, "other-ids")),
    }


def _values(raw: RawEntry, *names: str) -> list[str]:
    """The text of every field of these names, each on one line."""
    if not (first := [raw.fields[name] for name in names if name in raw.fields]):
        return []
    return [" ".join(to_text(text).split()) for text in first + [text for name, text in raw.repeats if name in names]]


def _links(fields: dict[str, str], record: Fields) -> Fields:
    links = {field: verbatim(fields[name]) for field, name in (("DOI", "doi"), ("URL", "url")) if name in fields}
    if published := to_text(fields.get("howpublished", "")):
        field = "URL" if published.startswith(("http", "www.")) else "publisher"
        links[field] = links.get(field) or record.get(field) or published
    if "eprint" in fields:
        archive = (fields.get("archiveprefix") or fields.get("eprinttype") or "").lower()
        if field := {"arxiv": "arxiv", "pubmed": "PMID", "pmid": "PMID"}.get(archive, ""):
            links[field] = verbatim(fields["eprint"]).removeprefix("arXiv:")
    return links


def _add_credits(raw: RawEntry, record: Fields) -> None:
    fields = raw.fields
    if credits := {role: [to_text(fields[name])] for name, role in _ABOUT_AUTHORS.items() if name in fields}:
        corresponding = list(filter(_CORRESPONDING.search, filled_lines(fields.get("affiliation", ""))))
        add_author_ids(record.get("author", []), credits | {"corresponding author": corresponding})
    from_wos = "unique-id" in fields
    if from_wos and "affiliations" in fields:
        record["organisations"] = items_of(" ".join(to_text(fields["affiliations"]).split()))
    if addresses := to_text(fields.get("affiliation") or ("" if from_wos else fields.get("affiliations", ""))):
        add_addresses(record, _wos_addresses(addresses, fields) if from_wos else items_of(" ".join(addresses.split())))
    if funding := fields.get("funding-acknowledgement"):
        record["funder"] = funders_of(" ".join(to_text(funding).split()))
    elif funders := _values(raw, *(name for name in fields if name.startswith("funding_details"))):
        named = (_SCOPUS_FUNDER.sub(r"\1\2", text) for text in funders if re.search("[a-z]{3}|^\\D+$", text))
        record["funder"] = funders_of("\n".join(named))


def _wos_addresses(addresses: str, fields: dict[str, str]) -> list[str]:
    """Its lines lack the brackets around the names that the plain text has."""
    authors = set(" ".join(to_text(fields.get("author", "")).split()).split(" and "))
    found = []
    for line in filterfalse(_CORRESPONDING.search, filled_lines(addresses)):
        *names, last = line.split("; ")
        parts = last.split(", ")
        size = next((size for size in (2, 3, 1) if ", ".join(parts[:size]) in authors), 0)
        found.append(f"[{'; '.join([*names, ', '.join(parts[:size])])}] {', '.join(parts[size:])}" if size else line)
    return found


def _references(fields: dict[str, str]) -> list[Draft]:
    if cited := fields.get("cited-references"):
        return [wos_reference(line.removesuffix(".")) for line in filled_lines(verbatim(cited))]
    return packed_references(to_text(fields["references"])) if "references" in fields else []
