"""The refine stage. Segmentation and coreference correct each other: decode again, and partition again."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from citedb.coref.blocking import Blocked, block
from citedb.coref.canopies import distinct_pairs
from citedb.coref.cascade import close_calls
from citedb.coref.clustering import APART
from citedb.coref.confidence import calibrated, confidence_of, paper_links
from citedb.coref.exemplars import exemplars_of
from citedb.coref.graph import regrouped_nodes
from citedb.coref.model import load_pair_model
from citedb.coref.partition import Partition, cluster, given_partition, look_again
from citedb.coref.versions import are_versions
from citedb.crf.arrays import Doubles, Indexes
from citedb.records import Mapper, State
from citedb.records.mentions import MentionTable
from citedb.refine.papers import Papers
from citedb.segment.mentions import segment
from citedb.settings.root import Settings


class Resolution(NamedTuple):
    """What the models conclude. Papers are numbered from 0."""

    mentions: MentionTable
    """With their refined parses, their confidence, and the exemplars marked."""
    paper_of: Indexes
    paper_records: list[bytes]
    paper_confidence: Doubles
    versions: list[tuple[int, int]]
    """Pairs of papers that are versions of one work."""
    doubtful: list[tuple[int, int, float]]
    """Rows of two mentions whose being together, or apart, was a close call, and the probability of one paper."""


def refine(partition: Partition, settings: Settings, mapper: Mapper = map) -> Resolution:
    blocked, graph, label, relations = partition
    papers = Papers(blocked, graph.nodes, settings, mapper)
    pending = np.arange(len(label))
    for remaining in range(settings.refine.rounds, -1, -1):
        revised = papers.refine(label, pending, decode=remaining > 0)
        if relations is None or not len(revised):
            break
        parsed_again = Partition(blocked._replace(mentions=papers.mentions), graph, label, relations)
        before, label = label, look_again(parsed_again, close_calls(graph, label, revised), settings, mapper)
        pending = np.flatnonzero(regrouped_nodes(before, label))
    papers.pool(label)
    resolution = _resolution(partition._replace(label=label), papers, settings)
    _leave_out_of_records(resolution, settings, mapper)
    return resolution


def prepare(mentions: MentionTable, settings: Settings, mapper: Mapper = map) -> Blocked:
    """With `resolve`, the stages from segment to refine for mentions that have no database."""
    segment(mentions, settings.segment.model, mapper)
    return block(mentions, mapper)


def resolve(blocked: Blocked, settings: Settings, mapper: Mapper = map) -> Resolution:
    return refine(cluster(blocked, settings, mapper), settings, mapper)


def canonical_records(mentions: MentionTable, groups: Indexes, settings: Settings, mapper: Mapper) -> dict[int, bytes]:
    """The record of each group of mentions, from their parses as they are."""
    if not len(mentions):
        return {}
    blocked = block(mentions, mapper)
    _, graph, label, _ = given_partition(blocked, groups, settings)
    papers = Papers(blocked, graph.nodes, settings, mapper)
    papers.refine(label, np.arange(len(label)), decode=False)
    papers.pool(label)
    return {int(groups[graph.nodes.rows[node]]): record for node, record in papers.records.items()}


def _leave_out_of_records(resolution: Resolution, settings: Settings, mapper: Mapper) -> None:
    """Mentions that no longer count take part in matching, so that ids last, but have no say in a record."""
    paper_of, counts = resolution.paper_of, resolution.mentions.state == State.CURRENT
    chosen = np.isin(paper_of, paper_of[~counts]) & counts
    for paper, record in canonical_records(resolution.mentions[chosen], paper_of[chosen], settings, mapper).items():
        resolution.paper_records[paper] = record


def _resolution(partition: Partition, papers: Papers, settings: Settings) -> Resolution:
    blocked, graph, label, _ = partition
    nodes = graph.nodes
    labels, paper_of = np.unique(label, return_inverse=True)
    between = paper_links(graph, label)
    confidence = confidence_of(graph, label, between)
    model = load_pair_model(settings.coref.model)
    # The fullest mention stands for its paper, so that a sparse one cannot tie two works together.
    is_parted = graph.weights <= APART
    ends = (np.append(near, end[is_parted]) for near, end in zip(between[:2], graph.ends, strict=True))
    first, second = distinct_pairs(*(label[end] for end in ends))
    versions = model.judge(are_versions, False, blocked.profiles, nodes.rows[first], nodes.rows[second])
    first_row = np.unique(nodes.node_of, return_index=True)[1]
    doubts, rows = confidence.doubtful, nodes.rows[nodes.node_of]
    doubtful = first_row[doubts.first].tolist(), first_row[doubts.second].tolist(), calibrated(doubts.mean).tolist()
    mentions = replace(
        blocked.mentions,
        record=np.where(blocked.mentions.is_parsed, papers.mentions.record[rows], blocked.mentions.record),
        spans=papers.mentions.spans[rows],
        confidence=confidence.of_nodes[nodes.node_of],
        exemplar=exemplars_of(blocked, nodes, label),
    )
    return Resolution(
        mentions,
        paper_of[nodes.node_of],
        [papers.records[paper] for paper in labels.tolist()],
        confidence.of_papers[labels],
        list(zip(paper_of[first[versions]].tolist(), paper_of[second[versions]].tolist(), strict=True)),
        list(zip(*doubtful, strict=True)),
    )
