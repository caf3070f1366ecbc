"""Which decisions and clusters have to be looked at together."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from citedb.coref.clustering import connected
from citedb.store.read.decisions import Decision
from citedb.store.read.mentions import clusters_of, present_clusters
from citedb.store.schema.core import DECIDED_IDS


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
    named = clusters_named(connection, decisions)
    place = {cluster: number for number, cluster in enumerate(set().union(*named), len(named))}
    ends = np.array([(number, place[cluster]) for number, own in enumerate(named) for cluster in own], np.int64)
    component = connected(len(named) + len(place), *ends.reshape(-1, 2).T.copy()).tolist()
    reached = {component[place[cluster]] for cluster in place.keys() & clusters}
    bearing = [decision for number, decision in enumerate(decisions) if component[number] in reached]
    return bearing, {cluster for cluster, number in place.items() if component[number] in reached}
