"""Canonical records against the true records of a generated workload, beside simpler ways to make them."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import orjson

from benchmarks.workload import printable_records
from citedb.records import Record, as_record, full_name, year_of
from citedb.records.text import letters, words
from citedb.refine.canonical import Witness, canonical_record
from citedb.segment.parser import load_parser
from training.canonical import Paper, cited_papers
from training.record_corpus import record_parts

MENTIONS = 30_000

MEASURES: dict[str, Callable[[Record], object]] = {
    "title": lambda record: words(record.get("title", "")),
    "authors": lambda record: [letters(full_name(name)) for name in record.get("author", [])],
    "venue": lambda record: words(record.get("container-title", "")),
    "year": year_of,
    "volume": lambda record: letters(record.get("volume", "")),
    "pages": lambda record: words(record.get("page", "")),
}
"""A field is right if its words are the true record's, or if both lack it."""


def longest_mention(witnesses: Sequence[Witness]) -> Record:
    return max((witness.record for witness in witnesses), key=lambda record: len(orjson.dumps(record)))


def plain_vote(witnesses: Sequence[Witness]) -> Record:
    """Each field's commonest value, and the longest of equals."""
    counts = Counter((field, orjson.dumps(value)) for witness in witnesses for field, value in witness.record.items())
    rising = sorted(counts, key=lambda item: (counts[item], len(item[1])))
    return as_record({field: orjson.loads(value) for field, value in dict(rising).items()})


def right_fields(record: Record, truth: Record) -> list[bool]:
    return [measure(record) == measure(truth) for measure in MEASURES.values()]


def best_mention(paper: Paper) -> Record:
    """Chosen with the true record in hand."""
    records = (witness.record for witness in paper.witnesses)
    return max(records, key=lambda record: (sum(right_fields(record, paper.truth)), _exact(record, paper.truth)))


def report(papers: Sequence[Paper], name: str, make: Callable[[Paper], Record]) -> None:
    start = time.process_time()
    records = [make(paper) for paper in papers]
    cost = (time.process_time() - start) / sum(len(paper.witnesses) for paper in papers)
    marks = []
    for record, (truth, _) in zip(records, papers, strict=True):
        right = right_fields(record, truth)
        marks.append([*right, all(right), _exact(record, truth)])
    print(f"{name:16}", *(f"{100 * sum(column) / len(papers):8.1f}" for column in zip(*marks, strict=True)), end="")
    print(f" {cost * 1e6:8.0f}")


def compare(papers: Sequence[Paper]) -> None:
    print(f"{len(papers):,} papers with two or more mentions: % right, and CPU microseconds a mention")
    print(" " * 16, *(f"{name:>8}" for name in (*MEASURES, "all six", "case too", "time")))
    report(papers, "longest mention", lambda paper: longest_mention(paper.witnesses))
    report(papers, "plain vote", lambda paper: plain_vote(paper.witnesses))
    report(papers, "best mention", best_mention)
    report(papers, "citedb", lambda paper: canonical_record(paper.witnesses))


def _exact(record: Record, truth: Record) -> bool:
    """The title with its case, accents and punctuation."""
    return bool(record.get("title") == truth["title"])


if __name__ == "__main__":
    compare(cited_papers(record_parts(printable_records(Path(sys.argv[1])))["test"], MENTIONS, load_parser(None)))
