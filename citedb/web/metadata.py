"""A paper as other programs want it: BibTeX, the tags that Zotero reads, and links that are safe to follow."""

import io
import re
from collections.abc import Iterator
from urllib.parse import quote

from sqlalchemy import Connection

from citedb.formats.writers import Paper
from citedb.formats.writers.bibtex import write_for_citing
from citedb.records import ROLES, Record, family_name
from citedb.store.read.originals import originals_of

TYPE_NAMES = {
    "article": "preprint",
    "article-journal": "journal article",
    "paper-conference": "conference paper",
    "document": "paper",
}
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)
_DOI = re.compile(r"10\.[0-9.]+/\S+")
_TAGS = {
    "title": "title",
    "volume": "volume",
    "issue": "issue",
    "DOI": "doi",
    "ISSN": "issn",
    "ISBN": "isbn",
    "PMID": "pmid",
    "language": "language",
    "abstract": "abstract",
    "keyword": "keywords",
}
_CONTAINER_TAGS = {"paper-conference": "conference_title", "chapter": "inbook_title"}
_PUBLISHER_TAGS = {"thesis": "dissertation_institution", "report": "technical_report_institution"}


def bibtex_of(connection: Connection, paper_id: int, record: Record) -> str:
    """Under the key that `citedb export` gives it."""
    stream = io.StringIO()
    originals = originals_of(connection, [paper_id], "bibtex").get(paper_id, ())
    write_for_citing([Paper(record, originals, paper_id)], stream)
    return stream.getvalue().strip()


def web_link(address: object) -> str | None:
    return address if isinstance(address, str) and _WEB_ADDRESS.fullmatch(address) else None


def doi_link(doi: object) -> str | None:
    return f"https://doi.org/{quote(doi)}" if isinstance(doi, str) and _DOI.fullmatch(doi) else None


def citation_tags(record: Record) -> list[tuple[str, str]]:
    """The `citation_*` meta tags of Highwire Press."""
    return [(f"citation_{name}", str(value)) for name, value in _tags(record) if value]


def _tags(record: Record) -> Iterator[tuple[str, object]]:
    kind = record.get("type", "")
    yield from ((tag, record.get(field)) for field, tag in _TAGS.items())
    for role in ROLES:
        for name in record.get(role, ()):
            yield role, ", ".join(filter(None, (family_name(name), name.get("given"))))
            yield from ((f"{role}_institution", place.get("name")) for place in name.get("affiliation", ()))
    dates = record.get("issued", {}).get("date-parts") or [[]]
    yield "publication_date", "/".join(f"{part:0>2}" for part in dates[0])
    yield _CONTAINER_TAGS.get(kind, "journal_title"), record.get("container-title")
    yield _PUBLISHER_TAGS.get(kind, "publisher"), record.get("publisher")
    yield from zip(("firstpage", "lastpage"), record.get("page", "").split("-", 1), strict=False)
    yield "technical_report_number", kind == "report" and record.get("number")
    yield "arxiv_id", record.get("custom", {}).get("arxiv")
