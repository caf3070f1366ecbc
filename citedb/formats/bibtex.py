"""BibTeX and BibLaTeX, with the extra fields of the Web of Science and Scopus."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from typing import TextIO

from citedb.formats.bibtex_names import bibtex_names
from citedb.formats.bibtex_syntax import RawEntry, raw_entries
from citedb.formats.checked import checked
from citedb.formats.cited import packed_references, wos_reference
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry, Original, Outcome, Problem
from citedb.formats.fields import add_addresses, funders_of, items_of, keywords_of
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
    **dict.fromkeys(("proceedings", "collection", "mvbook", "mvcollection", "reference"), "book"),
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
    "collection-title": ("series",),
    "event-title": ("eventtitle",),
    "event-place": ("venue",),
    "volume": ("volume",),
    "page": ("pages", "article-number", "eid"),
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
    "note": ("note", "addendum"),
    "annote": ("annote", "annotation"),
    "abstract": ("abstract",),
    "accessed": ("urldate",),
}
NAMES = ("author", "editor", "translator")
REMAINDER_FIELD = "citedb"
NUMBERED_ALONE = ("report", "patent", "standard", "thesis", None)
"""The types whose `number` is no issue."""
_FIELD_OF = {name: (field, rank) for field, names in FIELDS.items() for rank, name in enumerate(names)}
_CROSSREF = re.compile(r"""crossref\s*=\s*[{"]\s*([^{}"\s]+)""")
_CORRESPONDING = re.compile(r"\((Corresponding|Reprint) Author\)", re.IGNORECASE)
_NOT_INHERITED = ("title", "subtitle", "shorttitle", "doi", "url", "abstract", "keywords", "pages", REMAINDER_FIELD)
_THESES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "mathesis": "Master's thesis"}


def read(stream: TextIO) -> Iterator[Outcome]:
    parents = _parents(stream)
    for raw in raw_entries(stream):
        if isinstance(raw, Problem):
            yield raw
            continue
        if parent := parents.get(raw.fields.get("crossref", "").strip().lower()):
            raw = raw._replace(fields=parent | raw.fields)
        yield checked(raw.line, entry_of, raw)


def _parents(stream: TextIO) -> dict[str, dict[str, str]]:
    """What each entry that `crossref` names passes on. It may stand anywhere, so this reads ahead."""
    wanted: set[str] = set()
    for block in iter(partial(stream.read, 1 << 16), ""):
        wanted.update(_CROSSREF.findall((block + stream.readline(1 << 16)).lower()))
    parents = {}
    stream.seek(0)
    for raw in raw_entries(stream) if wanted else ():
        if isinstance(raw, RawEntry) and raw.key.lower() in wanted:
            fields = {name: value for name, value in raw.fields.items() if name not in _NOT_INHERITED}
            parents[raw.key.lower()] = {"booktitle": raw.fields.get("title", ""), **fields}
    stream.seek(0)
    return parents


def entry_of(raw: RawEntry) -> Draft:
    fields, kind = raw.fields, TYPES.get(raw.type)
    record: Fields = {"type": kind}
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
    if kind == "book" and "container-title" in record and "journal" not in fields:
        record.setdefault("title", record.pop("container-title"))
    if kind in NUMBERED_ALONE:
        genre = text("type") or _THESES.get(raw.type)
        record |= {"number": text("number"), "issue": text("issue"), "genre": _THESES.get(genre or "", genre)}
    else:
        record["issue"] = text("number", "issue")
    record["issued"] = text("date") or dated(
        text("year"), text("month") and f"{text('month')}-{text('day')}".rstrip("-")
    )
    keywords = (
        " ".join(text(name).split()) for name in ("keywords", "author_keywords", "keywords-plus") if name in fields
    )
    record["keyword"] = keywords_of(keywords)
    record |= _links(fields, record)
    _add_credits(fields, record)
    record = with_remainder(record, fields.get(REMAINDER_FIELD))
    original = Original("bibtex", [("@", raw.type), *fields.items()])
    return Entry(record=record, external_id=raw.key or None, references=_references(fields), original=original)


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


def _add_credits(fields: dict[str, str], record: Fields) -> None:
    if addresses := to_text(fields.get("affiliation") or fields.get("affiliations") or ""):
        from_wos = "unique-id" in fields
        add_addresses(record, _wos_addresses(addresses, fields) if from_wos else items_of(" ".join(addresses.split())))
    if funding := fields.get("funding-acknowledgement"):
        record["funder"] = funders_of(" ".join(to_text(funding).split()))
    elif funding := "\n".join(value for name, value in fields.items() if name.startswith("funding_details")):
        record["funder"] = funders_of(to_text(funding))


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
