"""RefWorks' tagged text, which CNKI and Wanfang also write."""

from collections.abc import Iterator
from typing import TextIO

from citedb.formats import roles
from citedb.formats.bylines import listed, one_to_a_line
from citedb.formats.entry import Draft, Outcome
from citedb.formats.tagged import Layout, Tags, read_tagged

# Lines that continue a value are not indented, so only these can be tags.
_TAGS = (
    "A[1-6BDNV]|T[1-3]|U[1-9L]|U1[0-5]|RT|SR|ID|J[FO]|YR|FD|VO|vo|IS|[SO]P|K1|NO|ED|P[BP]|SN|LA|C[LNR]|SF|OT|LK|DO"
    "|D[BS]|IP|RD|ST|SL|LL|OL|PMID|PMCID"
)
_LAYOUT = Layout("refworks", r"{}(?= |\n|$)", _TAGS, "RT", ("T1",), ("YR",), prose=("AB", "NO"))
_ROLES = roles.roles(
    {
        "id": "ID AN",
        "type": "RT",
        "title": "T1",
        "title-short": "ST",
        "original-title": "OT",
        "author": "A1",
        "editor": "A2",
        "container-title": "JF T2 JO",
        "container-title-short": "JO",
        "collection-title": "T3",
        "year": "YR",
        "date": "FD",
        "volume": "VO vo",
        "issue": "IS",
        "first page": "SP OP",
        "last page": "OP",
        "edition": "ED",
        "publisher": "PB",
        "publisher-place": "PP",
        "standard numbers": "SN",
        "DOI": "DO",
        "PMID": "PMID",
        "PMCID": "PMCID",
        "URL": "UL LK",
        "language": "LA",
        "abstract": "AB",
        "note": "NO",
        "source": "DB DS",
        "author-keywords": "K1",
        "addresses": "AD",
        "references": "CR",
    }
)


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, _entry)


def _entry(tags: Tags) -> Draft:
    values = Tags([(tag, value.rstrip(";")) for tag, value in tags.pairs]).by_role(_ROLES)
    is_chinese = tags.first("DS") in ("CNKI", "万方数据")
    if is_chinese and "addresses" in values:
        values["addresses"] = [address.replace(";", "\n") for address in values["addresses"]]
    return roles.entry_of(values, listed if is_chinese and len(values.get("author", ())) == 1 else one_to_a_line)
