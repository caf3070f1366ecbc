"""Hands the papers of a partition, in chunks, to ICS and to the choice of canonical records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from citedb.coref.batch import Batch, compact_json
from citedb.coref.canopies import Indexes
from citedb.coref.exemplars import node_ranks
from citedb.coref.nodes import Nodes
from citedb.records import Kind, Mapper, Record
from citedb.refine.canonical import Witness, canonical_record
from citedb.refine.ics import revise
from citedb.refine.readings import Reading
from citedb.segment.parser import load_parser
from citedb.settings.root import Settings

_CHUNK = 3000
_MOST_WITNESSES = 16
"""A much-cited paper's record is chosen among its first exemplars."""
_SURE_PARSE = 0.9

_Change = tuple[int, bytes, bytes, float]
"""A member's place in its task, and its new spans, record and confidence."""


class _Task(NamedTuple):
    """Columns over the members of some papers; paper p is starts[p]:starts[p + 1], in the order of its exemplars."""

    starts: list[int]
    kinds: list[Kind]
    texts: list[str | None]
    spans: list[bytes | None]
    records: list[bytes]
    inherited: list[Record | None]
    confidence: list[float]
    copies: list[int]


class Papers:
    """The canonical record of each label, and the batch with its references as they have been decoded again."""

    def __init__(self, batch: Batch, nodes: Nodes, settings: Settings, mapper: Mapper) -> None:
        self._nodes, self._settings, self._mapper = nodes, settings, mapper
        self.batch = replace(batch, records=batch.records[:], spans=batch.spans[:], confidence=batch.confidence.copy())
        self.records: dict[int, bytes] = {}

    def refine(self, label: Indexes, pending: Indexes, decode: bool) -> Indexes:
        """Settles the papers of the `pending` nodes, and returns the nodes whose parse has changed."""
        batch, rows = self.batch, self._nodes.rows
        chunks = self._chunks(label, self._without_loners(label, pending), decode)
        work = partial(_refine, self._settings.segment.model, decode)
        results = list(self._mapper(work, self._tasks(chunks, label)))
        revised = []
        for chunk, (records, changes) in zip(chunks, results, strict=True):
            self.records.update(zip(np.unique(label[chunk]).tolist(), records, strict=True))
            for place, spans, record, confidence in changes:
                row = rows[chunk[place]]
                batch.spans[row], batch.records[row], batch.confidence[row] = spans, record, confidence
                revised.append(chunk[place])
        return np.array(revised, np.int64)

    def _without_loners(self, label: Indexes, pending: Indexes) -> Indexes:
        """A lone mention's record is its paper's, unless it has the letter of "1990a", which belongs to one list."""
        alone = pending[np.bincount(label, minlength=len(label))[label[pending]] == 1]
        records = zip(
            alone.tolist(), map(self.batch.records.__getitem__, self._nodes.rows[alone].tolist()), strict=True
        )
        settled = {node: record for node, record in records if b"year-suffix" not in record}
        self.records |= settled
        return pending[~np.isin(pending, list(settled))]

    def _chunks(self, label: Indexes, pending: Indexes, decode: bool) -> list[Indexes]:
        if not len(pending):
            return []
        rank = node_ranks(self.batch, self._nodes, label)
        is_unsure = self.batch.confidence[self._nodes.rows[pending]] < _SURE_PARSE
        pending = pending[(rank[pending] < _MOST_WITNESSES) | (is_unsure & decode)]
        pending = pending[np.lexsort((rank[pending], label[pending]))]
        starts = np.flatnonzero(np.diff(label[pending], prepend=-1))
        return np.split(pending, starts[np.diff(starts // _CHUNK, prepend=0) > 0])

    def _tasks(self, chunks: Sequence[Indexes], label: Indexes) -> Iterator[_Task]:
        batch = self.batch
        for chunk in chunks:
            rows = self._nodes.rows[chunk].tolist()
            yield _Task(
                np.flatnonzero(np.diff(label[chunk], prepend=-1, append=-1)).tolist(),
                [batch.kinds[row] for row in rows],
                [batch.texts[row] for row in rows],
                [batch.spans[row] for row in rows],
                [batch.records[row] for row in rows],
                [batch.inherited[row] for row in rows],
                batch.confidence[rows].tolist(),
                self._nodes.copies[chunk].tolist(),
            )


def _refine(parser: Path | None, decode: bool, task: _Task) -> tuple[list[bytes], list[_Change]]:
    records, confidence, changes = list(map(orjson.loads, task.records)), task.confidence[:], []
    if decode and any(task.spans):
        spans = [None if found is None else list(map(tuple, orjson.loads(found))) for found in task.spans]
        readings = list(map(Reading, task.kinds, task.texts, spans, records, confidence, task.copies))
        for revision in revise([readings[start:end] for start, end in pairwise(task.starts)], load_parser(parser)):
            place = task.starts[revision.paper] + revision.member
            records[place], confidence[place] = revision.record | (task.inherited[place] or {}), revision.confidence
            changes.append((place, compact_json(revision.spans), compact_json(records[place]), revision.confidence))
    canonical = []
    for start, end in pairwise(task.starts):
        places = range(start, min(end, start + _MOST_WITNESSES))
        witnesses = [Witness(task.kinds[at], records[at], confidence[at], copies=task.copies[at]) for at in places]
        canonical.append(compact_json(canonical_record(witnesses)))
    return canonical, changes
