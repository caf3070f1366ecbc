"""EndNote XML, which Mendeley and Zotero also write."""

from collections.abc import Iterator
from typing import TextIO

from citedb.formats.endnote import entry_of
from citedb.formats.entry import Draft, Outcome
from citedb.formats.markup import Element, read_elements, text_in

_RIS_TAGS = {
    "rec-number": "ID",
    "title": "TI",
    "secondary-title": "T2",
    "tertiary-title": "T3",
    "short-title": "ST",
    "full-title": "JF",
    "abbr-1": "JA",
    "year": "PY",
    "pub-dates": "DA",
    "volume": "VL",
    "number": "IS",
    "issue": "IS",
    "pages": "SP",
    "edition": "ET",
    "publisher": "PB",
    "pub-location": "CY",
    "isbn": "SN",
    "electronic-resource-num": "DO",
    "accession-num": "AN",
    "call-num": "CN",
    "abstract": "AB",
    "keyword": "KW",
    "notes": "N1",
    "language": "LA",
    "work-type": "M3",
    "custom2": "C2",
    "custom3": "C3",
    "custom7": "C7",
    "remote-database-name": "DB",
    "remote-database-provider": "DP",
}
_PEOPLE = {"authors": "AU", "secondary-authors": "ED", "translated-authors": "", "subsidiary-authors": "A4"}


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_elements(stream, "record", _entry)


def _entry(record: Element) -> Draft:
    pairs = [("TY", kind.get("name", "")) for kind in record.iter("ref-type")]
    pairs += [(_RIS_TAGS[element.tag], text_in(element)) for element in record.iter(*_RIS_TAGS)]
    pairs += [(_PEOPLE[group.tag], text_in(name)) for group in record.iter(*_PEOPLE) for name in group]
    pairs += [("UR", url) for url in map(text_in, record.iter("url")) if url.startswith(("http", "ftp"))]
    for addresses in record.iter("auth-address"):
        pairs += [("AD", " ".join(line.split())) for line in "".join(map(str, addresses.itertext())).split("\r")]
    return entry_of(pairs)
