"""Saved replies of OAI-PMH repositories: Dublin Core and its extensions, and arXiv's, DataCite's or JATS metadata."""

import html
import re
from collections.abc import Iterator
from typing import TextIO

from citedb.errors import InputError
from citedb.formats import jats
from citedb.formats.dates import date_parts
from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import standard_numbers
from citedb.formats.kinds import type_of
from citedb.formats.markup import Element, read_elements, text_in, texts_in
from citedb.formats.tagged import Tags
from citedb.records import Fields, loose
from citedb.records.name_fields import name_of, person
from citedb.records.patterns import DOI_RESOLVER

_ERROR = re.compile(r"""<(?:\w+:)?error\s+code=["'](\w+)""")
_DELETED = re.compile(r"""[^>]*>\s*<[\w:]+[^>]*status=["']deleted""")
_HTML_TAG = re.compile(r"</?(?:p|br|div|h\d|ul|ol|li|a|b|i|em|strong|span|sub|sup|table|t[rdh]|code|pre)\b[^<>]*>")
_DOI = re.compile(rf"(?:doi:\s*|{DOI_RESOLVER}|info:doi/|info:eu-repo/semantics/altIdentifier/doi/)?10\.\d{{4}}", re.I)
_ARXIV = re.compile(r"oai:arXiv\.org:(.+)")
_VOLUME, _ISSUE, _PAGES = r"Vol\.? ?(\w+)", r"No\.? ?(\w+)", r"(\w+ ?- ?\w+)"
_OJS_SOURCE = re.compile(rf"(?P<journal>.+?); (?:{_VOLUME})?,? ?(?:{_ISSUE})? ?\(\d{{4}}\)[^;]*(?:; {_PAGES})?")


def read(stream: TextIO) -> Iterator[Outcome]:
    error = _ERROR.search(stream.read(4096))
    if error and error[1] != "noRecordsMatch":
        raise InputError(f"the repository answered with the error {error[1]}")
    stream.seek(0)
    return read_elements(stream, "record", _entry, r"(?=\s*<(?:\w+:)?header)", lambda text: not _DELETED.match(text))


def _entry(root: Element) -> Draft:
    identifier, metadata = text_in(root, "header/identifier"), root.find("metadata")
    if metadata is None:
        raise ValueError(f"the record {identifier} has no metadata")
    article = metadata.find("article")
    entry = Entry(record=_record(metadata, identifier)) if article is None else jats.entry_of(article)
    entry.external_id = identifier or None
    return entry


def _record(metadata: Element, identifier: str) -> Fields:
    tags = Tags([(element.tag, text_in(element)) for element in metadata.iter() if not len(element)])
    identifiers = tags.every("doi", "identifier")
    arxiv = _ARXIV.fullmatch(identifier)
    # Repositories also list when they received the item, which is later than its publication.
    dates = tags.every("issued", "publicationYear") or tags.every("date", "created")
    return {
        "type": next(filter(None, map(type_of, tags.every("type", "resourceType"))), None),
        "title": html.unescape(tags.first("title") or ""),
        "author": _authors(metadata),
        "contributor": [name_of(name) for name in tags.every("contributor")],
        "issued": min((date for date in dates if date_parts(date)), key=date_parts, default=None),
        "publisher": tags.first("publisher"),
        "abstract": _plain(tags.first("abstract") or max(tags.every("description"), key=len, default="")),
        "keyword": tags.every("subject"),
        "language": tags.first("language"),
        "note": tags.first("bibliographicCitation", "journal-ref"),
        "DOI": next((text for text in identifiers if _DOI.match(text)), None),
        "URL": next((text for text in identifiers if text.startswith("http") and not _DOI.match(text)), None),
        "arxiv": arxiv and arxiv[1],
        **_journal(tags.every("source")),
    }


def _authors(metadata: Element) -> list[Fields]:
    authors: list[Fields] = []
    for author in metadata.iter("creator", "author"):
        if len(author) == 0:
            authors.append(loose(name_of(text_in(author))))
            continue
        keyname = text_in(author, "keyname")
        name = person(keyname, text_in(author, "forenames")) if keyname else name_of(text_in(author, "creatorName"))
        authors.append({**name, "affiliation": texts_in(author, "affiliation")})
    return authors


def _journal(sources: list[str]) -> Fields:
    """Open Journal Systems writes `Journal; Vol. 1 No. 2 (2020); 3-4`, and the ISSN as another source."""
    record = standard_numbers(" ".join(source for source in sources if len(source) < 30))
    for found in filter(None, (_OJS_SOURCE.match(source[:500]) for source in sources)):
        return record | dict(zip(("container-title", "volume", "issue", "page"), found.groups(), strict=True))
    return record


def _plain(text: str) -> str:
    return html.unescape(_HTML_TAG.sub(" ", html.unescape(text)))
