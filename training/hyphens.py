"""Learns from the titles of records which words take a hyphen. Only hashes are kept."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from citedb.models import MODELS
from citedb.records.hyphens import key_of
from training.reference_corpus import rows

WORD = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]{2,})*")


def titles(corpus: Path) -> list[str]:
    records = (record for path in sorted((corpus / "records").glob("*.jsonl.gz")) for record in rows(path))
    return sorted({record.get(key, "").lower() for record in records for key in ("title", "container-title")})


def learn(texts: Iterable[str]) -> list[int]:
    words: Counter[str] = Counter()
    compounds: Counter[tuple[str, str]] = Counter()
    for word, count in Counter(WORD.findall(" ".join(texts))).items():
        if "-" in word:
            compounds.update(dict.fromkeys(pairwise(word.split("-")), count))
        else:
            words[word] = count
    hyphenated = [(first, second) for (first, second), count in compounds.items() if count > words[first + second]]
    entries = {word for word, count in words.items() if count > 1}
    entries |= {f"{first}-{second}" for first, second in hyphenated if compounds[first, second] > 1}
    # Short parts such as "in" and "al" are syllables far more often than words.
    parts = Counter(part for first, second in hyphenated for part in (f"{first}-", f"-{second}") if len(part) > 4)
    entries |= {part for part, count in parts.items() if count > 1}
    return sorted(set(map(key_of, entries)))


def train(corpus: Path, out: Path) -> None:
    np.savez_compressed(out / "hyphens.npz", steps=np.diff(learn(titles(corpus)), prepend=0).astype(np.uint32))


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
