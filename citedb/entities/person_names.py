"""People's names, and whether two can be one person's."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from citedb.entities.nicknames import FORMAL_NAMES
from citedb.records import Name, family_name
from citedb.records.name_words import word_class
from citedb.records.names import divided
from citedb.records.text import letters, words

Given: TypeAlias = tuple[str, ...]
"""Folded given names and initials, in order. Sources disagree on where a family name begins, so all its words but the
last follow them. A Chinese name of two syllables is one word, and then its second initial."""

_BARE_INITIALS = re.compile(r"\b(?:[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3,4})\b")
_THREE_CAPITALS = re.compile(r"[A-Z]{3}\.?")
_LONG_INITIAL = re.compile(r"\b([A-Z])(?:(?<=[YJI])[aeou]|[b-df-hj-np-tv-xz]{1,2})\.")
_NICKNAME = re.compile(r"(?<=\S) [(\"“][^()]*[)\"”]")
_RHYME = "(?:[iu]?ang|[iu]?an|i?ong|eng|ing|i?ao|u?ai|[eiu]n|ei|ou|i[aeu]|u[aeio]|[aeiou])"
_SYLLABLE = f"(?:[zcs]h|[b-df-hj-np-tw-z]){_RHYME}"
_PINYIN, _TWO_SYLLABLES = re.compile(_SYLLABLE), re.compile(f"{_SYLLABLE}({_SYLLABLE})")
_UMLAUT = re.compile("(?<=[aou])e(?=[^aeiou])|(?<=a)a")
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
    """Jian and Jianxiang, or A. C. and A. B. C."""
    INITIAL = 2
    FULL = 3


def name_parts(name: Name) -> tuple[str, str]:
    """Family and given name. A name that its source did not divide is divided here, unless it is a body's."""
    if "family" in name:
        return family_name(name)[:_LONGEST], name.get("given", "")[:_LONGEST]
    names = divided(literal := name.get("literal", "")[:_LONGEST])
    return name_parts(names[0]) if len(names) == 1 and "family" in names[0] else (literal, "")


def person_name(family: str, given: str) -> PersonName:
    last, earlier, is_chinese = _family(family)
    tokens = _given(given, is_chinese, family.isupper())
    return PersonName(last, tokens + earlier) if tokens else PersonName(letters(family), ())


@lru_cache(maxsize=1 << 18)
def _family(family: str) -> tuple[str, Given, bool]:
    *earlier, last = words(family.replace("'", "").replace("’", "")) or [""]
    return last, tuple(word for word in earlier if word_class(word) not in "py"), bool(_PINYIN.fullmatch(last))


@lru_cache(maxsize=1 << 17)
def _given(given: str, is_chinese: bool, is_in_capitals: bool) -> Given:
    if not is_in_capitals and _THREE_CAPITALS.fullmatch(given):
        given = " ".join(given)
    given = _LONG_INITIAL.sub(r"\1.", _NICKNAME.sub("", given))
    tokens = words(_BARE_INITIALS.sub(lambda initials: " ".join(initials[0]), given))
    if is_chinese and tokens:
        if len(tokens) > 1 and all(map(_PINYIN.fullmatch, tokens[:2])):
            return tokens[0] + tokens[1], tokens[1][0], *tokens[2:]
        if initial := _second_initial(tokens[0]):
            return tokens[0], initial, *tokens[1:]
    return (*tokens[:1], *(word for word in tokens[1:] if word_class(word) != "p"))


def _second_initial(word: str) -> str:
    return found[1][0] if not _PINYIN.fullmatch(word) and (found := _TWO_SYLLABLES.fullmatch(word)) else ""


def is_shared_widely(family: str) -> bool:
    """As Chinese and Korean family names are."""
    return family in ("kim", "lee", "park", "choi") or bool(_PINYIN.fullmatch(family))


@lru_cache(maxsize=1 << 16)
def without_umlauts(word: str) -> str:
    """As `fold` leaves ö and å, for words that write them oe and aa."""
    return _UMLAUT.sub("", word)


def fullness(given: Given) -> tuple[bool, int, int]:
    return bool(given) and len(given[0]) > 1, len(given), sum(map(len, given))


def united(a: Given, b: Given) -> Given:
    """All that two names say: John and J. R. give John R. Where they conflict, the first holds."""
    if not a or not b or first_names_agreement(a, b) == Agreement.CONFLICT:
        return a or b
    first = max(a[0], b[0], key=len)
    if len(a) == len(b) and _is_among(a[1:], b[1:]):
        return first, *(max(pair, key=len) for pair in zip(a[1:], b[1:], strict=True))
    return first, *(b[1:] if _is_among(a[1:], b[1:]) else a[1:])


@lru_cache(maxsize=1 << 18)
def agreement(a: Given, b: Given) -> tuple[Agreement, bool]:
    """How the given names agree, and whether middle names confirm it."""
    if not a or not b or _is_run_together(a, b) or _is_run_together(b, a):
        return Agreement.FULL, False
    agreed, (short, long) = first_names_agreement(a, b), sorted((a[1:], b[1:]), key=len)
    if agreed == Agreement.CONFLICT or not short:
        return agreed, False
    if not _is_among(short, long):
        return Agreement.CONFLICT, False
    if not all(map(_may_be_one, short, long)) and not any(len(word) > 1 and word in long for word in short):
        return Agreement.SHORTENED, False
    is_implied = agreed == Agreement.FULL and short == (_second_initial(a[0]),)
    return agreed, not is_implied


def _is_run_together(a: Given, b: Given) -> bool:
    return len(a) > 1 and b[0] in (a[0] + a[1], "".join(a))


def first_names_agreement(a: Given, b: Given) -> Agreement:
    short, long = sorted((a[0], b[0]), key=len)
    if len(short) == 1:
        return Agreement.INITIAL if long[0] == short else Agreement.CONFLICT
    if short == long or (len(short) > 3 and without_umlauts(short) == without_umlauts(long)):
        return Agreement.FULL
    if long in FORMAL_NAMES.get(short, ()) or short in FORMAL_NAMES.get(long, ()):
        return Agreement.INITIAL
    return Agreement.SHORTENED if long.startswith(short) else Agreement.CONFLICT


def _may_be_one(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a) or without_umlauts(a) == without_umlauts(b)


def _is_among(short: Given, long: Given) -> bool:
    rest = iter(long)
    return all(any(_may_be_one(word, other) for other in rest) for word in short)
