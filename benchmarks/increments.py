"""Ten nights beside one batch, and what settled names add to parsing: python -m benchmarks.increments CORPUS [SIZE]"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson
from citedb.pipeline import api

from benchmarks import workload
from citedb.coref.learning import cluster_scores
from citedb.segment.evaluation import score
from citedb.segment.labels import Example
from training.reference_corpus import pooled, references
from training.reference_corpus import rows as rows_in

NIGHTS = 10


def ingested(rows: Sequence[dict[str, Any]], nights: int, folder: Path) -> list[int]:
    """The paper of each row."""
    db = Path(tempfile.mkdtemp(dir=folder), "papers.db")
    for night in range(nights):
        part = rows[night * len(rows) // nights : (night + 1) * len(rows) // nights]
        path = db.with_name(f"{night}.jsonl")
        path.write_bytes(b"\n".join(orjson.dumps(row) for row in part))
        api.ingest(path, db)
    paper_of = {
        row["external_id"]: row["paper_id"] for row in api.sql("SELECT external_id, paper_id FROM mentions", db)
    }
    return [paper_of[row["id"]] for row in rows]


def compare_nights(name: str, rows: Sequence[dict[str, Any]], folder: Path) -> None:
    gold, batch, nights = [row["cluster"] for row in rows], ingested(rows, 1, folder), ingested(rows, NIGHTS, folder)
    between = cluster_scores(batch, nights)
    whole, nightly = (cluster_scores(gold, found)["pair_f1"] for found in (batch, nights))
    print(
        f"{name:20} between: pair F1 {between['pair_f1']:.2f}, same clusters {between['exact']:.2f}",
        f" against gold: batch {whole:.2f}, nights {nightly:.2f}",
    )


def settled_gain(corpus: Path, folder: Path) -> None:
    """The dev references go into a database of real records, and are scored before and after reprocessing."""
    examples: list[Example] = pooled(references(corpus, "dev"))
    path, db = folder / "dev.jsonl", folder / "settled.db"
    rows = [{"id": number, "text": example.text} for number, example in enumerate(examples)]
    path.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    api.ingest([path, corpus / "coreference/train/pmc-doi.jsonl.gz"], db)
    for stage in ("coref", "segment"):
        api.reprocess(stage, [str(path)], db)
        query = (
            "SELECT spans FROM mentions JOIN documents ON documents.id = document_id WHERE uri = ? ORDER BY mentions.id"
        )
        spans = [list(map(tuple, orjson.loads(row["spans"]))) for row in api.sql(query, db, parameters=[str(path)])]
        scores = score(examples, spans)
        print(f"--from {stage:8} whole {scores.whole:.2f}  core F1 {scores.core.f1:.2f}")


def main(corpus: Path, size: int = 30_000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare_nights(f"generated {size:,}", list(workload.rows(corpus, size)), Path(scratch))
        for name in ("citeseer-reasoning.jsonl", "cora-kibl.jsonl", "pmc-doi.jsonl.gz", "crossref-styles.jsonl.gz"):
            compare_nights(name.partition(".")[0], list(rows_in(corpus / "coreference/dev" / name)), Path(scratch))
        settled_gain(corpus, Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
