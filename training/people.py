"""Trains what tells people apart: python -m training.people CORPUS"""

import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from citedb.coref.clustering import APART, Weights
from citedb.crf.arrays import Indexes
from citedb.entities.likeness import FREQUENCY_BITS, FREQUENCY_STEPS, PersonModel, evidence
from citedb.entities.people import cluster_people
from citedb.entities.person_names import PersonName, name_parts, person_name
from citedb.entities.profiles import (
    Profiles,
    affiliation_clues,
    family_clue,
    given_clue,
    name_clues,
    paper_clues,
    profiles_of,
)
from citedb.models import MODELS
from citedb.records import Fields, Record
from training.record_corpus import all_records
from training.reference_corpus import rows

NO_CITATIONS = np.empty((0, 2), np.int64)

_PASSES = 5
_INITIALLED_RECORDS = 12_000
_INITIALLED_WEIGHT = 0.25
_PENALTY = 0.3


class Labelled(NamedTuple):
    profiles: Profiles
    people: Indexes
    weight: float = 1.0


def names_of(record: Record) -> list[PersonName]:
    return [person_name(*name_parts(author)) for author in record.get("author", ())]


def with_affiliation(row: Fields) -> Record:
    record: Record = row["record"]
    if row.get("affiliation"):
        record["author"][row["author_index"]]["affiliation"] = [{"name": row["affiliation"]}]
    return record


def labelled_people(examples: Sequence[Fields]) -> Labelled:
    """From rows with a `record`, an `author_index`, a `cluster` and perhaps an `affiliation`."""
    papers = (
        (i, with_affiliation(row), names_of(row["record"]), [row["author_index"]]) for i, row in enumerate(examples)
    )
    return Labelled(profiles_of(papers), np.unique([row["cluster"] for row in examples], return_inverse=True)[1])


def initialled_people(records: Sequence[Record], seed: int) -> Labelled:
    """Most records are cut to initials, as reference lists cut them; the full names then say who is who."""
    chance = random.Random(seed)
    papers, people = [], []
    for number, record in enumerate(chance.sample(records, min(len(records), _INITIALLED_RECORDS))):
        names = names_of(record)
        chosen = [place for place, name in enumerate(names) if name.given and len(name.given[0]) > 1]
        people += [f"{names[place].family} {names[place].given[0]}" for place in chosen]
        if chance.random() < 0.75:
            names = [PersonName(name.family, tuple(part[0] for part in name.given)) for name in names]
        papers.append((number, record, names, chosen))
    return Labelled(profiles_of(papers), np.unique(people, return_inverse=True)[1], _INITIALLED_WEIGHT)


def count_clues(corpus: Path, records: Sequence[Record]) -> NDArray[np.uint8]:
    clues: list[int] = []
    for record in records:
        clues += set(paper_clues(record))
        for name in names_of(record):
            clues += (*name_clues(name), family_clue(name.family), given_clue(name.given))
    for body in rows(corpus / "lexicons/organisations.jsonl.gz"):
        # Counted several times over, since there are fewer bodies than records.
        text = f"{body['name']} {body['city']} {body['country']}"
        clues += 8 * affiliation_clues({"affiliation": [{"name": text}]})
    counts = np.bincount(np.array(clues) & ((1 << FREQUENCY_BITS) - 1), minlength=1 << FREQUENCY_BITS)
    return np.where(counts > 1, np.round(FREQUENCY_STEPS * np.log1p(counts)), 0).astype(np.uint8)


def fit_people(frequencies: NDArray[np.uint8], sets: Sequence[Labelled]) -> PersonModel:
    """Learns from the pairs that clustering meets, which depend on the model, so it goes round a few times."""
    seen: list[tuple[NDArray[np.float32], Weights, Weights]] = []
    weights = None
    for _ in range(_PASSES):
        for labelled in sets:
            cluster_people(labelled.profiles, NO_CITATIONS, _Recorder(labelled, frequencies, weights, seen))
        features, same, importance = map(np.concatenate, zip(*seen, strict=True))
        weights = _logistic(features.astype(np.float64), same, importance)
        del seen[: len(seen) // 2]
    assert weights is not None
    return PersonModel(frequencies, weights)


@dataclass
class _Recorder:
    labelled: Labelled
    frequencies: NDArray[np.uint8]
    weights: Weights | None
    seen: list[tuple[NDArray[np.float32], Weights, Weights]]

    def __call__(self, profiles: Profiles, first: Indexes, second: Indexes) -> Weights:
        features, offset = evidence(self.frequencies, profiles, first, second)
        person = self.labelled.people[profiles.origins]
        same = (person[first] == person[second]).astype(float)
        usable = offset > APART
        if self.labelled.weight < 1:
            # Two full names that agree are one person here by construction, which teaches nothing.
            is_initial = np.array([len(given[0]) == 1 for given in profiles.givens])
            usable &= is_initial[first] | is_initial[second]
        _, block, size = np.unique(profiles.blocks[first], return_inverse=True, return_counts=True)
        importance = self.labelled.weight / np.sqrt(size[block])
        self.seen.append((features[usable], same[usable], importance[usable]))
        guess = features @ self.weights if self.weights is not None else np.where(same, features[:, 10] - 0.1, -1.0)
        return np.maximum(guess + offset, APART)


def _logistic(features: Weights, same: Weights, importance: Weights) -> Weights:
    def loss(weights: Weights) -> tuple[float, Weights]:
        scores = features @ weights
        value = importance @ (np.logaddexp(0, scores) - same * scores) + _PENALTY * weights[1:] @ weights[1:] / 2
        return float(value), (importance * (expit(scores) - same)) @ features + _PENALTY * np.r_[0, weights[1:]]

    return np.asarray(minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x)


def train(corpus: Path, out: Path) -> None:
    records = all_records(corpus)
    examples = [row for path in sorted((corpus / "people/train").iterdir()) for row in rows(path)]
    model = fit_people(count_clues(corpus, records), [labelled_people(examples), initialled_people(records, 0)])
    np.savez_compressed(out / "people.npz", frequencies=model.frequencies, weights=model.weights)


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
