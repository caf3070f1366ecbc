import json
import shlex
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb.store.database import writing
from tests.pipeline.library import FIXTURES, citedb, column, contents, write_list
from tests.spider.site import Repository, Site, page

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
RESTLESS = ("runs", "crawl_pages", "crawl_harvests")


def test_three_nights_with_a_correction_and_a_reprocess(db):
    records = {"oai:x:1": ("2020-01-01", "Weirs of the Severn"), "oai:x:2": ("2020-01-01", "A census of eel traps")}
    write_list("inbox/a.jsonl", range(3))
    Path("inbox/empty.pdf").touch()
    with Site() as site:
        site["/"] = page("varga.pdf", "gone.pdf")
        site["/varga.pdf"] = (FIXTURES / "varga-2019.pdf").read_bytes()
        site["/oai"] = Repository(records)
        sources = ["inbox", site.url("/"), site.url("/oai")]
        settings = api.load_settings(None, ["spider.delay_seconds=0"], {"db": db, "sources": sources})

        first = api.nightly(settings=settings)
        assert [Path(remark.uri).name for remark in first.failed + first.dead_links] == ["empty.pdf", "gone.pdf"]
        assert first.seconds.keys() >= {"spider", "extract", "segment", "store"}
        own = api.show(site.url("/varga.pdf"), db)["paper_id"]
        api.correct(own, {"venue": "Archive Notes"}, db)

        before = contents(db, but=RESTLESS)
        site.forget()
        assert api.nightly(settings=settings).failed == []
        assert contents(db, but=RESTLESS) == before
        assert "/varga.pdf" not in site.served

        site["/"] = page("varga.pdf", "okafor.pdf")
        site["/okafor.pdf"] = (FIXTURES / "okafor-2021.pdf").read_bytes()
        records |= {"oai:x:1": ("2020-06-02", "Weirs of the Severn."), "oai:x:2": ("2020-06-02", None)}
        api.nightly(settings=settings)
    api.reprocess("extract", db=db)
    shown = api.show(own, db)
    assert (shown["venue"], shown["n_citations"]) == ("Archive Notes", 1)
    assert column(db, "SELECT external_id FROM mentions WHERE external_id LIKE 'oai%' AND NOT superseded") == [
        "oai:x:1"
    ]
    reports = [json.loads(report) for report in column(db, "SELECT report FROM runs ORDER BY id")]
    assert [report["documents"].get("new", 0) for report in reports] == [3, 0, 2, 0]
    assert api.check(db) == []


def test_a_second_writer_is_told_why_it_is_refused():
    write_list("a.jsonl", range(2))
    with writing("citedb.db"):
        run = citedb("ingest", "a.jsonl")
        assert citedb("status").returncode == 0
    assert run.returncode == 1
    assert (
        run.stderr == "citedb: citedb.db: another citedb run is writing to this database; try again when it has ended\n"
    )


def scheduled_command(name):
    if name == "crontab":
        (job,) = [line for line in (EXAMPLES / name).read_text().splitlines() if line[:1].isdigit()]
        return job.split(maxsplit=5)[5]
    unit = ConfigParser()
    unit.read(EXAMPLES / name)
    return shlex.join(shlex.split(unit["Service"]["ExecStart"]))


def installed_here(text):
    return text.replace("/srv/citedb/.venv/bin", str(Path(sys.executable).parent)).replace(
        "/srv/citedb", str(Path.cwd())
    )


@pytest.mark.parametrize("example", ["crontab", "citedb.service"])
def test_the_scheduled_commands_run_from_anywhere_with_a_bare_environment(example):
    write_list("inbox/a.jsonl", range(3))
    Path("config.yaml").write_text("db: papers.db\nsources: [inbox]\n")
    command = ["/bin/sh", "-c", installed_here(scheduled_command(example))]
    run = subprocess.run(command, cwd="/", env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True, check=True)
    log = run.stdout + run.stderr + "".join(path.read_text() for path in Path().glob("*.log"))
    assert "Documents: 1 new" in log
    assert "\x1b" not in log
    assert api.status("papers.db")["papers"] == 3


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units():
    units = [Path(name).absolute() for name in ("citedb.service", "citedb.timer")]
    for unit in units:
        unit.write_text(installed_here((EXAMPLES / unit.name).read_text()))
    run = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True, check=True)
    assert "citedb." not in run.stderr
