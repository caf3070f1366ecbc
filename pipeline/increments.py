"""Resolves new mentions together with the stored ones that they touch, and nothing else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Connection

from citedb.coref.batch import Batch, index_keys, join, prepare
from citedb.coref.clustering import connected
from citedb.records import Mention
from citedb.refine.resolution import Resolution
from citedb.refine.resolve import resolve
from citedb.store.bulk import storable
from citedb.store.canopy_index import neighbours
from citedb.store.changes import Changes
from citedb.store.decisions import in_force
from citedb.store.incoming import NewMention, Sighting
from citedb.store.members import all_members, exemplars
from citedb.store.outcome import Outcome, save_outcome
from citedb.store.search import update_index

from .constraints import joined, pairs_apart, rulings_on
from .linking import link_entities
from .session import Session

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_Ints = NDArray[np.int64]

EXEMPLARS = 8
"""How many mentions stand for a paper, so that a much-cited one costs an increment no more than another."""


def resolve_increment(
    session: Session,
    connection: Connection,
    new: Sequence[NewMention],
    reopened: set[int],
    keep_clusters: bool = False,
    settled: Any = None,
) -> Changes:
    """Every mention of the `reopened` papers is resolved again; with `keep_clusters` they are only refined."""
    changes = _resolve_papers(session, connection, new, reopened, keep_clusters, settled)
    session.progress.show("Linking people, venues and institutions")
    with session.progress.stage("entities"):
        link_entities(session, connection, changes)
    with session.progress.stage("store"):
        update_index(connection, changes)
    session.report.new_mentions += len(new)
    session.report.count(changes)
    return changes


def _resolve_papers(
    session: Session,
    connection: Connection,
    new: Sequence[NewMention],
    reopened: set[int],
    keep_clusters: bool,
    settled: Any,
) -> Changes:
    progress, stages = session.progress, _Stages(session, settled)
    with progress.stage("store"):
        old = all_members(connection, reopened)
    sightings = [*(mention.sighting for mention in new), *(member.sighting for member in old)]
    driving = len(sightings)
    batch = stages.prepare(sightings)
    if not keep_clusters and (old or new[0].id > 1):
        with progress.stage("canopies"):
            nearby = exemplars(connection, neighbours(connection, *index_keys(batch), known=reopened))
        if nearby:
            old += nearby
            sightings += (member.sighting for member in nearby)
            batch = join(batch, stages.prepare(sightings[driving:]))

    old_papers = np.array([member.paper_id for member in old], np.int64)
    counts = np.array([True] * len(new) + [member.counts for member in old])
    rulings = rulings_on({member.id: i for i, member in enumerate(old, len(new))}, in_force(connection, "paper"))
    if keep_clusters:
        resolution = stages.resolve(batch, partition=np.unique(old_papers, return_inverse=True)[1])
        exemplar, clusters = np.array([member.exemplar for member in old]), resolution.paper_of
    else:
        resolution = stages.resolve(batch, apart=pairs_apart(rulings))
        exemplar, clusters = _exemplars(resolution, counts), joined(resolution.paper_of, rulings)
    affected = _affected(clusters, old_papers, driving)
    _regroup(resolution, clusters, counts, affected, lambda chosen: [sightings[i] for i in chosen], stages)

    progress.show("Writing to the database")
    with progress.stage("store"):
        outcome = Outcome(new, old, reopened, resolution, affected, exemplar, index_keys(batch), not keep_clusters)
        del batch
        return save_outcome(connection, outcome)


class _Stages:
    """Segmentation, then coreference with refinement, on the session's workers and clock."""

    def __init__(self, session: Session, settled: Any) -> None:
        self._session, self._settled = session, settled

    def prepare(self, sightings: Sequence[Sighting]) -> Batch:
        self._session.progress.show(f"Segmenting {len(sightings):,} mentions")
        with self._session.progress.stage("segment"):
            return prepare(_Mentions(sightings), self._session.settings, self._map, self._settled)

    def resolve(
        self, batch: Batch, apart: Sequence[tuple[int, int]] = (), partition: _Ints | None = None
    ) -> Resolution:
        self._session.progress.show("Matching and refining")
        with self._session.progress.stage("coref and refine"):
            return resolve(batch, self._session.settings, self._map, apart=apart, partition=partition)

    def _map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]:
        for result in self._session.workers.map(function, tasks):
            self._session.progress.tick()
            yield result


class _Mentions(Sequence[Mention]):
    """Makes dicts of a chunk at a time."""

    def __init__(self, sightings: Sequence[Sighting]) -> None:
        self._sightings = sightings

    def __len__(self) -> int:
        return len(self._sightings)

    @overload
    def __getitem__(self, index: int) -> Mention: ...
    @overload
    def __getitem__(self, index: slice) -> list[Mention]: ...
    def __getitem__(self, index: int | slice) -> Mention | list[Mention]:
        chosen = self._sightings[index]
        return mention_of(chosen) if isinstance(chosen, Sighting) else [mention_of(sighting) for sighting in chosen]


def mention_of(sighting: Sighting) -> Mention:
    record, inherited = (orjson.loads(data) if data else None for data in (sighting.record, sighting.inherited))
    return Mention(sighting.kind, storable(sighting.text), record, inherited)


def _exemplars(resolution: Resolution, counts: NDArray[np.bool_]) -> NDArray[np.bool_]:
    order = np.lexsort((resolution.exemplar_rank, ~counts, resolution.paper_of))
    clusters = resolution.paper_of[order]
    chosen = np.empty(len(order), bool)
    chosen[order] = np.arange(len(order)) - np.searchsorted(clusters, clusters) < EXEMPLARS
    return chosen


def _affected(clusters: _Ints, old_papers: _Ints, driving: int) -> NDArray[np.bool_]:
    """The mentions that a chain of shared clusters and shared old papers ties to one of the first `driving`."""
    papers = clusters.max() + 1 + np.unique(old_papers, return_inverse=True)[1]
    nodes = int(papers.max(initial=clusters.max())) + 1
    component = connected(nodes, clusters[len(clusters) - len(papers) :], papers)[clusters]
    return np.isin(component, component[:driving])


def _regroup(
    resolution: Resolution,
    clusters: _Ints,
    counts: NDArray[np.bool_],
    affected: NDArray[np.bool_],
    sightings_at: Callable[[list[int]], list[Sighting]],
    stages: _Stages,
) -> None:
    """Puts `clusters` in place of the model's. A record is made anew where curators united clusters, and where
    superseded or removed mentions, which take part in matching so that ids last, had a say in it."""
    united = clusters[clusters != resolution.paper_of]
    moved = dict(zip(resolution.paper_of[clusters != resolution.paper_of].tolist(), united.tolist(), strict=True))
    resolution.versions = [(moved.get(a, a), moved.get(b, b)) for a, b in resolution.versions]
    resolution.paper_of = clusters
    chosen = np.flatnonzero(np.isin(clusters, np.concatenate([united, clusters[~counts]])) & counts & affected)
    if not len(chosen):
        return
    partition = np.unique(clusters[chosen], return_inverse=True)[1]
    again = stages.resolve(stages.prepare(sightings_at(chosen.tolist())), partition=partition)
    for place, (mention, paper) in enumerate(zip(chosen.tolist(), again.paper_of.tolist(), strict=True)):
        resolution.spans[mention], resolution.mention_records[mention] = (
            again.spans[place],
            again.mention_records[place],
        )
        resolution.paper_records[clusters[mention]] = again.paper_records[paper]
