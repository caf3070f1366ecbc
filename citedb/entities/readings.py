"""The other names that a name may stand for, which would be compared with other people's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from citedb.entities.likeness import person_model
from citedb.entities.nicknames import FORMAL_NAMES
from citedb.entities.person_names import PersonName, without_umlauts

_GLUED_PARTICLE = re.compile("(?:van(?:de[rn]?)?|von|del(?:la)?|d[aeiu]|dos|l[ae]|[ae]l|ma?c)(?=.{5})")
_DOUBLED = re.compile(r"(?<=(.))\1")
_GENERATIONS = frozenset(("filho", "neto", "sobrinho", "junior", "jr"))
_LONGEST = 6


@lru_cache(maxsize=1 << 17)
def readings_of(name: PersonName) -> tuple[tuple[PersonName, float], ...]:
    """Each with the log-odds that it costs. They are not learned, as the labelled people have one spelling each."""
    if not 0 < len(name.given) <= _LONGEST or not (found := dict(_readings(name))):
        return ()
    return tuple((other, cost) for other, cost in found.items() if other.family and other.block != name.block)


def readings_with(name: PersonName, other_names: Sequence[PersonName]) -> Iterable[tuple[PersonName, float]]:
    """Of a person who has also had those other names."""
    if not other_names:
        return readings_of(name)
    return (dict(readings_of(name)) | {other: 0 for other in other_names if other.block != name.block}).items()


@lru_cache(maxsize=1 << 17)
def _respellings(family: str) -> tuple[tuple[str, float], ...]:
    found = [
        (family[: each.start()] + family[each.end() :], 2.0) for each in _DOUBLED.finditer(family) if len(family) > 6
    ]
    if len(family) > 4 and without_umlauts(family) != family:
        found.append((without_umlauts(family), 0.5))
    if particle := _GLUED_PARTICLE.match(family):
        found.append((family[particle.end() :], 1.5))
    return tuple(found)


@lru_cache(maxsize=1 << 17)
def _family_odds(word: str) -> float:
    return person_model().family_odds(word)


def _readings(name: PersonName) -> Iterator[tuple[PersonName, float]]:
    family, given = name
    first = given[0]
    for spelling, cost in _respellings(family):
        yield PersonName(spelling, given), cost
    for formal in FORMAL_NAMES.get(first, ()):
        yield PersonName(family, (formal, *given[1:])), 1
    # H. Ann Doe is known as Ann, and so may Helen Ann Doe be.
    if len(given) > 1 and len(given[1]) > 2 and (len(first) == 1 or _family_odds(given[1]) < 0):
        yield PersonName(family, given[1:]), 1.5 if len(first) == 1 and _family_odds(given[1]) < 0 else 4
    for place, word in enumerate(given[1:], 1):
        if len(word) > 2 and _family_odds(word) > -0.5:
            rest = given[:place] + given[place + 1 :]
            if family in _GENERATIONS:
                yield PersonName(word, rest), 1
            else:
                yield PersonName(word, (*rest, family)), 2.5
            if place == len(given) - 1:
                yield PersonName(word + family, rest), 0
    # The family name came first.
    if len(first) > 1 and _family_odds(first) >= 0:
        for place, word in enumerate(takewhile(lambda word: len(word) > 1, given)):
            if (odds := _family_odds(word) - _family_odds(family)) > 0:
                yield PersonName(word, (family, *given[:place], *given[place + 1 :])), max(4 - odds, 0.5)
