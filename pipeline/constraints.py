"""Curators' merges and splits, as they bear on the mentions being resolved."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb.store.write.decisions import Decision


class Ruling(NamedTuple):
    """A decision, with its mentions by their numbers in the batch."""

    is_split: bool
    sides: list[list[int]]


def rulings_on(number_of: dict[int, int], decisions: Sequence[Decision]) -> list[Ruling]:
    """The merges and splits that concern these mentions, latest first."""
    rulings = (
        Ruling(decision.action == "split", [[number_of[m] for m in side if m in number_of] for side in decision.sides])
        for decision in reversed(decisions)
        if decision.action in ("merge", "split")
    )
    return [ruling for ruling in rulings if any(ruling.sides)]


def pairs_apart(rulings: Sequence[Ruling]) -> list[tuple[int, int]]:
    return [(a, b) for ruling in rulings if ruling.is_split for a, b in product(*ruling.sides)]


def joined(clusters: NDArray[np.int64], rulings: Sequence[Ruling]) -> NDArray[np.int64]:
    """Unites whole clusters, so that later citations of either side of a merge still find the merged paper.

    Each side of a split stays together too. Where decisions conflict, the later one holds.
    """
    if not rulings:
        return clusters
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(clusters[[m for ruling in rulings for side in ruling.sides for m in side]].tolist())
    later_splits: list[list[list[int]]] = []
    for ruling in rulings:
        sides = [clusters[side].tolist() for side in ruling.sides]
        if ruling.is_split:
            later_splits.append(sides)
        for a, b in _pairs_together(sides if ruling.is_split else [list(chain(*sides))]):
            if not sets.connected(a, b) and not any(_parts(sets, split, a, b) for split in later_splits):
                sets.merge(a, b)
    united = np.arange(clusters.max() + 1)
    for subset in sets.subsets():
        united[list(subset)] = min(subset)
    return united[clusters]


def _pairs_together(groups: list[list[int]]) -> Iterator[tuple[int, int]]:
    for group in groups:
        distinct = list(dict.fromkeys(group))
        yield from ((earlier, cluster) for place, cluster in enumerate(distinct) for earlier in distinct[:place])


def _parts(sets: Any, split: list[list[int]], a: int, b: int) -> bool:
    left, right = ({sets[cluster] for cluster in side} for side in split)
    return (sets[a] in left and sets[b] in right) or (sets[a] in right and sets[b] in left)
