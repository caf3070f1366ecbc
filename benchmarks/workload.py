"""Labelled reference strings in any number: `python -m benchmarks.workload CORPUS 100000 > workload.jsonl`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import orjson

from citedb.records import Fields, Record, Span, as_record, loose, year_of
from training.edit_variants import mistype
from training.synthetic.damage import damaged
from training.synthetic.library import read_records
from training.synthetic.marks import without_marks
from training.synthetic.references import marked_reference
from training.synthetic.styles import Style, random_style

MENTIONS_OF_A_PAPER = 3
MENTIONS_OF_A_LIST = 30
MOST_MENTIONS = 10_000
_TAIL = 0.7


class Citation(NamedTuple):
    text: str
    spans: list[Span]
    source: int | None
    truth: Record
    """The record that was printed. Its `id` names the cluster."""


def printable_records(corpus: Path) -> list[Record]:
    """Every record, in a fixed random order."""
    return list(map(as_record, read_records(corpus, sys.maxsize, Random(0))))


def citations(records: Sequence[Record], size: int, seed: int = 0) -> Iterator[Citation]:
    """List by list, each in one style. No list cites a paper twice, so some citations of the top paper have none."""
    rng = Random(seed)
    papers = rng.sample(records, min(max(size // MENTIONS_OF_A_PAPER, 1), len(records)))
    lists: list[list[Record]] = [[] for _ in range(max(size // MENTIONS_OF_A_LIST, 1))]
    unlisted: list[Record] = []
    for paper, count in zip(papers, citation_counts(len(papers), size, seed), strict=True):
        for cited in rng.sample(lists, min(count, len(lists))):
            cited.append(paper)
        unlisted += [paper] * (count - len(lists))
    for source, cited in enumerate(lists):
        rng.shuffle(cited)
        style = _list_style(rng)
        for place, paper in enumerate(cited + unlisted[source :: len(lists)]):
            text, spans = without_marks(damaged(marked_reference(_miscited(loose(paper), rng), style, rng), rng))
            yield Citation(text, spans, source if place < len(cited) else None, paper)


def citation_counts(papers: int, size: int, seed: int) -> list[int]:
    """At least one each. The first paper has a tenth of all, and the rest fall off as a power of their rank."""
    top = min(max(size // 10, 1), MOST_MENTIONS)
    if papers == 1:
        return [size]
    weights = np.arange(2, papers + 1) ** -_TAIL
    counts = 1 + np.random.default_rng(seed).multinomial(size - top - (papers - 1), weights / weights.sum())
    return [top, *counts.tolist()]


def _list_style(rng: Random) -> Style:
    """The line on which a paper names its own journal is no style for a list."""
    while (style := random_style(rng)).family == "source_line":
        pass
    return style


def _miscited(paper: Fields, rng: Random) -> Fields:
    """The mistakes of the citing author, which come before those of printing and extraction."""
    draw = rng.random()
    if draw < 0.04:
        return paper | {"title": mistype(paper["title"], rng)}
    if draw < 0.06:
        return paper | {"title": paper["title"].partition(": ")[0]}
    if draw < 0.08 and "author" in paper:
        names = list(paper["author"])
        place = rng.randrange(len(names))
        names[place] = {part: mistype(text, rng) if part == "family" else text for part, text in names[place].items()}
        return paper | {"author": names}
    if draw < 0.09 and "container-title" in paper:
        return paper | {"container-title": mistype(paper["container-title"], rng)}
    if draw < 0.10:
        return paper | {"issued": {"date-parts": [[(year_of(as_record(paper)) or 2000) + rng.choice((-1, 1))]]}}
    field = rng.choice(("volume", "page")) if draw < 0.115 else ""
    if paper.get(field, "")[-1:].isdecimal():
        return paper | {field: paper[field][:-1] + str(rng.randrange(10))}
    if draw < 0.2:
        left_out = rng.choice(("page", "issue", "editor", "publisher", "DOI"))
        return {key: value for key, value in paper.items() if key != left_out or "author" not in paper}
    return paper


def rows(corpus: Path, size: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """As `citedb ingest` reads them, with the gold `cluster`."""
    for number, citation in enumerate(citations(printable_records(corpus), size, seed)):
        row = {"id": f"w:{number}", "text": citation.text, "cluster": citation.truth["id"]}
        yield row if citation.source is None else row | {"source": f"list:{citation.source}"}


if __name__ == "__main__":
    sys.stdout.buffer.writelines(orjson.dumps(row) + b"\n" for row in rows(Path(sys.argv[1]), int(sys.argv[2])))
