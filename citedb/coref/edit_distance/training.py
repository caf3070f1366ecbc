"""Fits an edit distance to pairs that are labelled as matches or not."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeAlias

import numpy as np

from citedb.coref.edit_distance import lattice
from citedb.coref.edit_distance.lattice import FEATURES, LEXICON_SIZE, OPERATIONS, STATES
from citedb.coref.edit_distance.model import LONGEST, EditModel, in_order
from citedb.coref.edit_distance.strings import normalise, word_index
from citedb.coref.edit_distance.sums import EditWeights, add_gradient
from citedb.crf.adam import Adam
from citedb.crf.arrays import Doubles
from citedb.records.text import words

LabelledPair: TypeAlias = tuple[str, str, bool]

_SHAPES = ((2, STATES), (2, STATES, STATES), (STATES * FEATURES, 2), (2, STATES))
"""Of the parameters: a bias for each operation, then the logarithms of the `EditWeights`."""

_ENDS = np.cumsum([np.prod(shape) for shape in _SHAPES])
_BATCH = 32
_LARGEST_CHANGE = 4.0
_LEAST_LEXICON_COUNT = 5


def fit(
    pairs: Sequence[LabelledPair],
    width: int,
    epochs: int = 3,
    rate: float = 0.03,
    l2: float = 1.0,
    without: Collection[str] = (),
) -> EditModel:
    """Penalised likelihood by Adam. `without` names operations to omit."""
    strings = [in_order(normalise(first, LONGEST), normalise(second, LONGEST)) for first, second, _ in pairs]
    matches = np.array([match for _, _, match in pairs], np.float64)
    start = levenshtein_parameters()
    model = EditModel(weights_of(start), word_index([[word] for word in _disputed_words(strings)]), width)
    parameters = start.copy()
    adam = Adam([parameters], memory=500, floor=1e-3)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(pairs)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    for step, batch in enumerate(batches, 1):
        _, gradient = loss_and_gradient(model, parameters, [strings[pair] for pair in batch], matches[batch], without)
        gradient += l2 * len(batch) / len(pairs) * (parameters - start)
        adam.step([gradient], rate * min(step / 20, 2 - 2 * step / len(batches), 1))
        np.clip(parameters, start - _LARGEST_CHANGE, start + _LARGEST_CHANGE, out=parameters)
    return EditModel(weights_of(parameters, without), model.lexicon, width)


def loss_and_gradient(
    model: EditModel,
    parameters: Doubles,
    strings: Sequence[tuple[str, str]],
    matches: Doubles,
    without: Collection[str] = (),
) -> tuple[float, Doubles]:
    gradient = np.zeros_like(parameters)
    bias, *parts = _split(gradient)
    loss = add_gradient(model.encode(strings), matches, weights_of(parameters, without), EditWeights(*parts))
    bias[:] = parts[0].sum(axis=2)
    return loss, gradient


def levenshtein_parameters() -> Doubles:
    """The objective is not convex, so the start matters: edits are costly in a match, and less so in a non-match."""
    parameters = np.zeros(_ENDS[-1])
    bias, _, _, ends = _split(parameters)
    for operation, name in enumerate(OPERATIONS):
        bias[:, operation] = (-3.0, -2.5) if " " not in name else (-4.0, -3.0)
    bias[:, lattice.COPY] = 0.0, -0.03
    ends[0] = 1.0
    return parameters


def weights_of(parameters: Doubles, without: Collection[str] = ()) -> EditWeights:
    bias, moves, features, ends = _split(np.exp(parameters))
    bias[:, [name in without for name in OPERATIONS]] = 0.0
    return EditWeights(moves * bias[:, :, None], features, ends)


def _split(parameters: Doubles) -> list[Doubles]:
    return [part.reshape(shape) for part, shape in zip(np.split(parameters, _ENDS[:-1]), _SHAPES, strict=True)]


def _disputed_words(strings: Sequence[tuple[str, str]]) -> list[str]:
    """The lexicon: the words that most often are in only one string of a pair."""
    counts = Counter(word for first, second in strings for word in sorted(set(words(first)) ^ set(words(second))))
    return [word for word, count in counts.most_common(LEXICON_SIZE) if count >= _LEAST_LEXICON_COUNT]
