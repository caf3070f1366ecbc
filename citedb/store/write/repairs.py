"""Clearing damaged rows away, so that the stages can write them again."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, exists, select, update

from citedb.records import State
from citedb.store.bulk import among, update_rows
from citedb.store.read.checks import DERIVED_LINKS, unknown_versions, without_target
from citedb.store.read.mentions import CLUSTER, Cluster
from citedb.store.read.paper_columns import SHOWN_COLUMNS
from citedb.store.schema.core import (
    all_mentions,
    all_papers,
    canopy_keys,
    citations,
    cluster_redirects,
    overruled_clusters,
    paper_redirects,
)
from citedb.store.schema.entities import all_authorships
from citedb.store.write.changes import Changes
from citedb.store.write.mentions import save_overruled
from citedb.store.write.papers import PaperRow, save_papers

_m, _p = all_mentions.c, all_papers.c
_BLANK = "{}"


def drop_strays(connection: Connection) -> None:
    """The derived rows that belong to nothing. The references of a mention that is lost count no more."""
    for link, target in DERIVED_LINKS:
        connection.execute(delete(link.table).where(without_target(link, target)))
    connection.execute(delete(paper_redirects).where(exists().where(_p.id == paper_redirects.c.old_id)))
    is_orphaned = without_target(_m.citing_mention_id, all_mentions.alias().c.id)
    connection.execute(update(all_mentions).where(is_orphaned).values(citing_mention_id=None, state=State.REPLACED))
    r = cluster_redirects.c
    connection.execute(update(cluster_redirects).where(_m.id == r.mention_id).values(new_id=CLUSTER))


def drop_derived(connection: Connection) -> None:
    """All citations, and the papers that have no mention."""
    connection.execute(delete(citations))
    connection.execute(delete(all_papers).where(without_target(_p.id, _m.paper_id)))
    drop_strays(connection)
    for column, is_unknown in unknown_versions():
        connection.execute(delete(column.table).where(is_unknown))


def drop_authorships(connection: Connection, places: Iterable[tuple[int, int]]) -> None:
    a = all_authorships.c
    for paper, position in places:
        connection.execute(delete(all_authorships).where(a.paper_id == paper, a.position == position))


def drop_keys(connection: Connection, clusters: Iterable[int]) -> None:
    connection.execute(delete(canopy_keys).where(among(canopy_keys.c.paper_id, clusters)))


def forget_parses(connection: Connection, mention_ids: Iterable[int]) -> None:
    connection.execute(update(all_mentions).where(among(_m.id, mention_ids)).values(record="", spans=None))


def blank_papers(connection: Connection, ids: Collection[int]) -> None:
    """Gives each of these papers or clusters a row with an empty record, which any other record then replaces."""
    connection.execute(update(overruled_clusters).where(among(overruled_clusters.c.id, ids)).values(record=_BLANK))
    lost = select(_m.cluster_id).where(without_target(_m.cluster_id, overruled_clusters.c.id))
    save_overruled(connection, (), dict.fromkeys(connection.scalars(lost), Cluster(0, 0, _BLANK.encode())))
    blank = dict.fromkeys(SHOWN_COLUMNS) | {"record": _BLANK}
    connection.execute(update(all_papers).where(among(_p.id, ids)).values(blank))
    missing = select(_m.paper_id).where(among(_m.paper_id, ids), without_target(_m.paper_id, _p.id))
    save_papers(connection, dict.fromkeys(connection.scalars(missing), PaperRow(False, 0, _BLANK.encode())), Changes())


def restore_reading(connection: Connection, mention_id: int, record: bytes | None, inherited: bytes | None) -> None:
    """No `record` leaves the parse as it is."""
    values = {"inherited": inherited and inherited.decode()} | ({"record": record.decode()} if record else {})
    update_rows(connection, all_mentions, list(values), [(*values.values(), mention_id)])
