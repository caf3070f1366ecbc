"""`citedb ingest` beside CRFsuite and Splink: `python -m benchmarks.scale CORPUS 100000 1000000`.

The peer runs at the first size only. An argument that is not a number is a file that benchmarks.workload wrote.
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import orjson
import psutil

from benchmarks.crfsuite_baseline import load_baseline
from benchmarks.processes import CITEDB, children_cpu
from citedb.coref.learning import cluster_scores

_INGEST = [CITEDB, "ingest"]
_WARM_UP = 3000


class Cost(NamedTuple):
    cpu: float
    wall: float
    gigabytes: float
    """The peak over all processes together, with shared pages counted once."""

    def __str__(self) -> str:
        return f"{self.cpu:7.1f} CPU s {self.wall:7.1f} s {self.gigabytes:5.2f} GB"


def measured(command: Sequence[object]) -> Cost:
    before, start, peak = children_cpu(), time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.25)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed with status {process.returncode}")
    return Cost(children_cpu() - before, time.perf_counter() - start, peak / 1e9)


def workload(corpus: Path, size: str, folder: Path) -> Path:
    if not size.isdecimal():
        return Path(size)
    with (folder / "workload.jsonl").open("wb") as out:
        subprocess.run([sys.executable, "-m", "benchmarks.workload", str(corpus), size], stdout=out, check=True)
    return folder / "workload.jsonl"


def compare(corpus: Path, size: str, with_peer: bool, folder: Path) -> None:
    source = workload(corpus, size, folder)
    with source.open("rb") as lines:
        gold = {row["id"]: row["cluster"] for row in map(orjson.loads, lines)}
    with source.open("rb") as lines:
        (folder / "warm.jsonl").write_bytes(b"".join(line for line, _ in zip(lines, range(_WARM_UP), strict=False)))
    measured([*_INGEST, folder / "warm.jsonl", "--db", folder / "warm.db"])
    ours = measured([*_INGEST, source, "--db", folder / "papers.db"])
    with closing(sqlite3.connect(folder / "papers.db")) as connection:
        paper = dict(connection.execute("SELECT external_id, paper_id FROM mentions"))
    clusters = list(gold.values())
    print(
        f"{len(gold):9,} citedb ingest     {ours}", cluster_scores(clusters, [paper[key] for key in gold]), flush=True
    )
    if with_peer:
        load_baseline(corpus)
        peer = measured([sys.executable, "-m", "benchmarks.splink_baseline", corpus, source, folder / "peer.json"])
        found = orjson.loads((folder / "peer.json").read_bytes())
        print(f"{len(gold):9,} CRFsuite + Splink {peer}", cluster_scores(clusters, found["clusters"]))
        print(f"the peer parsed for {found['parsing']:.1f} CPU s; citedb took {ours.cpu / peer.cpu:.2f} of its time")


def main(corpus: Path, sizes: Sequence[str]) -> None:
    for place, size in enumerate(sizes):
        with tempfile.TemporaryDirectory() as folder:
            compare(corpus, size, place == 0, Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["100000"])
