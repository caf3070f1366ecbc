"""The time that each stage of a run takes, and the hooks by which a run shows what it is doing."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Progress:
    """Keeps the times and shows nothing."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._running: list[str] = []
        self._since = time.perf_counter()

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time in an inner stage does not count for the outer one."""
        self._charge()
        self._running.append(name)
        try:
            yield
        finally:
            self._charge()
            self._running.pop()

    def show(self, doing: str, done: int = 0, total: int | None = None) -> None:
        pass

    def tick(self) -> None:
        pass

    def _charge(self) -> None:
        now = time.perf_counter()
        if self._running:
            self.seconds[self._running[-1]] += now - self._since
        self._since = now
