"""How the names of venues, institutions and grants are compared."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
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
from citedb.entities.name_clusters import SAME, Named, cluster_named
from citedb.entities.title_likeness import title_keys, title_weight
from citedb.entities.titles import Title, title_of, without_edition

_Form = TypeVar("_Form", bound=Hashable)

Used: TypeAlias = tuple[tuple[str, str], _Form, int]
"""A name, its form and the number of papers that use it."""


def _have_different_rors(own: Set[str], other: Set[str], *_: object) -> bool:
    return all(any(each.startswith("ror:") for each in side) for side in (own, other))


class Naming(NamedTuple, Generic[_Form]):
    """How one kind of name is compared. A name is a text and a qualifier: a country, or a grant's funder."""

    form: Callable[[str, str], _Form]
    keys: Callable[[_Form], Iterable[str]]
    weight: Callable[[_Form, _Form], float]
    best: Callable[[Sequence[Used[_Form]]], Used[_Form]]
    are_apart: Callable[[Set[str], Set[str], _Form, _Form], bool] = _have_different_rors
    """Asked of two like names whose identifiers differ."""
    fullness: Callable[[Any], int] = lambda form: len(str(form[0]))
    """Of a doubtful pair, the less full name seeks the other."""


def _best_title(names: Sequence[Used[Title]]) -> Used[Title]:
    """Of those with the usual number of words, which an abbreviation has too, the one that is most written out."""
    lengths: Counter[int] = Counter()
    for _, title, uses in names:
        lengths[len(title.whole)] += 0 if len(title.whole) == 1 else uses
    usual = max(lengths, key=lambda length: (lengths[length], -length))
    most = max(len("".join(title.whole)) for _, title, _ in names if len(title.whole) == usual)

    def merit(used: Used[Title]) -> tuple[object, ...]:
        (name, qualifier), title, uses = used
        is_full = len(title.whole) == usual and len("".join(title.whole)) >= 0.93 * most
        shown = without_edition(name, title)
        is_tidy = not name.isupper() and not any(map(str.isdigit, shown)) and shown.count("(") == shown.count(")")
        return is_full, is_tidy, bool(qualifier), shown[0].isupper(), bool(title.stated), uses, name

    return max(names, key=merit)


NAMINGS: dict[str, Naming[Any]] = {
    "venue": Naming(lambda name, _: title_of(name), title_keys, title_weight, _best_title),
    "institution": Naming(institution_of, institution_keys, institution_weight, best_institution, fullness=fullness_of),
    "grant": Naming(award_of, lambda award: [award.number[-7:]], award_weight, best_award),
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

    def weigh(first: Indexes, second: Indexes) -> Weights:
        pairs = zip(first.tolist(), second.tolist(), strict=True)
        return np.array([SAME if a == b else naming.weight(forms[a], forms[b]) for a, b in pairs])

    def are_apart(own: Set[str], other: Set[str], a: int, b: int) -> bool:
        return naming.are_apart(own, other, forms[a], forms[b])

    things = [Named(form, 1) for form in range(len(forms))] if things is None else things
    return cluster_named(things, keys, np.array([naming.fullness(form) for form in forms]), weigh, are_apart)
