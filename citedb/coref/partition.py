"""The cluster stage: pairs that share a canopy are weighed, and the partition keeps the most weight inside."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from citedb.coref.alignment import aligned
from citedb.coref.blocking import Blocked
from citedb.coref.cascade import close_calls, second_look, tasks_for
from citedb.coref.clustering import APART, SURE, Weights
from citedb.coref.designations import constrained
from citedb.coref.features import Features
from citedb.coref.graph import PairGraph, bare_graph, graph_of, node_canopies
from citedb.coref.model import load_pair_model
from citedb.coref.nodes import Nodes, nodes_of
from citedb.coref.relations import Past, Relations, related, relations_of
from citedb.crf.arrays import Indexes, Mask
from citedb.records import Mapper
from citedb.settings.root import Settings


class Partition(NamedTuple):
    blocked: Blocked
    graph: PairGraph
    label: Indexes
    """For each node of the graph, the lowest node of its cluster."""
    relations: Relations | None
    """None where the clusters are given, and not to change."""


def cluster(blocked: Blocked, settings: Settings, mapper: Mapper = map, past: Past | None = None) -> Partition:
    """The close calls that could change the outcome get a second look, and then the relations have their say."""
    graph = scored_graph(blocked, settings)
    relations = relations_of(blocked.mentions, graph.nodes.node_of, past or Past())
    partition = Partition(blocked, graph, _labels(graph, settings), relations)
    label = look_again(partition, close_calls(graph, partition.label), settings, mapper)
    if settings.coref.clustering == "correlation":
        weigh, judge = partial(_weigh, partition, settings, mapper), partial(_judge, partition, settings)
        label = aligned(graph, related(graph, label, relations, judge), relations, weigh, judge)
        label = related(graph, label, relations, judge)
    return partition._replace(label=label)


def given_partition(blocked: Blocked, clusters: Indexes, settings: Settings) -> Partition:
    """Clusters that are not to change, with a number for each mention. Only pairs within them are weighed."""
    nodes = nodes_of(blocked, clusters)
    _, lowest, cluster_of = np.unique(clusters[nodes.rows], return_index=True, return_inverse=True)
    graph = bare_graph(nodes, partial(_score, blocked, nodes, settings))
    graph.complete(lowest[cluster_of])
    graph.weights[graph.weights <= APART] = -SURE
    return Partition(blocked, graph, lowest[cluster_of], None)


def scored_graph(blocked: Blocked, settings: Settings) -> PairGraph:
    nodes = nodes_of(blocked)
    return graph_of(nodes, node_canopies(blocked, nodes), partial(_score, blocked, nodes, settings))


def look_again(partition: Partition, edges: Indexes, settings: Settings, mapper: Mapper) -> Indexes:
    """Weighs these edges again, by the mentions' present parses, and returns the labels that follow."""
    _, graph, label, relations = partition
    if relations is None or not len(edges) or (settings.coref.nbest == 1 and not settings.coref.edit_distance):
        return label
    graph.weights[edges] = _weigh(partition, settings, mapper, *(end[edges] for end in graph.ends))
    label = _labels(graph, settings)
    if settings.coref.clustering != "correlation":
        return label
    return related(graph, label, relations, partial(_judge, partition, settings))


def _weigh(partition: Partition, settings: Settings, mapper: Mapper, first: Indexes, second: Indexes) -> Weights:
    rows = partition.graph.nodes.rows
    return np.concatenate(list(mapper(second_look, tasks_for(partition.blocked, rows[first], rows[second], settings))))


def _judge(
    partition: Partition, settings: Settings, test: Callable[[Features], Mask], first: Indexes, second: Indexes
) -> Mask:
    model, rows = load_pair_model(settings.coref.model), partition.graph.nodes.rows
    return model.judge(test, False, partition.blocked.profiles, rows[first], rows[second])


def _score(blocked: Blocked, nodes: Nodes, settings: Settings, first: Indexes, second: Indexes) -> Weights:
    model, threads = load_pair_model(settings.coref.model), settings.workers or os.cpu_count() or 1
    pairs = blocked.profiles, nodes.rows[first], nodes.rows[second]
    return constrained(model.weights(*pairs, threads), blocked.designations, model, *pairs)


def _labels(graph: PairGraph, settings: Settings) -> Indexes:
    return graph.clusters() if settings.coref.clustering == "correlation" else graph.closure()
