"""Which words of two names stand for each other, by what lists of journals teach of words and their abbreviations."""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from citedb.crf.features import key_of
from citedb.entities.venues.names import Words

SECTION = re.compile(r"[a-h]|i{1,3}|iv|\d")


class Usage(NamedTuple):
    """Of a word, each from 0 to 1."""

    commonness: float = 0.0
    wholeness: float = 0.5
    """How often it is a whole word, and not an abbreviation."""
    droppability: float = 0.3
    """How often another name of its venue lacks it, as "London" and "official" are lacking."""
    is_place: float = 0.0


class Fit(IntEnum):
    SAME = 0
    KNOWN = 1
    """An abbreviation that the lists have."""
    PLURAL = 2
    PREFIX = 3
    JOINED = 4
    """One word for two."""
    INITIALS = 5
    """One word for the first letters of several."""
    LETTER = 6
    CONTRACTION = 7
    MISSPELT = 8


class Match(NamedTuple):
    first: range
    second: range
    fit: Fit
    affinity: float = 1.0
    """The share of the shorter word's uses in which it stands for the longer."""


class Vocabulary:
    """Both tables go by hashes: of a word, and of an abbreviation with a longer form."""

    def __init__(self, usages: Mapping[int, Usage], affinities: Mapping[int, float]) -> None:
        self.usage = lru_cache(1 << 16)(lambda word: usages.get(key_of(word), Usage()))
        self._affinities = affinities
        self._fit = lru_cache(1 << 17)(self._fit_of)

    def align(self, first: Words, second: Words, needed: int = 0) -> list[Match]:
        """In order: each word of the first takes the next that fits it well, or else one close by that fits poorly.
        Gives nothing if one of the first `needed` finds none."""
        matches, i, start = [], 0, 0
        while i < len(first):
            best = None
            for j in range(start, len(second)):
                if first[i][0] == second[j][0] and (match := self._match(first, second, i, j)):
                    if match.fit < Fit.LETTER and (best is None or match.fit == Fit.SAME):
                        best = match
                        break
                    best = best or (match if j < start + 3 else None)
            if best:
                matches.append(best)
            elif i < needed:
                return []
            i, start = (best.first.stop, best.second.stop) if best else (i + 1, start)
        return matches

    def _match(self, first: Words, second: Words, i: int, j: int) -> Match | None:
        a, b = first[i], second[j]
        one, other = range(i, i + 1), range(j, j + 1)
        if a == b:
            return Match(one, other, Fit.SAME)
        for count, fit in _spans(a, second, j):
            return Match(one, range(j, j + count), fit)
        for count, fit in _spans(b, first, i):
            return Match(range(i, i + count), other, fit)
        found = self._fit(a, b) if (len(a), a) < (len(b), b) else self._fit(b, a)
        return found and Match(one, other, *found)

    def _fit_of(self, short: str, full: str) -> tuple[Fit, float] | None:
        if short.isdigit():
            return None
        if full in (f"{short}s", f"{short[:-1]}ies"):
            return Fit.PLURAL, 1.0
        if len(short) == 1:
            return Fit.LETTER, self._affinities.get(key_of(f"{short} {full}"), 0.0)
        if affinity := self._affinities.get(key_of(f"{short} {full}")):
            return Fit.KNOWN, affinity
        if full.startswith(short):
            return Fit.PREFIX, 0.0
        remaining = iter(full)
        if all(letter in remaining for letter in short):
            return Fit.CONTRACTION, 0.0
        if len(short) >= 5 and any(OSA.distance(short, full[: len(short) + extra]) <= 1 for extra in (-1, 0, 1)):
            return Fit.MISSPELT, 0.0
        return None


def _begin_alike(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def _spans(word: str, others: Words, start: int) -> Iterator[tuple[int, Fit]]:
    """How many of the others, from there, the word stands for."""
    if len(word) < 2 or start + 1 == len(others):
        return
    head = others[start]
    if len(word) > len(head) and word.startswith(head):
        rest, following = word[len(head) :], others[start + 1]
        if start + 2 < len(others) and rest == following + others[start + 2]:
            yield 3, Fit.JOINED
        elif rest == following or (min(len(rest), len(following)) > 2 and _begin_alike(rest, following)):
            yield 2, Fit.JOINED
    are_initials = word[1] == others[start + 1][0] and (len(word) > 2 or not head.startswith(word))
    if are_initials and word == "".join(other[0] for other in others[start : start + len(word)]):
        yield len(word), Fit.INITIALS
