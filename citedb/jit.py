"""The one way that kernels are compiled, and their cache on disk."""

import hashlib
import inspect
import logging
import os
import pickle
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, compiler, config, serialize
from numba.core.runtime.nrt import rtsys

_Function = TypeVar("_Function", bound=Callable[..., Any])

_QUICK_LOADING = numba.version_info.short == (0, 68)
"""numba imports its whole compiler before it loads a kernel, though on this release the runtime is enough."""

_LIBRARIES = {"builtins", "llvmlite", "math", "numba", "numpy"}
"""Their versions stand for their code."""
_FIRST_RUN = "Compiling for this machine. Only the first run has to wait for it."
_EVERY_RUN = "Compiling for this machine. Every run has to wait for it until NUMBA_CACHE_DIR names a writable folder."


def kernel(function: _Function) -> _Function:
    """Compiled at first call and cached on disk. Releases the GIL, so threads can share a batch."""
    return _compiled(function, fastmath=False)


def float_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, which lets them vectorise. Infinities keep their meaning."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compiled(function: _Function, fastmath: Any) -> _Function:
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    dispatcher._cache = _KernelCache(dispatcher)
    return cast(_Function, dispatcher)


class _KernelCache(caching.NullCache):
    """A file for each compilation, named by a hash of all that went into it, and opening with a hash of the rest.

    numba's own cache watches only a kernel's own file, runs damaged code, and fails where it cannot write.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._file_name(signature)
        for folder in _folders():
            with suppress(OSError):
                content = (folder / name).read_bytes()
                if content == _sealed(payload := content[hashlib.sha256().digest_size :]):
                    if _QUICK_LOADING:
                        cast(Any, rtsys).initialize(context)
                    else:
                        context.refresh()
                    return cast(Any, compiler.CompileResult)._rebuild(context, *pickle.loads(payload))
        _say_once(_FIRST_RUN if _writable_folder() else _EVERY_RUN)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if (folder := _writable_folder()) and not result.library.has_dynamic_globals:
            partial = folder / f"{uuid.uuid4().hex}.partial"
            try:
                partial.write_bytes(_sealed(cast(Any, serialize).dumps(result._reduce())))
                partial.replace(folder / self._file_name(signature))
            except OSError as error:
                partial.unlink(missing_ok=True)
                _say_once(f"The next run will compile again, as {folder} cannot be written: {error.strerror}")

    def _file_name(self, signature: Any) -> str:
        machine = self._dispatcher.targetctx.codegen().magic_tuple(), cast(Any, config).BOUNDSCHECK
        versions = sys.implementation.cache_tag, numba.__version__, np.__version__
        inputs = repr([machine, versions, *_described((self._dispatcher, tuple(signature)), (), set())])
        return f"{self._dispatcher.__name__}-{hashlib.sha256(inputs.encode()).hexdigest()[:32]}.kernel"


def _described(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """All that the compiler takes from a value, which code may reach through attributes with these `names`."""
    parts: list[Any] = []
    if isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        parts = list(value)
    elif isinstance(value, set | frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, numba.types.BaseTuple):
        parts = [getattr(value, "instance_class", None), tuple(cast(Any, value).types)]
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        parts = [value.co_consts]
    elif isinstance(value, ModuleType | type) or isinstance(inspect.unwrap(value), FunctionType):
        home = getattr(value, "__module__", value.__name__)
        yield home, value.__name__
        if home.partition(".")[0] not in _LIBRARIES and (value, names) not in seen:
            seen.add((value, names))
            parts, names = _inside(value, names)
    else:
        yield repr(value)
    for part in parts:
        yield from _described(part, names, seen)


def _inside(value: Any, names: tuple[str, ...]) -> tuple[list[Any], tuple[str, ...]]:
    """What a module, a class or a function holds for the compiler, and the attributes that may be read from that."""
    if isinstance(value, ModuleType | type):
        return [getattr(value, name, None) for name in (*names, "_fields", "_field_defaults")], names
    function = inspect.unwrap(value)
    names = tuple(_names_in(function.__code__))
    options = tuple(sorted(getattr(value, "targetoptions", {}).items()))
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return [function.__code__, function.__defaults__, options, *cells, *map(function.__globals__.get, names)], names


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _sealed(payload: bytes) -> bytes:
    return hashlib.sha256(payload).digest() + payload


def _folders() -> list[Path]:
    """Each is read, so kernels that an administrator compiled serve every user."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "citedb")]
    folders = [Path(__file__).with_name("__pycache__")]
    with suppress(RuntimeError):  # A service's user may have no home.
        folders.append(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "citedb"))
    return folders


def _writable_folder() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


@cache
def _say_once(notice: str) -> None:
    logging.getLogger("citedb").warning(notice)
