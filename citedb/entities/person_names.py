"""People's names, and whether two can be one person's."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from citedb.records import Name, family_name
from citedb.records.names import divided
from citedb.records.text import letters, words

Given: TypeAlias = tuple[str, ...]
"""Folded given names and initials, in order."""

_BARE_INITIALS = re.compile(r"\b(?:[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3,4})\b")
_LONGEST = 200


class PersonName(NamedTuple):
    family: str
    """The last word of the family name, as sources disagree about particles and double names; all of a body's name."""
    given: Given

    @property
    def block(self) -> str:
        return f"{self.family} {self.given[0][0]}" if self.given else self.family


class Agreement(IntEnum):
    CONFLICT = 0
    SHORTENED = 1
    """Ken and Kenneth, but also Jian and Jianxiang."""
    INITIAL = 2
    FULL = 3


def name_parts(name: Name) -> tuple[str, str]:
    """Family and given name. A name that its source did not divide is divided here, unless it is a body's."""
    if "family" in name:
        return family_name(name)[:_LONGEST], name.get("given", "")[:_LONGEST]
    names = divided(literal := name.get("literal", "")[:_LONGEST])
    return name_parts(names[0]) if len(names) == 1 and "family" in names[0] else (literal, "")


def person_name(family: str, given: str) -> PersonName:
    tokens = _given(given)
    return PersonName(_last_word(family) if tokens else letters(family), tokens)


@lru_cache(maxsize=1 << 18)
def _last_word(family: str) -> str:
    return (words(family.replace("'", "").replace("’", "")) or [""])[-1]


@lru_cache(maxsize=1 << 17)
def _given(given: str) -> Given:
    return tuple(words(_BARE_INITIALS.sub(lambda initials: " ".join(initials[0]), given)))


def fullness(given: Given) -> tuple[bool, int, int]:
    return bool(given) and len(given[0]) > 1, len(given), sum(map(len, given))


def united(a: Given, b: Given) -> Given:
    """All that two compatible names say: John and J. R. give John R."""
    a, b = sorted((a, b), key=len)
    return (*(max(pair, key=len) for pair in zip(a, b, strict=False)), *b[len(a) :])


@lru_cache(maxsize=1 << 18)
def agreement(a: Given, b: Given) -> tuple[Agreement, bool]:
    """How the first given names agree, and whether middle names confirm it. The names must share their block."""
    if not a or not b:
        return Agreement.FULL, False
    if len(a) != len(b) and ("".join(a[:2]) == b[0] or a[0] == "".join(b[:2])):
        return Agreement.FULL, False
    if not all(x.startswith(y) or y.startswith(x) for x, y in zip(a, b, strict=False)):
        return Agreement.CONFLICT, False
    confirmed = len(a) > 1 and len(b) > 1
    if min(len(a[0]), len(b[0])) == 1:
        return Agreement.INITIAL, confirmed
    return Agreement.FULL if a[0] == b[0] else Agreement.SHORTENED, confirmed
