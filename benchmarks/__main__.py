"""Prints every figure of the docs: python -m benchmarks CORPUS [BENCHMARK...]"""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.crfsuite_baseline import CACHE
from benchmarks.processes import CITEDB

_PLAIN = "parsing names hyphens documents spans coreference retraining ablation edit_distance "
_PLAIN += "canonical ics entities suggestions"


def main(corpus: Path, chosen: list[str]) -> None:
    demo = CACHE / "demo.db"
    runs: dict[str, list[object]] = {
        **{name: [corpus] for name in _PLAIN.split()},
        "line_labels": [corpus, "--layouts"],
        "headers": [corpus, "--learners"],
        "methods": [corpus],
        "internals": [corpus],
        "formats": [],
        "encodings": [corpus],
        "increments": [corpus],
        "scale": [corpus, 100_000, 1_000_000],
        "timing": [corpus],
        "web": [demo, CACHE / "timing-1000000.db"],
    }
    if not (corpus / "references/dev").is_dir() or not set(chosen) <= runs.keys():
        sys.exit(f"Give a corpus folder as docs/credits.md describes it, and any of: {' '.join(runs)}")
    # This also compiles the kernels, which no benchmark should time.
    subprocess.run([CITEDB, "ingest", "fixtures", "--db", demo], stdout=subprocess.DEVNULL, check=True)
    for name in chosen or runs:
        print(f"== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, runs[name])]
        subprocess.run(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else ""), sys.argv[2:])
