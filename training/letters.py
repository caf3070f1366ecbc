"""Counts the neighbours of each character beyond ASCII, in names, titles and running text."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, filterfalse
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


def texts(corpus: Path) -> Iterator[str]:
    """Running text has the symbols that abstracts have and titles lack."""
    for record in records(corpus, held_out=False):
        yield from (record["title"], record.get("container-title", ""), *map(str, record.get("author", ())))
    for path in sorted(corpus.glob("headers/train/*")):
        yield from (header["text"] for header in rows(path))
    for path in sorted(corpus.glob("lines/train/*")):
        yield from (text for document in rows(path) for text, _ in document["lines"])


def train(corpus: Path, out: Path) -> None:
    counts: Counter[str] = Counter()
    for word, times in Counter(_WORD.findall(" ".join(filterfalse(str.isascii, texts(corpus))))).items():
        if not _EAST_ASIAN_OR_BROKEN.search(word):
            # By the root, so that one prolific author does not pass for a language.
            counts.update([*chain.from_iterable(letter_contexts(word))] * math.isqrt(times))
    contexts, numbers = zip(*sorted(counts.items()), strict=True)
    np.savez_compressed(out / "letters.npz", contexts=contexts, counts=np.array(numbers, np.uint32))


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
