"""The plain data that passes between stages."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, Literal, NotRequired, Protocol, TypeAlias, TypedDict, TypeVar

Fields: TypeAlias = dict[str, Any]
"""A record, or a part of one, with any keys and values: what a reader builds for `formats.csl.well_formed`."""


class Affiliation(TypedDict):
    name: str
    ROR: NotRequired[str]
    country: NotRequired[str]


class Funder(TypedDict):
    name: str
    award: list[str]


# fmt: off
Date = TypedDict("Date", {"date-parts": list[list[int]], "season": str | int, "circa": str | int}, total=False)
Name = TypedDict("Name", {
    "family": str, "given": str, "literal": str, "suffix": str, "dropping-particle": str, "non-dropping-particle": str,
    "affiliation": list[Affiliation], "organisations": list[Affiliation],
}, total=False)
Record = TypedDict("Record", {
    "abstract": str, "annote": str, "archive": str, "archive_collection": str, "archive_location": str,
    "archive-place": str, "authority": str, "call-number": str, "chapter-number": str, "citation-key": str,
    "citation-label": str, "citation-number": str, "collection-number": str, "collection-title": str,
    "container-title": str, "container-title-short": str, "dimensions": str, "division": str, "DOI": str,
    "edition": str, "event": str, "event-place": str, "event-title": str, "genre": str, "id": str, "ISBN": str,
    "ISSN": str, "issue": str, "journalAbbreviation": str, "jurisdiction": str, "keyword": str, "language": str,
    "medium": str, "note": str, "number": str, "number-of-pages": str, "number-of-volumes": str,
    "original-publisher": str, "original-publisher-place": str, "original-title": str, "page": str, "page-first": str,
    "part-number": str, "part-title": str, "PMCID": str, "PMID": str, "publisher": str, "publisher-place": str,
    "references": str, "reviewed-title": str, "scale": str, "section": str, "shortTitle": str, "source": str,
    "status": str, "supplement-number": str, "title": str, "title-short": str, "type": str, "URL": str, "version": str,
    "volume": str, "volume-title": str, "year-suffix": str,
    "author": list[Name], "chair": list[Name], "collection-editor": list[Name], "compiler": list[Name],
    "composer": list[Name], "container-author": list[Name], "contributor": list[Name], "curator": list[Name],
    "director": list[Name], "editor": list[Name], "editorial-director": list[Name], "executive-producer": list[Name],
    "guest": list[Name], "host": list[Name], "illustrator": list[Name], "interviewer": list[Name],
    "narrator": list[Name], "organizer": list[Name], "original-author": list[Name], "performer": list[Name],
    "producer": list[Name], "recipient": list[Name], "reviewed-author": list[Name], "script-writer": list[Name],
    "series-creator": list[Name], "translator": list[Name],
    "accessed": Date, "available-date": Date, "event-date": Date, "issued": Date, "original-date": Date,
    "submitted": Date,
    "funder": list[Funder], "custom": Fields,
    "author-keywords": list[str], "index-keywords": list[str], "publication-types": list[str], "times-cited": int,
    "other-ids": list[str], "cited-ids": list[str],  # Each is `scheme:value`, such as `openalex:W2100837269`.
    "organisations": list[Affiliation],  # Those of its addresses, as a database names them.
    "affiliation": object,  # Addresses of no author in particular. `well_formed` does not check them.
}, total=False)
"""A CSL-JSON item with citedb's extensions. Like a name, it also keeps any other keys that its source gave it."""
# fmt: on

Role: TypeAlias = Literal["author", "editor", "translator"]
ROLES: tuple[Role, ...] = ("author", "editor")

Span: TypeAlias = tuple[int, int, str]
"""Start, exclusive end and label of a piece of text."""

Kind: TypeAlias = Literal["header", "record", "reference"]

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class State(IntEnum):
    CURRENT = 0
    SUPERSEDED = 1
    """Dropped from its reference list, or deleted by its repository."""
    REPLACED = 2
    """No longer found when its file was read again. Kept only so that ids and decisions carry over."""


class Mapper(Protocol):
    """Like `map`: results in order, wherever the tasks run. Function, tasks and results must pickle."""

    def __call__(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]: ...


def loose(typed: Record | Name) -> Fields:
    """The same object, for code that goes through its fields by a variable key. `as_record` is the way back."""
    return typed  # type: ignore[return-value]


def as_record(fields: Fields) -> Record:
    """The same object, unchecked: for fields taken from records. Those from outside go through `well_formed`."""
    return fields  # type: ignore[return-value]


def as_name(fields: Fields) -> Name:
    return fields  # type: ignore[return-value]


def year_of(record: Record) -> int | None:
    parts = record.get("issued", {}).get("date-parts")
    return int(parts[0][0]) if parts and parts[0] else None


def family_name(name: Name) -> str:
    """The family name with its particles, or the whole name of a body."""
    family = name.get("family") or name.get("literal") or ""
    particle = name.get("non-dropping-particle")
    return f"{particle} {family}" if particle else family


def full_name(name: Name) -> str:
    parts = (name.get("given"), name.get("dropping-particle"), family_name(name), name.get("suffix"))
    return " ".join(filter(None, parts))
