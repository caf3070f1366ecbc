"""F1 of people whose family and given names are both right: `python -m benchmarks.names CORPUS`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from citedb.extract.front.byline_names import split_byline
from citedb.records import Name, loose
from citedb.records.names import split_names
from citedb.records.repair import repair
from citedb.records.text import fold
from training.reference_corpus import rows as rows_in

Row = dict[str, Any]


def people(names: Iterable[Name]) -> Counter[tuple[str, ...]]:
    """By their letters. Bodies are left out, as the data does not label them."""
    return Counter(
        tuple("".join(filter(str.isalpha, fold(repair(loose(name).get(part, ""))))) for part in ("family", "given"))
        for name in names
        if "family" in name
    )


def gold_names(row: Row) -> list[Name]:
    def words(part: str, start: int, end: int) -> str:
        return " ".join(row["text"][a:b] for a, b, label in row["names"] if label == part and start <= a < end)

    return [{"family": words("family", *span), "given": words("given", *span)} for span in row["people"]]


def f1(rows: Iterable[Row], split: Callable[[Row], list[Name]]) -> float:
    pairs = [(people(gold_names(row)), people(split(row))) for row in rows]
    return 200 * sum((gold & got).total() for gold, got in pairs) / sum(g.total() + p.total() for g, p in pairs)


def as_shipped(row: Row) -> list[Name]:
    """`extract` sends bylines to the tagger, and `parse` sends the lists of references to the rules."""
    return split_byline(row["text"]) if row["source"] == "grobid_header" else split_names(row["text"])


def main(corpus: Path) -> None:
    rows = list(rows_in(corpus / "names" / "dev.jsonl"))
    print(f"{'source':<18}{'people':>7}{'rules':>8}{'tagger':>8}{'shipped':>9}")
    for source in [*sorted({row["source"] for row in rows}), "all"]:
        own = [row for row in rows if source in (row["source"], "all")]
        rules, tagger = f1(own, lambda row: split_names(row["text"])), f1(own, lambda row: split_byline(row["text"]))
        count = sum(len(row["people"]) for row in own)
        print(f"{source:<18}{count:>7}{rules:>8.1f}{tagger:>8.1f}{f1(own, as_shipped):>9.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
