"""Feature induction for any chain: adds, round by round, the conjunctions that would raise the likelihood most.

A candidate's gain is worked out with all other weights fixed and each token's marginals taken as independent.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, triu

from citedb.crf.arrays import Doubles, Floats, Keys, Mask
from citedb.crf.features import Features
from citedb.crf.tagger import Tagger
from citedb.crf.training import Progress, train
from citedb.methods.conjunctions import Conjunctions

_TRIAL_WEIGHTS = (-1.5, 0.7, 2.0)
_RAREST_ATOM = 8
_EACH_ROUND = 500
_LEAST_GAIN = 0.5
_PLAUSIBLE = 0.01
# A chain that is trained to the end makes no errors on its examples, and so gives no hint of what it lacks.
_ROUGH_L2, _ROUGH_ITERATIONS = 8.0, 15
_L2 = 0.3


def induce(
    labels: Sequence[str],
    features: Features,
    gold: Mask,
    transitions: Mask | None = None,
    rounds: int = 3,
    progress: Progress | None = None,
) -> tuple[Tagger, Conjunctions]:
    """The tagger reads `conjunctions.added_to(features)`. The arguments are those of `citedb.crf.training.train`."""
    conjunctions, grown = Conjunctions(np.zeros((0, 2), np.uint32)), features
    for done in range(rounds):
        rough = train(labels, grown, gold, transitions=transitions, l2=_ROUGH_L2, iterations=_ROUGH_ITERATIONS)
        pairs, gains = pair_gains(features, gold, rough.marginals(grown))
        best = pairs[np.argsort(-gains, kind="stable")[: min(_EACH_ROUND, int((gains > _LEAST_GAIN).sum()))]]
        conjunctions = Conjunctions(np.unique(np.concatenate([conjunctions.pairs, best]), axis=0))
        grown = conjunctions.added_to(features)
        if progress:
            progress((done + 1) / (rounds + 2))
    return train(labels, grown, gold, transitions=transitions, l2=_L2, iterations=50), conjunctions


def pair_gains(features: Features, gold: Mask, marginals: Floats) -> tuple[Keys, Doubles]:
    """The pairs of keys that gain, rarer first, each with the sum over the states of its gain in log-likelihood."""
    keys, columns, counts = np.unique(features.keys, return_inverse=True, return_counts=True)
    atoms = np.argsort(counts, kind="stable")[np.count_nonzero(counts < _RAREST_ATOM) :]
    holds = csr_array((np.ones(len(columns), np.float32), columns, features.starts), (len(gold), len(keys)))
    holds = (holds[:, atoms] > 0).astype(np.float32)
    labelled = marginals * gold + 1e-30 * gold
    labelled /= labelled.sum(axis=1, keepdims=True)
    total = csr_array((len(atoms), len(atoms)))
    for free, held in zip(marginals.T, labelled.T, strict=True):
        tokens = np.flatnonzero(np.abs(free - held) > _PLAUSIBLE)
        rows, best = holds[tokens], csr_array(total.shape)
        for weight in _TRIAL_WEIGHTS:
            each = np.log1p(held[tokens] * np.expm1(weight)) - np.log1p(free[tokens] * np.expm1(weight))
            gains = (rows.T @ rows.multiply(each[:, None])).tocsr()
            gains.data = np.maximum(gains.data - weight**2 / 2, 0)
            gains.eliminate_zeros()
            best = best.maximum(gains)
        total += best
    found = triu(total, 1, "coo")
    return keys[atoms][np.stack([found.row, found.col], axis=1)], found.data
