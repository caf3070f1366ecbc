"""The pair model: the signed weight, or log-odds, that two mentions are one paper."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.coref.clustering import APART, Weights
from citedb.coref.features import NAMES, Features, Vocabulary, pair_features
from citedb.coref.network import PairNetwork
from citedb.coref.profiles import Profiles
from citedb.crf.arrays import Floats, Indexes

LIMIT = 12.0
"""Weights are clipped to this. A pair with hardly a word in common gets -LIMIT without reaching the network."""

_Verdict = Callable[[Features], NDArray[Any]]

_CHUNK = 8192
OTHER_DOI = NAMES.index("DOI.differs")


@dataclass(frozen=True, slots=True)
class PairModel:
    vocabulary: Vocabulary
    network: PairNetwork
    edit_weights: Floats
    """Mixes a close call's weight with the edit distances of its fields; see `citedb.coref.cascade`."""

    def weights(self, profiles: Profiles, first: Indexes, second: Indexes, threads: int = 1) -> Weights:
        return self.judge(self.feature_weights, -LIMIT, profiles, first, second, threads)

    def judge(
        self, verdict: _Verdict, unlike: float, profiles: Profiles, first: Indexes, second: Indexes, threads: int = 1
    ) -> NDArray[Any]:
        """The verdict on each pair's features, or `unlike` for a pair with hardly a word in common."""
        verdicts = np.full(len(first), unlike)

        def fill(start: int) -> None:
            chunk = slice(start, start + _CHUNK)
            close, features = pair_features(profiles, self.vocabulary, first[chunk], second[chunk])
            verdicts[start + close] = verdict(features)

        starts = range(0, len(first), _CHUNK)
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 and len(starts) > 1 else map)(fill, starts))
        return verdicts

    def feature_weights(self, features: Features) -> Weights:
        return np.where(features[:, OTHER_DOI] > 0, APART, self.network.log_odds(features).clip(-LIMIT, LIMIT))

    def save(self, path: Path) -> None:
        arrays = self.vocabulary._asdict() | self.network._asdict()
        models.save(path, names=NAMES, edit_weights=self.edit_weights, **arrays)


def load_pair_model(path: Path | None = None) -> PairModel:
    """The shipped model, or one that `citedb train` made."""
    return models.load("coreference", _pair_model, path)


def _pair_model(names: Any, rarity: NDArray[np.uint8], edit_weights: Floats, **layers: Any) -> PairModel:
    """A model that was trained before some features were known gives those no weight."""
    stems = layers.pop("stems", np.zeros(1, np.uint8))
    first = np.zeros((len(NAMES), layers["first"].shape[1]), np.float32)
    first[[NAMES.index(name) for name in names.tolist()]] = layers["first"]
    return PairModel(Vocabulary(rarity, stems), PairNetwork(**layers | {"first": first}), edit_weights)
