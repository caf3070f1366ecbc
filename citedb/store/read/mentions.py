"""Stored mentions as the table that the stages take, and the clusters that the models have made of them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, select

from citedb.records import State
from citedb.records.mentions import COLUMNS, MentionTable
from citedb.store.bulk import among, next_id
from citedb.store.read.ids import NotFoundError, find
from citedb.store.schema.core import DECIDED_IDS, all_mentions, all_papers, cluster_redirects, overruled_clusters

_m = all_mentions.c

CLUSTER = func.coalesce(_m.cluster_id, _m.paper_id)
JSON_COLUMNS = "record", "spans", "inherited"
OPTIONAL_IDS = "citing_mention_id", "list_id"


class Cluster(NamedTuple):
    size: int
    confidence: float
    record: bytes


def in_clusters(clusters: Collection[int]) -> ColumnElement[bool]:
    return (among(_m.paper_id, clusters) & _m.cluster_id.is_(None)) | (
        among(_m.cluster_id, clusters) & _m.cluster_id.is_not(None)
    )


def members(connection: Connection, clusters: Collection[int], more: Iterable[int] = ()) -> MentionTable:
    """All the mentions of these clusters, and any `more` by their ids."""
    return _load(connection, in_clusters(clusters) | among(_m.id, more))


def exemplars(connection: Connection, clusters: Collection[int]) -> MentionTable:
    stands = _m.exemplar == True  # noqa: E712
    own = among(_m.paper_id, clusters) & stands & _m.cluster_id.is_(None)
    return _load(connection, own | (among(_m.cluster_id, clusters) & _m.cluster_id.is_not(None) & stands))


def mentions_with(connection: Connection, column: str, values: Collection[int]) -> MentionTable:
    return _load(connection, among(_m[column], values)) if values else MentionTable.of([])


def mention_for(connection: Connection, name: str | int) -> MentionTable:
    """A stored mention as it was read, or a paper as its canonical record."""
    target = find(connection, name)
    if target.kind == "mention":
        return mentions_with(connection, "id", [target.id]).unparsed()
    data = connection.scalar(select(all_papers.c.record).where(all_papers.c.id == target.paper_id))
    if data is None:
        raise NotFoundError(f"{target} is not a paper")
    return MentionTable.from_rows(("kind", "record"), [("record", data.encode())])


def clusters_of(connection: Connection, mention_ids: Iterable[int]) -> dict[int, int]:
    return dict(connection.execute(select(_m.id, CLUSTER).where(among(_m.id, mention_ids))).all())


def with_several_records(connection: Connection, clusters: Collection[int]) -> list[int]:
    """Those of the clusters that have more than one header or imported record."""
    own = select(CLUSTER).where(in_clusters(clusters), _m.kind != "reference")
    return list(connection.scalars(own.group_by(CLUSTER).having(func.count() > 1))) if clusters else []


def cited_by(connection: Connection, clusters: Collection[int]) -> list[tuple[int, int, int]]:
    """Each entry in the lists of references of these clusters: its id, the citing cluster and its own."""
    if not clusters:
        return []
    citing = select(_m.id, CLUSTER.label("cluster")).where(in_clusters(clusters), _m.kind != "reference").subquery()
    entries = select(_m.id, citing.c.cluster, CLUSTER).join(citing, citing.c.id == _m.citing_mention_id)
    return list(connection.execute(entries.where(_m.state == State.CURRENT)))


def cluster_sizes(connection: Connection, document_ids: Iterable[int]) -> list[tuple[int, int]]:
    """The clusters that these documents mention, in order, each with the number of all its mentions."""
    mentioned = select(CLUSTER).where(among(_m.document_id, document_ids)).distinct()
    chosen = in_clusters(connection.scalars(mentioned).all())
    return sorted(connection.execute(select(CLUSTER, func.count()).where(chosen).group_by(CLUSTER)))


def stored_clusters(connection: Connection, ids: Collection[int]) -> dict[int, Cluster]:
    found: dict[int, Cluster] = {}
    for table in all_papers, overruled_clusters:
        query = select(table.c.id, table.c.n_mentions, table.c.confidence, table.c.record).where(among(table.c.id, ids))
        found |= {i: Cluster(size, sure, record.encode()) for i, size, sure, record in connection.execute(query)}
    return found


def overruled(connection: Connection, clusters: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(overruled_clusters.c.id).where(among(overruled_clusters.c.id, clusters))))


def merged_into(connection: Connection, clusters: Iterable[int]) -> list[tuple[int, int, int]]:
    """The ids that these clusters have taken in, oldest first: each with its cluster and a mention that it had."""
    r = cluster_redirects.c
    return sorted(connection.execute(select(r.old_id, r.new_id, r.mention_id).where(among(r.new_id, clusters))))


def present_clusters(connection: Connection, ids: Collection[int]) -> dict[int, int]:
    """Follows the models' merges."""
    r = cluster_redirects.c
    return {i: i for i in ids} | dict(connection.execute(select(r.old_id, r.new_id).where(among(r.old_id, ids))).all())


def next_cluster_id(connection: Connection) -> int:
    latest = connection.scalar(select(func.max(all_papers.c.id)).where(all_papers.c.id < DECIDED_IDS)) or 0
    return max(latest + 1, next_id(connection, cluster_redirects.c.old_id, overruled_clusters.c.id))


def next_mention_id(connection: Connection) -> int:
    return next_id(connection, _m.id)


def _load(connection: Connection, condition: ColumnElement[bool]) -> MentionTable:
    """Oldest first."""
    special = {"cluster_id": CLUSTER} | {name: func.coalesce(_m[name], 0) for name in OPTIONAL_IDS}
    names = [name for name in COLUMNS if name != "is_stored"]
    rows = connection.execute(select(*(special.get(name, _m[name]) for name in names)).where(condition)).all()
    table = MentionTable.from_rows(names, rows)
    for name in JSON_COLUMNS:
        getattr(table, name)[:] = [text.encode() if text else None for text in getattr(table, name)]
    table.is_stored[:] = True
    return table[np.argsort(table.id)]
