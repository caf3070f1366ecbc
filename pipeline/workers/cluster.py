"""Runs the stages on Dask distributed. Workers need citedb, but neither the files nor the database."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from citedb.errors import CitedbError, cause_of, is_passing
from citedb.extract.result import Extraction
from citedb.settings.root import Settings

from .extraction import Task, extract_documents
from .scratch import scratch_folder

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_Parcel = list[tuple[Task, bytes | Extraction]]

_PARCEL_FILES = 64
_PARCEL_BYTES = 64 << 20
_TASKS_FOR_EACH_THREAD = 3


class ClusterWorkers:
    def __init__(self, client: Any, settings: Settings) -> None:
        self._client, self._settings = client, settings

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]:
        """Tasks are part of the graph, not scattered data, so the scheduler can run one again if its worker dies."""
        running: deque[Any] = deque()
        for task in tasks:
            # Bound beforehand, since Dask would search a plain argument for keys and futures.
            running.append(self._client.submit(partial(function, task), pure=False))
            while len(running) > _TASKS_FOR_EACH_THREAD * max(1, sum(self._client.nthreads().values())):
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    def extract(self, files: Iterable[Task]) -> Iterator[Extraction]:
        return chain.from_iterable(self.map(partial(_extract_parcel, self._settings), self._parcels(files)))

    def _parcels(self, files: Iterable[Task]) -> Iterator[_Parcel]:
        """Starting a sandbox costs as much as reading dozens of files."""
        parcel: _Parcel = []
        size = 0
        for task in files:
            content = self._content(task.path)
            parcel.append((task, content))
            size += len(content) if isinstance(content, bytes) else 0
            if len(parcel) == _PARCEL_FILES or size > _PARCEL_BYTES:
                yield parcel
                parcel, size = [], 0
        if parcel:
            yield parcel

    def _content(self, path: Path) -> bytes | Extraction:
        try:
            if path.stat().st_size > self._settings.extract.max_file_mb << 20:
                return Extraction("failed", f"it is larger than the limit of {self._settings.extract.max_file_mb} MB")
            return path.read_bytes()
        except OSError as error:
            return Extraction("failed", cause_of(error), is_passing=is_passing(error))

    def _result(self, future: Any) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            return future.result()
        except (KilledWorker, FutureCancelledError) as error:
            raise CitedbError(f"the Dask cluster gave up a task: {error}") from None


def _extract_parcel(settings: Settings, parcel: _Parcel) -> list[Extraction]:
    with scratch_folder() as folder:
        files = []
        for number, (task, content) in enumerate(parcel):
            if isinstance(content, bytes):
                files.append(task._replace(path=Path(folder, f"{number}{task.path.suffix}")))
                files[-1].path.write_bytes(content)
        results = iter(list(extract_documents(files, settings, 1)))
    return [next(results) if isinstance(content, bytes) else content for _, content in parcel]


@contextmanager
def connected(settings: Settings) -> Iterator[ClusterWorkers]:
    try:
        from distributed import Client
    except ImportError:
        raise CitedbError("--scheduler needs the `cluster` extra: pip install '.[cluster]'") from None
    try:
        client: Any = Client(settings.scheduler, timeout=15, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CitedbError(f"{settings.scheduler}: no Dask scheduler answers there ({error})") from None
    with client:
        yield ClusterWorkers(client, settings)
