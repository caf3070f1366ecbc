"""RIS, as reference managers, Scopus, Embase, Ovid, EBSCO and ProQuest write it."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats.cited import packed_references, wos_reference
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry, Original, Outcome
from citedb.formats.fields import add_addresses, funders_of, keywords_of, pages, standard_numbers
from citedb.formats.kinds import type_of
from citedb.formats.remainder import with_remainder
from citedb.formats.tagged import Layout, Tags, read_tagged
from citedb.records import Fields
from citedb.records.name_fields import name_of

TYPES = {
    "JOUR": "article-journal",
    "CPAPER": "paper-conference",
    "CONF": "paper-conference",
    "BOOK": "book",
    "CHAP": "chapter",
    "THES": "thesis",
    "RPRT": "report",
    "ELEC": "webpage",
    "UNPB": "manuscript",
    "MGZN": "article-magazine",
    "NEWS": "article-newspaper",
    "PAT": "patent",
    "DATA": "dataset",
    "COMP": "software",
    "STAND": "standard",
    "ENCYC": "entry-encyclopedia",
    "DICT": "entry-dictionary",
    "BLOG": "post-weblog",
    "CASE": "legal_case",
    "MAP": "map",
    "EJOUR": "article-journal",
    "JFULL": "article-journal",
    "INPR": "article-journal",
    "EBOOK": "book",
    "EDBOOK": "book",
    "ECHAP": "chapter",
    "WEB": "webpage",
    "MANSCPT": "manuscript",
}
CODES = {kind: code for code, kind in reversed(TYPES.items())}
FIELDS = {
    "title": ("TI", "T1", "CT"),
    "title-short": ("ST",),
    "container-title": ("T2", "JF", "BT", "JO", "JA", "J2", "J1"),
    "container-title-short": ("J2", "JA"),
    "collection-title": ("T3",),
    "volume": ("VL",),
    "issue": ("IS", "CP"),
    "edition": ("ET",),
    "publisher": ("PB",),
    "publisher-place": ("CY", "PP"),
    "DOI": ("DO", "DI"),
    "URL": ("UR",),
    "language": ("LA",),
    "call-number": ("CN",),
    "source": ("DB",),
    "abstract": ("AB", "N2"),
}
NAMES = {"author": ("AU", "A1"), "editor": ("ED", "A2"), "translator": ("A4",)}
REMAINDER_TAG = "U5"
_LAYOUT = Layout(re.compile(r"\n\ufeff?([A-Z][A-Z0-9]) {1,2}[-–—](?= |\n|$)"), re.compile(r"TY(?<!\wTY) {1,2}-"), "ER")
_PMID_TAGS = {"scopus": "C2", "embase": "C5", "pubmed": "AN", "nlm": "AN", "medline": "AN"}
_SCOPUS_NOTE = re.compile(r"(?:^|; )(References|Funding details): ")


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, entry_of)


def entry_of(tags: Tags) -> Draft:
    record: Fields = {"type": TYPES.get((tags.first("TY") or "").upper())}
    record |= {field: value for field, names in FIELDS.items() if (value := tags.first(*names))}
    for field, names in NAMES.items():
        record[field] = [name_of(name) for name in tags.lines(*names)]
    if record["type"] in ("book", "report") and "container-title" in record:
        record.setdefault("collection-title" if "title" in record else "title", record.pop("container-title"))
    record["issued"] = dated(tags.first("PY", "Y1"), tags.first("DA", "Y1"))
    record["page"] = pages(tags.first("SP", "C7"), tags.first("EP"))
    record["keyword"] = keywords_of(tags.every("KW"))
    record |= standard_numbers(" ".join(tags.every("SN"))) | _by_type(record, tags) | _identifiers(record, tags)
    add_addresses(record, tags.lines("AD"))
    entry = Entry(external_id=tags.first("ID", "AN"), references=list(map(wos_reference, tags.lines("CR"))))
    entry.original = Original("ris", tags.pairs)
    _read_notes(tags.every("N1"), record, entry)
    entry.record = with_remainder(record, tags.first(REMAINDER_TAG))
    return entry


def _by_type(record: Fields, tags: Tags) -> Fields:
    if record["type"] in ("thesis", "report", "patent", "standard"):
        number = None if record["type"] == "thesis" or any(standard_numbers(tags.first("SN")).values()) else "SN"
        return {"genre": tags.first("M3"), "number": tags.first("M1", number or "M1")}
    if record["type"] == "article-journal" and type_of(tags.first("M3")) == "paper-conference":
        return {"type": "paper-conference"}
    return {}


def _identifiers(record: Fields, tags: Tags) -> Fields:
    found: Fields = {}
    if "DOI" not in record:
        found["DOI"] = next(
            (link for link in tags.every("L3", "M3", "L2", "UR") if re.search(r"(^|doi.{1,5})10\.\d{4}", link)), None
        )
    source = " ".join(tags.every("DB", "DP")).lower()
    tag = next((tag for database, tag in _PMID_TAGS.items() if database in source), "")
    if (number := tags.first(tag)) and number.isdigit():
        found["PMID"] = number
    if (number := tags.first("C2")) and number.startswith("PMC"):
        found["PMCID"] = number
    return found


def _read_notes(notes: list[str], record: Fields, entry: Draft) -> None:
    """Scopus keeps references and funding in notes."""
    kept, funding = [], []
    for note in notes:
        plain, *labelled = _SCOPUS_NOTE.split(note)
        kept += [plain] if plain else []
        for label, text in zip(labelled[::2], labelled[1::2], strict=True):
            if label == "References":
                entry.references += packed_references(text)
            else:
                funding.append(text.partition("; Funding text")[0])
    record["note"] = "; ".join(kept)
    record["funder"] = funders_of("\n".join(funding))
