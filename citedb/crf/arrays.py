"""The flat arrays that a batch of sequences is made of."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = NDArray[np.int32]
Indexes: TypeAlias = NDArray[np.int64]
Hashes: TypeAlias = NDArray[np.int64]
Keys: TypeAlias = NDArray[np.uint32]

Offsets: TypeAlias = NDArray[np.int64]
"""One more than there are groups: group i is the rows from offsets[i] up to offsets[i + 1]."""

_Item = TypeVar("_Item", bound=Hashable)


def offsets_of(lengths: Iterable[int] | NDArray[np.integer]) -> Offsets:
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def owners_of(offsets: Offsets) -> Indexes:
    """The group of each row."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranges(starts: NDArray[np.integer] | int, lengths: NDArray[np.integer]) -> Indexes:
    """So many numbers from each start on, one range after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def select(offsets: Offsets, groups: NDArray[np.integer]) -> tuple[Indexes, Offsets]:
    """The rows of the given groups, in that order, and the offsets of the groups among those rows."""
    lengths = offsets[groups + 1] - offsets[groups]
    return ranges(offsets[groups], lengths), offsets_of(lengths)


def places_within(groups: Indexes) -> Indexes:
    """0 for the first item of each group, 1 for its second, and so on."""
    order, places = np.argsort(groups, kind="stable"), np.empty(len(groups), np.int64)
    places[order] = ranges(0, np.diff(np.flatnonzero(np.diff(groups[order], prepend=-1)), append=len(groups)))
    return places


def distinct(items: Iterable[_Item]) -> tuple[list[_Item], Indexes]:
    """The different items in the order met, and the place of each item among those."""
    place_of: dict[_Item, int] = {}
    places = np.array([place_of.setdefault(item, len(place_of)) for item in items], np.int64)
    return list(place_of), places
