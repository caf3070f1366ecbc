"""Which decisions and clusters have to be looked at together."""

from collections.abc import Sequence

from sqlalchemy import Connection

from citedb.store.read.decisions import Decision
from citedb.store.read.mentions import clusters_of, present_clusters
from citedb.store.schema.core import DECIDED_IDS

from ..link.standings import tied_to


def clusters_named(connection: Connection, decisions: Sequence[Decision]) -> list[set[int]]:
    """For each decision, the clusters that it bears on."""
    ids = [[*decision.detail.get("ids", ()), *decision.detail.get("clusters", ())] for decision in decisions]
    held = [
        {*decision.sides[0], *decision.sides[1], *(i % DECIDED_IDS for i in own if i >= DECIDED_IDS)}
        for decision, own in zip(decisions, ids, strict=True)
    ]
    of_mention = clusters_of(connection, set().union(*held))
    of_id = present_clusters(connection, {i for own in ids for i in own if i < DECIDED_IDS})
    return [
        {*map(of_mention.__getitem__, mentions), *(of_id[i] for i in own if i in of_id)}
        for mentions, own in zip(held, ids, strict=True)
    ]


def bearing_on(
    connection: Connection, clusters: set[int], decisions: Sequence[Decision]
) -> tuple[list[Decision], set[int]]:
    """The decisions that bear on these clusters, directly or through each other, and all that those bear on."""
    return tied_to(clusters, decisions, clusters_named(connection, decisions))
