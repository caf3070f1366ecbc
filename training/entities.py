"""Trains the usual abbreviations of words: python -m training.entities CORPUS"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from citedb.crf.features import key_of
from citedb.entities.titles import content_words
from citedb.models import MODELS
from citedb.records import Fields
from citedb.records.text import letters
from training.reference_corpus import rows

HELD_OUT_JOURNALS = 2000


def journal_parts(corpus: Path) -> tuple[list[Fields], list[Fields]]:
    """For training, and held out. The held-out rows lack the abbreviations that belong to several names."""
    journals = list(rows(corpus / "lexicons/journals.jsonl.gz"))
    owners = defaultdict(set)
    for journal in journals:
        journal["key"] = letters(journal["name"])
        owners[letters(journal["abbreviation"])].add(journal["key"])
    clear = [journal for journal in journals if len(owners[letters(journal["abbreviation"])]) == 1]
    held = set(random.Random(0).sample(sorted({journal["key"] for journal in clear}), HELD_OUT_JOURNALS))
    return [j for j in journals if j["key"] not in held], [j for j in clear if j["key"] in held]


def usual_lengths(journals: Sequence[Fields]) -> dict[int, int]:
    kept: defaultdict[str, Counter[int]] = defaultdict(Counter)
    cut: Counter[str] = Counter()
    for journal in journals:
        full, short = (content_words(re.split(r"[:(\[]", journal[form])[0]) for form in ("name", "abbreviation"))
        if len(full) == len(short) > 1:
            for word, part in zip(full, short, strict=True):
                if word.startswith(part):
                    kept[word][len(part)] += 1
                    cut[part] += word != part
    # Some names in the lists hold abbreviations themselves; those are no words.
    return {key_of(word): kept[word].most_common(1)[0][0] for word in kept if kept[word].total() > cut[word]}


def train(corpus: Path, out: Path) -> None:
    lengths = dict(sorted(usual_lengths(journal_parts(corpus)[0]).items()))
    words, values = np.array(list(lengths), np.uint32), np.array(list(lengths.values()), np.uint8)
    np.savez_compressed(out / "abbreviations.npz", words=words, lengths=values)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
