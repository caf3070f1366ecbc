"""The one way that kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compiled at first call and cached on disk. Releases the GIL, so threads can share a batch."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def float_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, which lets them vectorise. Infinities keep their meaning."""
    fastmath = {"reassoc", "contract", "nsz", "arcp"}
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath)(function))
