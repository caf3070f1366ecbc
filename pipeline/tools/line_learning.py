"""Training and scoring the labeller of lines on a user's own documents."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from citedb.extract.labelling import load_line_model, zone_states
from citedb.methods.tree import train_tree
from citedb.methods.tree_examples import NAMES, Document, lesson_of
from citedb.segment.evaluation import FieldScore


def train_lines(documents: Sequence[Document], out: Path, piecewise: bool, progress: Callable[[float], None]) -> int:
    model = load_line_model()
    train_tree([lesson_of(*document, model) for document in documents], model.zones, piecewise, progress).save(out)
    return len(documents)


def evaluate_lines(documents: Sequence[Document], labeller: Path | None) -> tuple[Sequence[str], list[Sequence[Any]]]:
    """In percent, over the lines that have one label."""
    model, found = load_line_model(), []
    for lines, features, _ in (lesson_of(*document, model) for document in documents):
        found.append(zone_states(lines, features, model.zones, labeller))
    gold = np.concatenate([document.gold for document in documents])
    known = gold.sum(axis=1) == 1
    true, given = gold[known].argmax(axis=1), np.concatenate(found)[known]
    rows: list[Sequence[Any]] = [("all lines", len(true), None, None, round(100 * float(np.mean(true == given)), 1))]
    counts = (np.bincount(states, minlength=len(NAMES)).tolist() for states in (true[true == given], given, true))
    for name, score in zip(NAMES, map(FieldScore, *counts), strict=True):
        if score.labelled or score.predicted:
            rows.append((name, score.labelled, *(round(x, 1) for x in (score.precision, score.recall, score.f1))))
    return ("label", "labelled", "precision", "recall", "score"), rows
