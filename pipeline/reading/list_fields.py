"""What a reference learns from the others in its list, which is known only while the list is being read."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citedb.records import Record, as_record
from citedb.records.repeats import inherited_fields


def fields_from_list(texts: Sequence[str], model: Path | None) -> list[Record | None]:
    """For each entry, the fields to lay over the record that it gives alone.

    They are what a dash, "idem" or "ibid." stands for, and what a parser of whole lists reads differently.
    """
    if model is None or len(texts) < 2 or not _reads_lists(model):
        return inherited_fields(texts, partial(_records, model, None))
    alone, together = _records(model, None, texts), _records(model, "one list", texts)
    return [
        as_record({key: value for key, value in record.items() if own.get(key) != value}) | (repeated or {}) or None
        for own, record, repeated in zip(alone, together, inherited_fields(texts, lambda _: together), strict=True)
    ]


def _reads_lists(model: Path) -> bool:
    from citedb.segment.parser import load_parser

    return load_parser(model).reads_lists


def _records(model: Path | None, bibliography: str | None, texts: Sequence[str]) -> list[Record]:
    from citedb.segment.parser import load_parser

    parses = load_parser(model).parse_lists(texts, [bibliography] * len(texts))
    return [parses.record(index) for index in range(len(texts))]
