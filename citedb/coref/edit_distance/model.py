"""A trained edit distance for one kind of string."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from citedb import models
from citedb.coref.edit_distance import sums
from citedb.coref.edit_distance.lattice import BASE, LOW, OPERATION, OPERATIONS, TARGET, Pairs, lattice_of
from citedb.coref.edit_distance.strings import Table, codes_of, normalise, partner_groups, word_index
from citedb.coref.edit_distance.sums import EditWeights
from citedb.crf.arrays import Doubles, Floats, distinct, offsets_of
from citedb.records import Name, family_name

Field: TypeAlias = Literal["title", "authors", "venue", "source"]
"""A source is a stub's, which is compared with a title, a venue or another source."""

LONGEST = 250
"""Only this many characters of a string are compared."""
LONGEST_SOURCE = 70
"""The 20 characters of a stub's source seldom stand for more."""

_SUREST = 30.0


class Step(NamedTuple):
    """An operation, and the characters that it takes from each string."""

    operation: str
    first: str
    second: str


@dataclass(frozen=True)
class EditModel:
    weights: EditWeights
    lexicon: Table
    """The hashes of the words that have a weight of their own for being skipped; see `word_index`."""
    width: int
    """How far an alignment may stray from the diagonal, in characters."""

    def log_odds(self, firsts: Sequence[str], seconds: Sequence[str]) -> Doubles:
        """Of a match, for each pair. Case, accents and the order within a pair do not count."""
        plain = {text: normalise(text, LONGEST) for text in {*firsts, *seconds}}
        pairs, places = distinct(in_order(plain[a], plain[b]) for a, b in zip(firsts, seconds, strict=True))
        odds = np.empty(len(pairs))
        sums.log_odds(self.encode(pairs), self.weights, odds)
        return np.nan_to_num(odds).clip(-_SUREST, _SUREST)[places]

    def alignment(self, first: str, second: str) -> list[Step]:
        """The best alignment of the folded strings as a match. A run of one operation on characters is one step."""
        given = normalise(first, LONGEST), normalise(second, LONGEST)
        short, long = in_order(*given)
        bounds, cells, edges = lattice_of(self.encode([(short, long)]), 0)
        steps: list[Step] = []
        i = j = 0
        for edge in edges[sums.best_path(edges, cells, self.weights, half=0)]:
            next_i = int(np.searchsorted(bounds[:, BASE] + bounds[:, LOW], edge[TARGET], side="right")) - 1
            next_j = int(edge[TARGET] - bounds[next_i, BASE])
            step = Step(OPERATIONS[edge[OPERATION]], short[i:next_i], long[j:next_j])
            if steps and steps[-1].operation == step.operation and " " not in step.operation:
                last = steps.pop()
                step = Step(step.operation, last.first + step.first, last.second + step.second)
            steps.append(step)
            i, j = next_i, next_j
        if given == (short, long):
            return steps
        opposite = {"insert": "delete", "delete": "insert"}
        return [Step(opposite.get(operation, operation), right, left) for operation, left, right in steps]

    def encode(self, pairs: Iterable[tuple[str, str]]) -> Pairs:
        """The strings are normalised and each pair is `in_order`."""
        texts = [text for pair in pairs for text in pair]
        return Pairs(codes_of("".join(texts)), offsets_of(map(len, texts)), self.lexicon, _partners(), self.width)


def in_order(first: str, second: str) -> tuple[str, str]:
    return (first, second) if (len(first), first) <= (len(second), second) else (second, first)


def names_as_text(names: Sequence[Name]) -> str:
    """The form of a list of names that the "authors" model knows: the first four, as "Ada Byron, C. Babbage"."""
    return ", ".join(f"{name.get('given', '')} {family_name(name)}".strip() for name in names[:4])


@cache
def _partners() -> Table:
    return word_index(partner_groups())


def load_edit_model(field: Field) -> EditModel:
    return models.load(f"edit_{field}", _edit_model)


def _edit_model(lexicon: Table, width: int, **weights: Floats) -> EditModel:
    return EditModel(
        EditWeights(*(weights[name].astype(np.float64) for name in EditWeights._fields)), lexicon, int(width)
    )
