"""Fails if accuracy on a dev set has fallen: python -m benchmarks.floors FOLDER

The folder holds the corpus in data/ and its scoring script in tools/. Floors are a little under the docs' figures.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from citedb.pipeline import api

# Task -> the files of its sets, and for each set the least value of each measure.
FLOORS: dict[str, tuple[str, dict[str, dict[str, float]]]] = {
    "coreference": (
        "coreference/dev/*.jsonl*",
        {
            "citeseer-reasoning": {"pair_f1": 97.5, "exact": 95},
            "cora-1295": {"pair_f1": 88},
            "cora-kibl": {"pair_f1": 99.3, "exact": 86},
            "crossref-styles": {"pair_f1": 98},
            "dblp-acm": {"pair_f1": 97.8},
            "dblp-scholar": {"pair_f1": 94.3},
            "pmc-doi": {"pair_f1": 99.6},
            "review-diabetes": {"pair_f1": 99.7},
            "review-stroke": {"pair_f1": 99.5},
            "wos-cited": {"pair_f1": 98.5},
        },
    ),
    "references": ("references/dev/*.jsonl", {"pooled": {"whole": 89, "core": 97}}),
    "documents": (
        "documents/dev",
        {"dev": {"references": 95.5, "title": 96, "authors": 98, "abstract": 95, "filter": 98}},
    ),
    "institutions": ("institutions/dev/*.jsonl*", {"s2aff": {"pair_f1": 93.5, "precision": 96, "country": 95.5}}),
    "people": ("people/dev/*.jsonl*", {"arnetminer": {"b3_f1": 90.5}, "scopus-ids": {"b3_f1": 98.3}}),
    "venues": ("venues/dev/*.jsonl*", {"issn": {"pair_f1": 97.8}}),
    "twins": ("twins/[ps]*", {"pooled": {"excess": 2, "shortfall": 1}}),
    "checks": ("faults/checks.jsonl", {"checks": {"passed": 100}}),
    "formats": ("formats/expected.jsonl", {}),
    "exports": ("exports/expected.jsonl", {"expected": {"passed": 100}}),
    "cases": ("cases/cases.jsonl", {"cases": {"passed": 100}}),
}
_ERRORS = "excess", "shortfall"
"""Of these, the greatest value is given."""
_COUNTED_BY_LINE = "scopus-cited.ris", 803
"""The corpus expects its 795 lines of references, but some lines hold two. Every other file of formats must pass."""
CITATIONS_WITHIN_THE_COLLECTION = 65


def shortfalls(folder: Path, task: str) -> list[str]:
    pattern, floors = FLOORS[task]
    command = [sys.executable, folder / "tools/scorecard.py", task, *sorted((folder / "data").glob(pattern))]
    *table, last = subprocess.check_output(list(map(str, command)), text=True).splitlines()
    print("\n".join([f"== {task}", *table]), flush=True)
    scores = json.loads(last)
    if task == "formats":
        return format_shortfalls(folder, scores["expected"]["failed"])
    return [
        f"{task}, {name}: {measure} is {scores[name][measure]}, past {floor}"
        for name, measures in floors.items()
        for measure, floor in measures.items()
        if (scores[name][measure] > floor if measure in _ERRORS else scores[name][measure] < floor)
    ]


def format_shortfalls(folder: Path, failed: list[str]) -> list[str]:
    name, count = _COUNTED_BY_LINE
    with tempfile.TemporaryDirectory() as scratch:
        api.ingest(folder / "data/formats" / name, db := Path(scratch, "papers.db"))
        is_whole = len(api.sql("SELECT 1 FROM mentions WHERE kind = 'reference'", db)) == count
    return [f"formats: {file} is misread" for file in {*failed, name} - ({name} if is_whole else set())]


def collection_shortfalls(folder: Path) -> list[str]:
    """Headers, references and matching together: papers that cite one another must be found to."""
    with tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch, "papers.db")
        api.ingest((folder / "data/documents/collection").glob("*.pdf"), db)
        found = len(api.sql("SELECT 1 FROM citations JOIN documents ON paper_id = cited_id", db))
    print(f"== collection\n{found} citations among its own papers")
    return [] if found >= CITATIONS_WITHIN_THE_COLLECTION else [f"collection: only {found} citations among its papers"]


def main(folder: Path) -> None:
    with ThreadPoolExecutor(2) as pool:
        failures = [failure for found in pool.map(partial(shortfalls, folder), FLOORS) for failure in found]
    failures += collection_shortfalls(folder)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
