"""The stored canopy keys, through which new mentions and names find their old neighbours."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Table, select

from citedb.crf import arrays
from citedb.store.bulk import table_of
from citedb.store.read.mentions import present_clusters
from citedb.store.schema.core import canopy_keys

Ints = NDArray[np.int64]

CROWDED = 20
"""A key that more share says too little to be worth reading."""
NEIGHBOURS = 3
SHARE_OF_BEST = 0.5


def neighbours(connection: Connection, mentions: Ints, keys: Ints, known: set[int]) -> set[int]:
    """For each mention, the few clusters outside `known` with which it shares the most telling keys."""
    found_keys, papers = postings(connection, canopy_keys, keys)
    ids, places = np.unique(papers, return_inverse=True)
    moved = present_clusters(connection, ids.tolist())
    papers = np.array([moved[paper] for paper in ids.tolist()], np.int64)[places]
    outside = ~np.isin(papers, list(known))
    return nearest(mentions, keys, found_keys[outside], papers[outside], NEIGHBOURS)


def postings(connection: Connection, index: Table, keys: Ints) -> tuple[Ints, Ints]:
    """The stored pairs of a key and its owner, for those of the keys that are not crowded."""
    if connection.execute(select(index).limit(1)).first() is None:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    wanted, other = table_of(connection, np.unique(keys).tolist()), index.alias()
    one_too_many = select(other.c.key).where(other.c.key == wanted.c.value).offset(CROWDED).limit(1)
    usable = select(wanted.c.value).where(one_too_many.scalar_subquery().is_(None))
    flat = np.fromiter(chain.from_iterable(connection.execute(select(index).where(index.c.key.in_(usable)))), np.int64)
    return flat[0::2], flat[1::2]


def nearest(items: Ints, keys: Ints, found_keys: Ints, owners: Ints, most: int) -> set[int]:
    """The owners that are among the `most` nearest to some item. A rare key counts for more."""
    if not len(owners):
        return set()
    order = np.argsort(found_keys, kind="stable")
    distinct, starts = np.unique(found_keys[order], return_index=True)
    is_found = np.isin(keys, distinct)
    places, offsets = arrays.select(np.r_[starts, len(order)], np.searchsorted(distinct, keys[is_found]))
    sizes = np.diff(offsets)
    ids, owner = np.unique(owners[order], return_inverse=True)
    pairs, pair_of = np.unique(
        np.repeat(items[is_found].astype(np.int64), sizes) << 32 | owner[places], return_inverse=True
    )
    score = np.bincount(pair_of, np.repeat(1 / sizes, sizes))
    order = np.lexsort((-score, pairs >> 32))
    row, score = pairs[order] >> 32, score[order]
    best = np.searchsorted(row, row)
    near = (np.arange(len(row)) - best < most) & (score >= SHARE_OF_BEST * score[best])
    return set(ids[pairs[order][near] & 0xFFFFFFFF].tolist())
