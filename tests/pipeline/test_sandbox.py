import fcntl
import os
import re
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from citedb.pipeline.workers import sandbox
from citedb.pipeline.workers.confinement import Failure, Limits
from citedb.pipeline.workers.sandbox import run_isolated

from citedb.errors import CitedbError
from tests.pipeline import misbehaving

LIMITS = Limits(seconds=30, memory_mb=200)


@pytest.fixture(params=["fork", "spawn"], autouse=True)
def start_method(request, monkeypatch):
    monkeypatch.setattr(sandbox, "_can_fork", lambda: request.param == "fork")
    return request.param


def test_results_come_in_task_order_from_few_processes():
    results = list(run_isolated(misbehaving.nap, [0.2, *[0] * 50], 2, LIMITS))
    assert [seconds for seconds, _ in results] == [0.2, *[0] * 50]
    assert len({pid for _, pid in results} - {os.getpid()}) == 2


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("hang", "longer than the limit of 1.5 seconds"),
        ("crash", r"crashed \(Segmentation fault"),
        ("abort", "most likely .* 200 MB of memory"),
        ("exit", r"crashed \(exit status 3"),
        ("grow", "limit of 200 MB of memory"),
        ("refuse", "^it is empty$"),
        ("raise", "a fault in citedb .*KeyError"),
    ],
)
def test_a_bad_task_costs_only_itself(task, cause):
    limits = LIMITS._replace(seconds=1.5) if task == "hang" else LIMITS
    first, failure, last = run_isolated(misbehaving.act, ["a", task, "b"], 1, limits)
    assert (first, last) == ("a", "b")
    assert isinstance(failure, Failure)
    assert re.search(cause, failure.cause)


def test_preparing_does_not_count_as_a_hang():
    assert list(run_isolated(abs, [-1], 1, Limits(0.4, 200), misbehaving.prepare_slowly)) == [1]


def test_a_fault_in_preparing_stops_the_run():
    with pytest.raises((CitedbError, KeyError)):
        list(run_isolated(abs, [-1], 1, LIMITS, misbehaving.prepare_badly))


def test_look_ahead_is_bounded_and_closing_ends_the_workers():
    taken = count()
    results = run_isolated(misbehaving.nap, (0 if number else 0.5 for number in taken), 2, LIMITS)
    _, pid = next(results)
    results.close()
    assert next(taken) < 100
    assert not is_running(pid)


def test_workers_keep_no_lock_of_their_parent(tmp_path):
    with (tmp_path / "lock").open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        results = run_isolated(misbehaving.nap, [0, 20], 1, LIMITS)
        _, pid = next(results)
    with (tmp_path / "lock").open("w") as again:
        fcntl.flock(again, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert is_running(pid)
    results.close()


def test_a_busy_worker_and_its_program_die_with_a_killed_parent(tmp_path, start_method):
    script = f"""
from citedb.pipeline.workers import sandbox
from tests.pipeline.misbehaving import hang_with_program
sandbox._can_fork = lambda: {start_method == "fork"}
list(sandbox.run_isolated(hang_with_program, [{str(tmp_path / "pids")!r}], 1, sandbox.Limits(100, 200)))
"""
    parent = subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert eventually((tmp_path / "pids").exists)
    parent.send_signal(signal.SIGKILL)
    parent.wait()
    pids = (tmp_path / "pids").read_text().split()
    assert eventually(lambda: not any(map(is_running, pids)))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
