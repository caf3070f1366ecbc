"""Which state may follow which."""

from collections.abc import Sequence

import numpy as np

from citedb.crf.arrays import Mask


def bio_transitions(labels: Sequence[str]) -> Mask:
    """[states + 1, states + 1], in which "I-x" may only follow "B-x" or "I-x"."""
    allowed = np.ones((len(labels) + 1, len(labels) + 1), np.bool_)
    for state, label in enumerate(labels):
        if label.startswith("I-"):
            allowed[:, state] = [source in (label, f"B-{label[2:]}") for source in (*labels, "")]
    return allowed
