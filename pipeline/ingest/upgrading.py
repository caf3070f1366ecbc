"""The part of an upgrade from format 0004 that needs the models. The first run that writes does it."""

from collections import Counter

import numpy as np
import orjson
from sqlalchemy import Connection

from citedb.coref.clustering import connected
from citedb.store.facts import set_fact
from citedb.store.read import documents as stored
from citedb.store.read.decisions import in_force
from citedb.store.read.mentions import clusters_of, mentions_with, present_clusters
from citedb.store.write.decisions import restate
from citedb.store.write.documents import replace_holdings

from .. import stages
from ..batch import Batch
from ..reading.identity import identify
from ..reading.sources import Sources
from ..session import Session
from ..storing.bearing import clusters_named


def finish_upgrade(session: Session, connection: Connection) -> None:
    session.progress.show("Upgrading the database")
    sources = Sources(connection, [], session.files)
    for source_id in sorted(stored.source_homes(connection)):
        _identify_entries(connection, source_id)
        if present := sources.present_version(source_id):
            sources.mark(source_id, sources.marks_of(present))
    # Decisions had shaped the clusters themselves. Here the models get those back, and the decisions are laid on top.
    decided = set(stored.removed_mentions(connection).values()).union(
        *clusters_named(connection, in_force(connection, "paper"))
    )
    if decided:
        stages.run(Batch(session, connection).reopen(decided), first=stages.block)
        _narrow_merges(connection)
    set_fact(connection, "upgrade", None)


def _identify_entries(connection: Connection, source_id: int) -> None:
    holdings = stored.holdings_of(connection, source_id)
    formats = {version.id: version.format or "" for version in stored.versions(connection, source_id)}
    names = {row.id: row.name for row in stored.lists_of(connection, source_id)}
    mentions = mentions_with(connection, "id", [holding.mention_id for holding in holdings]).unparsed()
    rows = []
    for holding, (key, text, record, list_id) in zip(
        holdings, mentions.rows("external_id", "text", "record", "list_id"), strict=True
    ):
        identity = identify(
            formats[holding.document_id], key, text, record and orjson.loads(record), names.get(list_id)
        )
        rows.append((*holding[:3], *identity))
    replace_holdings(connection, source_id, mentions.id.tolist(), rows)


def _narrow_merges(connection: Connection) -> None:
    """A merge held on to mentions of all that earlier merges had joined. One of each is enough, and lets those go."""
    merges = [decision for decision in in_force(connection, "paper") if decision.action == "merge"]
    cluster_of = clusters_of(connection, (mention for merge in merges for mention in merge.sides[0]))
    place = {cluster: number for number, cluster in enumerate(sorted(set(cluster_of.values())))}
    joined: list[tuple[int, int]] = []
    for merge in merges:
        group = connected(len(place), *np.array(joined, np.int64).reshape(-1, 2).T.copy())
        named = set(
            present_clusters(connection, [int(name) for name in merge.detail["named"] if name.isdecimal()]).values()
        )
        sizes = Counter(map(cluster_of.get, merge.sides[0]))
        ranked = sorted(merge.sides[0], key=lambda mention: (cluster_of[mention] in named, sizes[cluster_of[mention]]))
        chosen = sorted({group[place[cluster_of[mention]]]: mention for mention in ranked}.values())
        joined += ((place[cluster_of[chosen[0]]], place[cluster_of[mention]]) for mention in chosen)
        if len(chosen) > 1:
            restate(connection, merge._replace(sides=(chosen, [])))
