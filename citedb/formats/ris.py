"""RIS, and what each database makes of it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TextIO

from citedb.formats import roles
from citedb.formats.entry import Draft, Outcome
from citedb.formats.kinds import type_of
from citedb.formats.remainder import with_remainder
from citedb.formats.stray import is_reference
from citedb.formats.tagged import Layout, Tags, read_tagged
from citedb.records import Fields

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
    "PCOMM": "personal_communication",
    "EJOUR": "article-journal",
    "JFULL": "article-journal",
    "INPR": "article-journal",
    "EBOOK": "book",
    "EDBOOK": "book",
    "ECHAP": "chapter",
    "ABST": "article-journal",
    "WEB": "webpage",
    "MANSCPT": "manuscript",
}
CODES = {kind: code for code, kind in reversed(TYPES.items())}
FIELDS = {
    "title": ("TI", "T1", "CT"),
    "title-short": ("ST",),
    "container-title": ("T2", "JF", "BT", "JO", "SO", "JA", "J2", "J1"),
    "container-title-short": ("J2", "JA", "JI", "J9"),
    "collection-title": ("T3",),
    "volume": ("VL", "VO"),
    "issue": ("IS", "CP"),
    "edition": ("ET",),
    "publisher": ("PB", "PU"),
    "publisher-place": ("CY", "PP", "PI"),
    "DOI": ("DO", "DI", "DOI"),
    "URL": ("UR",),
    "language": ("LA",),
    "call-number": ("CN",),
    "source": ("DB",),
    "abstract": ("AB", "N2"),
}
NAMES = {"author": ("AU", "A1"), "editor": ("ED", "A2"), "translator": ("A4",)}
REMAINDER_TAG = "U5"
_ROLES = {role: list(tags) for role, tags in (FIELDS | NAMES).items()} | roles.roles(
    {
        "id": "ID AN",
        "numbers": "AN U1 U2 C2",
        "year": "PY Y1 YR",
        "date": "DA Y1",
        "first page": "SP C7",
        "last page": "EP",
        "standard numbers": "SN",
        "links": "L3 M3 L2 L1",
        "PMID": "PMID",
        "note": "N1",
        "addresses": "AD",
        "author-keywords": "KW",
        "publication-types": "PT M3",
        "ORCIDs": "AI",
        "funder": "FU",
        "WoS references": "CR",
    }
)
_NUMBERED = {"genre": "M3", "number": "M1", "publication-types": "PT"}
_BY_TYPE = {
    "article-journal": {"container-title": "JF T2 BT JO SO JA J2 J1"},
    "paper-conference": {"container-title": "C3 T2 JF BT JO SO JA J2 J1", "collection-editor": "A3"},
    "chapter": {"collection-editor": "A3"},
    "book": {"editor": "ED A3"},
    **dict.fromkeys(("thesis", "report", "patent", "standard"), _NUMBERED),
}
_NO_PROCEEDINGS_IN_C3 = {"container-title": "T2 JF JO JA J2"}
_INDEXED = {"author-keywords": "", "index-keywords": "KW"}
_ADDRESSED = {"named addresses": "M1 M2", "addresses": "", "correspondence": "AD"}
_OVID = _INDEXED | _ADDRESSED | {"ORCIDs": "AI", "WoS references": "", "number": ""}
_OVID_JOURNAL = {"collection-title": "", "editor": "ED", "original-title": "T2", "publisher-place": ""}
_EMBASE = _INDEXED | _ADDRESSED | {"PMID": "C5", "publication-types": "M3"}
_DIALECTS = {
    "scopus": ("DB", "Scopus", {"PMID": "C2", "publication-types": "M3"}),
    "wos": (
        "AN",
        "(?:WOS|ISI|MEDLINE):",
        _NO_PROCEEDINGS_IN_C3 | {"event-title": "CP", "issue": "IS", "year": "PY C6", "organisations": "C3"},
    ),
    "cochrane": ("AN", "CN-", _NO_PROCEEDINGS_IN_C3 | _INDEXED | {"numbers": "AN C3", "publication-types": "M3"}),
    "embase": ("U2", r"L\d+$", _EMBASE),
    "ovid medline": ("DB", "Ovid MEDLINE", _OVID | {"PMID": "ID", "groups": "A2"}),
    "ovid": ("DB", r".* <.*>$", _OVID),
    "ovid by its link": ("L2", r"https?://[\w.-]*ovid", _OVID),
    "ovid by its date": ("Y1", r"\d{4}//$", _OVID),
    "pubmed": ("DB", "(?i:pubmed|medline)", {"PMID": "AN"}),
    "nlm": ("DP", "(?i:nlm|pubmed)", {"PMID": "AN"}),
    "subject headings": ("DB", "ERIC|APA Psyc|CINAHL", _INDEXED),
    "sciencedirect": ("UR", "https?://www.sciencedirect.com/", {"container-title": "JO BT JF T2"}),
}
"""A tag, how its value begins in that database's records, and the roles that differ there. The first that fits."""
DIALECT_TAGS = frozenset(tag for tag, _, _ in _DIALECTS.values())
_LAYOUT = Layout(
    "ris",
    r"[ \t]{{0,4}}{}(?:[ \t]{{1,3}}[-–—](?= |\n|$)|  -)",
    "[A-Z][A-Z0-9]|DOI|PMID",
    opening="TY",
    titles=("TI", "T1"),
    years=("PY", "Y1"),
    closing="ER",
    prose=("AB", "N1", "N2"),
)
_SCOPUS_NOTE = re.compile(r"; (References|Funding details): ")
_GLUED_LINK = re.compile(r"UR  - (https?://\S+)$")
"""Scopus leaves out the line end after some lists of references."""


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, entry_of)


