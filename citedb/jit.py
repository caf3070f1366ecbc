"""The one way that kernels are compiled."""

import logging
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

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
        own, runtime = cast(Any, self), cast(Any, rtsys)
        runtime.initialize(context)
        with own._guard_against_spurious_io_errors():
            return own._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba watches only a kernel's own file, so an upgrade would leave it what it inlined from the others."""
        own = cast(Any, self)
        return cast(Any, FunctionCache)._index_key(own, signature, codegen), tuple(_inlined(own._py_func))


def _inlined(function: Any) -> Iterator[object]:
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, int | float):
            yield float(value)
        elif (called := getattr(value, "py_func", function)) is not function:
            yield _checksum(called.__code__.co_filename)
            yield from _inlined(called)


@cache
def _checksum(source: str) -> int:
    return zlib.crc32(Path(source).read_bytes())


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
