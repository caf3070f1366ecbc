"""Names that look alike enough to ask a curator about.

The models have already joined what they can, so this is looser than they are, and its log-odds are set by hand.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from math import log
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import OSA, LCSseq

from citedb.entities.person_names import Agreement, agreement, person_name
from citedb.records.text import words

Words: TypeAlias = tuple[str, ...]

_CROWDED = 30
_SMALL_WORDS = {"the", "of", "and", "for", "in", "on", "at", "de", "du", "des", "la", "le", "et", "fur", "und", "der"}
_EDITION = re.compile(r"\d+(?:st|nd|rd|th)\b|\d\d+")
_LETTER_PAIRS = re.compile(r"(?<=[aou])e|(?<=(.))\1")


class Resemblance(NamedTuple):
    first: int
    second: int
    log_odds: float
    reason: str


def like_people(names: Mapping[int, str]) -> Iterator[Resemblance]:
    """Of names that are written with the family name last."""
    parts = {i: own for i, name in names.items() if len(own := _name_words(name)) > 1}
    initials = Counter(family for family, _ in {(own[-1], own[0][0]) for own in parts.values()})
    for a, b in _sharing_keys({i: _person_keys(own) for i, own in parts.items()}):
        if found := _as_one_name(*sorted((parts[a], parts[b]), key=len)):
            commonness = log(max(initials[parts[a][-1]], initials[parts[b][-1]]))
            yield Resemblance(a, b, found[0] - commonness, found[1])


def like_titles(names: Mapping[int, str]) -> Iterator[Resemblance]:
    """Of venues or institutions."""
    titles = {i: title for i, name in names.items() if (title := _content(name))}
    counts = Counter(stem for title in titles.values() for stem in {word[:4] for word in title})
    rarity = {stem: log(2 + (len(titles) + 20) / count) for stem, count in counts.items()}
    for a, b in _sharing_keys({i: _title_keys(title, rarity) for i, title in titles.items()}):
        yield Resemblance(a, b, *_as_one_title(titles[a], titles[b], rarity))


def are_two_names(a: str, b: str) -> bool:
    """Whether two people's given names conflict."""
    first, second = (person_name(*name.rpartition(" ")[::-2]).given for name in (a, b))
    return agreement(first, second)[0] == Agreement.CONFLICT


def _sharing_keys(keys: Mapping[int, Iterable[str]]) -> list[tuple[int, int]]:
    """Of many that share a key, only the first are paired."""
    owners = defaultdict(list)
    for i, own in keys.items():
        for key in own:
            owners[key].append(i)
    return sorted({pair for sharing in owners.values() for pair in combinations(sharing[:_CROWDED], 2)})


def _name_words(name: str) -> Words:
    """Without the differences between ö and oe, or between one l and two."""
    first, _, rest = name.replace("'", "").replace("’", "").partition(" ")
    spaced = " ".join(first) if first.isupper() and len(first) <= 3 else first
    return tuple(_LETTER_PAIRS.sub("", word) for word in words(f"{spaced} {rest}"))


def _person_keys(name: Words) -> set[str]:
    """A slip leaves the start of a family name, or its end."""
    initial, family = name[0][0], name[-1]
    keys = {f"{initial} {word}" for word in name[1:] if len(word) > 1} | {f"{family[0]} {name[0]}"}
    return keys | {f"{initial} {family[:4]}-", f"{initial} -{family[-4:]}"}


def _as_one_name(short: Words, long: Words) -> tuple[float, str] | None:
    if sorted(short) == sorted(long) and short != long and min(map(len, short)) > 1:
        return -0.5, "the same names in another order"
    family, other = short[-1], long[-1]
    if family == other:
        odds, reason = 0.0, "the family names agree"
    elif len(family) > 3 and (family in long[1:] or "".join(long[-2:]) == family):
        odds, reason = -0.5, "one family name is part of the other"
        long = (*(word for word in long[:-1] if word not in family or len(word) == 1), family)
    elif min(len(family), len(other)) > 4 and OSA.distance(family, other) == 1:
        odds, reason = -1.5, "the family names differ by a letter"
    else:
        return None
    if len(long) < 2 or short[0][0] != long[0][0]:
        return None
    agreed, is_confirmed = agreement(short[:-1], long[:-1])
    if agreed == Agreement.FULL and min(len(short[0]), len(long[0])) > 1:
        return odds + 1.5 + is_confirmed, f"{reason}, and the given names are the same"
    if agreed != Agreement.CONFLICT:
        return odds + is_confirmed, f"{reason}, and the given names fit"
    if min(len(short[0]), len(long[0])) == 1 or OSA.normalized_similarity(short[0], long[0]) >= 0.7:
        return odds - 2.5, f"{reason}, and the given names almost fit"
    return None


def _content(name: str) -> Words:
    """Without numbers of editions, and without the acronym that a name may give of itself."""
    title = tuple(word for word in words(_EDITION.sub(" ", name))[:20] if word not in _SMALL_WORDS)
    return title[:-1] if len(title) > 2 and title[-1] == _acronym(title[:-1]) else title


def _acronym(title: Words) -> str:
    return "".join(word[0] for word in title)


def _title_keys(title: Words, rarity: Mapping[str, float]) -> set[str]:
    rarest = sorted(title, key=lambda word: -rarity[word[:4]])[:3]
    keys = {" ".join(sorted(word[:3] for word in pair)) for pair in combinations(rarest, 2)}
    return keys | {rarest[0][:5], (_acronym(title) if len(title) > 2 else title[0])[:4] + "."}


def _as_one_title(a: Words, b: Words, rarity: Mapping[str, float]) -> tuple[float, str]:
    short, long = sorted((a, b), key=len)
    if len(short) == 1 and len(long) > 2 and len(letters := short[0]) > 2 and letters not in long:
        is_whole = letters == _acronym(long)
        if is_whole or (len(letters) > 3 and _acronym(long).startswith(letters)):
            return min(len(letters), 5) + is_whole - 5.0, "one is the other's acronym"
    left, missing = list(long), []
    for word in short:
        if fitting := word if word in left else next((each for each in left if _may_be_one(word, each)), None):
            left.remove(fitting)
        else:
            missing.append(word)
    is_start, is_section = all(map(_may_be_one, short, long)), any(len(w) == 1 and w != "j" for w in left + missing)
    if not left and not missing:
        if len(long) == 1 and a != b:
            return -2.0, "like words"
        return (1.0, "the same words") if is_start else (-0.5, "the same words in another order")
    unshared = sum(rarity[word[:4]] for word in (*left, *missing)) / sum(rarity[word[:4]] for word in (*a, *b))
    if missing:
        return -1.5 - 2 * is_section - 12 * unshared, "most words are shared"
    return (
        is_start - 2 * is_section - 1 - 8 * unshared,
        f"one name is {'the start' if is_start else 'part'} of the other",
    )


@lru_cache(maxsize=1 << 18)
def _may_be_one(a: str, b: str) -> bool:
    """By an abbreviation, a slip or a translation."""
    short, long = sorted((a, b), key=len)
    if short[0] != long[0] or len(short) == 1:
        return short == long or (short, long[:4]) == ("j", "jour")
    is_contracted = len(short) <= 4 and short[-1] == long[-1] and LCSseq.similarity(short, long) == len(short)
    return long.startswith(short) or is_contracted or OSA.normalized_similarity(short, long) >= 0.75
