"""Hands the papers of a partition, in chunks, to ICS and to the choice of canonical records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from citedb.coref.blocking import Blocked
from citedb.coref.exemplars import node_ranks
from citedb.coref.nodes import Nodes
from citedb.coref.profiles import STUB
from citedb.crf.arrays import Indexes
from citedb.records import Mapper
from citedb.records.descriptors import pooled
from citedb.records.mentions import MentionTable, as_read, compact_json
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
    """The members of some papers; paper p is starts[p]:starts[p + 1], in the order of its exemplars."""

    starts: list[int]
    members: MentionTable
    copies: list[int]
    stubs: list[bool]


class Papers:
    """The canonical record of each label, and the mentions as they have been decoded again."""

    def __init__(self, blocked: Blocked, nodes: Nodes, settings: Settings, mapper: Mapper) -> None:
        self._blocked, self._nodes, self._settings, self._mapper = blocked, nodes, settings, mapper
        parses = {name: getattr(blocked.mentions, name).copy() for name in ("record", "spans", "parse_confidence")}
        self.mentions = replace(blocked.mentions, **parses)
        self.records: dict[int, bytes] = {}

    def refine(self, label: Indexes, pending: Indexes, decode: bool) -> Indexes:
        """Settles the papers of the `pending` nodes, and returns the nodes whose parse has changed."""
        mentions, rows = self.mentions, self._nodes.rows
        chunks = self._chunks(label, self._without_loners(label, pending), decode)
        work = partial(_refine, self._settings.segment.model, decode)
        results = list(self._mapper(work, self._tasks(chunks, label)))
        revised = []
        for chunk, (records, changes) in zip(chunks, results, strict=True):
            self.records.update(zip(np.unique(label[chunk]).tolist(), records, strict=True))
            for place, spans, record, confidence in changes:
                row = rows[chunk[place]]
                mentions.spans[row], mentions.record[row], mentions.parse_confidence[row] = spans, record, confidence
                revised.append(chunk[place])
        return np.array(revised, np.int64)

    def pool(self, label: Indexes) -> None:
        """Gives each record the lists of all its headers and imported records, whether or not they were witnesses."""
        paper_of = label[self._nodes.node_of]
        is_adding = (self.mentions.kind != "reference") & (np.bincount(paper_of)[paper_of] > 1)
        own = defaultdict(list)
        for paper, record in zip(paper_of[is_adding].tolist(), self.mentions.record[is_adding], strict=True):
            own[paper].append(record)
        for paper, records in own.items():
            if fields := pooled(list(map(orjson.loads, records))):
                self.records[paper] = as_read(orjson.loads(self.records[paper]) | fields)

    def _without_loners(self, label: Indexes, pending: Indexes) -> Indexes:
        """A lone mention's record is its paper's, unless it has the letter of "1990a", which belongs to one list."""
        alone = pending[np.bincount(label, minlength=len(label))[label[pending]] == 1]
        records = zip(alone.tolist(), self.mentions.record[self._nodes.rows[alone]], strict=True)
        settled = {node: record for node, record in records if b"year-suffix" not in record}
        self.records |= settled
        return pending[~np.isin(pending, list(settled))]

    def _chunks(self, label: Indexes, pending: Indexes, decode: bool) -> list[Indexes]:
        if not len(pending):
            return []
        rank = node_ranks(self._blocked, self._nodes, label)
        is_unsure = self.mentions.parse_confidence[self._nodes.rows[pending]] < _SURE_PARSE
        pending = pending[(rank[pending] < _MOST_WITNESSES) | (is_unsure & decode)]
        pending = pending[np.lexsort((rank[pending], label[pending]))]
        starts = np.flatnonzero(np.diff(label[pending], prepend=-1))
        return np.split(pending, starts[np.diff(starts // _CHUNK, prepend=0) > 0])

    def _tasks(self, chunks: Sequence[Indexes], label: Indexes) -> Iterator[_Task]:
        for chunk in chunks:
            starts = np.flatnonzero(np.diff(label[chunk], prepend=-1, append=-1)).tolist()
            rows = self._nodes.rows[chunk]
            stubs = self._blocked.profiles.sorts[rows] == STUB
            yield _Task(starts, self.mentions[rows], self._nodes.copies[chunk].tolist(), stubs.tolist())


def _refine(parser: Path | None, decode: bool, task: _Task) -> tuple[list[bytes], list[_Change]]:
    members, changes = task.members, []
    records, confidence = list(map(orjson.loads, members.record)), members.parse_confidence.tolist()
    if decode and any(members.spans):
        spans = [None if found is None else list(map(tuple, orjson.loads(found))) for found in members.spans]
        readings = list(map(Reading, members.kind, members.text, spans, records, confidence, task.copies))
        for revision in revise([readings[start:end] for start, end in pairwise(task.starts)], load_parser(parser)):
            place = task.starts[revision.paper] + revision.member
            records[place] = revision.record | orjson.loads(members.inherited[place] or "{}")
            confidence[place] = revision.confidence
            changes.append((place, compact_json(revision.spans), compact_json(records[place]), revision.confidence))
    canonical = []
    for start, end in pairwise(task.starts):
        places = range(start, min(end, start + _MOST_WITNESSES))
        witnesses = [
            Witness(members.kind[at], records[at], confidence[at], (), task.copies[at], task.stubs[at]) for at in places
        ]
        canonical.append(compact_json(canonical_record(witnesses)))
    return canonical, changes
