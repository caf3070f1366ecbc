"""Trains the pair model: `python -m training.coreference CORPUS`."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from citedb.coref.blocking import Blocked
from citedb.coref.cascade import EDITED_FIELDS, UNDECIDED, edit_evidence
from citedb.coref.features import COUNT, NAMES, SIGNS, Features
from citedb.coref.learning import Examples, cluster_scores, examples_of
from citedb.coref.model import PairModel
from citedb.coref.network import fitted, probability
from citedb.coref.profiles import profiles_of
from citedb.crf.arrays import Doubles, Indexes, Mask, distinct
from citedb.models import MODELS
from citedb.records import Record, as_record
from citedb.records.mentions import MentionTable
from citedb.refine.resolve import prepare
from citedb.settings.root import Settings
from citedb.settings.segment import SegmentSettings
from training.look_alikes import look_alike_rows
from training.networks import random_network
from training.reference_corpus import rows
from training.synthetic.library import read_records

GENERATED = "generated"
SHARES = {"citeseer": 4.0, "cora": 2.0, "crossref": 1.0, "dblp": 1.5, "pmc": 0.5, "review": 2.0, GENERATED: 0.5}
"""The weight of a pair by its source. Real strings are few, and are what the model is for."""

_RECORDS = 100_000
_FAMILIES = 20_000
_RARITY_SLOTS = 1 << 19
_HIDDEN = (64, 32)
_TEACHER = (128, 32)
_TEACHERS = 4
_STEPS = 8000
_MOST_CLOSE_CALLS = 5000


class LabelledSet(NamedTuple):
    name: str
    rows: list[dict[str, Any]]
    batch: Blocked

    @property
    def source(self) -> str:
        return self.name.partition("-")[0]

    def scores(self, paper_of: Indexes) -> dict[str, float]:
        tables = [row["table"] for row in self.rows] if "table" in self.rows[0] else None
        return cluster_scores([row["cluster"] for row in self.rows], paper_of.tolist(), tables)


def labelled_set(name: str, listed: Iterable[dict[str, Any]], settings: Settings) -> LabelledSet:
    listed = list(listed)
    mentions = MentionTable.of(row.get("record", row.get("text", "")) for row in listed)
    return LabelledSet(name, listed, prepare(mentions, settings))


def labelled_sets(corpus: Path, split: str, settings: Settings) -> list[LabelledSet]:
    paths = sorted((corpus / "coreference" / split).glob("*.jsonl*"))
    return [labelled_set(path.name.partition(".")[0], rows(path), settings) for path in paths]


def training_sets(corpus: Path, settings: Settings) -> tuple[list[LabelledSet], PairModel]:
    """The real and the generated sets, and an untrained model that knows how rare words are."""
    records = read_records(corpus, _RECORDS, Random(1))
    network = random_network(COUNT, _HIDDEN, np.random.default_rng(0))
    model = PairModel(word_rarity(list(map(as_record, records))), network, np.zeros(len(EDITED_FIELDS), np.float32))
    generated = labelled_set(GENERATED, look_alike_rows(records, _FAMILIES, 1), settings)
    return [*labelled_sets(corpus, "train", settings), generated], model


def word_rarity(records: Sequence[Record]) -> NDArray[np.uint8]:
    counts = np.bincount(
        profiles_of(records, [None] * len(records)).words["hash"] % _RARITY_SLOTS, minlength=_RARITY_SLOTS
    )
    return np.log2(len(records) / (counts + 5)).round().clip(1, None).astype(np.uint8)


def set_examples(labelled: LabelledSet, model: PairModel) -> Examples:
    clusters = distinct(row["cluster"] for row in labelled.rows)[1]
    examples = examples_of(labelled.batch, clusters, model)
    kept = np.ones(len(examples.targets), np.bool_)
    if "table" in labelled.rows[0]:
        # Only DBLP's records were linked, and a cluster with several of them joins versions.
        is_dblp = np.array([row["table"] == "dblp" for row in labelled.rows])
        is_joined = np.bincount(clusters, is_dblp)[clusters] > 1
        kept = np.where(
            examples.targets > 0, ~is_joined[examples.first], is_dblp[examples.first] | is_dblp[examples.second]
        )
    if labelled.source == GENERATED:
        examples.weights[examples.targets == 0] *= _real_share(examples.features[examples.targets == 0])
    examples = examples._replace(weights=examples.weights * SHARES.get(labelled.source, 1.0))
    return Examples._make(column[kept] for column in examples)


def _real_share(features: Features) -> Doubles:
    """Look-alikes are rarer in real lists than in generated ones, and the more so the less their mentions differ."""

    def has(*endings: str) -> Mask:
        return np.asarray(features[:, [name.endswith(endings) for name in NAMES]].any(axis=1))

    is_other_text = has("title.numeral+", "title.notice", "title.lost_words-")
    return np.select([is_other_text, has("differs", "lost_words-", "title.lost_words+")], [0.9, 0.45], 0.1)


def fit(model: PairModel, examples: Sequence[Examples]) -> PairModel:
    """The small network learns the mean verdict of several wider ones, which depends far less on chance."""
    _, _, features, targets, weights = (np.concatenate(column) for column in zip(*examples, strict=True))
    verdicts = []
    for seed in range(_TEACHERS):
        start = random_network(COUNT, _TEACHER, np.random.default_rng(seed))
        verdicts.append(fitted(start, features, targets, weights, SIGNS, _STEPS, seed=seed).log_odds(features))
    targets = probability(np.mean(verdicts, axis=0)).astype(np.float32)
    return replace(model, network=fitted(model.network, features, targets, weights, SIGNS, 2 * _STEPS, decay=0.01))


def with_edit_weights(model: PairModel, sets: Sequence[LabelledSet], examples: Sequence[Examples]) -> PairModel:
    """A logistic regression on the close calls, of what the edit distances add to the network's weight."""
    parts = []
    for labelled, (first, second, features, targets, weights) in zip(sets, examples, strict=True):
        odds, batch = model.feature_weights(features), labelled.batch
        close = np.flatnonzero(np.abs(odds) < UNDECIDED)[:_MOST_CLOSE_CALLS]
        records = list(map(orjson.loads, batch.mentions.record[np.append(first[close], second[close])]))
        evidence = edit_evidence(records, np.arange(len(close)), np.arange(len(close)) + len(close))
        parts.append((evidence, odds[close], targets[close], weights[close]))
    evidence, odds, targets, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    added = np.zeros(evidence.shape[1])
    for _ in range(10):
        chance = probability(odds + evidence @ added)
        curvature = evidence.T * (weights * chance * (1 - chance)) @ evidence + np.eye(len(added))
        added -= np.linalg.solve(curvature, evidence.T @ (weights * (chance - targets)) + added)
    return replace(model, edit_weights=added.astype(np.float32))


def trained(model: PairModel, sets: Sequence[LabelledSet], examples: Sequence[Examples]) -> PairModel:
    return with_edit_weights(fit(model, examples), sets, examples)


def train(corpus: Path, out: Path) -> None:
    parser = out / "references.npz"
    sets, model = training_sets(corpus, Settings(segment=SegmentSettings(model=parser if parser.exists() else None)))
    trained(model, sets, [set_examples(labelled, model) for labelled in sets]).save(out / "coreference.npz")


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
