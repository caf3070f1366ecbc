"""The plain data that passes between stages."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

Record: TypeAlias = dict[str, Any]
"""A CSL-JSON item."""

Name: TypeAlias = dict[str, Any]
"""A CSL-JSON name, which may also carry `affiliation: [{"name"}]`."""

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


def year_of(record: Record) -> int | None:
    parts = record.get("issued", {}).get("date-parts")
    return int(parts[0][0]) if parts and parts[0] else None


def family_name(name: Name) -> str:
    """The family name with its particles, or the whole name of a body."""
    family: str = name.get("family") or name.get("literal") or ""
    particle = name.get("non-dropping-particle")
    return f"{particle} {family}" if particle else family


def full_name(name: Name) -> str:
    parts = (name.get("given"), name.get("dropping-particle"), family_name(name), name.get("suffix"))
    return " ".join(filter(None, parts))
