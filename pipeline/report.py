"""The report of a run, which is printed at its end and kept in `runs`."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from citedb.store.write.changes import Changes

EXAMPLES = 20


class Remark(NamedTuple):
    uri: str
    reason: str


class Bibliography(NamedTuple):
    """What a new version of a bibliography or reference list did, in entries."""

    uri: str
    format: str
    read: int
    new: int
    updated: int
    gone: int
    """Those that earlier versions had and this one lacks. Records stay until they are pruned."""
    refused: int


class Rebuilt(NamedTuple):
    """What a rebuild made of the entities of one kind."""

    kind: str
    now: int
    new: int
    gone: int
    """Those that were merged into another, or that no paper names any more."""


@dataclass(slots=True)
class Report:
    documents: Counter[str] = field(default_factory=Counter)
    """How many were `new`, `changed`, `unchanged` and `failed`."""
    bibliographies: list[Bibliography] = field(default_factory=list)
    kept_records: int = 0
    """The entries that those no longer have, and that still count."""
    failed: list[Remark] = field(default_factory=list)
    """Files, and entries of files, that could not be read."""
    set_aside: list[Remark] = field(default_factory=list)
    """Documents that are no papers or that need OCR."""
    dead_links: list[Remark] = field(default_factory=list)
    """Links that gave nothing. Most sites have some, so they do not fail a run as a dead seed does."""
    pruned: list[Remark] = field(default_factory=list)
    crawl: Counter[str] = field(default_factory=Counter)
    new_mentions: int = 0
    moved_mentions: int = 0
    new_papers: int = 0
    edited_papers: int = 0
    merged_papers: int = 0
    entities: list[Rebuilt] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    """A few of the changes to papers that were already there."""
    seconds: dict[str, float] = field(default_factory=dict)

    def plain(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        rows = "bibliographies", "failed", "set_aside", "dead_links", "pruned", "entities"
        return values | {name: [row._asdict() for row in values[name]] for name in rows}

    def count(self, changes: Changes) -> None:
        self.new_mentions += changes.new_mentions
        self.moved_mentions += changes.moved_mentions
        self.new_papers += len(changes.created)
        self.edited_papers += len(changes.edited)
        self.merged_papers += len(changes.merged)
        examples = [
            *(f"paper {gone} is merged into {heir}" for gone, heir in sorted(changes.merged.items())[:EXAMPLES]),
            *(f"paper {paper} is split off" for paper in sorted(changes.created & changes.regrouped)[:EXAMPLES]),
            *(f"paper {paper} has a changed record" for paper in sorted(changes.edited)[:EXAMPLES]),
        ]
        self.examples = (self.examples + examples)[:EXAMPLES]
