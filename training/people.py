"""Trains what tells people apart: python -m training.people CORPUS"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import svds
from scipy.special import expit

from citedb.coref.clustering import APART, Weights
from citedb.crf.arrays import Floats, Indexes, offsets_of
from citedb.entities.bylines import names_in
from citedb.entities.likeness import FREQUENCY_BITS, FREQUENCY_STEPS, PersonModel, evidence
from citedb.entities.people import NO_CITES, cluster_people
from citedb.entities.person_names import PersonName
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
from citedb.records.text import words
from training.record_corpus import all_records
from training.reference_corpus import rows

_PASSES = 4
_INITIALLED_RECORDS = 12_000
_INITIALLED_WEIGHT = 0.25
_PENALTY = 0.3
_LEAST_OFFSET = -2.4
"""A pair that rules weigh down more than this teaches nothing."""
_CAUTION = 0.4
"""A wrong join draws others after it. By cross-validation."""
_SUBJECTS, _DIMENSIONS, _LEVELS = 24_000, 96, 15


class Labelled(NamedTuple):
    profiles: Profiles
    people: Indexes
    weight: float = 1.0


def with_affiliation(row: Fields) -> Record:
    record: Record = row["record"]
    if row.get("affiliation"):
        record["author"][row["author_index"]]["affiliation"] = [{"name": row["affiliation"]}]
    return record


def _initials(names: Sequence[PersonName]) -> list[PersonName]:
    return [PersonName(name.family, tuple(part[0] for part in name.given)) for name in names]


def labelled_people(examples: Sequence[Fields], initialled: bool = False) -> Labelled:
    """From rows with a `record`, an `author_index`, a `cluster` and perhaps an `affiliation`."""
    bylines = (_initials(names_in(row["record"])) if initialled else names_in(row["record"]) for row in examples)
    papers = (
        (i, with_affiliation(row), names, [row["author_index"]])
        for i, (row, names) in enumerate(zip(examples, bylines, strict=True))
    )
    people = np.unique([row["cluster"] for row in examples], return_inverse=True)[1]
    return Labelled(profiles_of(papers), people, _INITIALLED_WEIGHT if initialled else 1.0)


def initialled_people(records: Sequence[Record], seed: int) -> Labelled:
    """Most records are cut to initials, as reference lists cut them; the full names then say who is who."""
    chance = random.Random(seed)
    papers, people = [], []
    for number, record in enumerate(chance.sample(records, min(len(records), _INITIALLED_RECORDS))):
        names = names_in(record)
        chosen = [place for place, name in enumerate(names) if name.given and len(name.given[0]) > 1]
        people += [f"{names[place].family} {names[place].given[0]}" for place in chosen]
        papers.append((number, record, _initials(names) if chance.random() < 0.75 else names, chosen))
    return Labelled(profiles_of(papers), np.unique(people, return_inverse=True)[1], _INITIALLED_WEIGHT)


def count_clues(corpus: Path, records: Sequence[Record]) -> NDArray[np.uint8]:
    clues: list[int] = []
    for record in records:
        clues += set(paper_clues(record))
        for name in names_in(record):
            clues += (*name_clues(name), family_clue(name.family), given_clue(name.given))
    for body in rows(corpus / "lexicons/organisations.jsonl.gz"):
        # Counted several times over, since there are fewer bodies than records.
        text = f"{body['name']} {body['city']} {body['country']}"
        clues += 8 * affiliation_clues({"affiliation": [{"name": text}]})
    counts = np.bincount(np.array(clues) & ((1 << FREQUENCY_BITS) - 1), minlength=1 << FREQUENCY_BITS)
    return np.where(counts > 1, np.round(FREQUENCY_STEPS * np.log1p(counts)), 0).astype(np.uint8)


def body_words(corpus: Path) -> NDArray[np.uint32]:
    bodies = rows(corpus / "lexicons/organisations.jsonl.gz")
    texts = (text for body in bodies for text in (body["name"], *body["aliases"], *body["acronyms"]))
    names = (words(text.partition(" (")[0]) for text in texts)
    return np.unique([family_clue(name[0]) for name in names if len(name) == 1]).astype(np.uint32)


def subject_vectors(records: Sequence[Record]) -> tuple[NDArray[np.uint32], NDArray[np.int8]]:
    """Factors the positive pointwise mutual information of title words and venues. A rarer one has a longer vector."""
    papers = [sorted(set(paper_clues(record))) for record in records]
    subjects, counts = np.array(Counter(clue for clues in papers for clue in clues).most_common(_SUBJECTS)).T
    unrivalled = np.unique(subjects & ((1 << FREQUENCY_BITS) - 1), return_index=True)[1]
    subjects, counts = subjects[unrivalled], counts[unrivalled]
    row_of = {clue: row for row, clue in enumerate(subjects.tolist())}
    papers = [[row_of[clue] for clue in clues if clue in row_of] for clues in papers]
    columns = np.array([row for own in papers for row in own])
    has = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, offsets_of(map(len, papers))))
    together = (has.T @ has).tocoo()
    together.data[together.row == together.col] = 0
    totals = np.bincount(together.row, together.data) + 1e-9
    smoothed = totals**0.75 / (totals**0.75).sum()
    together.data = np.log(np.maximum(together.data / totals[together.row] / smoothed[together.col], 1), dtype="f")
    together.eliminate_zeros()
    left, strengths, _ = svds(together.tocsr(), _DIMENSIONS, random_state=0)
    vectors = left * np.sqrt(strengths)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors = (vectors - np.average(vectors, axis=0, weights=counts)) * np.log(len(papers) / counts)[:, None]
    return subjects.astype(np.uint32), np.round(vectors * _LEVELS / np.abs(vectors).max()).astype(np.int8)


def fit_people(model: PersonModel, sets: Sequence[Labelled]) -> PersonModel:
    """Learns from the pairs that clustering meets, which depend on the model, so it goes round a few times."""
    seen: list[tuple[Floats, Weights, Weights]] = []
    n_support = len(evidence(model, sets[0].profiles, *NO_CITES.ends.T).support)
    for _ in range(_PASSES):
        for labelled in sets:
            cluster_people(labelled.profiles, NO_CITES, _Recorder(labelled, model, seen))
        features, same, importance = map(np.concatenate, zip(*seen, strict=True))
        model = model._replace(weights=_logistic(features.astype(np.float64), same, importance, n_support))
        del seen[: len(seen) // 2]
    model.weights[n_support] -= _CAUTION
    return model


@dataclass
class _Recorder:
    labelled: Labelled
    model: PersonModel
    seen: list[tuple[Floats, Weights, Weights]]

    def __call__(self, profiles: Profiles, first: Indexes, second: Indexes) -> Weights:
        found = evidence(self.model, profiles, first, second)
        features, offset = found.features, found.offset
        person = self.labelled.people[profiles.origins]
        same = (person[first] == person[second]).astype(float)
        usable = offset > _LEAST_OFFSET
        if self.labelled.weight < 1:
            # Two full names that agree are one person here by construction, which teaches nothing.
            is_initial = np.array([len(given[0]) == 1 for given in profiles.givens])
            usable &= is_initial[first] | is_initial[second]
        _, block, size = np.unique(profiles.blocks[first], return_inverse=True, return_counts=True)
        # More papers hang on a pair of larger profiles.
        fewer, more = np.sort([profiles.facts[first, 0], profiles.facts[second, 0]], axis=0)
        importance = self.labelled.weight / np.sqrt(size[block]) * fewer**0.5 * more**0.3
        self.seen.append((features[usable], same[usable], importance[usable]))
        weights = self.model.weights
        guess = features @ weights if len(weights) else np.where(same, features[:, :2].sum(axis=1) - 0.3, -1.0)
        return np.maximum(guess + offset, APART)


def _logistic(features: Weights, same: Weights, importance: Weights, n_support: int) -> Weights:
    """Support gets no negative weight, so that more in common never parts two profiles. The constant follows it."""
    means = np.average(features, axis=0, weights=importance)
    means[n_support] = 0
    centred = features - means

    def loss(weights: Weights) -> tuple[float, Weights]:
        scores = centred @ weights
        value = importance @ (np.logaddexp(0, scores) - same * scores) + _PENALTY * weights @ weights / 2
        return float(value), (importance * (expit(scores) - same)) @ centred + _PENALTY * weights

    bounds = [(0 if feature < n_support else None, None) for feature in range(len(means))]
    fitted = minimize(loss, np.zeros(len(means)), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxcor": 40})
    weights = np.asarray(fitted.x)
    weights[n_support] -= means @ weights
    return weights


def train(corpus: Path, out: Path) -> None:
    records = all_records(corpus)
    examples = [row for path in sorted((corpus / "people/train").iterdir()) for row in rows(path)]
    sets = [labelled_people(examples), labelled_people(examples, initialled=True), initialled_people(records, 0)]
    blank = PersonModel(count_clues(corpus, records), *subject_vectors(records), body_words(corpus), np.empty(0))
    model = fit_people(blank, sets)
    np.savez_compressed(out / "people.npz", **model._asdict())


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
