"""The `citation_*` meta tags, by which publishers and repositories describe an article to search engines."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from citedb.formats.csl import clean
from citedb.records import Name, Record
from citedb.records.addresses import find_doi
from citedb.records.dates import set_date
from citedb.records.identifiers import find_arxiv
from citedb.records.names import split_names
from citedb.records.repair import repair

Tags: TypeAlias = Sequence[tuple[str, str]]
"""Names in lower case and contents, in the order of the page."""

_FIELDS = {
    "title": "title",
    "abstract": "abstract",
    "journal_title": "container-title",
    "conference_title": "container-title",
    "inbook_title": "container-title",
    "volume": "volume",
    "issue": "issue",
    "publisher": "publisher",
    "pmid": "PMID",
}
_TYPES = {
    "journal_title": "article-journal",
    "conference_title": "paper-conference",
    "inbook_title": "chapter",
    "dissertation_institution": "thesis",
    "technical_report_institution": "report",
}
_DATES = ("publication_date", "date", "cover_date", "year", "online_date")
_PREFIX = re.compile(r"(?:bepress_)?citation_")


def declared_header(tags: Tags) -> Record:
    """Empty unless there is a title."""
    own = _citation_tags(tags)
    first = dict(reversed(own))
    if "title" not in first:
        return {}
    record: Record = {field: first[name] for name, field in _FIELDS.items() if name in first}
    set_date(record, next((first[name] for name in _DATES if name in first), ""))
    arxiv = find_arxiv(f"arXiv:{first.get('arxiv_id', '')}")
    more = {
        "type": next((kind for name, kind in _TYPES.items() if name in first), None),
        "author": _authors(own),
        "page": "-".join(dict.fromkeys(first[name] for name in ("firstpage", "lastpage") if name in first)),
        "DOI": find_doi(first.get("doi", "")),
        "keyword": ", ".join(
            word.strip() for name, text in own if name in ("keyword", "keywords") for word in text.split(";")
        ),
        "custom": arxiv and {"arxiv": arxiv},
    }
    return record | {field: value for field, value in more.items() if value}


def declared_references(tags: Tags) -> list[str]:
    """A tag holds either a printed reference or fields, which are printed here for the parser."""
    return list(filter(None, (_printed(text) for name, text in _citation_tags(tags) if name == "reference")))


def _citation_tags(tags: Tags) -> list[tuple[str, str]]:
    return [(_PREFIX.sub("", name), repair(clean(text))) for name, text in tags if _PREFIX.match(name) and clean(text)]


def _authors(tags: Tags) -> list[Name]:
    """An institution belongs to the author before it."""
    authors: list[Name] = []
    has_singles = any(name == "author" for name, _ in tags)
    for name, text in tags:
        if name == "author" or (name == "authors" and not has_singles):
            authors += [author for part in text.split(";") for author in _one_name(part.strip())]
        elif name == "author_institution" and authors:
            authors[-1].setdefault("affiliation", []).append({"name": text})
    return authors


def _one_name(text: str) -> list[Name]:
    names, (family, _, given) = split_names(text), text.partition(",")
    return [{"family": family.strip(), "given": given.strip()}] if len(names) > 1 and text.count(",") == 1 else names


def _printed(text: str) -> str:
    tags = _citation_tags(
        [(name.lower(), value) for name, value in re.findall(r"(\w+)=(.*?)(?:;\s*(?=\w+=)|;?$)", text)]
    )
    if not tags:
        return text
    get = dict(tags).get
    authors = ", ".join(value for name, value in tags if name == "author")
    year = next((get(name, "")[:4] for name in _DATES if get(name)), "")
    venue = get("journal_title") or get("conference_title") or get("inbook_title") or get("publisher")
    pages = get("pages") or "-".join(filter(None, (get("firstpage"), get("lastpage"))))
    where = ", ".join(filter(None, (venue, get("volume"), pages)))
    parts = f"{authors} ({year})" if year else authors, get("title"), where, get("doi") and f"doi:{get('doi')}"
    return ". ".join(part.strip() for part in parts if part)
