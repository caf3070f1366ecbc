"""Records and their values as people read them."""

from collections.abc import Iterable
from typing import Any

from citedb.records import Name, Record, as_name, family_name, full_name, loose

_FIRST_FIELDS = ("title", "author", "editor", "container-title", "issued", "volume", "issue", "page", "DOI")


def mention_text(mention: dict[str, Any]) -> str:
    """The string as it was read or, for a record, its main fields."""
    if mention["spans"] is not None:
        return " ".join((mention["text"] or "").split())
    return ". ".join(value_text(mention["record"][field]) for field in _FIRST_FIELDS if field in mention["record"])


def value_text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(value_text, value))
    if not isinstance(value, dict):
        return str(value)
    if "date-parts" in value:
        return date_text(part for parts in value["date-parts"][:1] for part in parts)
    return full_name(as_name(value)) or ", ".join(f"{key}: {value_text(item)}" for key, item in value.items() if item)


def date_text(parts: Iterable[int], separator: str = "-") -> str:
    return separator.join(str(part).zfill(2) for part in parts)


def given_names(name: Name) -> str:
    return " ".join(filter(None, (name.get("given"), name.get("dropping-particle"))))


def family_first(name: Name) -> str:
    return ", ".join(filter(None, (family_name(name), given_names(name), name.get("suffix"))))


def field_rows(record: Record) -> list[tuple[str, str]]:
    fields = [*(field for field in _FIRST_FIELDS if field in record), *sorted(record.keys() - _FIRST_FIELDS)]
    return [(field, value_text(loose(record)[field])) for field in fields]
