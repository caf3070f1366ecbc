"""Which mentions bear out each field of a paper."""

from collections.abc import Sequence
from typing import Any

from citedb.records import Date, Name, Record, family_name
from citedb.records.descriptors import POOLED_FIELDS
from citedb.records.text import letters, words

NAME_FIELDS = frozenset({"author", "editor", "translator"})
_ABBREVIATED_FIELDS = frozenset({"container-title", "collection-title", "publisher"})


def supporters(paper_record: Record, mention_records: Sequence[Record]) -> dict[str, list[int]]:
    """For each field of the paper, the places of the mentions that give its value or a shorter form of it."""
    return {
        field: [
            place
            for place, record in enumerate(mention_records)
            if field in record and _supports(field, record.get(field), value)
        ]
        for field, value in paper_record.items()
    }


def abbreviates(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether each short word begins a full word, in order: "j am chem soc"."""
    remaining = iter(full)
    return bool(short) and all(any(word.startswith(part) for word in remaining) for part in short)


def _supports(field: str, given: Any, chosen: Any) -> bool:
    if given == chosen:
        return True
    if field in POOLED_FIELDS:
        return isinstance(given, list)
    if field in NAME_FIELDS:
        return bool(given) and _families(given) == _families(chosen)[: len(given)]
    if field == "issued":
        return bool(_date(given)) and _date(given) == _date(chosen)[: len(_date(given))]
    short, full = words(str(given)), words(str(chosen))
    if field == "page" and short == full[:1]:
        return True
    return "".join(short) == "".join(full) or (field in _ABBREVIATED_FIELDS and abbreviates(short, full))


def _families(names: list[Name]) -> list[str]:
    return [letters(family_name(name)) for name in names]


def _date(issued: Date) -> list[str]:
    return [str(part) for part in (issued.get("date-parts") or [[]])[0]]
