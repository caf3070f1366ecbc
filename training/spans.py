"""Trains the span taggers for headers, affiliations and acknowledgements."""

import sys
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from citedb.crf import training
from citedb.crf.features import concatenate
from citedb.crf.labels import Label, allowed_states, bio_transitions
from citedb.crf.tagger import Tagger
from citedb.extract.spans.features import token_features
from citedb.extract.spans.tagging import OUTSIDE
from citedb.extract.spans.tokens import Tokens, tokenise
from citedb.extract.spans.word_kinds import save_kinds
from citedb.models import MODELS
from training.reference_corpus import rows as rows_in
from training.word_kinds import learn_kinds

Row = dict[str, Any]

_ABSTRACT_LINES_KEPT = 3


def read_rows(folder: Path) -> list[Row]:
    return [row for path in sorted(folder.glob("*.jsonl")) for row in rows_in(path)]


def fit_header(rows: Sequence[Row], l2: float = 1.0) -> Tagger:
    labels = [OUTSIDE, *sorted({label for row in rows for *_, label in row["spans"]} - {"other"})]

    def state(row: Row, label: str, _first: bool) -> Label:
        # Cora has no label for a venue, and counts it as a note.
        if label == "note" and row["source"] == "cora":
            return {"note", "venue"}
        return OUTSIDE if label == "other" else label

    return _fit([_with_short_abstract(row) for row in rows], labels, state, l2)


def with_other_addresses(headers: Sequence[Row], affiliations: Sequence[Row]) -> list[Row]:
    """Copies of headers cut off after the first author, with a labelled affiliation set below."""
    rng, made = Random(0), []
    for row, place in zip(cycle(headers), affiliations[::2]):
        last = next((number for number, span in enumerate(row["spans"]) if span[2] == "author"), None)
        if last is None or row["spans"][last][1] > 400:
            continue
        text, spans, is_block = row["text"][: row["spans"][last][1]], row["spans"][: last + 1], rng.random() < 0.7
        for start, end, part in (span for span in place["spans"] if span[2] != "marker"):
            label = "affiliation" if part in ("institution", "department", "laboratory") else "address"
            breaks = spans[-1][2] == "author" or (
                is_block and rng.random() < (0.8 if spans[-1][2] == "affiliation" else 0.2)
            )
            text += "\n" if breaks else ", "
            first = spans.pop()[0] if spans[-1][2] == label else len(text)
            text += place["text"][start:end]
            spans.append((first, len(text), label))
        made.append(row | {"text": f"{text}\nAbstract", "spans": spans})
    return [*headers, *made]


def fit_entities(rows: Sequence[Row], l2: float = 0.5) -> Tagger:
    names = sorted({label for row in rows for *_, label in row["spans"]})
    labels = [OUTSIDE, *(f"{part}-{name}" for name in names for part in "BI")]
    return _fit(rows, labels, lambda _, label, first: f"{'B' if first else 'I'}-{label}", l2)


def _fit(rows: Sequence[Row], labels: list[str], state: Callable[[Row, str, bool], Label], l2: float) -> Tagger:
    tokenised = [tokenise(row["text"]) for row in rows]
    gold = allowed_states(labels, (_states(*both, state) for both in zip(rows, tokenised, strict=True)))
    features = concatenate([token_features(tokens) for tokens in tokenised])
    return training.train(
        labels, features, gold, transitions=bio_transitions(labels), l2=l2, iterations=70, min_count=2
    )


def _states(row: Row, tokens: Tokens, state: Callable[[Row, str, bool], Label]) -> list[Label]:
    states: list[Label] = [OUTSIDE] * len(tokens.starts)
    for start, end, label in row["spans"]:
        first, stop = np.searchsorted(tokens.starts, (start, end))
        states[first:stop] = [state(row, label, token == first) for token in range(first, stop)]
    return states


def _with_short_abstract(row: Row) -> Row:
    """The middle of an abstract is most of the tokens, and teaches little."""
    text, spans = row["text"], []
    for start, end, label in row["spans"]:
        start, end = (edge - len(row["text"]) + len(text) for edge in (start, end))
        lines = text[start:end].split("\n")
        if label == "abstract" and len(lines) > 2 * _ABSTRACT_LINES_KEPT:
            kept = "\n".join(lines[:_ABSTRACT_LINES_KEPT] + lines[-_ABSTRACT_LINES_KEPT:])
            text, end = text[:start] + kept + text[end:], start + len(kept)
        spans.append((start, end, label))
    return row | {"text": text, "spans": spans}


def train(corpus: Path, out: Path) -> None:
    save_kinds(learn_kinds(corpus), out / "word_kinds.npz")
    fit_header(read_rows(corpus / "headers/train")).save(out / "header_spans.npz", smallest=0.02)
    for name in "affiliations", "funding":
        fit_entities(read_rows(corpus / name / "train")).save(out / f"{name}.npz", smallest=0.02)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
