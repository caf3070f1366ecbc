"""Fails if accuracy on a dev set has fallen: python -m benchmarks.floors FOLDER

The folder holds the corpus in data/ and the scorecard in tools/. Each floor is a little under the documented figure.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

# Task -> the files of its sets, and for each set the least value of each measure.
FLOORS: dict[str, tuple[str, dict[str, dict[str, float]]]] = {
    "references": ("references/dev/*.jsonl", {"pooled": {"whole": 83, "core": 95.5}}),
    "coreference": ("coreference/dev/*.jsonl*", {"citeseer-reasoning": {"pair_f1": 92}}),
    "documents": ("documents/dev", {"dev": {"references": 81}}),
    "people": ("people/dev/*.jsonl*", {"arnetminer": {"b3_f1": 88}}),
    "formats": ("formats/expected.jsonl", {"expected": {"passed": 100}}),
    "cases": ("cases/cases.jsonl", {"cases": {"passed": 90}}),
}


def shortfalls(folder: Path, task: str) -> list[str]:
    pattern, floors = FLOORS[task]
    command = [sys.executable, folder / "tools/scorecard.py", task, *sorted((folder / "data").glob(pattern))]
    *table, last = subprocess.check_output(list(map(str, command)), text=True).splitlines()
    print("\n".join([f"== {task}", *table]), flush=True)
    scores = json.loads(last)
    return [
        f"{task}, {name}: {measure} is {scores[name][measure]}, under {floor}"
        for name, measures in floors.items()
        for measure, floor in measures.items()
        if scores[name][measure] < floor
    ]


def main(folder: Path) -> None:
    with ThreadPoolExecutor(2) as pool:
        failures = [failure for found in pool.map(partial(shortfalls, folder), FLOORS) for failure in found]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
