"""What failed for a passing reason is tried again, in archives too, and a run that ends early leaves nothing about."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.workers.scratch import scratch_folder

from citedb.store.files import kept_path
from tests.pipeline.library import FIXTURES, citedb, column, write_list

PAPER = FIXTURES / "varga-2019.pdf"


def archive(name, *paths):
    Path(name).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as packed:
        for path in paths:
            packed.write(path, path.name)
    return Path(name)


def night(*overrides, db="citedb.db"):
    return api.nightly(settings=api.load_settings(None, overrides, {"sources": ["in"], "db": db}))


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_night_tries_again_once_a_limit_is_raised(db, is_packed):
    Path("in").mkdir()
    archive("in/all.zip", PAPER) if is_packed else Path("in/a.pdf").write_bytes(PAPER.read_bytes())
    assert [len(night("extract.max_seconds=1e-4", db=db).failed) for _ in range(2)] == [1, 0]
    assert night(db=db).new_mentions == 9
    assert column(db, "SELECT status FROM documents WHERE status <> 'archive'") == ["paper"]


def test_a_member_that_met_a_full_disk_is_read_the_next_night():
    listed = write_list("a.jsonl", range(3))
    listed.write_text(listed.read_text() + " \n" * 3_000_000)
    archive("in/all.zip", listed, write_list("b.jsonl", [7]))
    api.ingest(write_list("warm.jsonl", [9]))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))

    run = citedb("nightly", "--set", "sources=in", "--set", "extract.archive_max_ratio=9999", preexec_fn=limit)
    assert (run.returncode, "a.jsonl: it cannot be unpacked" in run.stdout) == (3, True)
    assert night("extract.archive_max_ratio=9999").new_mentions == 3


def test_remove_force_and_reprocess_reach_the_members_of_an_archive(db):
    path = archive("all.zip", PAPER, FIXTURES / "invoice.pdf", write_list("a.jsonl", range(3)))
    api.ingest(path, db, settings=api.load_settings(None, ["extract.max_seconds=1e-4"]))
    assert api.reprocess("extract", [path], db, failed=True).new_mentions == 9
    api.ingest(path, db, force_paper=True)
    assert api.show("all.zip!invoice.pdf", db)["status"] == "paper"
    mentions = api.status(db)["mentions"]
    api.remove("all.zip!a.jsonl", db)
    assert api.status(db)["mentions"] == mentions - 3
    api.remove("all.zip", db)
    assert api.status(db)["mentions"] == 0
    api.undo(db=db)
    assert (api.status(db)["mentions"], api.check(db)) == (mentions - 3, [])


def test_a_list_in_an_archive_counts_once_when_the_archive_is_renamed_and_changed():
    api.ingest(first := archive("monday.zip", write_list("a.jsonl", range(4))))
    first.unlink()
    api.ingest(archive("tuesday.zip", write_list("a.jsonl", range(5))))
    assert api.status()["citations"] == 5


def test_the_failures_of_a_killed_run_are_kept_and_reported_again():
    write_list("in/b.jsonl", range(2))
    write_list("in/c.jsonl", range(2, 4))
    Path("in/a.pdf").touch()
    script = """
import os, signal
from citedb.pipeline import api

class Killing(api.Progress):
    def show(self, doing, done=0, total=None):
        if doing.startswith("Segmenting") and api.status()["mentions"]:
            os.kill(os.getpid(), signal.SIGKILL)

api.nightly(settings=api.Settings(sources=["in"], batch_documents=1), progress=Killing())
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    (run,) = api.sql("SELECT status, report FROM runs")
    assert (run["status"], len(json.loads(run["report"])["failed"])) == ("interrupted", 1)
    assert [len(night().failed) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("is_packed", [False, True])
def test_ingest_mends_a_lost_copy_and_reprocess_does_not_blame_the_original(is_packed):
    listed = write_list("a.jsonl", range(2))
    path = archive("all.zip", listed) if is_packed else listed
    api.ingest(path)
    copy = kept_path(Path("citedb.db.files"), api.show("d1")["sha256"])
    copy.unlink()
    assert all("its copy" in remark.reason for remark in api.reprocess("extract").failed)
    api.ingest(path)
    assert copy.read_bytes() == listed.read_bytes()


def test_the_copies_are_found_from_any_folder(db, monkeypatch):
    api.ingest(write_list("a.jsonl", range(2)), db)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    api.ingest(write_list("b.jsonl", range(2, 4)), db)
    assert (api.check(db), list(Path().iterdir())) == ([], [Path("b.jsonl")])


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_scratch_files_are_cleared_by_their_run_or_the_next(ending, monkeypatch):
    scratch = Path("scratch").absolute()
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    command = [Path(sys.executable).with_name("citedb"), "ingest", archive("all.zip", PAPER)]
    with scratch_folder() as in_use, subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as run:
        while run.poll() is None and not any(PAPER.name in files for _, _, files in os.walk(scratch)):
            time.sleep(0.01)
        run.send_signal(ending)
        assert run.wait() != 0
        assert (list(scratch.iterdir()) == [in_use]) == (ending == signal.SIGTERM)
        api.ingest("all.zip")
        assert list(scratch.iterdir()) == [in_use]
