"""RIS, in the tags that reference managers and screening tools read."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TextIO

from citedb.formats import ris
from citedb.formats.csl import printable_line, printable_text
from citedb.formats.kinds import type_of
from citedb.formats.remainder import is_remainder
from citedb.formats.tagged import Tags
from citedb.formats.writers import Paper, lists
from citedb.formats.writers.entries import Spelled, Syntax, entry_for
from citedb.formats.writers.keys import UniqueKeys, key_of
from citedb.records import Fields, Record, loose
from citedb.records.display import date_text

_SYNTAX = Syntax(lambda pairs: ris.entry_of(Tags(pairs)), ris.DIALECT_TAGS | {"TY"}, repeats=True)
_TAGS = {field: tags[0] for field, tags in ris.FIELDS.items() if field != "source"} | {"number": "M1", "PMCID": "C2"}
_TAGS_OF_MEETINGS = {"container-title": "C3", "event-title": "T2"}


def write(papers: Iterable[Paper], stream: TextIO) -> None:
    keys = UniqueKeys()
    for paper in papers:
        originals = [_kept(original) for original in paper.entries_in("ris")]
        pairs, rest = entry_for(paper.record, originals, partial(_spelled, paper.record, bool(originals)), _SYNTAX)
        if all(tag != "ID" for tag, _ in pairs):
            pairs.insert(len(pairs) if originals else 1, ("ID", keys.take(key_of(paper))))
        if rest:
            pairs.append((ris.REMAINDER_TAG, rest))
        stream.write("".join(f"{tag}  - {value}\n" for tag, value in pairs) + "ER  - \n\n")


def _kept(original: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Other programs know a record only by the type in its first line."""
    pairs = [(tag, printable_text(value)) for tag, value in original if tag != "TY" and not is_remainder(value)]
    return [("TY", dict(original).get("TY") or "GEN"), *pairs]


def _spelled(record: Record, is_imported: bool, facets: Fields) -> Spelled:
    fields = _fields(record, is_imported, facets)
    return [(facet, tag, printable_line(value) if value else "") for facet, tag, value in fields]


def _fields(record: Record, is_imported: bool, facets: Fields) -> Iterator[tuple[str, str, object]]:
    kind = facets.get("type", "")
    yield "type", "TY", ris.CODES.get(kind, "JOUR" if "container-title" in facets and not kind else "GEN")
    for role, (tag, *_) in ris.NAMES.items():
        yield from ((role, tag, lists.inverted_name(name)) for name in loose(record).get(role, ()))
    tags = _TAGS | _TAGS_OF_MEETINGS if kind == "paper-conference" and "event-title" in facets else _TAGS
    yield from ((field, tag, facets[field]) for field, tag in tags.items() if field in facets)
    parts = lists.date_parts(record)
    yield "issued", "PY", date_text(parts[:1], "/")
    yield "issued", "DA", parts[1:] and date_text(parts, "/")
    first, _, last = facets.get("page", "").partition("-")
    yield from (("page", "SP", first), ("page", "EP", last))
    yield from (("standard numbers", "SN", record.get(field)) for field in ("ISSN", "ISBN") if field in record)
    yield from (("affiliation", "AD", address) for address in lists.addresses(record))
    yield from (("keywords", "KW", keyword) for keyword in lists.keywords(record))
    kinds = lists.kinds(record)
    if kind == "article" and type_of("; ".join(kinds)) != kind:
        kinds.insert(0, "Preprint")
    yield "kinds", "M3", "; ".join(kinds)
    # `DB` names the database of the first accession number.
    if "PMID" in record:
        yield "PMID", "AN", f"PMID:{record['PMID']}" if is_imported else record["PMID"]
    for number in lists.accession_numbers(record):
        yield "arxiv" if number.startswith("arXiv:") else "other-ids", "AN", number
    yield "source", "DB", "PubMed" if "PMID" in record else record.get("source")
    yield from (("funder", "FU", funder) for funder in lists.funders(record))
    yield from (("ORCID", "AI", orcid) for orcid in lists.orcids(record))
    yield "note", "N1", record.get("note")
    yield "times-cited", "N1", "times-cited" in record and f"Cited By: {record['times-cited']}"
