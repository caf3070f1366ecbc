"""The fields that each of a paper's records adds to, where for any other field one value is chosen."""

import re
from collections.abc import Container, Iterable, Sequence

from citedb.records import Fields, Record, as_record, loose

KEYWORD_FIELDS = frozenset(("author-keywords", "index-keywords"))
POOLED_FIELDS = KEYWORD_FIELDS | {"publication-types", "other-ids", "cited-ids", "times-cited"}

_BULLET = re.compile(r"\s*[;·•]\s*")


def without(record: Record, fields: Container[str]) -> Record:
    return as_record({field: value for field, value in record.items() if field not in fields})


def author_keywords(record: Record) -> list[str]:
    """Keywords of unknown origin count as the author's."""
    text = record.get("keyword", "")
    if "author-keywords" in record or text == ", ".join(record.get("index-keywords", ())):
        return record.get("author-keywords", [])
    parts = _BULLET.split(text) if _BULLET.search(text) else text.split(",")
    return list(filter(None, (part.strip().removesuffix(".") for part in parts)))


def union(lists: Iterable[Sequence[str]]) -> list[str]:
    """The same for any order of the lists: the longest leads. Spellings that differ in case alone count once."""
    found: dict[str, str] = {}
    for values in sorted(lists, key=lambda values: (-len(values), values)):
        for value in values:
            found.setdefault(value.casefold(), value)
    return list(found.values())


def pooled(records: Sequence[Record]) -> Record:
    """The union of each list, and the highest count."""
    fields: Fields = {}
    for field in sorted(POOLED_FIELDS):
        if values := [loose(record)[field] for record in records if field in record]:
            fields[field] = max(values) if field == "times-cited" else union(values)
    if fields.keys() & KEYWORD_FIELDS:
        if own := union(map(author_keywords, records)):
            fields["author-keywords"] = own
        fields["keyword"] = ", ".join(dict.fromkeys([*own, *fields.get("index-keywords", ())]))
    return as_record(fields)
