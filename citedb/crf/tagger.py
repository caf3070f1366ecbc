"""A linear-chain CRF over sparse features. `citedb.crf.training` shows how to make one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from citedb.crf.arrays import Floats, Ids, Keys
from citedb.crf.features import Features, KeyIndex, sum_rows
from citedb.crf.paths import viterbi
from citedb.crf.sums import marginals


class Tagger:
    """To bias or forbid states, change `scores(features)` and call `citedb.crf.paths` or `sums` with `transitions`."""

    def __init__(self, labels: Sequence[str], keys: Keys, weights: Floats, transitions: Floats) -> None:
        self.labels = tuple(map(str, labels))
        self.index = KeyIndex(keys)
        self.weights = np.ascontiguousarray(weights, np.float32)
        self.transitions = np.ascontiguousarray(transitions, np.float32)

    def scores(self, features: Features) -> Floats:
        return sum_rows(self.weights, self.index.find(features.keys), features.dense_values(), features.starts)

    def states(self, features: Features) -> Ids:
        """For each token, the place in `labels` of its state on the best path."""
        return viterbi(self.scores(features), features.offsets, self.transitions)

    def tag(self, features: Features) -> list[list[str]]:
        labels = [self.labels[state] for state in self.states(features).tolist()]
        return [labels[start:end] for start, end in pairwise(features.offsets.tolist())]

    def marginals(self, features: Features) -> Floats:
        return marginals(self.scores(features), features.offsets, self.transitions)
