"""Adding to the stored canopy keys."""

import numpy as np
from sqlalchemy import Connection, Table

from citedb.store.bulk import insert_missing_pairs
from citedb.store.read.canopies import Ints
from citedb.store.schema.core import canopy_keys


def add_keys(connection: Connection, index: Table, keys: Ints, owners: Ints) -> None:
    """In ascending order, which the index takes fastest, and in a few ranges, which bounds the copies."""
    ranges = (keys >> 60).astype(np.int8)
    for part in (ranges == value for value in np.unique(ranges)):
        pairs = np.stack([keys[part], owners[part]])
        pairs = pairs[:, np.lexsort(pairs[::-1])]
        insert_missing_pairs(connection, index, *pairs[:, np.r_[True, np.diff(pairs).any(axis=0)]])


def add_cluster_keys(connection: Connection, keys: Ints, clusters: Ints) -> None:
    add_keys(connection, canopy_keys, keys, clusters)
