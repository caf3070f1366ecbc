"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_Function = TypeVar("_Function", bound=Callable[..., Any])

_RELEASES_WITH_QUICK_LOADING = ((0, 68),)
"""`_QuickCache` leans on numba's internals, so it is used only with the releases that it was tested on."""


class _FirstRunNotice(event.Listener):
    """numba announces a compilation only when the cache has missed."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("citedb."):
            self.given = True
            logging.getLogger("citedb").warning("Compiling for this machine. Only the first run has to wait for it.")

    def on_end(self, ended: Any) -> None:
        pass


class _QuickCache(FunctionCache):
    """numba imports its whole compiler before it looks in the cache, which costs as much as importing numba.
    Compiled numerical code needs only the runtime."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        cache, runtime = cast(Any, self), cast(Any, rtsys)
        runtime.initialize(context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)


event.register("numba:compile", _FirstRunNotice())  # type: ignore[no-untyped-call]


def kernel(function: _Function) -> _Function:
    """Compiled at first call and cached on disk. Releases the GIL, so threads can share a batch."""
    return _compiled(function, fastmath=False)


def float_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, which lets them vectorise. Infinities keep their meaning."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compiled(function: _Function, fastmath: Any) -> _Function:
    is_quick = numba.version_info.short in _RELEASES_WITH_QUICK_LOADING
    dispatcher: Any = numba.njit(cache=not is_quick, nogil=True, error_model="numpy", fastmath=fastmath)(function)
    if is_quick:
        dispatcher._cache = cast(Any, _QuickCache)(function)
    return cast(_Function, dispatcher)
