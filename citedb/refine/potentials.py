"""Learned potentials that choose one value of a field among its candidates.

The choice has two steps. Values with the same letters and digits share a wording, and the wordings compete first.
Then the winner's forms, which differ in case, accents and punctuation, compete.
"""

import re
from collections.abc import Container, Mapping, Sequence
from functools import cache
from math import log
from operator import mul
from pathlib import Path
from typing import TypeAlias

import numpy as np
from rapidfuzz.distance import LCSseq

from citedb.models import MODELS
from citedb.refine.spelling import commonness
from citedb.text import letters, words

Votes: TypeAlias = dict[str, int]
"""The weight behind each value. Whole numbers, whose sums do not depend on the order of the mentions."""

Features: TypeAlias = tuple[float, ...]

VOTE = 16
"""The weight of one mention that is sure of its parse."""

MODEL = MODELS / "canonical.npz"
MOST_FORMS = 24
_MOST_WORDINGS = 6
_LONGEST_COMPARED = 1000

WORDING_FEATURES = (
    "log votes",
    "share of votes",
    "likeness to the others",
    "votes of shorter forms of it",
    "votes of longer forms of it",
    "votes of its beginnings",
    "votes of its continuations",
    "log length",
    "unknown words",
    "commonness of its rarest word",
    "digits in disputed words",
    "in the header",
    "in the header, by likeness",
)
FORM_FEATURES = (
    "log votes",
    "in the header",
    "all capitals",
    "no capitals",
    "share of capitals",
    "accents",
    "debris",
    "full stops",
    "hyphens",
    "length",
    "unknown words",
)
_DEBRIS = re.compile("- |[ÃÂ][^ A-Za-z]|â€|[¨´`ˆ˜\\\\{}\ufb00-\ufb06\ufffd]| [,.:;]")
_NOT_CAPITALS = bytes(set(range(256)) - set(range(ord("A"), ord("Z") + 1)))


class Potentials:
    """Weights named "wording KIND", "form KIND" and "presence FIELD", and the table of word counts."""

    def __init__(self, weights: Mapping[str, Sequence[float]], word_table: bytes) -> None:
        self.weights = weights
        self.word_table = word_table

    def choose(self, kind: str, votes: Votes, own: Container[str] = ()) -> str:
        """The best of the values. `own` holds those that come from the paper's own header."""
        if len(votes) == 1:
            return next(iter(votes))
        wordings: dict[str, list[str]] = {}
        for value in heaviest(votes, MOST_FORMS):
            wordings.setdefault(letters(value), []).append(value)
        forms = self._best_wording(kind, wordings, votes, own) if len(wordings) > 1 else wordings.popitem()[1]
        if len(forms) == 1:
            return forms[0]
        return forms[self.best("form " + kind, forms, self._form_features(forms, votes, own))]

    def best(self, potential: str, values: Sequence[str], features: Sequence[Features]) -> int:
        """The place of the highest score; the first of equals."""
        weights = self.weights[potential]
        scores = [sum(map(mul, weights, row)) for row in features]
        return scores.index(max(scores))

    def _best_wording(self, kind: str, wordings: dict[str, list[str]], votes: Votes, own: Container[str]) -> list[str]:
        totals = {key: sum(map(votes.__getitem__, forms)) for key, forms in wordings.items()}
        keys = heaviest(totals, _MOST_WORDINGS)
        values = [wordings[key][0] for key in keys]
        total = sum(totals.values())
        shares = [totals[key] / total for key in keys]
        features = []
        for key, share, relation, spelling in zip(
            keys, shares, _relations(keys, shares), self._spellings(values), strict=True
        ):
            is_own = bool(own) and any(form in own for form in wordings[key])
            features.append(
                (log(totals[key]), share, *relation, log(len(key) + 1), *spelling, is_own, is_own * relation[0])
            )
        return wordings[keys[self.best("wording " + kind, values, features)]]

    def _spellings(self, values: list[str]) -> list[tuple[int, int, bool]]:
        """Of the words that not all the values have: how many are unknown, the rarest one's level, and any digits."""
        vocabularies = [set(words(value)) for value in values]
        shared = set.intersection(*vocabularies)
        table = self.word_table
        spellings = []
        for vocabulary in vocabularies:
            disputed = vocabulary - shared
            levels = [commonness(table, word) for word in disputed]
            has_digits = bool(disputed) and not "".join(disputed).isalpha()
            spellings.append((min(levels.count(0), 3), min(levels, default=5), has_digits))
        return spellings

    def _form_features(self, forms: list[str], votes: Votes, own: Container[str]) -> list[Features]:
        same_words = len({form.lower() for form in forms}) == 1
        unknown = [0] * len(forms) if same_words else [spelling[0] for spelling in self._spellings(forms)]
        features: list[Features] = []
        for form, unknown_words in zip(forms, unknown, strict=True):
            capitals = len(form.encode(errors="replace").translate(None, _NOT_CAPITALS)) / (len(form) + 1)
            case = (log(votes[form]), form in own, form.isupper(), form.islower(), capitals)
            if same_words:
                features.append(case)
            else:
                debris = _DEBRIS.search(form) is not None
                marks = (form.count("."), form.count("-"), len(form), unknown_words)
                features.append((*case, not (debris or form.isascii()), debris, *marks))
        return features


def heaviest(votes: Votes, most: int) -> list[str]:
    """In an order that depends on nothing but the values and their votes."""
    return sorted(sorted(votes), key=votes.__getitem__, reverse=True)[:most]


def _relations(keys: list[str], shares: list[float]) -> list[list[float]]:
    """For each wording: likeness, and the votes of its shorter forms, longer forms, beginnings and continuations."""
    relations = [[0.0] * 5 for _ in keys]
    order = sorted(range(len(keys)), key=lambda place: len(keys[place]))
    for rank, short in enumerate(order):
        short_key, of_short = keys[short][:_LONGEST_COMPARED], relations[short]
        for long in order[rank + 1 :]:
            long_key, of_long = keys[long][:_LONGEST_COMPARED], relations[long]
            common = LCSseq.similarity(short_key, long_key)
            likeness = common / len(long_key)
            of_short[0] += likeness * shares[long]
            of_long[0] += likeness * shares[short]
            if common == len(short_key) < len(long_key) - 1:
                column = 3 if long_key.startswith(short_key) else 1
                of_long[column] += shares[short]
                of_short[column + 1] += shares[long]
    for relation, share in zip(relations, shares, strict=True):
        relation[0] /= 1 - share
    return relations


@cache
def load_potentials(path: Path = MODEL) -> Potentials:
    with np.load(path) as arrays:
        weights = {name: arrays[name].tolist() for name in arrays.files if name != "words"}
        return Potentials(weights, arrays["words"].tobytes())
