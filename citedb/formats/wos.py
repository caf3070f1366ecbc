"""The Web of Science's plain text. Its tab-delimited files have the same tags as columns."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats.cited import wos_reference
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry, Outcome
from citedb.formats.fields import add_addresses, funders_of, items_of, keywords_of, pages
from citedb.formats.kinds import type_of
from citedb.formats.tagged import Layout, Tags, read_tagged
from citedb.records import Fields
from citedb.records.name_fields import name_of

_LAYOUT = Layout(re.compile(r"\n([A-Z][A-Z0-9])(?= |\n|$)"), re.compile(r"PT(?<![^\n]PT) "), "ER")
_FIELDS = {
    "title": "TI",
    "container-title": "SO",
    "container-title-short": "J9",
    "collection-title": "SE",
    "event-title": "CT",
    "event-place": "CL",
    "volume": "VL",
    "issue": "IS",
    "publisher": "PU",
    "publisher-place": "PI",
    "abstract": "AB",
    "language": "LA",
    "DOI": "DI",
    "PMID": "PM",
    "ISBN": "BN",
}
_TYPES = {"J": "article-journal", "B": "book", "C": "paper-conference", "S": "chapter", "P": "patent"}
_LISTS = frozenset(("AU", "AF", "BE", "CA", "CR", "C1"))


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, _entry)


def entry_of_row(row: dict[str, str]) -> Draft:
    return _entry(Tags([(tag, "\n".join(items_of(cell)) if tag in _LISTS else cell) for tag, cell in row.items()]))


def _entry(tags: Tags) -> Draft:
    kind = _TYPES.get(tags.first("PT") or "")
    record: Fields = {
        "type": kind if kind == "article-journal" else type_of(tags.first("DT")) or kind,
        **{field: tags.first(tag) for field, tag in _FIELDS.items()},
        "author": [name_of(name) for name in tags.lines("AF") or tags.lines("AU")],
        "editor": [name_of(name) for name in tags.lines("BE")],
        "issued": dated(tags.first("PY") or tags.first("EA"), tags.first("PD")),
        "page": pages((tags.first("BP", "AR") or "").removeprefix("UNSP "), tags.first("EP")),
        "ISSN": tags.every("SN", "EI"),
        "keyword": keywords_of(" ".join(tags.lines(tag)) for tag in ("DE", "ID")),
        "funder": funders_of(" ".join(tags.lines("FU"))),
    }
    add_addresses(record, tags.lines("C1"))
    record["author"] += [{"literal": group} for group in tags.lines("CA")]
    return Entry(record=record, external_id=tags.first("UT"), references=list(map(wos_reference, tags.lines("CR"))))
