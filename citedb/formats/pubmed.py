"""PubMed XML, from the E-utilities or the yearly baseline."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import plain_title
from citedb.formats.markup import Element, children_text, read_elements, text_in, texts_in
from citedb.records import Fields, loose
from citedb.records.name_fields import person

_IDENTIFIERS = {"doi": "DOI", "pubmed": "PMID", "pmc": "PMCID"}
_REGISTRIES = re.compile(
    r"ClinicalTrials\.gov|ISRCTN|EudraCT|DRKS|CRiS|IRCT|JPRN|NTR|ReBec|REPEC|RPCEC|.*CT[RI]I?|JMACCT"
)
"""The data banks that register trials, and not sequences or data sets."""


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_elements(stream, "PubmedArticle|PubmedBookArticle|DeleteCitation|DeleteDocument", _entry)


def _entry(root: Element) -> Draft:
    if root.tag.startswith("Delete"):
        numbers = texts_in(root, "PMID")
        return Entry(references=[Entry(record={"PMID": each}, external_id=each, is_deleted=True) for each in numbers])
    _drop_withdrawn(root)
    article = next(root.iter("Article", "BookDocument"), root)
    date = children_text(next(article.iter("PubDate"), None))
    record: Fields = {
        "title": plain_title(text_in(article, "ArticleTitle") or text_in(article, "VernacularTitle")),
        "issued": date.get("MedlineDate") or "-".join(date.get(part, "") for part in ("Year", "Month", "Day")),
        "page": text_in(article, "Pagination/MedlinePgn") or text_in(article, "Pagination/StartPage"),
        "DOI": text_in(article, "ELocationID[@EIdType='doi']"),
        "PMID": text_in(root, "*/PMID"),
        "abstract": " ".join(map(_section, article.iterfind("Abstract/AbstractText"))),
        "language": text_in(article, "Language"),
        "author-keywords": list(map(text_in, root.iter("Keyword"))),
        "index-keywords": list(map(text_in, root.iter("DescriptorName"))),
        "publication-types": list(map(text_in, article.iter("PublicationType"))),
        "other-ids": [number for bank in article.iter("DataBank") for number in _trials(bank)],
        "funder": [{"name": text_in(g, "Agency"), "award": texts_in(g, "GrantID")} for g in article.iter("Grant")],
    }
    for people in article.iter("AuthorList"):
        record["editor" if people.get("Type") == "editors" else "author"] = list(map(_name, people))
    record |= _journal(article) if article.tag == "Article" else _book(article, record["title"])
    record |= _identifiers(root, "*/ArticleIdList/ArticleId")
    return Entry(
        record=record, external_id=record["PMID"] or None, references=list(map(_cited, root.iter("Reference")))
    )


def _drop_withdrawn(root: Element) -> None:
    """PubMed keeps a name or DOI that an erratum has replaced, and may repeat that DOI in its list of ids."""
    withdrawn = [element for element in root.iter("Author", "ELocationID") if element.get("ValidYN") == "N"]
    if not withdrawn:
        return
    texts = set(map(text_in, withdrawn))
    for element in withdrawn + [number for number in root.iterfind("*/ArticleIdList/*") if text_in(number) in texts]:
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def _trials(bank: Element) -> list[str]:
    is_registry = _REGISTRIES.fullmatch(text_in(bank, "DataBankName"))
    return [f"trial:{number}" for number in texts_in(bank, ".//AccessionNumber") if is_registry]


def _journal(article: Element) -> Fields:
    return {
        "type": "article-journal",
        "container-title": text_in(article, "Journal/Title"),
        "container-title-short": text_in(article, "Journal/ISOAbbreviation"),
        "ISSN": text_in(article, "Journal/ISSN"),
        "volume": text_in(article, "Journal/JournalIssue/Volume"),
        "issue": text_in(article, "Journal/JournalIssue/Issue"),
    }


def _book(document: Element, chapter: str) -> Fields:
    return {
        "type": "chapter" if chapter else "book",
        "container-title" if chapter else "title": text_in(document, "Book/BookTitle"),
        "publisher": text_in(document, "Book/Publisher/PublisherName"),
        "publisher-place": text_in(document, "Book/Publisher/PublisherLocation"),
        "ISBN": texts_in(document, "Book/Isbn"),
    }


def _section(part: Element) -> str:
    return f"{part.get('Label')}: {text_in(part)}" if part.get("Label") else text_in(part)


def _name(author: Element) -> Fields:
    parts = children_text(author)
    if "CollectiveName" in parts:
        return {"literal": parts["CollectiveName"]}
    given = parts.get("ForeName") or parts.get("Initials", "")
    name = loose(person(parts.get("LastName", ""), given, parts.get("Suffix", "")))
    name["affiliation"] = list(map(_address, author.iter("Affiliation")))
    if "Identifier" in parts:
        name["ORCID"] = text_in(author, "Identifier[@Source='ORCID']")
    return name


def _address(place: Element) -> Fields:
    numbers = (text_in(number) for number in place.itersiblings("Identifier") if number.get("Source") == "ROR")
    return {"name": text_in(place).removesuffix("."), "ROR": next(numbers, "")}


def _identifiers(element: Element, path: str) -> Fields:
    numbers = ((_IDENTIFIERS.get(number.get("IdType", "")), text_in(number)) for number in element.iterfind(path))
    return {field: text for field, text in numbers if field and text}


def _cited(reference: Element) -> Draft:
    text, numbers = text_in(reference, "Citation"), _identifiers(reference, "ArticleIdList/ArticleId")
    if not text:
        return Entry(record=numbers)
    missing = [f"{field}: {numbers[field]}" for field in ("DOI", "PMID") if numbers.get(field, "") not in text]
    return Entry(" ".join([text, *missing]))
