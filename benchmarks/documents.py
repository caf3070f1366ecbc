"""References read from real PDFs, and the time that takes: python -m benchmarks.documents CORPUS"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import orjson
import pypdfium2
from rapidfuzz import fuzz

from benchmarks.processes import CITEDB, run
from citedb.records import Record, family_name, year_of
from citedb.records.text import words
from training.line_corpus.labelled import squashed
from training.reference_corpus import rows

Row = dict[str, Any]


def identifies(truth: Row, text: str, record: Record) -> bool:
    """Whether the parsed fields name the cited work: by title, else by volume and page, else by text."""
    surnames = [
        words(family_name(names[0]))[-1:] if names else [] for names in (truth.get("authors"), record.get("author"))
    ]
    author = bool(surnames[0]) and surnames[0] == surnames[1]
    year = "year" in truth and truth["year"] == year_of(record)
    if truth.get("title"):
        supported = author or year or not (surnames[0] or truth.get("year"))
        return supported and fuzz.ratio(squashed(truth["title"]), squashed(record.get("title"))) >= 95
    if truth.get("volume") and truth.get("first_page"):
        place = squashed(record.get("volume")), "".join(words(record.get("page", ""))[:1])
        return (author or year) and place == (squashed(truth["volume"]), squashed(truth["first_page"]))
    return (author and year) or fuzz.ratio(squashed(truth.get("text")), squashed(text)) >= 85


def matched(truths: list[Row], found: list[Row]) -> int:
    free = dict(enumerate(found))
    for truth in truths:
        free.pop(next((n for n, got in free.items() if identifies(truth, got["text"], got["record"])), -1), None)
    return len(found) - len(free)


def group_of(row: Row) -> str:
    if row["source"].startswith("exciteproject"):
        return "social science archive"
    return "authors' LaTeX" if row["source"].startswith("blei-lab") else "publishers"


def run_extract(files: list[Path]) -> tuple[list[Row], float]:
    """The command's rows, and the CPU time of it and its workers."""
    output, seconds = run(CITEDB, "extract", *files, "--format", "jsonl")
    return [orjson.loads(line) for line in output.splitlines()], seconds


def plain_text_seconds(files: list[Path]) -> float:
    start = time.process_time()
    for path in files:
        with pypdfium2.PdfDocument(path) as document:
            for page in document:
                page.get_textpage().get_text_range()
    return time.process_time() - start


def main(corpus: Path) -> None:
    folders = [corpus / "documents" / split for split in ("dev", "train")]
    files = [path for folder in folders for path in sorted(folder.glob("*.pdf"))]
    run_extract(files[:8])
    extracted, seconds = run_extract(files)
    found = {Path(row["file"]).name: row["references"] for row in extracted}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows(folders[0] / "gold.jsonl"):
        if "references" in row:
            truths, got = row["references"], found[row["file"]]
            for group in ("all", group_of(row)):
                counts[group].update(papers=1, true=len(truths), found=len(got), right=matched(truths, got))
    for group, count in counts.items():
        f1 = 200 * count["right"] / (count["true"] + count["found"])
        print(f"{group:24} {count['papers']:3} papers {count['true']:5} references  F1 {f1:.1f}")
    floor = plain_text_seconds(files)
    print(f"{len(files)} files: {seconds:.1f} CPU-seconds, {seconds / floor:.1f} times plain text ({floor:.1f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
