"""Ovid's own tagged text (`.ovd`, Reprint/Medlars), and the Cochrane Library's, which has colons after its tags."""

from collections.abc import Iterator
from typing import TextIO

from citedb.formats import roles
from citedb.formats.entry import Draft, Outcome
from citedb.formats.fields import plain_title
from citedb.formats.kinds import type_of
from citedb.formats.tagged import Layout, Tags, read_tagged

_LAYOUTS = (
    Layout("ovid", r"{} {{1,2}}[-–—](?= |\n|$)", "[A-Z][A-Z0-9]", "VN", ("TI", "UI"), ("YR", "SO"), prose=("AB",)),
    Layout("ovid", r"{}:(?= |\n|$)", "[A-Z]{2}|DOI", "ID", ("TI",), ("YR",), prose=("AB",)),
)
_ROLES = roles.roles(
    {
        "id": "UI AN",
        "title": "TI",
        "original-title": "OT",
        "author": "AU",
        "groups": "CA",
        "source line": "SO",
        "container-title": "JN",
        "year": "YR DP",
        "volume": "VO VL",
        "issue": "IP",
        "page": "PG",
        "publisher": "PB PU",
        "standard numbers": "IS IB",
        "DOI": "DO DI",
        "PMID": "PM",
        "numbers": "CN",
        "language": "LG",
        "abstract": "AB",
        "source": "DB",
        "addresses": "IN",
        "ORCIDs": "AI",
        "author-keywords": "KW",
        "index-keywords": "MH SH",
        "publication-types": "PT",
    }
)
_COCHRANE = _ROLES | roles.roles(
    {"id": "ID", "container-title": "SO", "issue": "NO", "numbers": "XR", "DOI": "DOI", "URL": "US"}
    | {"source line": "", "index-keywords": "KY"}
)


def read(stream: TextIO) -> Iterator[Outcome]:
    has_colons = "\nTI: " in stream.read(1 << 16)
    stream.seek(0)
    return read_tagged(stream, _LAYOUTS[has_colons], _entry)


def _entry(tags: Tags) -> Draft:
    values = tags.by_role(_COCHRANE if tags.first("ID").startswith(("CN-", "CD", "MR")) else _ROLES)
    if "FA" in tags.values:
        values["author"] = tags.values["FA"]
    if "UI" in tags.values and "MEDLINE" in tags.first("DB") + tags.first("ST"):
        values["PMID"] = tags.values["UI"]
    elif "UI" in tags.values and "Embase" in tags.first("DB"):
        values["numbers"] = [f"L{tags.first('UI')}", *values.get("numbers", ())]
    entry = roles.entry_of(values)
    record = entry.record or {}
    record["type"] = type_of(tags.first("PT")) or ("article-journal" if record.get("volume") else None)
    record["title"] = plain_title(record.get("title", ""))
    return entry
