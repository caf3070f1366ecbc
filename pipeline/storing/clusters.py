"""Writing what the models have concluded. No decision has a say here, which is why each can be undone exactly."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from sqlalchemy import Connection

from citedb.coref.clustering import connected
from citedb.records import State
from citedb.records.mentions import Ids, Marks, MentionTable
from citedb.refine.resolve import Resolution
from citedb.store.read.mentions import Cluster, stored_clusters
from citedb.store.write import mentions as rows
from citedb.store.write.canopies import add_cluster_keys
from citedb.store.write.papers import PaperRow
from citedb.store.write.works import link_versions

from ..batch import Batch
from .cluster_ids import ClusterIds, assign_ids

_RESOLVED = "exemplar", "confidence", "parse_confidence", "spans", "record"


@dataclass
class Saved:
    papers: dict[int, PaperRow] = field(default_factory=dict)
    """Each cluster that was written, as the paper that it is where no decision bears on it."""
    ids: ClusterIds = field(default_factory=lambda: ClusterIds({}, {}, set()))
    regrouped: set[int] = field(default_factory=set)
    """The clusters that gained, lost or changed mentions that were already stored."""
    left: dict[int, int] = field(default_factory=dict)
    """The mentions that changed their cluster, each with the paper that it was in."""
    broken_up: set[int] = field(default_factory=set)
    """The papers that mentions have left."""
    arrivals: MentionTable = field(default_factory=lambda: MentionTable.of([]))
    reweighed: set[int] = field(default_factory=set)
    """Stored mentions whose confidence changed."""
    in_works: set[int] = field(default_factory=set)
    """The clusters that are, or were, a version of another."""


def save_clusters(batch: Batch) -> Saved:
    """Only those that gained a mention or were reopened, and those that have traded mentions with them."""
    if batch.resolution is None or not len(batch.mentions):
        return Saved()
    connection, resolution, as_stored = batch.connection, batch.resolution, batch.as_stored
    found, label, was = resolution.mentions, resolution.paper_of, resolution.mentions.cluster_id
    is_affected = _affected(label, was, (was == 0) | np.isin(was, list(batch.reopened)))
    is_old, written = is_affected & (was > 0), list(dict.fromkeys(label[is_affected].tolist()))
    known = stored_clusters(connection, set(was[is_old].tolist()))
    members = zip(found.id[is_old].tolist(), was[is_old].tolist(), label[is_old].tolist(), strict=True)
    ids = assign_ids(connection, written, list(members), known)
    id_of = np.zeros(len(resolution.paper_records), np.int64)
    id_of[label], id_of[written] = was, [ids.of_label[each] for each in written]
    now = id_of[label]

    keyed = np.flatnonzero(is_affected & found.exemplar)
    places, keys = batch.blocked.keys(keyed)
    was_compared = batch.partition is not None and batch.partition.relations is not None
    batch.let_go()
    add_cluster_keys(connection, keys, now[keyed[places]])

    is_moved = is_old & (now != was)
    saved = Saved(ids=ids, left=dict(found[is_moved].rows("id", "paper_id")), arrivals=found[was == 0])
    saved.regrouped = {*batch.reopened, *was[is_moved].tolist(), *now[is_moved].tolist()} - ids.merged.keys()
    shown, sure = set(now[found.state != State.REPLACED].tolist()), resolution.paper_confidence.round(4).tolist()
    for each, cluster in zip(written, id_of[written].tolist(), strict=True):
        saved.papers[cluster] = PaperRow(cluster not in shown, sure[each], resolution.paper_records[each])
    in_part = _seen_in_part(found[is_old], batch.reopened, known)
    batch.stale_records = _keep_records(saved, {cluster: known[cluster] for cluster in in_part}, now[was == 0])

    found = replace(found, cluster_id=now, paper_id=now, parse_confidence=found.parse_confidence.round(4))
    found.confidence = found.confidence.round(4)
    _save_mentions(connection, saved, found, as_stored, is_affected, in_part)
    if was_compared:
        _save_links(connection, saved, resolution, id_of, is_affected)
    return saved


def _affected(label: Ids, was: Ids, is_cause: Marks) -> Marks:
    """The mentions that a chain of shared new and old clusters ties to one that is the cause of this batch."""
    is_old = was > 0
    old_nodes = label.max() + 1 + np.unique(was[is_old], return_inverse=True)[1]
    component = connected(int(old_nodes.max(initial=label.max())) + 1, label[is_old], old_nodes)[label]
    return np.isin(component, component[is_cause])


def _seen_in_part(old: MentionTable, reopened: set[int], known: Mapping[int, Cluster]) -> list[int]:
    seen = Counter(old.cluster_id[old.state == State.CURRENT].tolist())
    return [cluster for cluster in seen.keys() - reopened if known[cluster].size > seen[cluster]]


def _keep_records(saved: Saved, in_part: Mapping[int, Cluster], joined: Ids) -> set[int]:
    """A few exemplars must not outvote the mentions that were not loaded. Gives the clusters whose record is to be
    made again from all: when their number doubles, which costs a constant for each, or something weightier happens."""
    if not in_part:
        return set()
    added, merged, stale = Counter(joined.tolist()), saved.ids.merged, set()
    weighty = {*joined[saved.arrivals.kind != "reference"].tolist(), *saved.regrouped, *merged}
    for cluster, (size, _, record) in in_part.items():
        if cluster in saved.papers:
            saved.papers[cluster] = saved.papers[cluster]._replace(record=record)
        if cluster in weighty or (size + added[cluster]).bit_length() > size.bit_length():
            stale.add(merged[cluster][0] if cluster in merged else cluster)
    return stale


def _save_mentions(
    connection: Connection,
    saved: Saved,
    found: MentionTable,
    before: MentionTable,
    is_affected: Marks,
    in_part: list[int],
) -> None:
    stored, is_due = found[found.is_stored], is_affected[found.is_stored]
    # Like its record, the confidences of a large cluster wait until it is seen whole.
    waits = np.isin(before.cluster_id, in_part) & (stored.cluster_id == before.cluster_id)
    stored.confidence[waits] = before.confidence[waits]
    saved.reweighed = set(stored.id[is_due & (stored.confidence != before.confidence)].tolist())
    differs = np.any([getattr(stored, name) != getattr(before, name) for name in _RESOLVED], axis=0)
    saved.broken_up = rows.merge_clusters(connection, saved.ids.merged) | set(saved.left.values())
    rows.move_mentions(connection, stored[is_due & (stored.cluster_id != before.cluster_id)])
    rows.update_mentions(connection, stored[is_due & differs], _RESOLVED)
    rows.add_mentions(connection, found[~found.is_stored])
    rows.follow_mentions(connection, saved.regrouped | saved.ids.merged.keys(), saved.ids.revived)


def _save_links(connection: Connection, saved: Saved, resolution: Resolution, id_of: Ids, is_affected: Marks) -> None:
    """Versions of one work, and the close calls for review."""
    heirs = {gone: heir for gone, (heir, _) in saved.ids.merged.items()}
    judged = saved.papers.keys() | heirs.keys()
    versions = [(a, b) for a, b in id_of[np.array(resolution.versions, int)].tolist() if a in judged or b in judged]
    saved.in_works = link_versions(connection, versions, judged, {*id_of.tolist(), *heirs}, heirs)
    ids, is_old = resolution.mentions.id, resolution.mentions.cluster_id > 0
    doubts = {
        (int(min(ids[a], ids[b])), int(max(ids[a], ids[b]))): round(probability, 4)
        for a, b, probability in resolution.doubtful
        if is_affected[a] or is_affected[b]
    }
    rows.save_doubts(connection, set(ids[is_old].tolist()), set(ids[is_old & is_affected].tolist()), doubts)
