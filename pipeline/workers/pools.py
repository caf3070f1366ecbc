"""Where the stages run: in processes on this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, tee
from typing import Protocol, TypeVar

from citedb.extract.result import Extraction
from citedb.settings.root import Settings

from .confinement import Failure, Limits
from .extraction import Task, extract_documents
from .sandbox import cores, run_isolated

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_UNLIMITED = Limits(seconds=0, memory_mb=1 << 30)
_WORTH_A_POOL = 3


class Workers(Protocol):
    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]: ...

    def extract(self, files: Iterable[Task]) -> Iterator[Extraction]: ...


class LocalWorkers:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._count = settings, settings.workers or cores()

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task], /) -> Iterator[_Result]:
        tasks = iter(tasks)
        first = list(islice(tasks, _WORTH_A_POOL))
        if self._count == 1 or len(first) < _WORTH_A_POOL:
            yield from map(function, chain(first, tasks))
            return
        # The first task loads models and kernels here, for every forked worker to share.
        yield function(first.pop(0))
        sent, kept = tee(chain(first, tasks))
        for result, task in zip(run_isolated(function, sent, self._count, _UNLIMITED), kept, strict=True):
            # The task of a worker that was killed succeeds here; a fault in the code shows its traceback.
            yield function(task) if isinstance(result, Failure) else result

    def extract(self, files: Iterable[Task]) -> Iterator[Extraction]:
        return extract_documents(files, self._settings, self._count)


@contextmanager
def workers_for(settings: Settings) -> Iterator[Workers]:
    if not settings.scheduler:
        yield LocalWorkers(settings)
        return
    from .cluster import connected

    with connected(settings) as workers:
        yield workers
