"""Rows of mentions, and what the models have concluded about their clusters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, select, update

from citedb.records import State
from citedb.records.mentions import COLUMNS, MentionTable
from citedb.store.bulk import among, insert_rows, storable, update_rows
from citedb.store.read.mentions import CLUSTER, JSON_COLUMNS, OPTIONAL_IDS, Cluster, in_clusters
from citedb.store.schema.core import all_mentions, cluster_redirects, contexts, documents, doubts, overruled_clusters

_ROWS_AT_ONCE = 20_000
_m = all_mentions.c


def add_mentions(connection: Connection, mentions: MentionTable) -> None:
    names = [name for name in COLUMNS if name not in ("cluster_id", "is_stored")]
    insert_rows(connection, all_mentions, names, _values(mentions, names))


def update_mentions(connection: Connection, mentions: MentionTable, names: Sequence[str]) -> None:
    update_rows(connection, all_mentions, names, _values(mentions, [*names, "id"]))


def move_mentions(connection: Connection, mentions: MentionTable) -> None:
    """Stores the paper and the cluster of each."""
    rows = mentions.rows("paper_id", "cluster_id", "id")
    moves = ((paper, None if cluster == paper else cluster, i) for paper, cluster, i in rows)
    update_rows(connection, all_mentions, ("paper_id", "cluster_id"), moves)


def set_mentions(connection: Connection, ids: Iterable[int], **values: Any) -> set[int]:
    """Gives their clusters."""
    return set(connection.scalars(update(all_mentions).where(among(_m.id, ids)).values(values).returning(CLUSTER)))


def withdraw_harvested(
    connection: Connection, identifiers: Iterable[str], formats: Sequence[str] = ("oai-pmh",)
) -> set[int]:
    """Marks the records that their repository has deleted, with their references. Gives their clusters."""
    harvested = select(_m.id).join(documents, documents.c.id == _m.document_id).where(documents.c.format.in_(formats))
    ids = connection.scalars(harvested.where(among(_m.external_id, identifiers), _m.state == State.CURRENT)).all()
    cited = connection.scalars(select(_m.id).where(among(_m.citing_mention_id, ids), _m.state == State.CURRENT))
    return set_mentions(connection, [*ids, *cited], state=State.SUPERSEDED)


def replace_contexts(connection: Connection, stale: Sequence[int], rows: Iterable[tuple[int, int, str]]) -> None:
    if stale:
        connection.execute(delete(contexts).where(among(contexts.c.mention_id, stale)))
    insert_rows(connection, contexts, ("mention_id", "page", "text"), ((i, p, storable(text)) for i, p, text in rows))


def merge_clusters(connection: Connection, merged: Mapping[int, tuple[int, int]]) -> set[int]:
    """`merged` has each id that ends, its heir and one of its mentions. Gives the papers that the mentions were in."""
    papers = set(connection.scalars(select(_m.paper_id).where(in_clusters(merged)).distinct()))
    for gone, (heir, _) in merged.items():
        connection.execute(update(all_mentions).where(in_clusters([gone])).values(paper_id=heir, cluster_id=None))
    connection.execute(delete(overruled_clusters).where(among(overruled_clusters.c.id, merged)))
    rows = ((gone, *heir_and_mention) for gone, heir_and_mention in merged.items())
    insert_rows(connection, cluster_redirects, ("old_id", "new_id", "mention_id"), rows)
    return papers


def follow_mentions(connection: Connection, clusters: Iterable[int], revived: Iterable[int]) -> None:
    """Points the ids that led to these clusters at wherever their mentions are now."""
    r = cluster_redirects.c
    connection.execute(delete(cluster_redirects).where(among(r.old_id, revived)))
    present = select(CLUSTER).where(_m.id == r.mention_id).scalar_subquery()
    connection.execute(update(cluster_redirects).where(among(r.new_id, clusters)).values(new_id=present))


def save_overruled(connection: Connection, stale: Iterable[int], clusters: Mapping[int, Cluster]) -> None:
    connection.execute(delete(overruled_clusters).where(among(overruled_clusters.c.id, stale)))
    rows = ((i, size, confidence, record.decode()) for i, (size, confidence, record) in clusters.items())
    insert_rows(connection, overruled_clusters, ("id", "n_mentions", "confidence", "record"), rows)


def save_doubts(
    connection: Connection, compared: set[int], judged: set[int], pairs: Mapping[tuple[int, int], float]
) -> None:
    """`pairs` replace the stored ones among the `compared` mentions that have a `judged` one."""
    stored = connection.execute(select(doubts.c.first_id, doubts.c.second_id).where(among(doubts.c.first_id, compared)))
    for first, second in stored.all():
        if second in compared and (first in judged or second in judged):
            connection.execute(delete(doubts).where(doubts.c.first_id == first, doubts.c.second_id == second))
    insert_rows(connection, doubts, ("first_id", "second_id", "probability"), ((*pair, p) for pair, p in pairs.items()))


def _values(mentions: MentionTable, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """A part at a time, which bounds the copies. A record that is still to be parsed is stored as an empty text."""
    for start in range(0, len(mentions), _ROWS_AT_ONCE):
        columns = {name: getattr(mentions, name)[start : start + _ROWS_AT_ONCE].tolist() for name in names}
        for name in columns.keys() & JSON_COLUMNS:
            columns[name] = [data.decode() if data else "" if name == "record" else None for data in columns[name]]
        for name in columns.keys() & OPTIONAL_IDS:
            columns[name] = [i or None for i in columns[name]]
        yield from zip(*columns.values(), strict=True)
