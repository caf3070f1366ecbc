"""Adam, with decoupled weight decay."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citedb.jit import float_kernel

_Array = NDArray[np.floating[Any]]


class Adam:
    def __init__(self, arrays: Iterable[_Array], memory: int, decay: float = 0.0, floor: float = 1e-6) -> None:
        """Changes the contiguous `arrays` in place. A slope's size is averaged over about `memory` steps."""
        self._states = [(array.reshape(-1), *np.zeros((2, array.size), array.dtype)) for array in arrays]
        self._forgetting, self._decay, self._floor, self._steps = 1 / memory, decay, floor, 0

    def step(self, slopes: Iterable[_Array], rate: float) -> None:
        """The mean slope starts at zero and is not corrected for that, so the first steps are short."""
        self._steps += 1
        share = self._forgetting / (1 - (1 - self._forgetting) ** self._steps)
        # The nudge keeps the moments of unused weights from decaying into slow subnormal numbers.
        nudge, momentum_share, shrink = 1e-12, 0.1, 1 - rate * self._decay
        for (values, mean, square), slope in zip(self._states, slopes, strict=True):
            factors = map(values.dtype.type, (nudge, momentum_share, share, shrink, rate, self._floor))
            _step(values, slope.ravel(), mean, square, tuple(factors))


@float_kernel
def _step(values: _Array, slopes: _Array, mean: _Array, square: _Array, factors: tuple[Any, ...]) -> None:
    nudge, momentum_share, share, shrink, rate, floor = factors
    for index in range(len(values)):
        slope = slopes[index] + nudge
        mean[index] += momentum_share * (slope - mean[index])
        square[index] += share * (slope * slope - square[index])
        values[index] = shrink * values[index] - rate * mean[index] / (np.sqrt(square[index]) + floor)
