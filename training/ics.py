"""Trains the potentials by which ICS weighs a parse's probability against its agreement with other mentions."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.workload import citations, printable_records
from citedb.models import MODELS
from citedb.records import Record
from citedb.refine.ics import AGREEMENT_FEATURES, FEATURES, candidate_parses, parse_features
from citedb.refine.readings import Reading
from citedb.segment.labels import Example
from citedb.segment.parser import Parser
from training.canonical import parser_in
from training.choices import Choice, fit_choices
from training.record_corpus import record_parts
from training.reference_corpus import rows, wrong_fields

_MENTIONS = 50_000
_MOST_OF_A_PAPER = 10
_CORE = {"author", "title", "venue", "year", "volume", "pages"}


class Labelled(NamedTuple):
    """Mentions of one paper as the parser reads them, and their true spans."""

    readings: list[Reading]
    examples: list[Example]


def labelled_papers(labelled_rows: Sequence[dict[str, Any]], parser: Parser) -> list[Labelled]:
    """From rows with `text`, `spans` and `cluster`. A repeated text is left out."""
    parses = parser.parse([row["text"] for row in labelled_rows])
    papers: dict[str, dict[str, tuple[Reading, Example]]] = defaultdict(dict)
    for place, (row, spans) in enumerate(zip(labelled_rows, parses.best_spans(), strict=True)):
        reading = Reading("reference", row["text"], spans, parses.record(place), float(parses.confidence[place]))
        papers[row["cluster"]].setdefault(row["text"], (reading, Example(row["text"], row["spans"])))
    return [Labelled(*map(list, zip(*paper.values(), strict=True))) for paper in papers.values()]


def generated_rows(records: Sequence[Record], mentions: int) -> list[dict[str, Any]]:
    return [{"text": c.text, "spans": c.spans, "cluster": c.truth["id"]} for c in citations(records, mentions)]


def real_sets(corpus: Path, split: str) -> dict[str, list[dict[str, Any]]]:
    """The coreference sets that have labelled spans."""
    sets = {path.stem: list(rows(path)) for path in sorted((corpus / "coreference" / split).glob("*.jsonl"))}
    return {name: found for name, found in sets.items() if "spans" in found[0]}


def choices(papers: Iterable[Labelled], parser: Parser, is_clean: bool) -> Iterator[Choice]:
    """Real labels are noisy, so they count only by core fields, and only when a candidate gets all those right."""
    kept = [Labelled(paper.readings[:_MOST_OF_A_PAPER], paper.examples) for paper in papers]
    doubts = candidate_parses([paper.readings for paper in kept], parser)
    if not doubts:
        return
    features, offsets = parse_features(doubts)
    for doubt, own in zip(doubts, np.split(features, offsets[1:-1]), strict=True):
        wrong = [wrong_fields(kept[doubt.paper].examples[doubt.member], spans) for spans in doubt.parses]
        errors = [len(fields if is_clean else fields & _CORE) for fields in wrong]
        if min(errors) < max(errors) and (is_clean or min(errors) == 0):
            yield Choice(own.tolist(), [count == min(errors) for count in errors])


def train(corpus: Path, out: Path) -> None:
    parser = parser_in(out)
    generated = generated_rows(record_parts(printable_records(corpus))["train"], _MENTIONS)
    examples = list(choices(labelled_papers(generated, parser), parser, is_clean=True))
    for found in real_sets(corpus, "train").values():
        examples += 2 * list(choices(labelled_papers(found, parser), parser, is_clean=False))
    prior = np.zeros(FEATURES)
    prior[AGREEMENT_FEATURES] = 1.0
    np.savez(out / "ics.npz", weights=fit_choices(examples, prior, l2=10.0, least=0.0))


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
