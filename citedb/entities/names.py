"""How the names of venues, institutions and grants are compared."""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from functools import partial
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar
from zlib import crc32

import numpy as np

from citedb.coref.clustering import Weights
from citedb.crf.arrays import Indexes
from citedb.entities.institutions.grants import award_of, award_weight, best_award
from citedb.entities.institutions.likeness import (
    best_institution,
    fullness_of,
    institution_keys,
    institution_of,
    institution_weight,
)
from citedb.entities.name_clusters import SAME, Named, Weigh, cluster_named
from citedb.entities.venues.likeness import venue_keys, venue_weigher
from citedb.entities.venues.names import venue_of
from citedb.entities.venues.serials import are_two_journals
from citedb.entities.venues.shown import best_venue

_Form = TypeVar("_Form", bound=Hashable)

Used: TypeAlias = tuple[tuple[str, str], _Form, int]
"""A name, its form and the number of papers that use it."""


def _have_different_rors(own: Set[str], other: Set[str], *_: object) -> bool:
    return all(any(each.startswith("ror:") for each in side) for side in (own, other))


class Naming(NamedTuple, Generic[_Form]):
    """How one kind of name is compared. A name is a text and a qualifier: a country, or a grant's funder."""

    form: Callable[[str, str], _Form]
    keys: Callable[[_Form], Iterable[str]]
    weigher: Callable[[Sequence[_Form]], Weigh]
    best: Callable[[Sequence[Used[_Form]]], Used[_Form]]
    are_apart: Callable[[Set[str], Set[str], _Form, _Form], bool] = _have_different_rors
    """Asked of two like names whose identifiers differ."""
    by_consensus: bool = False
    """Whether a doubtful join needs the names of two clusters to be alike on average."""
    fullness: Callable[[Any], int] = lambda form: len(str(form[0]))
    """Of a doubtful pair, the less full name seeks the other."""


def _one_by_one(weight: Callable[[_Form, _Form], float]) -> Callable[[Sequence[_Form]], Weigh]:
    def weigh(forms: Sequence[_Form], first: Indexes, second: Indexes) -> Weights:
        pairs = zip(first.tolist(), second.tolist(), strict=True)
        return np.array([SAME if a == b else weight(forms[a], forms[b]) for a, b in pairs])

    return lambda forms: partial(weigh, forms)


NAMINGS: dict[str, Naming[Any]] = {
    "venue": Naming(venue_of, venue_keys, venue_weigher, best_venue, are_two_journals, by_consensus=True),
    "institution": Naming(
        institution_of, institution_keys, _one_by_one(institution_weight), best_institution, fullness=fullness_of
    ),
    "grant": Naming(award_of, lambda award: [award.number[-7:]], _one_by_one(award_weight), best_award),
}


def name_keys(kind: str, forms: Sequence[Any]) -> tuple[Indexes, Indexes]:
    """Places among the forms, and their canopy keys."""
    keys = [[f"{kind} {key}".encode(errors="replace") for key in NAMINGS[kind].keys(form)] for form in forms]
    hashes = [crc32(key[::-1]) << 31 ^ crc32(key) for own in keys for key in own]
    return np.repeat(np.arange(len(forms)), [len(own) for own in keys]), np.array(hashes, np.int64)


def cluster_names(
    kind: str, forms: Sequence[Any], keys: tuple[Indexes, Indexes], things: Sequence[Named] | None = None
) -> Indexes:
    """Labels each thing, or else each form, with the lowest one of its cluster."""
    naming = NAMINGS[kind]

    def are_apart(own: Set[str], other: Set[str], a: int, b: int) -> bool:
        return naming.are_apart(own, other, forms[a], forms[b])

    things = [Named(form, 1) for form in range(len(forms))] if things is None else things
    lengths = np.array([naming.fullness(form) for form in forms])
    return cluster_named(things, keys, lengths, naming.weigher(forms), are_apart, naming.by_consensus)
