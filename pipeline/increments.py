"""Resolves new mentions together with the stored ones that they touch, and nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from citedb.coref.batch import Batch, index_keys, join
from citedb.coref.canopies import Indexes
from citedb.coref.clustering import connected
from citedb.coref.restored import Parsed
from citedb.refine.resolution import Resolution
from citedb.segment.lexicon import Table
from citedb.store.canopy_index import neighbours
from citedb.store.read.members import Member, all_members, exemplars
from citedb.store.search_index import update_index
from citedb.store.write.changes import Changes
from citedb.store.write.decisions import in_force
from citedb.store.write.incoming import NewMention
from citedb.store.write.outcome import Outcome, save_outcome

from .constraints import joined, pairs_apart, rulings_on
from .link.linking import link_entities
from .session import Session
from .stages import Stages, as_parsed
from .workers.memory import release_freed_memory

_Marks = NDArray[np.bool_]

EXEMPLARS = 8
"""How many mentions stand for a paper, so that a much-cited one costs an increment no more than another."""


def resolve_increment(
    session: Session,
    connection: Connection,
    new: list[NewMention],
    reopened: set[int],
    keep_clusters: bool = False,
    settled: Table | None = None,
    by_decision: bool = False,
) -> None:
    """Every mention of the `reopened` papers is resolved again. With `keep_clusters` they are only refined, and with
    `settled` names they are segmented again first. `new` is emptied, to make room for the later stages."""
    changes = _resolve_papers(session, connection, new, reopened, keep_clusters, settled)
    changes.by_decision = by_decision
    session.report.new_mentions += len(new)
    new.clear()
    release_freed_memory()
    session.progress.show("Linking people, venues and institutions")
    with session.progress.stage("entities"):
        link_entities(session, connection, changes)
    with session.progress.stage("store"):
        update_index(connection, changes)
    session.report.count(changes)
    if changes.outgrown:
        resolve_increment(session, connection, [], changes.outgrown, keep_clusters=True, by_decision=by_decision)


def _resolve_papers(
    session: Session,
    connection: Connection,
    new: Sequence[NewMention],
    reopened: set[int],
    keep_clusters: bool,
    settled: Table | None,
) -> Changes:
    progress, stages = session.progress, Stages(session)
    with progress.stage("store"):
        old = all_members(connection, reopened)
    batch, driving = _first_batch(stages, new, old, settled), len(new) + len(old)
    if not keep_clusters and (old or new[0].id > 1):
        with progress.stage("canopies"):
            nearby = exemplars(connection, neighbours(connection, *index_keys(batch), known=reopened))
        if nearby:
            old += nearby
            batch = join(batch, stages.restore(as_parsed(nearby)))

    release_freed_memory()
    old_papers = np.array([member.paper_id for member in old], np.int64)
    counts = np.array([True] * len(new) + [member.counts for member in old])
    if keep_clusters:
        resolution = stages.resolve(batch, partition=np.unique(old_papers, return_inverse=True)[1])
        exemplar, clusters = np.array([member.exemplar for member in old]), resolution.paper_of
    else:
        rulings = rulings_on({member.id: i for i, member in enumerate(old, len(new))}, in_force(connection, "paper"))
        resolution = stages.resolve(batch, apart=pairs_apart(rulings))
        exemplar, clusters = _exemplars(resolution, counts), joined(resolution.paper_of, rulings)
    affected, parse_confidence = _affected(clusters, old_papers, driving), batch.confidence[batch.row_of]
    _regroup(stages, batch, resolution, clusters, counts, affected)

    progress.show("Writing to the database")
    with progress.stage("store"):
        keys = _keys_of(batch, affected & exemplar)
        del batch
        release_freed_memory()
        return save_outcome(
            connection,
            Outcome(new, old, reopened, resolution, parse_confidence, affected, exemplar, keys, not keep_clusters),
        )


def _first_batch(stages: Stages, new: Sequence[NewMention], old: Sequence[Member], settled: Table | None) -> Batch:
    sightings = [mention.sighting for mention in new]
    if settled is not None or not old:
        return stages.segment(sightings + [member.sighting for member in old], settled)
    restored = stages.restore(as_parsed(old))
    return join(stages.segment(sightings), restored) if new else restored


def _keys_of(batch: Batch, chosen: _Marks) -> tuple[Indexes, Indexes]:
    numbers = np.flatnonzero(chosen)
    places, keys = index_keys(replace(batch, row_of=batch.row_of[numbers]))
    return numbers[places], keys


def _exemplars(resolution: Resolution, counts: _Marks) -> _Marks:
    order = np.lexsort((resolution.exemplar_rank, ~counts, resolution.paper_of))
    clusters = resolution.paper_of[order]
    chosen = np.empty(len(order), bool)
    chosen[order] = np.arange(len(order)) - np.searchsorted(clusters, clusters) < EXEMPLARS
    return chosen


def _affected(clusters: Indexes, old_papers: Indexes, driving: int) -> _Marks:
    """The mentions that a chain of shared clusters and shared old papers ties to one of the first `driving`."""
    papers = clusters.max() + 1 + np.unique(old_papers, return_inverse=True)[1]
    nodes = int(papers.max(initial=clusters.max())) + 1
    component = connected(nodes, clusters[len(clusters) - len(papers) :], papers)[clusters]
    return np.isin(component, component[:driving])


def _regroup(
    stages: Stages, batch: Batch, resolution: Resolution, clusters: Indexes, counts: _Marks, affected: _Marks
) -> None:
    """Puts `clusters` in place of the model's. A record is made anew where curators united clusters, and where
    superseded or removed mentions, which take part in matching so that ids last, had a say in it."""
    is_moved = clusters != resolution.paper_of
    moved = dict(zip(resolution.paper_of[is_moved].tolist(), clusters[is_moved].tolist(), strict=True))
    resolution.versions = [(moved.get(a, a), moved.get(b, b)) for a, b in resolution.versions]
    resolution.paper_of = clusters
    chosen = np.flatnonzero(np.isin(clusters, clusters[is_moved | ~counts]) & counts & affected)
    if not len(chosen):
        return
    parsed = [
        Parsed(batch.kinds[row], batch.texts[row], None, resolution.mention_records[i], resolution.spans[i], sure)
        for i, row, sure in zip(chosen, batch.row_of[chosen], batch.confidence[batch.row_of[chosen]], strict=True)
    ]
    again = stages.resolve(stages.restore(parsed), partition=np.unique(clusters[chosen], return_inverse=True)[1])
    for cluster, paper in zip(clusters[chosen].tolist(), again.paper_of.tolist(), strict=True):
        resolution.paper_records[cluster] = again.paper_records[paper]
