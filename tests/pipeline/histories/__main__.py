"""Random histories of file operations, nights, decisions, undos and reprocesses, against a model of the rules.

python -m tests.pipeline.histories STEPS [SEED] [postgresql]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.conftest import empty_database

from .history import History

LENGTHS = 50, 50, 50, 50, 150, 150


def run_history(seed, steps, kind):
    """With an odd seed, the models make mistakes. Counts what was done."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "twin").mkdir()
        with empty_database(kind, folder) as db, empty_database(kind, folder / "twin") as twin:
            history = History(seed, folder, db, is_erratic=seed % 2 == 1)
            history.run(steps, twin)
    return history.counts


def main(steps, seed=0, kind="sqlite"):
    counts, done = Counter(), 0
    while done < steps:
        length = LENGTHS[seed % len(LENGTHS)]
        print(f"seed {seed}: {length} steps", flush=True)
        counts += run_history(seed, length, kind)
        seed, done = seed + 1, done + length
    print(f"{done} steps found nothing: {dict(counts.most_common())}")


if __name__ == "__main__":
    main(*map(int, filter(str.isdecimal, sys.argv[1:])), kind="postgresql" if "postgresql" in sys.argv else "sqlite")
