"""The canopy keys under which later mentions find the stored clusters."""

import numpy as np
from sqlalchemy import Connection

from citedb.coref.blocking import block
from citedb.coref.keys import KEYS_VERSION
from citedb.records.mentions import Ids, MentionTable
from citedb.store.facts import fact, set_fact
from citedb.store.read.damage import all_clusters
from citedb.store.read.mentions import exemplars
from citedb.store.write.canopies import add_cluster_keys

_AT_ONCE = 20_000


def cluster_keys(standing: MentionTable) -> tuple[Ids, Ids]:
    """The keys of these exemplars and their owners, side by side."""
    places, keys = block(standing).keys(np.arange(len(standing)))
    return keys, standing.cluster_id[places]


def add_all_cluster_keys(connection: Connection) -> None:
    clusters = all_clusters(connection)
    for start in range(0, len(clusters), _AT_ONCE):
        add_cluster_keys(connection, *cluster_keys(exemplars(connection, clusters[start : start + _AT_ONCE])))


def update_cluster_keys(connection: Connection) -> None:
    """Where an earlier version made them."""
    if fact(connection, "keys") != KEYS_VERSION:
        add_all_cluster_keys(connection)
        set_fact(connection, "keys", KEYS_VERSION)
