"""Keeping the peak of a large run down."""

import ctypes
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_runs_lock = threading.Lock()
_thresholds_before: list[tuple[int, ...]] = []
"""A stack with an entry for each run in any thread. The last run to end restores what the first one found."""


def release_freed_memory() -> None:
    """glibc keeps what many small arrays leave behind, and cannot use it for the large ones that come next."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def rare_collections() -> Iterator[None]:
    """A run makes millions of tuples and no cycles; the collector would scan them over and over."""
    with _runs_lock:
        _thresholds_before.append(gc.get_threshold())
        gc.set_threshold(1_000_000, 50, 50)
    try:
        yield
    finally:
        with _runs_lock:
            gc.set_threshold(*_thresholds_before.pop())
