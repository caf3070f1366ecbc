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
from citedb.coref.features import NAMES, Features, pair_features
from citedb.coref.network import PairNetwork
from citedb.coref.profiles import Profiles
from citedb.crf.arrays import Floats, Indexes

LIMIT = 12.0
"""Weights are clipped to this. A pair with hardly a word in common gets -LIMIT without reaching the network."""

_Verdict = Callable[[Features], NDArray[Any]]

_CHUNK = 8192
OTHER_DOI = NAMES.index("DOI.differs")
_SIGNS_OF_A_VERSION = [NAMES.index(name) for name in ("year.differs", "venue.both", "venue.lost+")]
_SAME_PLACE = [NAMES.index(name) for name in ("pages.same", "volume.same", "DOI.same")]
_ANOTHER_VERSION = 3.0
"""Against a pair in other years and venues. Some training sets join versions, so the network is too ready to."""


@dataclass(frozen=True, slots=True)
class PairModel:
    rarity: NDArray[np.uint8]
    """How many bits a word is worth, by the low bits of its hash. It never depends on the collection at hand."""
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
            close, features = pair_features(profiles, self.rarity, first[chunk], second[chunk])
            verdicts[start + close] = verdict(features)

        starts = range(0, len(first), _CHUNK)
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 and len(starts) > 1 else map)(fill, starts))
        return verdicts

    def feature_weights(self, features: Features) -> Weights:
        is_version = (features[:, _SIGNS_OF_A_VERSION] > 0).all(axis=1) & ~features[:, _SAME_PLACE].any(axis=1)
        weights = (self.network.log_odds(features) - _ANOTHER_VERSION * is_version).clip(-LIMIT, LIMIT)
        return np.where(features[:, OTHER_DOI] > 0, APART, weights)

    def save(self, path: Path) -> None:
        models.save(path, names=NAMES, rarity=self.rarity, edit_weights=self.edit_weights, **self.network._asdict())


def load_pair_model(path: Path | None = None) -> PairModel:
    """The shipped model, or one that `citedb train` made."""
    return models.load("coreference", _pair_model, path)


def _pair_model(names: Any, rarity: NDArray[np.uint8], edit_weights: Floats, **layers: Floats) -> PairModel:
    if names.tolist() != NAMES:
        raise ValueError("other features")
    return PairModel(rarity, PairNetwork(**layers), edit_weights)
