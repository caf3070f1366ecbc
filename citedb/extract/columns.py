"""Builds a chain's features a column at a time, and the arithmetic on columns that features share."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import offsets_of, select
from citedb.crf.features import Features, key_of
from citedb.extract.lines import Flags, Floats, Indices

Column: TypeAlias = NDArray[Any]
"""One value for each line or token."""


class FeatureTable:
    def __init__(self, length: int) -> None:
        self._length = length
        self._names: list[int] = []
        self._columns: list[Column] = []
        self._amounts: dict[int, Column] = {}
        self._bags: list[tuple[Indices, Indices, Floats]] = []

    def add(self, name: str, first: Column, *others: Column | int) -> None:
        """One feature for each combination of the columns' whole-number values."""
        for other in others:
            first = first * np.int64(1_000_003) + other
        self._names.append(key_of(name))
        self._columns.append(first)

    def add_amount(self, name: str, amounts: Column) -> None:
        """One feature, which counts by its amount."""
        self._amounts[len(self._names)] = amounts
        self.add(name, np.zeros(self._length, np.int64))

    def add_bag(self, name: str, items: Indices, starts: Indices) -> None:
        """Any number of features for each line. Those of a long line count for less each."""
        counts = np.diff(starts)
        self._bags.append((items + (key_of(name) << 30), counts, np.repeat(2 / np.sqrt(counts + 3), counts)))

    def features(self) -> Features:
        width = len(self._names)
        items = np.array(self._columns, np.int64).T + (np.array(self._names, np.int64) << 30)
        amounts = np.ones(items.shape, np.float32)
        for place, column in self._amounts.items():
            amounts[:, place] = column
        parts = [(items.ravel(), np.full(self._length, width), amounts.ravel()), *self._bags]
        starts = offsets_of(np.sum([counts for _, counts, _ in parts], axis=0))
        order: Indices | slice = slice(None)
        if self._bags:
            line_by_line = np.arange(len(parts) * self._length).reshape(len(parts), -1).T.ravel()
            order, _ = select(offsets_of(np.concatenate([counts for _, counts, _ in parts])), line_by_line)
        keys = _hashed(np.concatenate([part[0] for part in parts]))[order]
        values = np.concatenate([part[2] for part in parts], dtype=np.float32)[order]
        return Features(keys, starts, np.array([0, self._length]), values)


def _hashed(items: Indices) -> NDArray[np.uint32]:
    return (items.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)).astype(np.uint32)


def bucket(values: Column, edges: Sequence[float]) -> Indices:
    return np.array(edges).searchsorted(values, "right")


def before(values: Column, missing: float = -1) -> Column:
    """Each line's predecessor's value."""
    return np.concatenate(([missing], values[:-1]))


def after(values: Column, missing: float = -1) -> Column:
    return np.concatenate((values[1:], [missing]))


def shifted(values: Column, by: int) -> Column:
    """Row i gets row i + by, or zeros."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def window_mean(values: Column, back: int, ahead: int) -> Column:
    """The mean over each line, the `back` lines before it and the `ahead` lines after it."""
    sums, lines = np.concatenate(([0], np.cumsum(values, dtype=np.float64))), np.arange(len(values))
    first, end = np.maximum(lines - back, 0), np.minimum(lines + ahead + 1, len(values))
    means: Column = (sums[end] - sums[first]) / (end - first)
    return means


def latest(marked: Flags) -> Indices:
    """The last marked line up to and including each line, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def last_nonzero(values: Column) -> Column:
    """For each row, the last value so far that is not 0."""
    return np.asarray(values[np.maximum(latest(values != 0), 0)])


def groups_of(keys: Column) -> Indices:
    return np.unique(keys, return_inverse=True)[1]


def group_mean(values: Column, groups: Indices) -> Column:
    means: Column = np.bincount(groups, values)[groups] / np.bincount(groups)[groups]
    return means


def run_extreme(extreme: np.ufunc, values: Column, opens: Flags) -> Column:
    """The minimum or maximum over each line's run. `opens` marks the first line of each run."""
    extremes: Column = extreme.reduceat(values, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    return extremes


def log_odds(probability: Column) -> Column:
    odds: Column = np.log((probability + 1e-4) / (1 + 1e-4 - np.minimum(probability, 1)))
    return odds
