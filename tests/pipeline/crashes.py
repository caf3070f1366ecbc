"""Breaks runs at random moments, and compares what a rerun leaves with what an unbroken run does.

    python -m tests.pipeline.crashes KILLS [FULL_DISKS [postgresql]]

Runs are forked from a process that has everything loaded, so the moments fall in the work, not in the imports.
"""

import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack, contextmanager
from pathlib import Path

from citedb.pipeline import api
from sqlalchemy import create_engine

from citedb.errors import CitedbError
from citedb.store.address import url_of
from citedb.store.schema.migrate import migrate
from tests.conftest import empty_database
from tests.pipeline.library import FIXTURES, contents, write_list
from tests.spider.site import Repository, Site, page

RESTLESS = ("runs", "crawl_pages", "crawl_harvests")
REFUSED, FAULT = 1, 70


def forked(function):
    if pid := os.fork():
        return pid
    try:
        function()
        os._exit(0)
    except (CitedbError, OSError):
        os._exit(REFUSED)
    except BaseException:
        traceback.print_exc()
        os._exit(FAULT)


def status_of(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def serve(site):
    papers = sorted(FIXTURES.glob("*.pdf"))
    site["/"] = page(*(path.name for path in papers))
    for path in papers:
        site[f"/{path.name}"] = path.read_bytes()
    site["/oai"] = Repository({f"oai:x:{n}": ("2020-01-01", f"Survey of weir {n} on the Severn") for n in range(5)})
    site.serve_forever()


def old_format(settings):
    url = url_of(settings.db)
    migrate(create_engine(url), Path(url.database) if url.drivername == "sqlite" else None, "0001")


def jobs(inputs, seeds):
    """For each: what comes before, and the run that is broken."""

    def ingest(settings):
        api.ingest([FIXTURES, inputs], settings=settings)

    def ingest_in_parts(settings):
        ingest(settings.model_copy(update={"batch_mentions": 40}))

    return {
        "ingest": (None, ingest),
        "crawl": (None, lambda settings: api.crawl(seeds, settings=settings)),
        "reprocess": (ingest_in_parts, lambda settings: api.reprocess("extract", settings=settings)),
        "migration": (old_format, lambda settings: api.status(settings.db)),
    }


@contextmanager
def prepared(kind, before):
    with tempfile.TemporaryDirectory() as folder, empty_database(kind, Path(folder)) as db:
        values = {"db": db, "files": Path(folder, "files"), "batch_documents": 2}
        settings = api.load_settings(None, ["spider.delay_seconds=0"], values)
        if before:
            before(settings)
        yield settings


def is_sound(settings):
    try:
        return api.check(settings=settings) == []
    except CitedbError as error:
        return "no such database" in str(error) or "nothing has been ingested" in str(error)


def break_by_kill(run, seconds):
    pid = forked(run)
    time.sleep(seconds)
    os.kill(pid, signal.SIGKILL)
    return status_of(pid)


def break_by_full_disk(run, size):
    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        run()

    return status_of(forked(limited))


def main(kills, full_disks=0, kind="sqlite"):
    chance, broken = random.Random(0), {"kill": 0, "disk": 0}
    with ExitStack() as stack:
        inputs = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for night in range(6):
            write_list(inputs / f"{night}.jsonl", chance.sample(range(150), 60), night)
        site = Site()
        server = forked(lambda: serve(site))
        stack.callback(os.kill, server, signal.SIGKILL)
        work = jobs(inputs, [site.url("/"), site.url("/oai")])
        expected, seconds = {}, {}
        # The first run also loads the models, so it is timed again.
        for name, (before, run) in [("ingest", work["ingest"]), *work.items()]:
            with prepared(kind, before) as settings:
                start = time.monotonic()
                run(settings)
                seconds[name] = time.monotonic() - start
                expected[name] = contents(settings.db, but=RESTLESS)

        while broken["kill"] < kills or broken["disk"] < full_disks:
            how = "kill" if broken["kill"] < kills else "disk"
            name = list(work)[broken[how] % len(work)]
            before, run = work[name]
            with prepared(kind, before) as settings:
                if how == "kill":
                    status = break_by_kill(lambda: run(settings), chance.uniform(0, seconds[name]))  # noqa: B023
                else:
                    status = break_by_full_disk(lambda: run(settings), int(4096 * 250 ** chance.random()))  # noqa: B023
                assert status != FAULT, f"{name} ended in a traceback"
                if status == 0:
                    continue
                broken[how] += 1
                assert is_sound(settings), f"{name} left faults: {api.check(settings=settings)}"
                run(settings)
                found = contents(settings.db, but=RESTLESS)
                assert found == expected[name], f"{name}: {[t for t in found if found[t] != expected[name][t]]} differ"
    print(f"{broken['kill']} kills and {broken['disk']} full disks survived")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), *sys.argv[3:])
