"""What a reader yields."""

from dataclasses import dataclass, field
from typing import NamedTuple

from citedb.records import Record


@dataclass(slots=True)
class Entry:
    """A reference string, a record or both. `references` are the works that it cites."""

    text: str | None = None
    record: Record | None = None
    external_id: str | None = None
    source: str | None = None
    """Entries that share a source form one bare reference list."""
    references: list["Entry"] = field(default_factory=list)


class Problem(NamedTuple):
    """An entry that could not be read."""

    line: int
    cause: str
