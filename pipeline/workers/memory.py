"""Keeping the peak of a large run down."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def release_freed_memory() -> None:
    """glibc keeps what many small arrays leave behind, and cannot use it for the large ones that come next."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def rare_collections() -> Iterator[None]:
    """A run makes millions of tuples and no cycles; the collector would scan them over and over."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
