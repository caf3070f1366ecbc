"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _FirstRunNotice(event.Listener):
    """numba announces a compilation only when the cache has missed."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("citedb."):
            self.given = True
            logging.getLogger("citedb").warning("Compiling for this machine. Only the first run has to wait for it.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())  # type: ignore[no-untyped-call]


def kernel(function: _Function) -> _Function:
    """Compiled at first call and cached on disk. Releases the GIL, so threads can share a batch."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def float_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, which lets them vectorise. Infinities keep their meaning."""
    fastmath = {"reassoc", "contract", "nsz", "arcp"}
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath)(function))
