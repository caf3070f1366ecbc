"""Every command and API call on databases of several sizes: python -m benchmarks.timing CORPUS [SIZE...]

With POSTGRES_URL set to a server on which it may create databases, they are made there instead of in SQLite.
Workloads and SQLite databases are kept in the benchmark cache.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import orjson
from citedb.pipeline import api
from sqlalchemy import create_engine, make_url

from benchmarks import workload
from benchmarks.crfsuite_baseline import CACHE
from benchmarks.processes import CITEDB
from citedb.mining.catalogue import REPORTS
from citedb.store.address import url_of

SIZES = (10, 10_000, 100_000, 1_000_000)
NIGHT = 10_000


def workload_files(corpus: Path, size: int) -> tuple[Path, Path]:
    """`size` mentions, and one more night of the same literature."""
    first, night = CACHE / f"timing-{size}.jsonl", CACHE / f"timing-{size}-night.jsonl"
    if not night.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        lines = (orjson.dumps(row) + b"\n" for row in workload.rows(corpus, size + min(size, NIGHT), seed=7))
        with first.open("wb") as file:
            file.writelines(islice(lines, size))
        night.write_bytes(b"".join(lines))
    return first, night


def empty_database(size: int) -> str:
    if server := os.environ.get("POSTGRES_URL"):
        with create_engine(url_of(server), isolation_level="AUTOCOMMIT").connect() as connection:
            connection.exec_driver_sql(f"DROP DATABASE IF EXISTS citedb_timing_{size}")
            connection.exec_driver_sql(f"CREATE DATABASE citedb_timing_{size}")
        return make_url(server).set(database=f"citedb_timing_{size}").render_as_string(hide_password=False)
    for ending in ("", "-wal", "-shm"):
        (CACHE / f"timing-{size}.db{ending}").unlink(missing_ok=True)
    return str(CACHE / f"timing-{size}.db")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def timings(corpus: Path, size: int) -> Iterator[tuple[str, float]]:
    (first, night), db = workload_files(corpus, size), empty_database(size)
    environment = os.environ | {"CITEDB_DB": db, "CITEDB_FILES": str(CACHE / "timing.files")}

    def command(*arguments: object, repeats: int = 1) -> float:
        launch = [CITEDB, *map(str, arguments)]
        return seconds(partial(subprocess.run, launch, env=environment, stdout=subprocess.DEVNULL, check=True), repeats)

    yield "ingest", command("ingest", first)
    stages = api.status(db)["runs"][0]["report"]["seconds"]
    yield from ((f"  of which {stage}", value) for stage, value in stages.items())
    yield "ingest, one more night", command("ingest", night)
    yield "ingest, nothing new", command("ingest", first, night)
    top, *_, low = api.report("papers", db, limit=3000)
    words = " ".join(low["title"].split()[:3])
    for name, arguments in {
        "--help": ["--help"],
        "status": ["status"],
        "sql": ["sql", "SELECT title FROM papers ORDER BY n_citations DESC LIMIT 20"],
        "show, the most cited": ["show", top["id"]],
        "search, three words": ["search", "--", words],
        "search, a common word": ["search", "learning"],
        "export --search": ["export", "--search", words],
    }.items():
        yield name, command(*arguments, repeats=3)
    calls: dict[str, Callable[[], object]] = {
        "api.show": partial(api.show, top["id"], db),
        "api.search": partial(api.search, words, db),
        "api.report papers": partial(api.report, "papers", db),
    }
    for name, call in calls.items():
        yield name, seconds(call, 3)
    for name in REPORTS:
        yield f"report {name}", command("report", name, *(["--paper", low["id"]] if name == "suggest" else []))
    yield "export, everything", command("export", "--format", "bibtex")
    yield "explain", command("explain", top["id"], low["id"])
    yield "review --list", command("review", "--list")
    yield "correct", command("correct", low["id"], "year=1999")
    yield "undo", command("undo")
    yield "check", command("check")


def one_pdf(corpus: Path) -> None:
    """Beside the imports that no run can do without."""
    first, second, *_ = sorted((corpus / "documents/collection").glob("*.pdf"))

    def command(*arguments: object) -> float:
        return seconds(partial(subprocess.run, list(map(str, arguments)), stdout=subprocess.DEVNULL, check=True))

    rounds = []
    for _ in range(5):
        where = "--db", empty_database(1), "--set", f"files={CACHE / 'timing.files'}"
        imports = command(sys.executable, "-c", "import numba, scipy, sqlalchemy")
        rounds.append((imports, *(command(CITEDB, "ingest", pdf, *where) for pdf in (first, second))))
    imports, created, added = map(min, zip(*rounds, strict=True))
    print(f"one PDF: {created:.2f} s into a new database, {added:.2f} s into an old one; the imports {imports:.2f} s")


def main(corpus: Path, sizes: list[int]) -> None:
    one_pdf(corpus)
    for size in sizes or SIZES:
        print(f"{size:,} mentions, wall seconds")
        for name, value in timings(corpus, size):
            print(f"  {name:28}{value:9.3f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])))
