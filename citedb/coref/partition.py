"""The cluster stage: pairs that share a canopy are weighed, and the partition keeps the most weight inside."""

import os
from functools import partial
from typing import NamedTuple

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.cascade import close_calls, second_look, tasks_for
from citedb.coref.clustering import APART, SURE, Weights
from citedb.coref.designations import constrained
from citedb.coref.graph import PairGraph, bare_graph, graph_of, node_canopies
from citedb.coref.model import load_pair_model
from citedb.coref.nodes import Nodes, nodes_of
from citedb.crf.arrays import Indexes
from citedb.records import Mapper
from citedb.records.mentions import MentionTable
from citedb.settings.root import Settings


class Partition(NamedTuple):
    blocked: Blocked
    graph: PairGraph
    label: Indexes
    """For each node of the graph, the lowest node of its cluster."""
    is_given: bool = False


def cluster(blocked: Blocked, settings: Settings, mapper: Mapper = map) -> Partition:
    """The close calls that could change the outcome get a second look."""
    graph = scored_graph(blocked, settings)
    label = _labels(graph, settings)
    if settings.coref.nbest > 1 or settings.coref.edit_distance:
        label = look_again(graph, label, close_calls(graph, label), blocked.mentions, settings, mapper)
    return Partition(blocked, graph, label)


def given_partition(blocked: Blocked, clusters: Indexes, settings: Settings) -> Partition:
    """Clusters that are not to change, with a number for each mention. Only pairs within them are weighed."""
    nodes = nodes_of(blocked, clusters)
    _, lowest, cluster_of = np.unique(clusters[nodes.rows], return_index=True, return_inverse=True)
    graph = bare_graph(nodes, partial(_score, blocked, nodes, settings))
    graph.complete(lowest[cluster_of])
    graph.weights[graph.weights <= APART] = -SURE
    return Partition(blocked, graph, lowest[cluster_of], is_given=True)


def scored_graph(blocked: Blocked, settings: Settings) -> PairGraph:
    nodes = nodes_of(blocked)
    return graph_of(nodes, node_canopies(blocked, nodes), partial(_score, blocked, nodes, settings))


def look_again(
    graph: PairGraph, label: Indexes, edges: Indexes, mentions: MentionTable, settings: Settings, mapper: Mapper
) -> Indexes:
    """Weighs these edges again, by the mentions' present parses, and returns the labels that follow."""
    if not len(edges):
        return label
    first, second = (graph.nodes.rows[end[edges]] for end in graph.ends)
    graph.weights[edges] = np.concatenate(list(mapper(second_look, tasks_for(mentions, first, second, settings))))
    return _labels(graph, settings)


def _score(blocked: Blocked, nodes: Nodes, settings: Settings, first: Indexes, second: Indexes) -> Weights:
    model, threads = load_pair_model(settings.coref.model), settings.workers or os.cpu_count() or 1
    pairs = blocked.profiles, nodes.rows[first], nodes.rows[second]
    return constrained(model.weights(*pairs, threads), blocked.designations, model, *pairs)


def _labels(graph: PairGraph, settings: Settings) -> Indexes:
    return graph.clusters() if settings.coref.clustering == "correlation" else graph.closure()
