"""Where damage is, and what is left to mend it from."""

import orjson
from sqlalchemy import Connection, exists, func, select, union

from citedb.records import Record, State
from citedb.store.bulk import AnyRow, among
from citedb.store.read.checks import without_target
from citedb.store.read.edges import true_counts
from citedb.store.read.links import LIVE_ID, origin
from citedb.store.read.mentions import CLUSTER, in_clusters, present_clusters
from citedb.store.schema.core import (
    DECIDED_IDS,
    all_mentions,
    all_papers,
    canopy_keys,
    decisions,
    documents,
    holdings,
    locations,
    overruled_clusters,
)
from citedb.store.schema.entities import all_authorships, entities, entity_keys, entity_names, name_uses

_m, _p = all_mentions.c, all_papers.c
_a, _e, _n = all_authorships.c, entities.c, entity_names.c
_IS_DECIDED = (_e.public_id != LIVE_ID) | _e.removed


def documents_with_copies(connection: Connection) -> list[AnyRow]:
    """Those that gave mentions, in any version."""
    query = select(documents).where(documents.c.resolver.is_not(None), documents.c.sha256.is_not(None))
    return list(connection.execute(query.order_by(documents.c.id)))


def places_of(connection: Connection, hashes: set[str]) -> set[str]:
    """Wherever such content has been seen."""
    found = (select(table.c.uri).where(among(table.c.sha256, hashes)) for table in (documents, locations))
    return set(connection.scalars(union(*found)))


def archives(connection: Connection) -> list[AnyRow]:
    return list(connection.execute(select(documents).where(documents.c.status == "archive")))


def all_clusters(connection: Connection) -> list[int]:
    return sorted(connection.scalars(select(CLUSTER).distinct()))


def lost_papers(connection: Connection) -> set[int]:
    """The papers and clusters that have mentions, but no row or no exemplar."""
    links = (_m.paper_id, _p.id), (_m.cluster_id, overruled_clusters.c.id)
    lost = (select(link).where(without_target(link, target)) for link, target in links)
    unrepresented = select(CLUSTER).except_(select(CLUSTER).where(_m.exemplar))
    return {*connection.scalars(union(*lost)), *connection.scalars(unrepresented)}


def miscounted_papers(connection: Connection) -> dict[int, int]:
    """How many mentions each has more than it says."""
    surplus = true_counts()["n_mentions"] - _p.n_mentions
    return dict(connection.execute(select(_p.id, surplus).where(surplus != 0)).all())


def places_of_mentions(connection: Connection, column: str, values: set[int]) -> list[AnyRow]:
    """Without loading what may be damaged."""
    query = select(_m.id, _m.document_id, _m.paper_id, CLUSTER.label("cluster"))
    return list(connection.execute(query.where(among(_m[column], values))))


def documents_that_lost_mentions(connection: Connection) -> set[int]:
    """Mentions are numbered without gaps and never deleted, so those next to a gap tell whose it is."""
    other, d, h = all_mentions.alias().c.id, documents.c, holdings.c
    beside_gap = select(_m.document_id).where(without_target(_m.id + 1, other) | without_target(_m.id - 1, other))
    is_bereft = d.id.in_(beside_gap) | without_target(d.id, _m.document_id)
    present = select(d.id).where(d.resolver.is_not(None), d.status != "superseded", is_bereft)
    return set(connection.scalars(present.union(select(h.document_id).where(without_target(h.mention_id, _m.id)))))


def decided_papers(connection: Connection) -> set[int]:
    """Those that are hidden, hold another cluster's mentions, or have been put by."""
    hidden = select(_p.id).where(_p.removed, exists().where(_m.paper_id == _p.id, _m.state != State.REPLACED))
    shown = select(_p.id).where(
        ~_p.removed, _p.n_mentions == 0, ~exists().where(_m.paper_id == _p.id, _m.state != State.REPLACED)
    )
    moved = select(_m.cluster_id).where(_m.cluster_id.is_not(None))
    return set(connection.scalars(union(hidden, shown, moved, select(overruled_clusters.c.id))))


def shows_decisions(connection: Connection) -> bool:
    signs = decisions.c.id > 0, documents.c.removed, _m.removed, _IS_DECIDED
    return bool(decided_papers(connection)) or any(connection.scalar(select(exists().where(sign))) for sign in signs)


def stored_standings(connection: Connection, kind: str, ids: set[int]) -> dict[int, AnyRow]:
    """Of these entities, and of all that are not as the model left them."""
    query = select(_e.id, _e.public_id, _e.removed, _e.corrected_name, _e.kind)
    return {row.id: row for row in connection.execute(query.where(among(_e.id, ids) | _IS_DECIDED)) if row.kind == kind}


def papers_with_decided_links(connection: Connection) -> set[int]:
    by_author = select(_a.paper_id).where(origin(all_authorships) >= DECIDED_IDS)
    return set(
        connection.scalars(by_author.union(select(name_uses.c.paper_id).where(name_uses.c.name_id >= DECIDED_IDS)))
    )


def authorship_blocks(connection: Connection, ids: set[int]) -> list[AnyRow]:
    """Paper, position, and the block of the person."""
    chosen = entities.alias()
    query = select(_a.paper_id, _a.position, _e.block).join(chosen, chosen.c.id == origin(all_authorships))
    query = query.join(entities, _e.id == func.coalesce(chosen.c.merged_into, chosen.c.id))
    return list(connection.execute(query.where(among(_a.paper_id, ids))))


def all_entities(connection: Connection) -> set[int]:
    return set(connection.scalars(select(_e.id)))


def keyless_and_unknown(connection: Connection) -> tuple[set[int], set[int]]:
    """The clusters that have no canopy key, and the owners of keys that are no cluster."""
    keyed = present_clusters(connection, connection.scalars(select(canopy_keys.c.paper_id).distinct()).all())
    clusters = set(all_clusters(connection))
    return clusters.difference(keyed.values()), {owner for owner, cluster in keyed.items() if cluster not in clusters}


def spellings(connection: Connection, without_keys: bool) -> list[AnyRow]:
    """Those that nights have brought, each with the model's `entity`."""
    query = select(entity_names, LIVE_ID.label("entity")).join(entities, _e.id == origin(entity_names))
    keyed = (
        set(connection.scalars(select(LIVE_ID).where(_e.id.in_(select(entity_keys.c.entity_id)))))
        if without_keys
        else ()
    )
    return [row for row in connection.execute(query.where(_n.id < DECIDED_IDS)) if row[-1] not in keyed]


def paper_standings(connection: Connection, ids: set[int]) -> list[tuple[int, bool, Record]]:
    rows = connection.execute(select(_p.id, _p.removed, _p.record).where(among(_p.id, ids)))
    return [(paper, is_removed, orjson.loads(record)) for paper, is_removed, record in rows]


def shown_clusters(connection: Connection, clusters: set[int]) -> set[int]:
    return set(connection.scalars(select(CLUSTER).where(in_clusters(clusters), _m.state != State.REPLACED)))
