"""Saved replies of OAI-PMH repositories: Dublin Core and its extensions, JATS, or one of `xml_dialects`."""

import html
import re
from collections.abc import Iterator
from typing import TextIO

from citedb.errors import InputError
from citedb.formats import jats
from citedb.formats.dates import date_parts
from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import keywords_of, standard_numbers
from citedb.formats.kinds import type_of
from citedb.formats.markup import Element, read_elements, text_in
from citedb.formats.paths import without_html
from citedb.formats.tagged import Tags
from citedb.formats.xml_dialects import DIALECTS
from citedb.records import Fields
from citedb.records.name_fields import name_of
from citedb.records.patterns import DOI_RESOLVER

_ERROR = re.compile(r"""<(?:\w+:)?error\s+code=["'](\w+)""")
_DELETED = re.compile(r"""[^>]*>\s*<[\w:]+[^>]*status=["']deleted""")
_ENVELOPE = "responseDate|request|resumptionToken|error|header"
_DOI = re.compile(rf"(?:doi:\s*|{DOI_RESOLVER}|info:doi/|info:eu-repo/semantics/altIdentifier/doi/)?10\.\d{{4}}", re.I)
_ARXIV = re.compile(r"oai:arXiv\.org:(.+)")
_VOLUME = r"(?:Vol|V|Bd|Jg|Årg|Tom|Том|Cilt)\.? ?(\w+)"
_ISSUE, _PAGES = r"(?:Issue|Sayı|№|N[^\W\d]{0,3})\.?º? ?(\w[\w/-]*)", r"(\w+ ?- ?\w+)"
_OJS_SOURCE = re.compile(rf"(.+?); (?:{_VOLUME})?,? ?(?:{_ISSUE})? ?\(\d{{4}}\)[^;]*(?:; {_PAGES})?", re.IGNORECASE)
_DESCRIPTIONS = ("article", "arXiv", "arXivRaw", ".//mods", ".//resource[titles]")
_READERS = {"article": jats.entry_of} | {root: each.entry_of for each in DIALECTS for root in each.roots.split()}
_QUALIFIERS = ("author", "issued", "abstract", "doi")
"""DSpace writes each field as `<field element="date" qualifier="issued">`."""


def read(stream: TextIO) -> Iterator[Outcome]:
    error = _ERROR.search(stream.read(4096))
    if error and error[1] != "noRecordsMatch":
        raise InputError(f"the repository answered with the error {error[1]}")
    stream.seek(0)
    return read_elements(
        stream, "record", _entry, _ENVELOPE, r"(?=\s*<(?:\w+:)?header)", lambda text: not _DELETED.match(text)
    )


def _entry(root: Element) -> Draft:
    identifier, metadata = text_in(root, "header/identifier"), root.find("metadata")
    if metadata is None or not len(metadata):
        raise ValueError(f"the record {identifier} has no metadata")
    described = next(filter(lambda found: found is not None, map(metadata.find, _DESCRIPTIONS)), None)
    entry = (
        Entry(record=_dublin_core(metadata, identifier)) if described is None else _READERS[described.tag](described)
    )
    if entry.record is not None and not any(entry.record.values()):
        raise ValueError(f"the record {identifier} has metadata in <{metadata[0].tag}>, of which nothing is understood")
    if entry.record and identifier:
        entry.record["other-ids"] = [f"oai:{identifier}"]
    entry.external_id = identifier or None
    return entry


def _dublin_core(metadata: Element, identifier: str) -> Fields:
    tags = Tags([(_term(element), text_in(element)) for element in metadata.iter() if not len(element)])
    identifiers = tags.every("doi", "identifier")
    arxiv = _ARXIV.fullmatch(identifier)
    # Repositories also list when they received the item, which is later than its publication.
    dates = tags.every("issued") or tags.every("date", "created")
    return {
        "type": next(filter(None, map(type_of, tags.every("type", "resourceType"))), None),
        "title": html.unescape(tags.first("title") or ""),
        "author": [name_of(name) for name in tags.every("creator", "author", "creatorName")],
        "contributor": [name_of(name) for name in tags.every("contributor")],
        "issued": min((date for date in dates if date_parts(date)), key=date_parts, default=None),
        "publisher": tags.first("publisher"),
        "abstract": without_html(tags.first("abstract") or max(tags.every("description"), key=len, default="")),
        "author-keywords": keywords_of(tags.every("subject")),
        "language": tags.first("language"),
        "note": tags.first("bibliographicCitation"),
        "DOI": next((text for text in identifiers if _DOI.match(text)), None),
        "URL": next((text for text in identifiers if text.startswith("http") and not _DOI.match(text)), None),
        "arxiv": arxiv and arxiv[1],
        **_journal(tags.every("source")),
    }


def _term(element: Element) -> str:
    qualifier = element.get("qualifier", "")
    return qualifier if qualifier in _QUALIFIERS else element.get("element", element.tag)


def _journal(sources: list[str]) -> Fields:
    """Open Journal Systems writes `Journal; Vol. 1 No. 2 (2020); 3-4`, and the ISSN as another source."""
    record = standard_numbers(" ".join(source for source in sources if len(source) < 30))
    for found in filter(None, (_OJS_SOURCE.match(source[:500]) for source in sources)):
        return record | dict(zip(("container-title", "volume", "issue", "page"), found.groups(), strict=True))
    return record
