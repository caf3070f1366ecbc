"""JATS and NLM XML, from PubMed Central and publishers: an article with its reference list."""

from collections.abc import Iterator
from typing import Any, TextIO

from lxml import etree

from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import pages
from citedb.formats.kinds import type_of
from citedb.formats.latex import to_text
from citedb.formats.markup import Element, children_text, read_elements, text_in, texts_in
from citedb.records import Fields, loose
from citedb.records.name_fields import name_of, person

_IDENTIFIERS = {"doi": "DOI", "pmid": "PMID", "pmc": "PMCID", "pmcid": "PMCID", "arxiv": "arxiv"}
_CITATIONS = ("element-citation", "mixed-citation", "citation", "nlm-citation")
_CITED_FIELDS = {
    "volume": "volume",
    "issue": "issue",
    "year": "issued",
    "edition": "edition",
    "series": "collection-title",
    "publisher-name": "publisher",
    "publisher-loc": "publisher-place",
    "isbn": "ISBN",
    "comment": "note",
}
_NAMES = ("name", "string-name", "collab")
_OF_THE_ISSUE = frozenset(("ppub", "print", "collection", "epub-ppub"))
_NOT_PUBLICATION = frozenset(
    ("nihms-submitted", "pmc-release", "release", "retracted", "corrected", "update", "preprint")
)
_NOT_ADDRESS = ("label", "sup", "institution-id", "email")


def read(stream: TextIO) -> Iterator[Outcome]:
    is_list = "<ref-list" in (head := stream.read(1 << 16)) and "<front" not in head
    stream.seek(0)
    return read_elements(stream, "ref-list" if is_list else "article", entry_of, "title|label")


def entry_of(article: Element) -> Draft:
    _flatten_formulas(article)
    references = [entry for reference in article.iter("ref") for entry in _cited(reference)]
    meta = article.find("front/article-meta")
    if meta is None:
        return Entry(references=references)
    for titles in meta.iterfind("title-group"):
        etree.strip_elements(titles, "xref", "fn", with_tail=False)
    record: Fields = {
        "type": "article-journal",
        "title": ": ".join(texts_in(meta, "title-group/article-title") + texts_in(meta, "title-group/subtitle")),
        "author": _authors(meta),
        "container-title": text_in(article, "front/journal-meta//journal-title"),
        "container-title-short": text_in(article, "front/journal-meta/journal-id[@journal-id-type='nlm-ta']"),
        "ISSN": texts_in(article, "front/journal-meta/issn"),
        "publisher": text_in(article, "front/journal-meta//publisher-name"),
        "issued": _issued(meta),
        "volume": text_in(meta, "volume"),
        "issue": text_in(meta, "issue"),
        "page": pages(text_in(meta, "fpage"), text_in(meta, "lpage")) or text_in(meta, "elocation-id"),
        "abstract": " ".join(text_in(part) for abstract in meta.findall("abstract")[:1] for part in abstract.iter("p")),
        "author-keywords": texts_in(meta, "kwd-group/kwd"),
        "publication-types": article.get("article-type"),
        "funder": list(map(_funder, meta.iter("award-group"))),
        **_identifiers(meta, "article-id"),
    }
    return Entry(record=record, external_id=record.get("DOI"), references=references)


def _flatten_formulas(article: Element) -> None:
    """A formula may come in several forms, of which one is a whole LaTeX document."""
    etree.strip_elements(article, "annotation", "annotation-xml", with_tail=False)
    for formula in article.xpath("front//tex-math | .//ref//tex-math"):  # type: ignore[union-attr]
        assert isinstance(formula, Element)
        latex = text_in(formula).rpartition("\\begin{document}")[2].partition("\\end{document}")[0]
        forms = formula.getparent()
        shown = forms if forms is not None and forms.tag == "alternatives" else formula
        shown[:], shown.text = [], to_text(f"${latex.strip('$ ')}$")


def _issued(meta: Element) -> str | None:
    """The issue gives the year, as in citations, and the first date in that year gives the rest."""
    dates = [(set(date.values()), children_text(date)) for date in meta.iterfind("pub-date")]
    dates = [(kinds, parts) for kinds, parts in dates if "year" in parts]
    dates.sort(key=lambda date: not _NOT_PUBLICATION.isdisjoint(date[0]))
    if not dates:
        return None
    year = next((parts for kinds, parts in dates if kinds & _OF_THE_ISSUE), dates[0][1])["year"]
    parts = next(parts for _, parts in dates if parts["year"] == year)
    return "-".join(parts.get(part, "") for part in ("year", "month", "day"))


