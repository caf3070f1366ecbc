"""The labels that a tagger learns from, and its file."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from citedb import models
from citedb.crf.arrays import Mask
from citedb.crf.tagger import Tagger

Label: TypeAlias = str | Collection[str] | None
"""A token's state, the states that it may be, or None if nothing is known."""


def allowed_states(labels: Sequence[str], sequences: Iterable[Iterable[Label]]) -> Mask:
    """[tokens, states]"""
    state_of = {label: state for state, label in enumerate(labels)}
    tokens = [label for sequence in sequences for label in sequence]
    allowed = np.zeros((len(tokens), len(labels)), np.bool_)
    for token, label in enumerate(tokens):
        if label is None:
            allowed[token] = True
        elif isinstance(label, str):
            allowed[token, state_of[label]] = True
        else:
            allowed[token, [state_of[one] for one in label]] = True
    return allowed


def save_tagger(tagger: Tagger, path: Path, smallest: float) -> None:
    """At half precision, without the weights that are nearer zero than `smallest`."""
    weights = np.where(np.abs(tagger.weights) < smallest, 0, tagger.weights).astype(np.float16)
    used = weights.any(axis=1)
    keys = tagger.index.keys[used]
    models.save(path, labels=tagger.labels, keys=keys, weights=weights[used], transitions=tagger.transitions)
