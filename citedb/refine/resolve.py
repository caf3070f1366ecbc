"""Segmentation and coreference correcting each other: partition, decode again, and partition again."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson

from citedb.coref.batch import Batch, compact_json
from citedb.coref.canopies import Indexes
from citedb.coref.cascade import UNDECIDED, second_look, tasks_for
from citedb.coref.clustering import APART, Weights
from citedb.coref.confidence import calibrated, confidence_of, paper_links
from citedb.coref.exemplars import exemplar_ranks
from citedb.coref.graph import SURE, Graph, bare_graph, graph_of, node_canopies, regrouped_nodes
from citedb.coref.model import load_pair_model
from citedb.coref.nodes import Nodes, nodes_of
from citedb.coref.versions import are_versions
from citedb.records import Kind, Mapper, Record
from citedb.refine.canonical import Witness, canonical_record
from citedb.refine.ics import revise
from citedb.refine.readings import Reading
from citedb.refine.resolution import DoubtfulPair, Resolution
from citedb.segment.parser import load_parser
from citedb.settings.root import Settings

_CHUNK = 3000

_Member = tuple[Kind, str | None, bytes | None, bytes, float, int, Record | None]
"""The fields of a Reading, with spans and record as JSON, and then what the mention inherits."""
_Change = tuple[int, bytes, bytes, float]
"""A member's place in its task, and its new spans, record and confidence."""


def resolve(
    batch: Batch,
    settings: Settings,
    mapper: Mapper = map,
    apart: Sequence[tuple[int, int]] = (),
    partition: Indexes | None = None,
) -> Resolution:
    """No pair of mentions in `apart` shares a paper. A `partition`, a label for each mention, is only refined."""
    if partition is None:
        graph = scored_graph(batch, settings, apart)
        label = cluster(graph, batch, settings, mapper)
    else:
        graph, label = _given_graph(batch, settings, partition)
    papers = _Papers(batch, graph.nodes, settings, mapper)
    pending = np.arange(len(label))
    for remaining in range(settings.refine.rounds, -1, -1):
        revised = papers.refine(label, pending, decode=remaining > 0)
        if partition is not None or not len(revised):
            break
        before, label = label, _cluster_again(graph, label, revised, papers.batch, settings, mapper)
        pending = np.flatnonzero(regrouped_nodes(before, label))
    return _resolution(graph, label, papers, settings)


def scored_graph(batch: Batch, settings: Settings, apart: Sequence[tuple[int, int]] = ()) -> Graph:
    pairs = np.array(apart, np.int64).reshape(-1, 2)
    tags = np.zeros(len(batch), np.int64)
    tags[pairs] = pairs + 1
    nodes = nodes_of(batch, tags)
    score = partial(_score, batch, nodes, settings)
    return graph_of(nodes, node_canopies(batch.profiles, nodes), score, nodes.node_of[pairs])


def cluster(graph: Graph, batch: Batch, settings: Settings, mapper: Mapper = map) -> Indexes:
    """A label for each node. The close calls that could change the outcome get a second look."""
    label = _partition(graph, settings)
    if settings.coref.nbest == 1 and not settings.coref.edit_distance:
        return label
    edges = close_calls(graph, label, UNDECIDED)
    return _partition(graph, settings) if _look_again(graph, edges, batch, settings, mapper) else label


def close_calls(graph: Graph, label: Indexes, within: float) -> Indexes:
    """The edges with a weight within this of zero, but for those between two nodes that are firmly in their papers."""
    first, second = graph.ends
    inner = np.flatnonzero(label[first] == label[second])
    support = sum(np.bincount(end[inner], graph.weights[inner], len(label)) for end in (first, second))
    is_firm = support > 4 * SURE
    return np.flatnonzero((np.abs(graph.weights) < within) & ~(is_firm[first] & is_firm[second]))


def _score(batch: Batch, nodes: Nodes, settings: Settings, first: Indexes, second: Indexes) -> Weights:
    threads = settings.workers or os.cpu_count() or 1
    return load_pair_model(settings.coref.model).weights(batch.profiles, nodes.rows[first], nodes.rows[second], threads)


def _partition(graph: Graph, settings: Settings) -> Indexes:
    is_constrained = settings.coref.clustering == "correlation"
    return graph.clusters() if is_constrained else graph.closure()


def _look_again(graph: Graph, edges: Indexes, batch: Batch, settings: Settings, mapper: Mapper) -> bool:
    if len(edges):
        first, second = (graph.nodes.rows[end[edges]] for end in graph.ends)
        graph.weights[edges] = np.concatenate(list(mapper(second_look, tasks_for(batch, first, second, settings))))
    return bool(len(edges))


def _cluster_again(
    graph: Graph, label: Indexes, revised: Indexes, batch: Batch, settings: Settings, mapper: Mapper
) -> Indexes:
    edges = close_calls(graph, label, SURE)
    first, second = graph.ends
    edges = edges[np.isin(first[edges], revised) | np.isin(second[edges], revised)]
    return _partition(graph, settings) if _look_again(graph, edges, batch, settings, mapper) else label


