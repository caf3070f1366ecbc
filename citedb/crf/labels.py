"""Labels as masks: which states a token may take, and which state may follow which."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from citedb.crf.arrays import Mask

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


def bio_transitions(labels: Sequence[str]) -> Mask:
    """[states + 1, states + 1], in which "I-x" may only follow "B-x" or "I-x"."""
    allowed = np.ones((len(labels) + 1, len(labels) + 1), np.bool_)
    for state, label in enumerate(labels):
        if label.startswith("I-"):
            allowed[:, state] = [source in (label, f"B-{label[2:]}") for source in (*labels, "")]
    return allowed
