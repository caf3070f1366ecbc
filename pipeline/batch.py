"""The mentions that go through the stages together, and what each stage leaves for the next."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self, TypeAlias, TypeVar

import numpy as np
from sqlalchemy import Connection

from citedb.coref.blocking import Blocked, block
from citedb.coref.partition import Partition, given_partition
from citedb.coref.relations import Past
from citedb.records.mentions import MentionTable
from citedb.refine.resolve import Resolution
from citedb.segment.lexicon import Table
from citedb.store.read.canopies import neighbours
from citedb.store.read.mentions import clusters_of, exemplars, members, next_cluster_id
from citedb.store.write.changes import Changes

from .reading.intake import Intake
from .related import related_mentions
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

    def take_neighbours(self) -> None:
        """The exemplars of the other stored clusters with which the mentions share the most telling keys."""
        if len(self.mentions) and next_cluster_id(self.connection) > 1:
            keys = self.blocked.keys(np.arange(len(self.mentions)))
            self._add(exemplars(self.connection, neighbours(self.connection, *keys, known=self.reopened)))

    def take_related(self, partition: Partition) -> bool:
        """Says whether there were any."""
        label = partition.label[partition.graph.nodes.node_of]
        return self._add(related_mentions(self.connection, self.blocked.mentions, label, self.past()))

    def past(self) -> Past:
        mentions = self.blocked.mentions
        absent = np.setdiff1d(mentions.citing_mention_id, np.append(mentions.id, 0)).tolist()
        settled = set(mentions.cluster_id.tolist()) - self.reopened - {0}
        return Past(clusters_of(self.connection, absent) if absent else {}, settled)

    def _add(self, stored: MentionTable) -> bool:
        if len(stored):
            self.as_stored = MentionTable.joined([self.as_stored, stored])
            self.blocked = self.blocked.beside(block(stored, self.map))
        return len(stored) > 0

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
