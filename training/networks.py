"""The untrained networks that the parser and the pair model start from."""

from collections.abc import Sequence

import numpy as np

from citedb.coref.network import PairNetwork
from citedb.crf.arrays import Floats
from citedb.crf.labels import bio_transitions
from citedb.segment.labels import STATES
from citedb.segment.network import TokenNetwork


def blank_network(features: int, size: int, widths: Sequence[int], rng: np.random.Generator) -> TokenNetwork:
    def noise(scale: float, *shape: int) -> Floats:
        return rng.normal(0, scale, shape).astype(np.float32)

    embeddings, layers = noise(0.02, features, size), []
    for width in widths:
        layers.append(noise(0.8 * (size + width) ** -0.5, 2, size + width + 1, 3 * width))
        layers[-1][:, -1, :width] = np.linspace(-0.5, 1.5, width)  # memories of many lengths
        size = 2 * width
    transitions = np.where(bio_transitions(STATES), 0, -np.inf).astype(np.float32)
    return TokenNetwork(embeddings, layers, noise(size**-0.5, size, len(STATES)), transitions)


def random_network(features: int, hidden: tuple[int, int], rng: np.random.Generator) -> PairNetwork:
    def layer(*shape: int) -> Floats:
        return rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32)

    wide, narrow = hidden
    biases = [np.zeros(size, np.float32) for size in (wide, narrow, 1)]
    return PairNetwork(layer(features, wide), biases[0], layer(wide, narrow), biases[1], layer(narrow), biases[2])
