"""Learned potentials that choose one value of a field among its candidates.

The choice has two steps. Values with the same letters and digits share a wording, and the wordings compete first.
Then the winner's forms, which differ in case, accents and punctuation, compete.
"""

from collections.abc import Collection, Mapping, Sequence
from operator import mul
from typing import Any, TypeAlias

from citedb import models
from citedb.records.text import letters
from citedb.refine.candidate_features import Features, form_features, wording_features

Votes: TypeAlias = dict[str, int]
"""The weight behind each value. Whole numbers, whose sums do not depend on the order of the mentions."""

VOTE = 16
"""The weight of one mention that is sure of its parse."""

_MOST_FORMS = 24
_MOST_WORDINGS = 6


class Potentials:
    """Weights named "wording KIND", "form KIND" and "presence FIELD", and the table of word counts."""

    def __init__(self, weights: Mapping[str, Sequence[float]], word_table: bytes) -> None:
        self.weights = weights
        self.word_table = word_table

    def choose(self, kind: str, votes: Votes, own: Collection[str] = ()) -> str:
        """The best of the values. `own` holds those that come from the paper's own header."""
        if len(votes) > 1 and any(map(str.isupper, votes)):
            votes = _without_capitals(votes)
        if len(votes) == 1:
            return next(iter(votes))
        wordings: dict[str, list[str]] = {}
        totals: Votes = {}
        for value in heaviest(votes, _MOST_FORMS):
            key = letters(value)
            wordings.setdefault(key, []).append(value)
            totals[key] = totals.get(key, 0) + votes[value]
        if len(totals) > 1:
            keys = heaviest(totals, _MOST_WORDINGS) if len(totals) > _MOST_WORDINGS else list(totals)
            values = [wordings[key][0] for key in keys]
            owns = [any(form in own for form in wordings[key]) for key in keys] if own else [False] * len(keys)
            rows = wording_features(keys, values, [totals[key] for key in keys], owns, kind == "names", self.word_table)
            key = keys[self.best("wording " + kind, values, rows)]
        forms = wordings[key]
        if len(forms) == 1:
            return forms[0]
        return forms[self.best("form " + kind, forms, form_features(forms, votes, own, self.word_table))]

    def best(self, potential: str, values: Sequence[str], features: Sequence[Features]) -> int:
        """The place of the highest score; the first of equals."""
        weights = self.weights[potential]
        scores = [sum(map(mul, weights, row)) for row in features]
        return scores.index(max(scores))


def heaviest(votes: Votes, most: int) -> list[str]:
    """In an order that depends on nothing but the values and their votes."""
    return sorted(sorted(votes), key=votes.__getitem__, reverse=True)[:most]


def _without_capitals(votes: Votes) -> Votes:
    """A value in capitals is a vote for the same value in mixed case, if there is one."""
    votes = dict(votes)
    for value in heaviest(votes, _MOST_FORMS):
        if (capitals := value.upper()) != value and capitals in votes and not value.islower():
            votes[value] += votes.pop(capitals)
    return votes


def load_potentials() -> Potentials:
    return models.load("canonical", _potentials)


def _potentials(words: Any, **weights: Any) -> Potentials:
    return Potentials({name: array.tolist() for name, array in weights.items()}, words.tobytes())
