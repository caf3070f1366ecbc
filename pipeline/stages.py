"""Segmentation, and coreference with refinement, on a session's workers and clock."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import orjson

from citedb.coref.batch import Batch, prepare
from citedb.coref.canopies import Indexes
from citedb.coref.restored import Parsed, restore
from citedb.records import Mention
from citedb.refine.resolution import Resolution
from citedb.refine.resolve import resolve
from citedb.segment.lexicon import Table
from citedb.store.bulk import storable
from citedb.store.read.members import Member
from citedb.store.write.incoming import Sighting

from .session import Session

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Stages:
    def __init__(self, session: Session) -> None:
        self._session = session

    def segment(self, sightings: Sequence[Sighting], settled: Table | None = None) -> Batch:
        self._session.progress.show(f"Segmenting {len(sightings):,} mentions")
        with self._session.progress.stage("segment"):
            return prepare(list(map(_mention, sightings)), self._session.settings, self._map, settled)

    def restore(self, mentions: Sequence[Parsed]) -> Batch:
        with self._session.progress.stage("coref and refine"):
            return restore(mentions, self._map)

    def resolve(
        self, batch: Batch, apart: Sequence[tuple[int, int]] = (), partition: Indexes | None = None
    ) -> Resolution:
        self._session.progress.show("Matching and refining")
        with self._session.progress.stage("coref and refine"):
            return resolve(batch, self._session.settings, self._map, apart=apart, partition=partition)

    def _map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]:
        for result in self._session.workers.map(function, tasks):
            self._session.progress.tick()
            yield result


def as_parsed(members: Sequence[Member]) -> list[Parsed]:
    return [
        Parsed(
            m.kind, m.text, m.inherited, m.record.encode(), m.spans.encode() if m.spans else None, m.parse_confidence
        )
        for m in members
    ]


def _mention(sighting: Sighting) -> Mention:
    record, inherited = (orjson.loads(data) if data else None for data in (sighting.record, sighting.inherited))
    return Mention(sighting.kind, storable(sighting.text), record, inherited)
