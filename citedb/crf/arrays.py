"""The flat arrays that a batch of sequences is made of."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = NDArray[np.int32]
Keys: TypeAlias = NDArray[np.uint32]

Offsets: TypeAlias = NDArray[np.int64]
"""One more than there are groups: group i is the rows from offsets[i] up to offsets[i + 1]."""


def offsets_of(lengths: Iterable[int] | NDArray[np.integer]) -> Offsets:
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def select(offsets: Offsets, groups: NDArray[np.integer]) -> tuple[NDArray[np.int64], Offsets]:
    """The rows of the given groups, in that order, and the offsets of the groups among those rows."""
    lengths = offsets[groups + 1] - offsets[groups]
    chosen = offsets_of(lengths)
    return np.repeat(offsets[groups] - chosen[:-1], lengths) + np.arange(chosen[-1]), chosen
