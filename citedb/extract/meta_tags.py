"""A page's meta tags -> the header and the references that they declare."""

import re

from citedb.formats.csl import clean
from citedb.formats.dates import date_parts
from citedb.formats.fields import standard_numbers
from citedb.formats.kinds import type_of
from citedb.records import Name, Record, as_record
from citedb.records.addresses import find_doi
from citedb.records.dates import set_date
from citedb.records.html import Tags, citation_tags
from citedb.records.identifiers import find_arxiv
from citedb.records.names import split_names
from citedb.records.repair import repair

_FIELDS = {
    "title": "title",
    "abstract": "abstract",
    "journal_abbrev": "container-title-short",
    "pages": "page",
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
    "book_title": "chapter",
    "journal_abbrev": "article-journal",
}
_CONTAINERS = ("inbook_title", "conference_title", "journal_title", "book_title", "journal_abbrev")
_DATES = ("publication_date", "date", "cover_date", "year", "online_date")
_FIELD_OF_REFERENCE = re.compile(r"(?P<name>\w+)=(?P<value>.*?)(?:;\s*(?=\w+=)|;?$)")


def declared_header(tags: Tags) -> Record:
    """Empty unless there is a title."""
    own = _citation_tags(tags)
    first = dict(reversed(own))
    if "title" not in first:
        return {}
    # EPrints calls its reports and working papers monographs.
    genres = [type_of("report" if text == "monograph" else text) for name, text in own if name == "genre"]
    if first.get("book_title") == first["title"]:
        del first["book_title"]
        genres.append("book")
    numbers = standard_numbers(" ".join(text for name, text in own if name in ("issn", "eissn", "isbn")))
    record = as_record({field: first[name] for name, field in _FIELDS.items() if name in first})
    date = next((first[name] for name in _DATES if name in first), "")
    if parts := date_parts(date):
        record["issued"] = {"date-parts": [list(parts)]}
    else:
        set_date(record, date)
    arxiv = find_arxiv(f"arXiv:{first.get('arxiv_id', '')}")
    more = {
        "type": next(filter(None, genres + [kind for name, kind in _TYPES.items() if name in first]), None),
        "container-title": next((first[name] for name in _CONTAINERS if name in first), None),
        "author": _authors(own),
        "page": "-".join(dict.fromkeys(first[name] for name in ("firstpage", "lastpage") if name in first)),
        "DOI": next(filter(None, (find_doi(text) for name, text in own if name == "doi")), None),
        **{scheme: ", ".join(dict.fromkeys(found)) for scheme, found in numbers.items()},
        "keyword": ", ".join(
            word.strip() for name, text in own if name in ("keyword", "keywords") for word in text.split(";")
        ),
        "custom": arxiv and {"arxiv": arxiv},
    }
    return record | as_record({field: value for field, value in more.items() if value})


def declared_references(tags: Tags) -> list[str]:
    """A tag holds either a printed reference or fields, which are printed here for the parser."""
    return list(filter(None, (_printed(text) for name, text in _citation_tags(tags) if name == "reference")))


def _citation_tags(tags: Tags) -> Tags:
    return [(name, repair(clean(text))) for name, text in citation_tags(tags) if clean(text)]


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
    tags = _citation_tags([(name.lower(), value) for name, value in _FIELD_OF_REFERENCE.findall(text)])
    if not tags:
        return text
    get = dict(tags).get
    authors = ", ".join(value for name, value in tags if name == "author")
    year = next((get(name, "")[:4] for name in _DATES if get(name)), "")
    venue = next(filter(None, map(get, ("journal_title", "conference_title", *_CONTAINERS, "publisher"))), None)
    pages = get("pages") or "-".join(filter(None, (get("firstpage"), get("lastpage"))))
    where = ", ".join(filter(None, (venue, get("volume"), pages)))
    parts = f"{authors} ({year})" if year else authors, get("title"), where, get("doi") and f"doi:{get('doi')}"
    return ". ".join(part.strip() for part in parts if part)
