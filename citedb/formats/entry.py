"""What a reader yields."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from citedb.records import Fields, Record

_Record = TypeVar("_Record", Fields, Record)


class Original(NamedTuple):
    """All the fields of an entry as its file has them, in order."""

    format: str
    fields: list[tuple[str, str]]
    """Tags and values, a table's column names and cells, or BibTeX's type (`@`), `@key` and fields in LaTeX."""


@dataclass(slots=True)
class Entry(Generic[_Record]):
    """A reference string, a record or both. `references` are the works that it cites."""

    text: str | None = None
    record: _Record | None = None
    external_id: str | None = None
    source: str | None = None
    """Entries that share a source form one bare reference list."""
    references: list["Entry[_Record]"] = field(default_factory=list)
    original: Original | None = field(default=None, compare=False)
    line: int = field(default=0, compare=False)
    flaws: tuple[str, ...] = ()
    """What could not be read of it."""
    is_deleted: bool = False
    """Its database has withdrawn the record with this id."""


class Problem(NamedTuple):
    """An entry that could not be read."""

    line: int
    cause: str


Draft: TypeAlias = Entry[Fields]
"""An entry as a reader builds it. `checked` turns it into an outcome."""
Outcome: TypeAlias = Entry[Record] | Problem
