"""Trains the tagger for bylines, on the labelled author lists and on bylines printed from records."""

import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from citedb.crf import training
from citedb.crf.features import hash_features
from citedb.crf.tagger import Tagger
from citedb.extract.front.byline_names import PARTS, cleaned, find_words, word_features
from citedb.models import MODELS
from citedb.records import Name
from citedb.records.text import words as words_of
from training.reference_corpus import rows as rows_in
from training.synthetic.bylines import marked_byline
from training.synthetic.library import read_records
from training.synthetic.marks import with_marks, without_marks
from training.taggers import allowed_states, save_tagger

_PRINTED = 12_000
_WEIGHT_OF_PRINTED = 0.4
_WITHIN_A_NAME = {
    "GIVEN": ("GIVEN1", "GIVEN"),
    "FAMILY": ("GIVEN1", "GIVEN"),
    "FAMILY+": ("FAMILY", "FAMILY+"),
    "family": ("family1", "family"),
    "given": ("family1", "family", "given", "suffix"),
    "suffix": ("FAMILY", "FAMILY+", "family1", "family", "given"),
    "literal": ("literal1", "literal"),
}


def marked_row(row: dict[str, Any]) -> str:
    people = [(start, end, "author") for start, end in row["people"]]
    return with_marks(row["text"], [*people, *map(tuple, row["names"])])


def printed_bylines(corpus: Path, count: int) -> Iterator[str]:
    rng = Random(0)
    for record in read_records(corpus, count, rng):
        if people := [name for name in record.get("author", []) if _is_plain(name)][: rng.randint(2, 10)]:
            yield marked_byline(people, words_of(record["title"]), rng)


def _is_plain(name: Name) -> bool:
    """Some records have a suffix inside the family name."""
    return "given" in name and "suffix" not in name and not name["family"].endswith(("Jr", "Jr.", "II"))


def fit(real: Sequence[str], printed: Sequence[str]) -> Tagger:
    """Both are marked text, with an `author` span around each person and an `institution` span around each body."""
    labels = list(PARTS)
    weights = [1.0] * len(real) + [_WEIGHT_OF_PRINTED] * len(printed)
    examples = [(*_example(marked), weight) for marked, weight in zip([*real, *printed], weights, strict=True)]
    features, states, kept = zip(*(example for example in examples if _is_legal(example[1])), strict=True)
    transitions = np.array([[_may_follow(a, b) for b in (*labels, "")] for a in (*labels, "")])
    gold = allowed_states(labels, states)
    return training.train(
        labels, hash_features(features), gold, transitions=transitions, weights=np.array(kept), l2=0.5, iterations=80
    )


def _example(marked: str) -> tuple[list[list[str]], list[str]]:
    text, spans = without_marks(cleaned(marked))
    words = find_words(text)
    starts = [word.start() for word in words]
    parts, owners = [""] * len(words), [-1] * len(words)
    for number, (start, end, label) in enumerate(spans):
        for place in range(bisect_right(starts, start - 1), bisect_right(starts, end - 1)):
            if label != "author":
                parts[place] = label
            if label in ("author", "institution"):
                owners[place] = number
    states: list[str] = []
    owner = -1
    for part, own in zip(parts, owners, strict=True):
        states.append(_state(part, states[-1] if own == owner and states else ""))
        owner = own if part else owner
    return word_features(text, words), states


def _state(part: str, previous: str) -> str:
    """`previous` is empty at the start of a name."""
    if part == "given":
        return "GIVEN1" if not previous else "GIVEN" if previous.isupper() else "given"
    if part == "family":
        if previous.isupper():
            return "FAMILY" if previous.startswith("GIVEN") else "FAMILY+"
        return "family" if previous else "family1"
    if part == "institution":
        return "literal" if previous else "literal1"
    return part or "other"


def _may_follow(first: str, second: str) -> bool:
    if second in _WITHIN_A_NAME:
        return first in _WITHIN_A_NAME[second]
    return not first.startswith("GIVEN")


def _is_legal(states: list[str]) -> bool:
    return bool(states) and all(map(_may_follow, ["", *states], [*states, ""]))


def train(corpus: Path, out: Path) -> None:
    real = [marked_row(row) for row in rows_in(corpus / "names" / "train.jsonl")]
    save_tagger(fit(real, list(printed_bylines(corpus, _PRINTED))), out / "bylines.npz", smallest=0.02)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