def _given_graph(batch: Batch, settings: Settings, partition: Indexes) -> tuple[Graph, Indexes]:
    nodes = nodes_of(batch, partition)
    given = np.empty(len(nodes.rows), np.int64)
    given[nodes.node_of] = partition
    _, lowest, cluster_of = np.unique(given, return_index=True, return_inverse=True)
    graph = bare_graph(nodes, partial(_score, batch, nodes, settings))
    graph.complete(lowest[cluster_of])
    graph.weights[graph.weights <= APART] = -SURE
    return graph, lowest[cluster_of]


class _Papers:
    """The canonical record of each label, and the batch with its references as they have been decoded again."""

    def __init__(self, batch: Batch, nodes: Nodes, settings: Settings, mapper: Mapper) -> None:
        self._nodes, self._settings, self._mapper = nodes, settings, mapper
        self.batch = replace(batch, records=batch.records[:], spans=batch.spans[:], confidence=batch.confidence.copy())
        self.records: dict[int, bytes] = {}

    def refine(self, label: Indexes, pending: Indexes, decode: bool) -> Indexes:
        """Settles the papers of the `pending` nodes, and returns the nodes whose parse has changed."""
        batch, rows = self.batch, self._nodes.rows
        is_alone = np.bincount(label)[label[pending]] == 1
        alone = [node for node in pending[is_alone].tolist() if b"year-suffix" not in batch.records[rows[node]]]
        self.records.update((node, batch.records[rows[node]]) for node in alone)
        pending = np.setdiff1d(pending, alone, assume_unique=True)
        pending = pending[np.argsort(label[pending], kind="stable")]
        starts = np.flatnonzero(np.diff(label[pending], prepend=-1))
        chunks = np.split(pending, starts[np.diff(starts // _CHUNK, prepend=0) > 0]) if len(pending) else []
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

    def _tasks(self, chunks: Sequence[Indexes], label: Indexes) -> Iterator[tuple[list[_Member], list[int]]]:
        batch = self.batch
        for chunk in chunks:
            rows = self._nodes.rows[chunk]
            numbers = zip(
                rows.tolist(), batch.confidence[rows].tolist(), self._nodes.copies[chunk].tolist(), strict=True
            )
            members = [
                (
                    batch.kinds[row],
                    batch.texts[row],
                    batch.spans[row],
                    batch.records[row],
                    sure,
                    copies,
                    batch.inherited[row],
                )
                for row, sure, copies in numbers
            ]
            yield members, np.flatnonzero(np.diff(label[chunk], prepend=-1, append=-1)).tolist()


def _refine(
    parser: Path | None, decode: bool, task: tuple[list[_Member], list[int]]
) -> tuple[list[bytes], list[_Change]]:
    members, starts = task
    readings = [
        Reading(kind, text, spans and list(map(tuple, orjson.loads(spans))), orjson.loads(record), confidence, copies)
        for kind, text, spans, record, confidence, copies, _ in members
    ]
    changes = []
    if decode and any(reading.spans for reading in readings):
        papers = [readings[start:end] for start, end in pairwise(starts)]
        for paper, member, spans, record, confidence in revise(papers, load_parser(parser)):
            place = starts[paper] + member
            record = record | (members[place][-1] or {})
            readings[place] = readings[place]._replace(spans=spans, record=record, confidence=confidence)
            changes.append((place, compact_json(spans), compact_json(record), confidence))
    witnesses = [Witness(kind, record, confidence, (), copies) for kind, _, _, record, confidence, copies in readings]
    return [compact_json(canonical_record(witnesses[start:end])) for start, end in pairwise(starts)], changes


def _resolution(graph: Graph, label: Indexes, papers: _Papers, settings: Settings) -> Resolution:
    batch, nodes = papers.batch, graph.nodes
    labels, paper_of = np.unique(label, return_inverse=True)
    between = paper_links(graph, label)
    confidence = confidence_of(graph, label, between)
    model = load_pair_model(settings.coref.model)
    # The fullest mention stands for its paper, so that a sparse one cannot tie two works together.
    first, second = label[between.first], label[between.second]
    versions = are_versions(model, batch.profiles, nodes.rows[first], nodes.rows[second])
    mention_of = np.empty(len(label), np.int64)
    mention_of[nodes.node_of[::-1]] = np.arange(len(batch))[::-1]
    doubts, rows = confidence.doubtful, nodes.rows[nodes.node_of].tolist()
    doubtful = mention_of[doubts.first].tolist(), mention_of[doubts.second].tolist(), calibrated(doubts.mean).tolist()
    return Resolution(
        paper_of[nodes.node_of],
        confidence.of_nodes[nodes.node_of],
        [batch.spans[row] for row in rows],
        [batch.records[row] for row in rows],
        exemplar_ranks(batch, nodes, label),
        [papers.records[paper] for paper in labels.tolist()],
        confidence.of_papers[labels],
        list(zip(paper_of[first[versions]].tolist(), paper_of[second[versions]].tolist(), strict=True)),
        list(map(DoubtfulPair, *doubtful)),
    )
