"""Trains the span taggers for headers, affiliations and acknowledgements."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from citedb.crf import training
from citedb.crf.features import concatenate
from citedb.crf.labels import bio_transitions
from citedb.crf.tagger import Tagger
from citedb.extract.spans.features import token_features
from citedb.extract.spans.tagging import OUTSIDE
from citedb.extract.spans.tokens import SpanTokens, tokenise
from citedb.models import MODELS
from training.reference_corpus import rows as rows_in
from training.taggers import Label, allowed_states, save_tagger
from training.word_kinds import learn_kinds, save_kinds

Row = dict[str, Any]

_ABSTRACT_LINES_KEPT = 3


def read_rows(folder: Path) -> list[Row]:
    return [row for path in sorted(folder.glob("*.jsonl")) for row in rows_in(path)]


def fit_header(rows: Sequence[Row]) -> Tagger:
    return fit_spans([_with_short_abstract(row) for row in rows], l2=1.0)


def fit_spans(rows: Sequence[Row], l2: float = 0.5) -> Tagger:
    names = sorted({label for row in rows for *_, label in row["spans"]} - {"other"})
    labels = [OUTSIDE, *(f"{part}-{name}" for name in names for part in "BI")]
    tokenised = [tokenise(row["text"]) for row in rows]
    gold = allowed_states(labels, map(_states, rows, tokenised))
    features = concatenate([token_features(tokens) for tokens in tokenised])
    return training.train(
        labels, features, gold, transitions=bio_transitions(labels), l2=l2, iterations=70, min_count=2
    )


def _states(row: Row, tokens: SpanTokens) -> list[Label]:
    states: list[Label] = [OUTSIDE] * len(tokens.starts)
    for start, end, label in (span for span in row["spans"] if span[2] != "other"):
        # Cora has no label for a venue, and counts it as a note.
        names = ("note", "venue") if (label, row["source"]) == ("note", "cora") else (label,)
        first, stop = np.searchsorted(tokens.starts, (start, end))
        for token in range(first, stop):
            states[token] = {f"{'B' if token == first else 'I'}-{name}" for name in names}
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


def train(corpus: Path) -> None:
    """In place, since the taggers must learn with the word kinds that they are shipped with."""
    save_kinds(learn_kinds(corpus), MODELS / "word_kinds.npz")
    save_tagger(fit_header(read_rows(corpus / "headers/train")), MODELS / "header_spans.npz", smallest=0.02)
    for name in "affiliations", "funding":
        save_tagger(fit_spans(read_rows(corpus / name / "train")), MODELS / f"{name}.npz", smallest=0.02)


if __name__ == "__main__":
    train(Path(sys.argv[1]))
