"""Teaches a trained parser from a user's examples, without its forgetting other styles."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import cycle, islice
from random import Random

import numpy as np

from citedb.crf.features import KeyIndex
from citedb.errors import UsageError
from citedb.records.margins import blank_margins
from citedb.segment.labels import Example
from citedb.segment.learning import Learner, Lessons, Recipe, batches, gold_states, key_counts
from citedb.segment.model import Model
from citedb.segment.parser import LONGEST_TEXT
from citedb.segment.tokens import tokenise
from citedb.segment.variation import values_in, varied

_RECIPE = Recipe(rate=0.001, embedding_rate=0.005, dropout=0.1, decay=0.0, tolerance=np.inf)

_BATCH = 16
_PASSES, _FEWEST_SHOWN = 4, 2500
_RAREST = 2
# Going only part of the way to the tuned weights keeps most of the gain and halves the loss on other styles.
_KEPT = 0.65


def adapt(model: Model, examples: Sequence[Example], progress: Callable[[float], None] | None = None) -> Model:
    """A new model; the old one is not changed. `progress` is given the share that is done."""
    own = [Example(blank_margins(text), spans) for text, spans in examples if len(text) <= LONGEST_TEXT]
    if not any(example.spans for example in own):
        raise UsageError("There are no labelled references to learn from")
    rng, values = Random(0), values_in(own)
    count = max(_PASSES * len(own), _FEWEST_SHOWN)
    shown = [*own, *(varied(example, values, rng, 0.3) for example in islice(cycle(own), count))]
    tokens = tokenise([example.text for example in shown])
    encoded = model.encode(tokens)
    keys, counts = key_counts(encoded, (np.arange(len(shown)) < len(own)).astype(np.float64))
    new_keys = keys[(counts >= _RAREST) & (model.features.find(keys) < 0)]
    features = KeyIndex(np.concatenate([model.features.keys, new_keys]))
    lessons = Lessons(encoded, features.find(encoded.keys), gold_states(tokens, shown))
    generator, networks = np.random.default_rng(0), deepcopy(model.networks)
    for done, network in enumerate(networks, 1):
        network.embeddings = np.pad(network.embeddings, ((0, len(new_keys)), (0, 0)))
        arrays = network.embeddings, network.head, *network.layers
        before = deepcopy(arrays)
        order = generator.permutation(len(shown))
        Learner(network, lessons, _RECIPE, generator).learn(batches(order, encoded.offsets, _BATCH, generator))
        for array, old in zip(arrays, before, strict=True):
            array += (1 - _KEPT) * (old - array)
        if progress:
            progress(done / len(networks))
    return replace(model, features=features, networks=networks)
