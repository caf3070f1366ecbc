"""Accuracy of the span taggers on the dev sets: python -m benchmarks.spans CORPUS"""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.records import Span
from training.spans import Row, read_rows


def f1_by_label(gold: set[tuple[int, int, int, str]], found: set[tuple[int, int, int, str]]) -> dict[str, float]:
    hits, wanted, given = (Counter(item[-1] for item in items) for items in (gold & found, gold, found))
    scores = {label: 200 * hits[label] / (wanted[label] + given[label]) for label in sorted(wanted)}
    return scores | {"mean": mean(scores.values()), "pooled": 200 * hits.total() / (len(gold) + len(found))}


def span_f1(rows: Sequence[Row], found: Sequence[Sequence[Span]]) -> dict[str, float]:
    """A span is right only if both its ends are."""
    both = [row["spans"] for row in rows], found
    gold, given = (
        {(row, span[0], span[1], span[2]) for row, spans in enumerate(side) for span in spans} for side in both
    )
    return f1_by_label(gold, given)


def token_f1(rows: Sequence[Row], found: Sequence[Sequence[Span]]) -> dict[str, float]:
    """Over the words between spaces. Text in no span is `other`, and in Cora a venue is a note."""

    def labelled(side: Sequence[Sequence[Span]]) -> set[tuple[int, int, int, str]]:
        words = set()
        for number, (row, spans) in enumerate(zip(rows, side, strict=True)):
            for word in re.finditer(r"\S+", row["text"]):
                label = next((name for start, end, name in spans if start < word.end() and word.start() < end), "other")
                words.add((number, *word.span(), "note" if (label, row["source"]) == ("venue", "cora") else label))
        return words

    return f1_by_label(labelled([row["spans"] for row in rows]), labelled(found))


def show(name: str, scores: dict[str, float]) -> None:
    print(f"{name:16}", "  ".join(f"{label} {score:.1f}" for label, score in scores.items()))


def main(corpus: Path) -> None:
    headers = read_rows(corpus / "headers/dev")
    for source in "cora", "grobid":
        rows = [row for row in headers if row["source"] == source]
        show(f"{source} tokens", token_f1(rows, find_spans(shipped_tagger("header_spans"), [r["text"] for r in rows])))
    for name in "affiliations", "funding":
        rows = read_rows(corpus / name / "dev")
        show(name, span_f1(rows, find_spans(shipped_tagger(name), [row["text"] for row in rows])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
