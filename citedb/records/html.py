"""HTML, and the meta tags by which a page describes a publication. The spider and extraction both read it here."""

import re
from typing import NamedTuple, TypeAlias

from lxml import etree

from citedb.records.addresses import find_doi

Tags: TypeAlias = list[tuple[str, str]]
"""Names in lower case and contents, in the order of the page."""

_HIGHWIRE_PREFIX = re.compile(r"(?:\w+_)?citation_")
_DUBLIN_CORE_PREFIX = re.compile(r"^dc(?:terms)?[.:]")
_EPRINTS = {
    "eprints.title": "title",
    "eprints.creators_name": "author",
    "eprints.date": "date",
    "eprints.type": "genre",
    "eprints.abstract": "abstract",
    "eprints.keywords": "keywords",
    "eprints.publication": "journal_title",
    "eprints.event_title": "conference_title",
    "eprints.book_title": "inbook_title",
    "eprints.volume": "volume",
    "eprints.number": "issue",
    "eprints.pagerange": "pages",
    "eprints.publisher": "publisher",
    "eprints.issn": "issn",
    "eprints.isbn": "isbn",
    "eprints.document_url": "pdf_url",
    **dict.fromkeys(("eprints.doi", "eprints.id_number", "eprints.official_url"), "doi"),
}
_DUBLIN_CORE = {
    "dc.title": "title",
    "dc.date": "date",
    "dc.type": "genre",
    "dc.subject": "keywords",
    "dc.publisher": "publisher",
    "prism.issn": "issn",
    **dict.fromkeys(("dc.creator", "dc.creator.personalname", "dc.contributor.author"), "author"),
    **dict.fromkeys(("dc.issued", "dc.date.issued", "prism.publicationdate"), "publication_date"),
    **dict.fromkeys(("dc.abstract", "dc.description.abstract"), "abstract"),
    **dict.fromkeys(("dc.identifier", "dc.identifier.doi", "prism.doi"), "doi"),
    **dict.fromkeys(("dc.relation.ispartof", "prism.publicationname"), "journal_title"),
    **dict.fromkeys(("dc.citation.volume", "prism.volume"), "volume"),
    **dict.fromkeys(("dc.citation.issue", "prism.number"), "issue"),
    **dict.fromkeys(("dc.citation.spage", "prism.startingpage"), "firstpage"),
    **dict.fromkeys(("dc.citation.epage", "prism.endingpage"), "lastpage"),
}
_SCHOLARLY_GENRE = re.compile("(?i)article|paper|preprint|conference|thesis|dissertation|book|chapter|report")
_PDF_URL = re.compile(r"(?i)https?://\S+\.pdf")


class Html(NamedTuple):
    root: etree._Element | None
    tags: Tags
    too_deep: bool
    """The parser gave up part of the way, at elements nested too deep."""


def parse_html(text: str) -> Html:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    tags = [
        ((tag.get("name") or tag.get("property") or tag.get("http-equiv") or "").strip().lower(), content)
        for tag in (() if root is None else root.iter("meta"))
        if (content := tag.get("content", "").strip())
    ]
    return Html(root, tags, any("depth" in error.message for error in parser.error_log))


def citation_tags(tags: Tags) -> Tags:
    """Under Highwire's names, less `citation_`. Where those give no title, EPrints' or Dublin Core's tags fill in."""
    found = [(name[prefix.end() :], text) for name, text in tags if (prefix := _HIGHWIRE_PREFIX.match(name))]
    eprints, dublin_core = _renamed(tags, _EPRINTS), _renamed(tags, _DUBLIN_CORE)
    for others, trusted in ((eprints, True), (dublin_core, _is_publication(found + dublin_core))):
        given = dict(found)
        fills_in = trusted and "title" not in given
        found += [(name, text) for name, text in others if name == "pdf_url" or (fills_in and name not in given)]
    return found


def _renamed(tags: Tags, vocabulary: dict[str, str]) -> Tags:
    """The tags for identifiers hold a DOI or, as often, a link."""
    named = ((vocabulary.get(_DUBLIN_CORE_PREFIX.sub("dc.", name)), text) for name, text in tags)
    return [("pdf_url" if name == "doi" and _PDF_URL.fullmatch(text) else name, text) for name, text in named if name]


def _is_publication(tags: Tags) -> bool:
    """Many sites put Dublin Core's title, creator and date on every page, so those alone say nothing."""
    return "author" in dict(tags) and any(
        name == "journal_title"
        or (name == "doi" and find_doi(text))
        or (name == "genre" and _SCHOLARLY_GENRE.search(text))
        for name, text in tags
    )
