"""Trains the edit distances for titles, lists of authors, venues and the sources of stubs."""

import sys
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

from citedb.coref.edit_distance.model import Field
from citedb.coref.edit_distance.training import LabelledPair, fit
from citedb.models import MODELS, save
from training.edit_pairs import (
    VALUE_OF,
    author_pairs,
    duplicate_sets,
    real_matches,
    source_pairs,
    title_pairs,
    unspaced_pairs,
    venue_pairs,
)
from training.record_corpus import all_records, record_parts
from training.reference_corpus import rows

WIDTHS: dict[Field, int] = {"title": 8, "authors": 12, "venue": 12, "source": 4}


def field_pairs(corpus: Path, held_out: bool, size: int) -> dict[Field, list[LabelledPair]]:
    """About `size` pairs for each field. The held-out ones share no record, journal or cluster with the others."""
    rng = Random(0)
    parts = record_parts(all_records(corpus))
    records = parts["test"] if held_out else parts["words"] + parts["train"]
    journals = rows(corpus / "lexicons" / "journals.jsonl.gz")
    kept = [journal for journal in journals if (crc32(journal["name"].lower().encode()) % 5 == 0) == held_out]
    sets = duplicate_sets(corpus, "dev" if held_out else "train")
    real = {field: real_matches(sets, field, size // 25, rng) for field in VALUE_OF}
    return {
        "title": title_pairs(records, real["title"], size, rng),
        "authors": author_pairs(records, real["authors"], size, rng),
        "venue": venue_pairs(records, kept, real["venue"], size, rng),
        "source": source_pairs(records, kept, size, rng),
    }


def train(corpus: Path, out: Path) -> None:
    for field, pairs in field_pairs(corpus, held_out=False, size=30_000).items():
        model = fit(pairs + unspaced_pairs(len(pairs) // 30, Random(0)), WIDTHS[field])
        weights = {name: part.astype(np.float32) for name, part in model.weights._asdict().items()}
        save(out / f"edit_{field}.npz", **weights, lexicon=model.lexicon, width=model.width)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
