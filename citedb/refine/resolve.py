"""Segmentation and coreference correcting each other: partition, decode again, and partition again."""

import os
from collections.abc import Sequence
from functools import partial

import numpy as np

from citedb.coref.batch import Batch
from citedb.coref.canopies import Indexes
from citedb.coref.cascade import close_calls, second_look, tasks_for
from citedb.coref.clustering import APART, Weights
from citedb.coref.confidence import calibrated, confidence_of, paper_links
from citedb.coref.exemplars import exemplar_ranks
from citedb.coref.graph import SURE, Graph, bare_graph, graph_of, node_canopies, regrouped_nodes
from citedb.coref.model import load_pair_model
from citedb.coref.nodes import Nodes, nodes_of
from citedb.coref.versions import are_versions
from citedb.records import Mapper
from citedb.refine.papers import Papers
from citedb.refine.resolution import DoubtfulPair, Resolution
from citedb.settings.root import Settings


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
    papers = Papers(batch, graph.nodes, settings, mapper)
    pending = np.arange(len(label))
    for remaining in range(settings.refine.rounds, -1, -1):
        revised = papers.refine(label, pending, decode=remaining > 0)
        if partition is not None or not len(revised):
            break
        edges = close_calls(graph, label, revised)
        before, label = label, _look_again(graph, label, edges, papers.batch, settings, mapper)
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
    return _look_again(graph, label, close_calls(graph, label), batch, settings, mapper)


def _score(batch: Batch, nodes: Nodes, settings: Settings, first: Indexes, second: Indexes) -> Weights:
    threads = settings.workers or os.cpu_count() or 1
    return load_pair_model(settings.coref.model).weights(batch.profiles, nodes.rows[first], nodes.rows[second], threads)


def _partition(graph: Graph, settings: Settings) -> Indexes:
    return graph.clusters() if settings.coref.clustering == "correlation" else graph.closure()


def _look_again(
    graph: Graph, label: Indexes, edges: Indexes, batch: Batch, settings: Settings, mapper: Mapper
) -> Indexes:
    """Weighs these edges again, by the batch's present parses, and returns the partition that follows."""
    if not len(edges):
        return label
    first, second = (graph.nodes.rows[end[edges]] for end in graph.ends)
    graph.weights[edges] = np.concatenate(list(mapper(second_look, tasks_for(batch, first, second, settings))))
    return _partition(graph, settings)


def _given_graph(batch: Batch, settings: Settings, partition: Indexes) -> tuple[Graph, Indexes]:
    nodes = nodes_of(batch, partition)
    given = np.empty(len(nodes.rows), np.int64)
    given[nodes.node_of] = partition
    _, lowest, cluster_of = np.unique(given, return_index=True, return_inverse=True)
    graph = bare_graph(nodes, partial(_score, batch, nodes, settings))
    graph.complete(lowest[cluster_of])
    graph.weights[graph.weights <= APART] = -SURE
    return graph, lowest[cluster_of]


def _resolution(graph: Graph, label: Indexes, papers: Papers, settings: Settings) -> Resolution:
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