def _identifiers(element: Element, tag: str) -> Fields:
    numbers = ((_IDENTIFIERS.get(number.get("pub-id-type", "")), text_in(number)) for number in element.iterfind(tag))
    return {field: f"PMC{text}" if field == "PMCID" and text.isdigit() else text for field, text in numbers if field}


def _name(element: Element) -> Fields:
    if element.tag == "collab":
        return {"literal": element.text if element.find("contrib-group") is not None else text_in(element)}
    parts = children_text(element)
    if "surname" not in parts:
        return loose(name_of(text_in(element)))
    return loose(person(parts["surname"], parts.get("given-names", ""), parts.get("suffix", "")))


def _authors(meta: Element) -> list[Fields]:
    addresses = {place.get("id"): _address(place) for place in meta.iter("aff")}
    authors = []
    for contributor in meta.iterfind("contrib-group/contrib"):
        named = next(contributor.iter(*_NAMES), None)
        if named is None or contributor.get("contrib-type", "author") != "author":
            continue
        links = [key for link in contributor.iterfind("xref") for key in link.get("rid", "").split()]
        places = [addresses[key] for key in links if key in addresses] + list(map(_address, contributor.iter("aff")))
        orcid = text_in(contributor, "contrib-id[@contrib-id-type='orcid']")
        email = text_in(contributor, ".//email")
        sole = list(addresses.values()) if len(meta.findall(".//aff") if not places else ()) == 1 else []
        authors.append({**_name(named), "affiliation": places or sole, "ORCID": orcid, "email": email})
    return authors


def _address(place: Element) -> Fields:
    name = ", ".join(filter(None, (part.strip(" ,;.\n\t") for part in _address_parts(place))))
    return {"name": name, "ROR": texts_in(place, ".//institution-id")}


def _address_parts(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag not in _NOT_ADDRESS:
            yield from _address_parts(child)
        yield child.tail or ""


def _funder(group: Element) -> dict[str, Any]:
    name = text_in(group, "funding-source//institution") or text_in(group, "funding-source")
    numbers = {"id": found} if (found := texts_in(group, "funding-source//institution-id")) else {}
    return {"name": name, "award": texts_in(group, "award-id"), **numbers}


def _cited(reference: Element) -> list[Draft]:
    """One numbered reference may cite several works, or give one work in two forms."""
    citations = list(reference.iter(*_CITATIONS))
    if not citations:
        return [Entry(" ".join(text_in(part) for part in reference if part.tag != "label"))]
    if reference.find("citation-alternatives") is not None or len({citation.tag for citation in citations}) > 1:
        return [max(map(_citation, citations), key=lambda entry: len(entry.record or ()))]
    return list(map(_citation, citations))


def _citation(citation: Element) -> Draft:
    parts = children_text(citation)
    title = (
        parts.get("article-title") or parts.get("chapter-title") or parts.get("data-title") or parts.get("part-title")
    )
    source = parts.get("source") or parts.get("conf-name")
    loose_words = sum(
        len((text or "").split())
        for text in (citation.text, *(child.tail for child in citation))
        if text and any(map(str.isalpha, text))
    )
    text = text_in(citation, between=" ").replace(" ,", ",").replace(" .", ".")
    if (
        not (title or source)
        or (loose_words > 5 and not title)
        or not any(True for _ in citation.iter("year", *_NAMES))
    ):
        return Entry(text)
    kind = type_of(citation.get("publication-type") or citation.get("citation-type"))
    whole = not title and kind != "article-journal" and "volume" not in parts
    record: Fields = {
        "type": "chapter" if kind == "book" and title and source else kind,
        "title": source if whole else title,
        "container-title": None if whole else source,
        "page": pages(parts.get("fpage"), parts.get("lpage")) or parts.get("page-range") or parts.get("elocation-id"),
        **{field: parts.get(tag) for tag, field in _CITED_FIELDS.items()},
        **_links(citation),
        **_identifiers(citation, "pub-id"),
    }
    for element in citation.iter(*_NAMES):
        group = element.getparent()
        role = "author" if group is None else group.get("person-group-type", "author")
        record.setdefault(role if role in ("editor", "translator") else "author", []).append(_name(element))
    return Entry(text if citation.tag == "mixed-citation" else None, record)


def _links(citation: Element) -> Fields:
    links = {}
    for link in citation.iter("ext-link", "uri"):
        address = next((str(value) for key, value in link.items() if str(key).endswith("href")), text_in(link))
        links["DOI" if link.get("ext-link-type") == "doi" or "doi.org/" in address else "URL"] = address
    return links
