"""Records and their values as people read them."""

from collections.abc import Iterable
from typing import Any

from citedb.records import Name, Record, as_name, family_name, full_name
from citedb.records.descriptors import KEYWORD_FIELDS, author_keywords

_FIRST_FIELDS = ("title", "author", "editor", "container-title", "issued", "volume", "issue", "page", "DOI")
_CITED_IDS_SHOWN = 3


def mention_text(mention: dict[str, Any]) -> str:
    """The string as it was read or, for a record, its main fields."""
    if mention["spans"] is not None or (mention.get("kind") == "reference" and mention["text"]):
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
    shown, custom = dict(record), dict(record.get("custom", {}))
    if custom.pop("et-al", None) and "author" in record:
        shown["author"] = [*record["author"], "et al."]
    shown["custom"] = "; ".join(f"{name}: {value_text(value)}" for name, value in custom.items())
    if record.keys() & KEYWORD_FIELDS:
        shown |= {"keyword": "", "author-keywords": author_keywords(record)}
    if cited := record.get("cited-ids", [])[_CITED_IDS_SHOWN:]:
        shown["cited-ids"] = [*record["cited-ids"][:_CITED_IDS_SHOWN], f"and {len(cited):,} more"]
    fields = [*(field for field in _FIRST_FIELDS if field in shown), *sorted(shown.keys() - _FIRST_FIELDS)]
    return [(field, text) for field in fields if (text := value_text(shown[field]))]
