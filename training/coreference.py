"""Trains the pair model: `python -m training.coreference CORPUS`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import orjson

from citedb.coref.cascade import EDITS, UNDECIDED, edit_evidence
from citedb.coref.features import COUNT, SIGNS
from citedb.coref.learning import Examples
from citedb.coref.model import PairModel
from citedb.coref.network import fitted, probability
from citedb.models import MODELS
from citedb.records import as_record
from citedb.settings.root import Settings
from citedb.settings.segment import SegmentSettings
from training.look_alikes import look_alike_rows
from training.networks import random_network
from training.pair_examples import GENERATED, LabelledSet, labelled_set, set_examples, together
from training.record_corpus import all_records
from training.reference_corpus import rows
from training.synthetic.library import read_records
from training.vocabulary import vocabulary_of

_RECORDS = 100_000
_FAMILIES = 30_000
_HIDDEN = (96, 32)
_TEACHER = (128, 32)
_TEACHERS = 6
_SOFTNESS = 2
_STEPS = 12_000
_MOST_CLOSE_CALLS = 15_000


def labelled_sets(corpus: Path, split: str, settings: Settings) -> list[LabelledSet]:
    paths = sorted((corpus / "coreference" / split).glob("*.jsonl*"))
    return [labelled_set(path.name.partition(".")[0], rows(path), settings) for path in paths]


def training_sets(corpus: Path, settings: Settings) -> tuple[list[LabelledSet], PairModel]:
    """The real and the generated sets, and an untrained model that knows how rare words are."""
    records = read_records(corpus, _RECORDS, Random(1))
    network = random_network(COUNT, _HIDDEN, np.random.default_rng(0))
    vocabulary = vocabulary_of(list(map(as_record, records)), (record["title"] for record in all_records(corpus)))
    model = PairModel(vocabulary, network, np.zeros(len(EDITS), np.float32))
    generated = labelled_set(GENERATED, look_alike_rows(records, _FAMILIES, 1), settings)
    return [*labelled_sets(corpus, "train", settings), generated], model


def fit(model: PairModel, examples: Sequence[Examples], run: int = 0) -> PairModel:
    """The small network learns the mean verdict of several wider ones, which depends far less on chance."""
    _, _, features, targets, weights = together(*examples)
    verdicts = []
    for seed in range(run * _TEACHERS, (run + 1) * _TEACHERS):
        start = random_network(COUNT, _TEACHER, np.random.default_rng(seed))
        verdicts.append(fitted(start, features, targets, weights, SIGNS, _STEPS, seed=seed).log_odds(features))
    # Softened, the verdicts tell a doubtful pair from a hopeless one as well.
    targets = probability(np.mean(verdicts, axis=0) / _SOFTNESS).astype(np.float32)
    start = random_network(COUNT, _HIDDEN, np.random.default_rng(run))
    network = fitted(start, features, targets, weights, SIGNS, 2 * _STEPS, decay=0.01, seed=run)
    return replace(
        model, network=network._replace(last=network.last * _SOFTNESS, last_bias=network.last_bias * _SOFTNESS)
    )


def with_edit_weights(model: PairModel, sets: Sequence[LabelledSet], examples: Sequence[Examples]) -> PairModel:
    """A logistic regression on the close calls, of what the edit distances add to the network's weight."""
    parts = []
    for labelled, (first, second, features, targets, weights) in zip(sets, examples, strict=True):
        odds, batch = model.feature_weights(features), labelled.batch
        close = np.flatnonzero(np.abs(odds) < UNDECIDED)[:_MOST_CLOSE_CALLS]
        sides = np.append(first[close], second[close])
        records, sorts = (
            list(map(orjson.loads, batch.mentions.record[sides])),
            batch.profiles.sorts[sides].astype(np.int64),
        )
        evidence = edit_evidence(records, sorts, np.arange(len(close)), np.arange(len(close)) + len(close))
        parts.append((evidence, odds[close], targets[close], weights[close]))
    evidence, odds, targets, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    added = np.zeros(evidence.shape[1])
    for _ in range(10):
        chance = probability(odds + evidence @ added)
        curvature = evidence.T * (weights * chance * (1 - chance)) @ evidence + np.eye(len(added))
        added -= np.linalg.solve(curvature, evidence.T @ (weights * (chance - targets)) + added)
    return replace(model, edit_weights=added.astype(np.float32))


def trained(model: PairModel, sets: Sequence[LabelledSet], examples: Sequence[Examples], run: int = 0) -> PairModel:
    return with_edit_weights(fit(model, examples, run), sets, examples)


def train(corpus: Path, out: Path) -> None:
    parser = out / "references.npz"
    sets, model = training_sets(corpus, Settings(segment=SegmentSettings(model=parser if parser.exists() else None)))
    trained(model, sets, [set_examples(labelled, model) for labelled in sets]).save(out / "coreference.npz")


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
