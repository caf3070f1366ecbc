"""Runs tasks in long-lived worker processes, so that a hang, a crash or a lack of memory costs one task alone."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NamedTuple, TypeVar

from citedb.errors import CitedbError

from . import confinement
from .confinement import Failure, Limits

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_LARGEST_FORKED_MB = 2000
_LOOK_AHEAD = 32
"""Results for each worker that may wait behind a slow task."""


class _Job(NamedTuple):
    function: Callable[[Any], Any]
    limits: Limits
    prepare: Callable[[], object] | None


def run_isolated(
    function: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    workers: int,
    limits: Limits,
    prepare: Callable[[], object] | None = None,
) -> Iterator[_Result | Failure]:
    """Like `map`, with a `Failure` for each task that raised, crashed or broke a limit.

    `workers` is 0 for one on each core. `prepare` loads models and compiles kernels, outside the limits, and must
    be cheap to call again. Functions, tasks and results must pickle. Closing the iterator ends the workers.
    """
    job, workers = _Job(function, limits, prepare), workers or cores()
    waiting = enumerate(tasks)
    idle: list[_Worker] = []
    busy: dict[Connection, tuple[_Worker, int]] = {}
    done: dict[int, _Result | Failure] = {}
    given = 0
    try:
        while True:
            while len(busy) < workers and len(done) < workers * _LOOK_AHEAD and (entry := next(waiting, None)):
                worker = _assign(entry[1], idle, job)
                busy[worker.connection] = worker, entry[0]
            if not busy and not done:
                return
            ready: list[Any] = wait(busy, timeout=0 if given in done else None)
            for connection in ready:
                worker, position = busy[connection]
                done[position] = worker.result()
                del busy[connection]
                if worker.is_alive:
                    idle.append(worker)
            if not ready:
                yield done.pop(given)
                given += 1
    finally:
        for worker in [*idle, *(worker for worker, _ in busy.values())]:
            worker.stop()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _assign(task: object, idle: list["_Worker"], job: _Job) -> "_Worker":
    while idle:
        worker = idle.pop()
        try:
            worker.connection.send(task)
        except OSError:  # It was killed while it had no task.
            worker.stop()
        else:
            return worker
    worker = _Worker(job)
    with contextlib.suppress(OSError):  # A worker that cannot start says so when its result is asked for.
        worker.connection.send(task)
    return worker


def _can_fork() -> bool:
    """A fork shares what is loaded, but also any lock that another thread holds. It also keeps the old copy of each
    page that its parent then touches, which for a large parent is more than a fresh interpreter takes."""
    return sys.platform == "linux" and threading.active_count() == 1 and confinement.peak_mb() < _LARGEST_FORKED_MB


class _Worker:
    def __init__(self, job: _Job) -> None:
        forks = _can_fork()
        if forks and job.prepare:
            job.prepare()
        self.connection, theirs = Pipe()
        watched, self._lifeline = os.pipe()
        self._limits, self._process, self.is_alive = job.limits, None, True
        if forks:
            self._pid = os.fork()
            if not self._pid:
                confinement.serve_forked(theirs, watched, job.function, job.limits)
        else:
            shared = theirs.fileno(), watched
            start = f"import sys; sys.path[:] = {list(map(str, sys.path))!r}; import {confinement.__name__} as worker"
            self._process = subprocess.Popen(
                [sys.executable, "-c", f"{start}; worker.serve_spawned{shared}"],
                pass_fds=shared,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                process_group=0,
            )
            self._pid = self._process.pid
        theirs.close()
        os.close(watched)
        if not forks:
            self.connection.send(tuple(job))

    def result(self) -> Any:
        try:
            result, is_spent = self.connection.recv()
        except (EOFError, OSError):
            return self._cause_of_death(self.stop())
        if is_spent:
            self.stop()
        return result

    def stop(self) -> int:
        """Ends the worker and the programs that it started. Gives its exit code."""
        if not self.is_alive:
            return 0
        self.is_alive = False
        for kill in os.killpg, os.kill:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(self._pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if self._process:
            self._process.returncode = code
        self.connection.close()
        os.close(self._lifeline)
        return code

    def _cause_of_death(self, code: int) -> Failure:
        if code == confinement.COULD_NOT_START:
            raise CitedbError("a worker process could not start")
        if code == -signal.SIGALRM:
            return self._limits.out_of_time()
        if code == confinement.OUT_OF_MEMORY:
            return self._limits.out_of_memory()
        # A C library that is refused memory just gives up, by one of these signals.
        if code in (-signal.SIGABRT, -signal.SIGTRAP, -signal.SIGILL):
            return Failure(f"its reader gave up, most likely because {self._limits.out_of_memory().cause}")
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return Failure(
            f"the process that read it crashed ({how})",
            is_passing=code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGXFSZ),
        )
