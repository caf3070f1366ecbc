"""What was read from a file, on its way into the database."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citedb.extract.result import Context
from citedb.formats.entry import Problem
from citedb.records import Kind


class Sighting(NamedTuple):
    """A mention as it was read. Records are held as JSON, which is a fifth of the size of dicts."""

    kind: Kind
    text: str | None
    record: bytes | str | None = None
    inherited: bytes | str | None = None
    external_id: str | None = None
    source: str | None = None
    """The bare reference list that it belongs to."""
    is_cited: bool = False
    """Whether it is a reference of the nearest earlier sighting that is not one."""
    contexts: Sequence[Context] = ()


@dataclass(slots=True)
class Document:
    uri: str
    sha256: str | None
    status: str
    reason: str | None = None
    format: str | None = None
    sightings: list[Sighting] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    forced: bool = False
    """A user overruled the filter."""
    stamp: str | None = None
    """The file's size and times."""


class NewMention(NamedTuple):
    """A sighting that has its ids but no paper yet."""

    id: int
    document_id: int
    citing_mention_id: int | None
    list_id: int | None
    sighting: Sighting
