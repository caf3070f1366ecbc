"""Headers, the filter, contexts and the cost of `citedb extract`: python -m benchmarks.headers CORPUS [--learners]"""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import orjson
from rapidfuzz import fuzz

from benchmarks.processes import CITEDB, run
from citedb.records import as_record, family_name, year_of
from citedb.records.text import words
from training.filter import cross_validate, examples
from training.line_corpus.labelled import squashed
from training.line_corpus.published import may_train_on
from training.reference_corpus import rows

Row = dict[str, Any]

_PLAIN_TEXT = """
import sys, pypdfium2
for path in sys.argv[1:]:
    with pypdfium2.PdfDocument(path) as document:
        for page in document:
            page.get_textpage().get_text_range()
"""
# How alike two values must be, in percent, once case, accents, punctuation and spaces are gone.
_ALIKE = {"title": 95, "abstract": 90, "authors": 100, "affiliations": 85, "doi": 100, "year": 100}


def values(fields: Row) -> dict[str, list[str]]:
    """A name counts by the last word of its family name, as sources disagree about particles."""
    names = [word for name in fields.get("authors") or () for word in words(family_name(name))[-1:]]
    single = {key: [fields[key]] if fields.get(key) else [] for key in ("title", "abstract", "doi", "year")}
    return single | {"authors": names, "affiliations": fields.get("affiliations", [])}


def as_gold(header: Row) -> Row:
    authors = header.get("author", [])
    places = list({place["name"] for author in authors for place in author.get("affiliation", ())})
    year = year_of(as_record(header))
    return header | {"authors": authors, "affiliations": places, "doi": header.get("DOI"), "year": year}


def scores(pairs: list[tuple[Row, Row]]) -> str:
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for gold, row in pairs:
        hits["filter"] += gold["is_paper"] and row["is_paper"]
        totals["filter"] += gold["is_paper"] + row["is_paper"]
        given = values(as_gold(row["header"]))
        for field, wanted in values(gold).items():
            left = list(map(squashed, given[field]))
            totals[field] += len(wanted) + len(left) if wanted else 0
            for value in map(squashed, wanted):
                if match := next((other for other in left if fuzz.ratio(value, other) >= _ALIKE[field]), None):
                    left.remove(match)
                    hits[field] += 1
        if "cited_in_text" in gold:
            hits["with contexts"] += sum(bool(reference["contexts"]) for reference in row["references"])
            totals["with contexts"] += 2 * len(row["references"])
    lost = sum(gold["is_paper"] and not row["is_paper"] for gold, row in pairs)
    return "  ".join(
        [*(f"{name} {200 * hits[name] / total:.1f}" for name, total in (+totals).items()), f"papers lost {lost}"]
    )


def extracted(*folders: Path) -> tuple[list[tuple[Row, Row]], float]:
    gold = [row | {"path": folder / row["file"]} for folder in folders for row in rows(folder / "gold.jsonl")]
    output, seconds = run(
        CITEDB, "extract", "--format=jsonl", "--set=extract.ocr=false", *(row["path"] for row in gold)
    )
    return list(zip(gold, map(orjson.loads, output.splitlines()), strict=True)), seconds


def main(corpus: Path, compare_learners: bool) -> None:
    folder = corpus / "documents"
    # This first run also compiles whatever is not cached yet.
    print("collection:", scores(extracted(folder / "collection")[0]))
    pairs, seconds = extracted(folder / "dev", folder / "train")
    print("dev:", scores([pair for pair in pairs if pair[0]["path"].parent.name == "dev"]))
    unseen = [pair for pair in pairs if pair[0]["path"].parent.name == "train" and not may_train_on(pair[0])]
    print("train, without an open licence:", scores(unseen))
    _, floor = run(sys.executable, "-c", _PLAIN_TEXT, *(gold["path"] for gold, _ in pairs))
    print(f"{len(pairs)} files: {seconds:.1f} CPU-s, {seconds / floor:.1f} times pypdfium2's plain text ({floor:.1f})")
    for name, trial in cross_validate(list(examples(corpus))).items() if compare_learners else ():
        print(f"{name}: loses {trial.lost:.1%} of papers, keeps {trial.kept:.1%} of other documents")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--learners" in sys.argv)