def entry_of(tags: Tags) -> Draft:
    kind = TYPES.get(tags.first("TY").upper()) or type_of(tags.first("TY"))
    values = tags.by_role(_roles_for(kind, _dialect_of(tags)))
    _sort_notes(values)
    if kind == "book" and "A2" in tags.values:
        # The specification makes these the series' editors, but many programs mean the book's.
        is_in_series = values.keys() & {"editor", "container-title", "collection-title"}
        values["collection-editor" if is_in_series else "editor"] = tags.values["A2"]
    if "M1" in tags.values:
        values["reference"] = _ovid_references(tags)
    entry = roles.entry_of({role: found for role, found in values.items() if found})
    entry.record = with_remainder(_fitted(entry.record or {}, kind, tags), tags.first(REMAINDER_TAG))
    return entry


def _dialect_of(tags: Tags) -> str | None:
    for name, (tag, beginning, _) in _DIALECTS.items():
        if tag in tags.values and re.match(beginning, tags.values[tag][0]):
            return name
    return None


@cache
def _roles_for(kind: str | None, dialect: str | None) -> roles.Roles:
    changes = _BY_TYPE.get(kind or "", {}) | (_DIALECTS[dialect][2] if dialect else {})
    if kind == "article-journal" and "ovid" in (dialect or ""):
        changes |= _OVID_JOURNAL
    return _ROLES | roles.roles(changes)


def _ovid_references(tags: Tags) -> list[str]:
    """Ovid has them under the tag for a number, where it also has addresses."""
    texts = [text for text in tags.values.get("M1", ()) if not text.startswith("(")]
    return texts if 2 * sum(map(is_reference, texts)) > max(2, len(texts)) else []


def _fitted(record: Fields, kind: str | None, tags: Tags) -> Fields:
    is_from_meeting = kind == "article-journal" and type_of(tags.first("M3")) == "paper-conference"
    is_preprint = kind is None and type_of(tags.first("M3")) == "article"
    record["type"] = "paper-conference" if is_from_meeting else "article" if is_preprint else kind
    if kind in ("book", "report") and "container-title" in record:
        record.setdefault("collection-title" if "title" in record else "title", record.pop("container-title"))
    if kind == "paper-conference" and record.get("container-title") == tags.first("C3") != tags.first("T2"):
        record["event-title"] = tags.first("T2")
    if kind in ("report", "patent", "standard") and not record.keys() & {"number", "ISSN", "ISBN"}:
        record["number"] = tags.first("SN")
    return record


def _sort_notes(values: roles.Values) -> None:
    """Scopus keeps references, funding and e-mail addresses in notes."""
    notes, values["note"] = values.get("note", ()), []
    for note in notes:
        if glued := _GLUED_LINK.search(note):
            note, values["URL"] = note[: glued.start()], [*values.get("URL", ()), glued[1]]
        plain, *labelled = _SCOPUS_NOTE.split(f"; {note}")
        values["note"] += [plain[2:]] if plain else []
        if contacts := plain.partition("Correspondence Address: ")[2]:
            values["e-mails"] = [contacts]
        for label, text in zip(labelled[::2], labelled[1::2], strict=True):
            role = "references" if label == "References" else "funder"
            values[role] = [*values.get(role, ()), text.partition("; Funding text")[0]]
