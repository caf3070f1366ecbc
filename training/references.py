"""Trains the reference parser: python -m training.references CORPUS"""

import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citedb.crf.features import KeyIndex
from citedb.models import MODELS
from citedb.records.margins import blank_margins
from citedb.segment.confidence import UNCALIBRATED
from citedb.segment.features import encode
from citedb.segment.labels import Example
from citedb.segment.learning import Learner, Lessons, Recipe, batches, gold_states, key_counts
from citedb.segment.lexicon import Table
from citedb.segment.model import Model
from citedb.segment.parser import Parser
from citedb.segment.tokens import tokenise
from citedb.segment.variation import ValueKind, values_in, varied
from training.networks import blank_network
from training.reference_calibration import calibrate
from training.reference_corpus import fingerprint, pooled, references
from training.reference_examples import hard_values, prose, run_together
from training.reference_lexicon import learn_lexicon
from training.synthetic.rows import sample


class Shape(NamedTuple):
    size: int
    widths: tuple[int, ...]
    recipe: Recipe


class Course(NamedTuple):
    """What each network is shown: passes over the real references, over new variations of them, and printed rows."""

    shapes: tuple[Shape, ...]
    passes: int
    variations: int
    printed: int


class Material(NamedTuple):
    """All that does not depend on the real references."""

    roles: Table
    names: Table
    hard: dict[ValueKind, list[str]]
    printed: list[Example]


SHAPES = (
    Shape(32, (32,), Recipe(dropout=0.07)),
    Shape(48, (64,), Recipe(dropout=0.15)),
    Shape(48, (48, 48), Recipe(rate=0.006, dropout=0.12)),
)
FULL = Course(SHAPES, passes=8, variations=11, printed=260_000)
SHORT = Course(SHAPES, passes=6, variations=4, printed=80_000)

_BATCH = 32
_PROSE_SHARE, _RUN_TOGETHER_SHARE = 0.014, 0.007
_HARD_SHARE = 0.3
# A feature needs this weight of sightings, where one in a real reference counts 1 and all printed rows count as many
# as there are real ones, three times over.
_RAREST, _PRINTED_WEIGHT = 3.0, 3.0
# Real references grow more frequent toward the end, and printed ones less.
_TILT = 1.6


def gather(corpus: Path, count: int) -> Material:
    rng = Random(0)
    hard = hard_values(corpus, rng)
    printed = [Example(blank_margins(text), spans) for text, spans in sample(corpus, count)]
    printed = [varied(example, hard, rng, _HARD_SHARE) if rng.random() < 0.5 else example for example in printed]
    printed += [run_together(*rng.sample(printed, 2)) for _ in range(int(count * _RUN_TOGETHER_SHARE))]
    printed += prose(corpus, int(count * _PROSE_SHARE), rng)
    rng.shuffle(printed)
    return Material(*learn_lexicon(corpus), hard, printed)


def fit(real: Sequence[Example], material: Material, course: Course) -> Model:
    rng, values = Random(0), values_in(real)
    repeats = islice(cycle(real), course.variations * len(real))
    variations = [varied(varied(example, values, rng), material.hard, rng, _HARD_SHARE) for example in repeats]
    printed = material.printed[: course.printed]
    examples = [*real, *variations, *printed]
    tokens = tokenise([example.text for example in examples])
    encoded, states = encode(tokens, material.roles, [material.names]), gold_states(tokens, examples)
    sizes = len(real), len(variations), len(printed)
    keys, counts = key_counts(encoded, np.repeat([1, 0, _PRINTED_WEIGHT * len(real) / max(len(printed), 1)], sizes))
    features = KeyIndex(keys[counts >= _RAREST])
    lessons, networks = Lessons(encoded, features.find(encoded.keys), states), []
    for seed, (size, widths, recipe) in enumerate(course.shapes):
        generator = np.random.default_rng(seed)
        networks.append(blank_network(len(features.keys), size, widths, generator))
        order = _order(*sizes, course.passes, generator)
        Learner(networks[-1], lessons, recipe, generator).learn(batches(order, encoded.offsets, _BATCH, generator))
    return Model(material.roles, material.names, features, networks, UNCALIBRATED)


def _order(real: int, variations: int, printed: int, passes: int, rng: np.random.Generator) -> NDArray[np.int64]:
    streams = (
        (np.concatenate([rng.permutation(real) for _ in range(passes)]), 1 / _TILT),
        (real + rng.permutation(variations), 1),
        (real + variations + rng.permutation(printed), _TILT),
    )
    times = np.concatenate([np.linspace(0, 1, len(stream)) ** power for stream, power in streams])
    return np.concatenate([stream for stream, _ in streams])[np.argsort(times, kind="stable")]


def distinct(examples: Sequence[Example]) -> list[Example]:
    return list({example.text: example for example in examples}.values())


def train(corpus: Path, out: Path) -> None:
    """A short rehearsal without a quarter of the references gives the calibration; then all of them are learned."""
    real, material = distinct(pooled(references(corpus, "train"))), gather(corpus, FULL.printed)
    is_held = [crc32(fingerprint(example).encode()) % 4 == 0 for example in real]
    rehearsal = fit([example for example, held in zip(real, is_held, strict=True) if not held], material, SHORT)
    model = fit(real, material, FULL)
    model.calibration = calibrate(Parser(rehearsal), [e for e, held in zip(real, is_held, strict=True) if held])
    model.save(out / "references.npz")


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
