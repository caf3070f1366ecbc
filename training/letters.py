"""Counts the neighbours of each character beyond ASCII, in the distinct words of records' names and titles."""

import re
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from citedb.models import MODELS
from citedb.records import Fields
from citedb.records.code_pages import letter_contexts
from training.reference_corpus import rows

_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_EAST_ASIAN_OR_BROKEN = re.compile(r"[\x80-\x9f\u2e80-\U0010ffff]")


def records(corpus: Path, held_out: bool) -> list[Fields]:
    """Every fourth is held out for the benchmark."""
    every = (record for path in sorted((corpus / "records").glob("*.jsonl.gz")) for record in rows(path))
    return [record for number, record in enumerate(every) if (number % 4 == 0) == held_out]


def train(corpus: Path, out: Path) -> None:
    texts = (
        text
        for record in records(corpus, held_out=False)
        for text in (record["title"], record.get("container-title", ""), *map(str, record.get("author", ())))
        if not text.isascii()
    )
    words = {word for word in _WORD.findall(" ".join(texts)) if not _EAST_ASIAN_OR_BROKEN.search(word)}
    counts = Counter(chain.from_iterable(letter_contexts(" ".join(sorted(words)))))
    contexts, numbers = zip(*sorted(counts.items()), strict=True)
    np.savez_compressed(out / "letters.npz", contexts=contexts, counts=np.array(numbers, np.uint32))


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
