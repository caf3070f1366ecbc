"""What extraction finds in one file."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from citedb.records import Record

Status: TypeAlias = Literal["paper", "list", "not_paper", "needs_ocr", "failed"]


class Context(NamedTuple):
    """A sentence that cites a reference. Pages count from 1."""

    page: int
    text: str


@dataclass(slots=True)
class Reference:
    text: str
    contexts: list[Context] = field(default_factory=list)


@dataclass(slots=True)
class Extraction:
    """A `list` is a bare reference list: it has references and no header."""

    status: Status
    reason: str = ""
    header: Record = field(default_factory=Record)
    """CSL-JSON. As in Crossref's, authors carry `affiliation` and the record `funder: [{"name", "award": []}]`."""
    references: list[Reference] = field(default_factory=list)
    is_passing: bool = False
    """Whether it failed for a reason that may be gone by the next run."""
