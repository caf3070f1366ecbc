"""Field errors before and after ICS, and the cost of refinement, when the clusters are the true ones."""

import gc
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.workload import printable_records
from citedb.refine.canonical import Witness, canonical_record
from citedb.refine.ics import revise
from citedb.refine.readings import suspects
from citedb.segment.labels import Example
from citedb.segment.parser import load_parser
from training.ics import generated_rows, labelled_papers, real_sets
from training.record_corpus import record_parts
from training.reference_corpus import wrong_fields

FIELDS = {"author", "title", "venue", "year"}
MENTIONS = 30_000


def report(name: str, rows: Sequence[dict[str, Any]]) -> None:
    parser = load_parser(None)
    papers = [paper.readings for paper in labelled_papers(rows, parser)]
    gc.freeze()
    start = time.process_time()
    revisions = revise(papers, parser)
    middle = time.process_time()
    for readings in papers:
        canonical_record([Witness(reading.kind, reading.record, reading.confidence) for reading in readings])
    costs = [1e6 * seconds / len(rows) for seconds in (middle - start, time.process_time() - middle)]
    alone = {reading.text: reading.spans or [] for readings in papers for reading in readings}
    joint = alone | {papers[revision.paper][revision.member].text: revision.spans for revision in revisions}
    sizes = Counter(row["cluster"] for row in rows)
    examples = [Example(row["text"], row["spans"]) for row in rows if sizes[row["cluster"]] > 1]
    before, after = (
        sum(len(wrong_fields(example, spans[example.text]) & FIELDS) for example in examples)
        for spans in (alone, joint)
    )
    share = sum(len(suspects(readings)) for readings in papers) / len(rows)
    print(
        f"{name:22}errors {before:5} -> {after:5}, cut {1 - after / before:4.0%}; decoded again {share:4.0%}; "
        f"CPU microseconds a mention: ICS {costs[0]:.0f}, canonical records {costs[1]:.0f}"
    )


def main(corpus: Path) -> None:
    for split in ("train", "dev"):
        for name, rows in real_sets(corpus, split).items():
            report(name, rows)
    report("generated", generated_rows(record_parts(printable_records(corpus))["test"], MENTIONS))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
