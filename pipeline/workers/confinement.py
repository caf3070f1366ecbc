"""The inside of a sandbox worker: it sheds what it inherited, sets its own limits and serves tasks."""

import contextlib
import fcntl
import gc
import os
import resource
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from citedb.errors import InputError, cause_of, is_passing

COULD_NOT_START, OUT_OF_MEMORY = 71, 72


class Failure(NamedTuple):
    """Why a task gave no result, in words for a user."""

    cause: str
    is_passing: bool = False


class Limits(NamedTuple):
    """The clock time of one task (0 for no limit), and the memory that a worker may add to what it started with."""

    seconds: float
    memory_mb: int

    def out_of_time(self) -> Failure:
        return Failure(f"it took longer than the limit of {self.seconds:g} seconds")

    def out_of_memory(self) -> Failure:
        return Failure(f"it needed more than the limit of {self.memory_mb} MB of memory")


def serve_forked(connection: Connection, lifeline: int, function: Callable[[Any], Any], limits: Limits) -> NoReturn:
    try:
        os.setpgid(0, 0)
        # The parent's objects must not be finalised here: they would roll back its transactions or delete its files.
        gc.freeze()
        _drop_descriptors(keep={connection.fileno(), lifeline})
        signal.set_wakeup_fd(-1)
        _die_with_parent(lifeline)
        _serve(connection, lifeline, function, limits)
    finally:
        os._exit(COULD_NOT_START)


def serve_spawned(descriptor: int, lifeline: int) -> NoReturn:
    try:
        _die_with_parent(lifeline)
        connection = Connection(descriptor)
        function, limits, prepare = connection.recv()
        if prepare:
            prepare()
        _serve(connection, lifeline, function, limits)
    except Exception:
        traceback.print_exc()
    os._exit(COULD_NOT_START)


def peak_mb() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if sys.platform == "darwin" else 10)


def _drop_descriptors(keep: set[int]) -> None:
    """Lets go of the parent's locks and connections. Their numbers stay taken, as its objects still hold them."""
    inherited = {int(entry.name) for entry in Path("/proc/self/fd").iterdir()}
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in inherited - keep - {nothing}:
        os.dup2(nothing, descriptor, inheritable=descriptor <= 2)


def _die_with_parent(lifeline: int) -> None:
    """Only the parent holds the pipe's other end. When that closes, the kernel kills this process group."""
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        if wait([lifeline], timeout=0):
            os._exit(0)


def _watch(lifeline: int, most_mb: int) -> None:
    """Stands in for the two guards that only Linux gives."""
    while not wait([lifeline], timeout=0.1):
        if peak_mb() > most_mb:
            os._exit(OUT_OF_MEMORY)
    os.killpg(0, signal.SIGKILL)


def _limit_memory(lifeline: int, megabytes: int) -> None:
    if sys.platform != "linux":
        threading.Thread(target=_watch, args=(lifeline, peak_mb() + megabytes), daemon=True).start()
        return
    wanted = _address_space() + (megabytes << 20)
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))


def _address_space() -> int:
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def _serve(connection: Connection, lifeline: int, function: Callable[[Any], Any], limits: Limits) -> NoReturn:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Left to its default, the alarm ends the process even inside C code that never returns.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _limit_memory(lifeline, limits.memory_mb)
    first_peak = peak_mb()
    with contextlib.suppress(BaseException):
        while True:
            task = connection.recv()
            signal.setitimer(signal.ITIMER_REAL, limits.seconds)
            result = _attempt(function, task)
            signal.setitimer(signal.ITIMER_REAL, 0)
            # A worker that has grown is replaced, so that the next task is not blamed for this one's memory.
            connection.send((result, peak_mb() - first_peak > limits.memory_mb / 4))
    os._exit(1)


def _attempt(function: Callable[[Any], Any], task: object) -> Any:
    try:
        return function(task)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except (InputError, OSError) as error:
        return Failure(cause_of(error), is_passing(error))
    except Exception as error:
        return Failure(f"a fault in citedb ({type(error).__name__}: {error})")
