"""Rebuilds every shipped model in place: python -m training CORPUS [TRAINER...]"""

import os
import subprocess
import sys
from pathlib import Path

TRAINERS = (
    "hyphens",
    "spans",
    "names",
    "references",
    "edit_distance",
    "canonical",
    "ics",
    "coreference",
    "venues",
    "institutions",
    "people",
    "lines",
    "headers",
    "filter",
)
"""Each may use the models before it, so each runs in a process of its own, which loads them afresh."""


def main(corpus: Path, chosen: list[str]) -> None:
    if not (corpus / "references/train").is_dir() or not set(chosen) <= set(TRAINERS):
        sys.exit(f"Give a corpus folder as docs/credits.md describes it, and any of: {' '.join(TRAINERS)}")
    for trainer in (name for name in TRAINERS if name in chosen or not chosen):
        print(f"== {trainer}", flush=True)
        command = [sys.executable, "-m", f"training.{trainer}", str(corpus)]
        subprocess.run(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else ""), sys.argv[2:])
