"""The mentions that go through the stages together, and what each stage leaves for the next."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self, TypeAlias, TypeVar

import numpy as np
from sqlalchemy import Connection

from citedb.coref.blocking import Blocked, block
from citedb.coref.partition import Partition, given_partition
from citedb.records.mentions import MentionTable
from citedb.refine.resolve import Resolution
from citedb.segment.lexicon import Table
from citedb.store.read.canopies import neighbours
from citedb.store.read.mentions import exemplars, members, next_cluster_id
from citedb.store.write.changes import Changes

from .reading.intake import Intake
from .session import Session
from .workers.memory import release_freed_memory

Stage: TypeAlias = Callable[["Batch"], None]

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_DOING = {
    "read": "Reading files",
    "segment": "Segmenting references",
    "block": "Finding like mentions",
    "cluster": "Clustering",
    "refine": "Refining records",
    "store": "Writing to the database",
    "link": "Linking people, venues and institutions",
}


class Batch:
    intake: Intake
    """Where the read stage gets its documents."""
    blocked: Blocked

    def __init__(self, session: Session, connection: Connection, settled_names: Table | None = None) -> None:
        self.session, self.connection, self.settings = session, connection, session.settings
        self.settled_names = settled_names
        self.mentions = MentionTable.of([])
        self.as_stored = MentionTable.of([])
        """The stored mentions among them, in the same order, before any stage changed them."""
        self.reopened: set[int] = set()
        """The clusters that are here with all their mentions, not just their exemplars."""
        self.decided: set[int] | None = None
        """The clusters that a decision, just made or undone, bears on."""
        self.partition: Partition | None = None
        self.resolution: Resolution | None = None
        self.changes = Changes()
        self.stale_records: set[int] = set()
        """The clusters whose records are due to be made again from all their mentions."""

    def take(self, new: MentionTable, reopened: set[int], unplaced: Iterable[int] = ()) -> None:
        """`unplaced` are stored mentions that have no cluster yet."""
        self.reopened, self.as_stored = reopened, members(self.connection, reopened, unplaced)
        stored = self.as_stored.copy() if self.settled_names is None else self.as_stored.unparsed()
        self.mentions = MentionTable.joined([new, stored])

    def reopen(self, clusters: set[int]) -> Self:
        """With `settled_names`, their strings are segmented again."""
        self.take(MentionTable.of([]), clusters)
        return self

    def take_neighbours(self) -> MentionTable:
        """The exemplars of the other stored clusters with which the mentions share the most telling keys."""
        if not len(self.mentions) or next_cluster_id(self.connection) == 1:
            return MentionTable.of([])
        keys = self.blocked.keys(np.arange(len(self.mentions)))
        nearby = exemplars(self.connection, neighbours(self.connection, *keys, known=self.reopened))
        self.as_stored = MentionTable.joined([self.as_stored, nearby])
        return nearby

    def stored_partition(self) -> Partition:
        self.blocked = block(self.mentions, self.map)
        self.partition = given_partition(self.blocked, self.mentions.cluster_id, self.settings)
        return self.partition

    def let_go(self) -> None:
        """Of what the models worked on, to make room for writing."""
        del self.blocked
        self.mentions = self.as_stored = MentionTable.of([])
        self.partition = self.resolution = None
        release_freed_memory()

    def run(self, stage: Stage) -> None:
        self.session.progress.show(_DOING[stage.__name__])
        with self.session.progress.stage(stage.__name__):
            stage(self)
        release_freed_memory()

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]:
        for result in self.session.workers.map(function, tasks):
            self.session.progress.tick()
            yield result
