"""The columns of `papers` that repeat its record."""

from typing import Any

from citedb.records import Record, full_name, year_of
from citedb.store.bulk import storable

FIELD_OF_COLUMN = {
    "type": "type",
    "title": "title",
    "venue": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "doi": "DOI",
}
SHOWN_COLUMNS = ("year", "authors", "times_cited", *FIELD_OF_COLUMN)


def shown_fields(record: Record) -> tuple[Any, ...]:
    year = year_of(record)
    authors = "; ".join(map(full_name, record.get("author", ())))
    if record.get("type") == "paper-conference" and "collection-title" in record:
        record.setdefault("container-title", record["collection-title"])
    texts = (record.get(field) for field in FIELD_OF_COLUMN.values())
    return (
        year if year is not None and abs(year) < 10_000 else None,
        storable(authors) or None,
        record.get("times-cited"),
        *(None if text is None else storable(str(text)) for text in texts),
    )
