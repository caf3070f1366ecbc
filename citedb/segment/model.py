"""A trained reference parser, and its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.crf.arrays import Floats, Keys
from citedb.crf.features import KeyIndex
from citedb.segment.features import Encoded, encode
from citedb.segment.lexicon import Table
from citedb.segment.network import TokenNetwork
from citedb.segment.tokens import ReferenceTokens

_FORMAT = "citedb reference parser 1"


@dataclass(slots=True)
class Model:
    roles: Table
    names: Table
    features: KeyIndex
    networks: list[TokenNetwork]
    """The first reads every reference; the others are asked where it is in doubt."""
    calibration: Floats
    """[labels + 1, 2]: the slope and intercept that turn the log-odds of an agreement into those of being right."""
    method: dict[str, Any] = field(default_factory=dict)
    """The arrays of an optional method; see `citedb.methods`."""

    def encode(self, tokens: ReferenceTokens, settled: Table | None = None) -> Encoded:
        return encode(tokens, self.roles, [self.names] if settled is None else [self.names, settled])

    def mean_transitions(self) -> Floats:
        return np.asarray(np.mean([network.transitions for network in self.networks], axis=0))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"format": np.array(_FORMAT), "calibration": self.calibration}
        arrays["features"] = self.features.keys
        arrays |= {f"method.{name}": array for name, array in self.method.items()}
        for name, table in (("roles", self.roles), ("names", self.names)):
            arrays[f"{name}.steps"] = _planes(np.diff(table.index.keys, prepend=np.uint32(0)))
            arrays[f"{name}.values"] = _planes(table.values[:-1].view(np.uint32))
        for number, network in enumerate(self.networks):
            scales = np.maximum(np.abs(network.embeddings).max(axis=1, keepdims=True) / 127, 1 / 64)
            arrays[f"{number}.embeddings"] = np.rint(network.embeddings / scales).astype(np.int8)
            arrays[f"{number}.scales"] = scales
            arrays[f"{number}.head"], arrays[f"{number}.transitions"] = network.head, network.transitions
            for depth, layer in enumerate(network.layers):
                arrays[f"{number}.layer{depth}"] = layer.astype(np.float16)
        models.save(path, **arrays)

    @classmethod
    def of(cls, arrays: dict[str, Any]) -> "Model":
        if arrays["format"] != _FORMAT:
            raise ValueError("another format")
        method = {key.removeprefix("method."): arrays.pop(key) for key in list(arrays) if key.startswith("method.")}
        networks = [_network(arrays, name.partition(".")[0]) for name in arrays if name.endswith(".head")]
        roles, names = (_table(arrays, name) for name in ("roles", "names"))
        return cls(roles, names, KeyIndex(arrays["features"]), networks, arrays["calibration"], method)


def _planes(numbers: Keys) -> NDArray[np.uint8]:
    """Each byte in a row of its own, which compresses far better."""
    return np.ascontiguousarray(numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T)


def _table(arrays: Mapping[str, Any], name: str) -> Table:
    steps, values = (arrays[f"{name}.{part}"].T.copy().view("<u4").ravel() for part in ("steps", "values"))
    return Table(np.cumsum(steps, dtype=np.uint32), values)


def _network(arrays: Mapping[str, Any], name: str) -> TokenNetwork:
    layers = [array.astype(np.float32) for key, array in arrays.items() if key.startswith(f"{name}.layer")]
    embeddings = arrays[f"{name}.embeddings"] * arrays[f"{name}.scales"]
    return TokenNetwork(embeddings, layers, arrays[f"{name}.head"], arrays[f"{name}.transitions"])
