"""The TEI that GROBID writes: a paper's header and references, or references alone."""

from collections.abc import Iterator
from typing import TextIO

from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import pages
from citedb.formats.markup import Element, read_elements, text_in, texts_in
from citedb.records import Fields, loose
from citedb.records.name_fields import name_of, person

_IDENTIFIERS = {"doi": "DOI", "pmid": "PMID", "pmcid": "PMCID", "arxiv": "arxiv", "issn": "ISSN", "isbn": "ISBN"}


def read(stream: TextIO) -> Iterator[Outcome]:
    has_header = "<teiHeader" in stream.read(1 << 16)
    stream.seek(0)
    if has_header:
        return read_elements(stream, "TEI", _document, "teiHeader")
    return read_elements(stream, "biblStruct", _listed, "head")


def _listed(work: Element) -> Draft:
    entry = _cited(work)
    entry.source = ""
    return entry


def _document(root: Element) -> Draft:
    references = [_cited(work) for work in root.iterfind(".//listBibl/*") if work.tag in ("biblStruct", "bibl")]
    described = root.find("teiHeader//sourceDesc/biblStruct")
    record = {} if described is None else _record(described)
    record["title"] = text_in(root, "teiHeader//titleStmt/title") or record.get("title")
    record["abstract"] = " ".join(texts_in(root, "teiHeader//abstract//p")) or text_in(root, "teiHeader//abstract")
    record["author-keywords"] = texts_in(root, "teiHeader//keywords//term") or text_in(root, "teiHeader//keywords")
    record["funder"] = [
        {"name": text_in(funder, "orgName"), "award": _awards(root, funder.get("ref", "").replace("#", "").split())}
        for funder in root.iterfind("teiHeader//funder")
    ]
    return Entry(record=record, references=references)


def _awards(root: Element, keys: list[str]) -> list[str]:
    grants = (grant for grant in root.iter("org") if not set(keys).isdisjoint(grant.values()))
    return [number for grant in grants for number in texts_in(grant, "idno[@type='grant-number']")]


def _cited(work: Element) -> Draft:
    if work.tag == "bibl":
        return Entry(text_in(work))
    return Entry(text_in(work, "note[@type='raw_reference']") or None, _record(work))


def _record(work: Element) -> Fields:
    titles = {title.get("level", "m"): text_in(title) for title in reversed(work.findall("*/title")) if text_in(title)}
    title = text_in(work, "analytic/title") or titles.get("a")
    scopes = {
        scope.get("unit"): pages(scope.get("from"), scope.get("to")) or text_in(scope)
        for scope in work.iter("biblScope")
    }
    dates = [date.get("when") or text_in(date) for date in work.iterfind("monogr/imprint/date")]
    record: Fields = {
        "type": "article-journal" if "j" in titles else "paper-conference" if text_in(work, "*/meeting") else None,
        "title": title or titles.get("m"),
        "container-title": titles.get("j") or (title and titles.get("m")),
        "collection-title": titles.get("s"),
        "author": list(map(_name, work.findall("analytic/author") or work.findall("monogr/author"))),
        "editor": list(map(_name, work.iterfind("monogr/editor"))),
        "issued": next(filter(None, dates), None),
        **{field: scopes.get(field) for field in ("volume", "issue", "page")},
        "publisher": text_in(work, "monogr/imprint/publisher") or text_in(work, "monogr/respStmt/orgName"),
        "publisher-place": text_in(work, "monogr/imprint/pubPlace"),
        "genre": text_in(work, "note[@type='report_type']"),
        "URL": next((link.get("target") for link in work.iter("ptr")), None),
    }
    for number in work.iter("idno"):
        if field := _IDENTIFIERS.get(number.get("type", "").lower()):
            record[field] = text_in(number).removeprefix("arXiv:").partition("[")[0]
    return record


def _name(author: Element) -> Fields:
    named = author.find("persName")
    if named is None:
        return loose(name_of(text_in(author, "orgName") if len(author) else text_in(author)))
    name = loose(person(text_in(named, "surname"), " ".join(texts_in(named, "forename")), text_in(named, "genName")))
    name["affiliation"] = list(map(_address, author.iterfind("affiliation")))
    name["email"] = text_in(author, "email")
    name["ORCID"] = text_in(author, "idno[@type='ORCID']")
    return name


def _address(place: Element) -> str:
    return ", ".join(texts_in(place, "orgName") + texts_in(place, "address/*")) or text_in(place)
