import os
import signal
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.workers.extraction import Task
from citedb.pipeline.workers.pools import workers_for
from distributed import LocalCluster

from tests.extract.printed import write_paper
from tests.pipeline.library import FIXTURES, contents, write_list
from tests.test_models import parser_without_venues


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("dask"))
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", local_directory=folder
    ) as running:
        yield running


def die_once(task):
    marker, number = task
    if number == 3 and not Path(marker).exists():
        Path(marker).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_a_cluster_gives_the_same_database_as_one_process_even_if_a_worker_is_killed(cluster):
    inputs = [FIXTURES, write_list("a.jsonl", range(30)), write_list("b.jsonl", range(20, 50), 1)]

    class Killing(api.Progress):
        killed = False

        def show(self, doing, done=0, total=None):
            if doing.startswith("Segmenting") and not self.killed:
                self.killed = True
                os.kill(cluster.workers[0].pid, signal.SIGKILL)

    progress = Killing()
    api.ingest(inputs, settings=api.Settings(db="local.db", workers=1))
    api.ingest(inputs, settings=api.Settings(db="dask.db", scheduler=cluster.scheduler_address), progress=progress)
    assert progress.killed
    assert contents("dask.db") == contents("local.db")


@pytest.mark.parametrize("where", ["processes", "cluster"])
def test_the_task_of_a_killed_worker_is_run_again(where, request, tmp_path):
    scheduler = request.getfixturevalue("cluster").scheduler_address if where == "cluster" else None
    with workers_for(api.Settings(scheduler=scheduler, workers=2)) as workers:
        assert list(workers.map(die_once, [(tmp_path / "died", n) for n in range(6)])) == [0, 1, 4, 9, 16, 25]
    assert (tmp_path / "died").exists()


def test_a_cluster_reads_headers_with_the_chosen_parser(cluster, tmp_path):
    paper = write_paper(tmp_path / "a.pdf")
    for model, venue in ((None, "Journal of Coastal Ecology"), (parser_without_venues(tmp_path), None)):
        with workers_for(api.Settings(scheduler=cluster.scheduler_address, segment={"model": model})) as workers:
            (found,) = workers.extract([Task(paper, False, None)])
        assert (found.status, found.header.get("container-title")) == ("paper", venue)
