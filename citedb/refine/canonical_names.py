"""One list of names from several: first who is in it, then the fullest form of each name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import orjson
from rapidfuzz.distance import Indel

from citedb.records import Name, as_name, family_name
from citedb.records.text import letters, words
from citedb.refine.potentials import Potentials, Votes

_MOST_LISTS = 16
_SAME_FAMILY = 0.75
_SPELLING_PARTS = frozenset({"family", "given", "literal", "non-dropping-particle", "dropping-particle"})

_APOSTROPHE = re.compile("['’]")

_key = lru_cache(1 << 16)(letters)


class NameList(NamedTuple):
    weight: int
    is_own: bool
    """Whether it comes from the paper's own header."""
    names: list[Name]
    is_cut: bool
    """Whether it ends in "et al."."""


def canonical_names(lists: Sequence[NameList], potentials: Potentials) -> list[Name]:
    distinct = _distinct(lists)
    if len(distinct) == 1:
        return distinct[0].names
    families = [[family_name(name) for name in entry.names] for entry in distinct]
    rosters = [", ".join(listed) for listed in families]
    votes: Votes = {}
    for roster, entry in zip(rosters, distinct, strict=True):
        # A list that is cut short votes for those that go on from it.
        longer = entry.is_cut and {other for other in rosters if other.lower().startswith(roster.lower() + ", ")}
        for supported in longer or (roster,):
            votes[supported] = votes.get(supported, 0) + entry.weight
    own = [roster for roster, entry in zip(rosters, distinct, strict=True) if entry.is_own]
    elected = rosters.index(potentials.choose("names", votes, own))
    chosen = distinct[elected].names
    has_namesakes = len(set(families[elected])) < len(chosen)
    sightings: list[list[tuple[NameList, Name, str]]] = [[] for _ in chosen]
    for entry, listed in zip(distinct, families, strict=True):
        is_in_step = listed == families[elected][: len(listed)] and not has_namesakes
        places = range(len(listed)) if is_in_step else _places(entry.names, chosen)
        for place, name, family in zip(places, entry.names, listed, strict=True):
            if place >= 0:
                sightings[place].append((entry, name, family))
    return [_merge(seen, potentials) for seen in sightings]


def with_details(names: list[Name], others: list[Name]) -> list[Name]:
    """The names as they are, with what only the other list knows of them, such as affiliations."""
    detailed = list(names)
    for place, other in zip(_places(others, names), others, strict=True):
        if place >= 0:
            detailed[place] = _add_details(names[place], other)
    return detailed


def _distinct(lists: Sequence[NameList]) -> list[NameList]:
    """The heaviest different lists, headers first, in an order that does not depend on the mentions'."""
    found: dict[bytes, NameList] = {}
    for entry in lists:
        key = orjson.dumps(entry.names, option=orjson.OPT_SORT_KEYS)
        if seen := found.get(key):
            entry = NameList(
                seen.weight + entry.weight, seen.is_own or entry.is_own, seen.names, seen.is_cut or entry.is_cut
            )
        found[key] = entry
    ranked = sorted([(entry.is_own, entry.weight, len(key), key) for key, entry in found.items()], reverse=True)
    return [found[rank[3]] for rank in ranked[:_MOST_LISTS]]


def _places(listed: list[Name], chosen: list[Name]) -> list[int]:
    """Where each name stands in the chosen list, or -1. Initials tell apart those of one family name."""
    keys = [_key(family_name(name)) for name in chosen]
    free: dict[str, list[int]] = {}
    for place, key in enumerate(keys):
        free.setdefault(key, []).append(place)
    places = []
    for place, name in enumerate(listed):
        if same := free.get(_key(family_name(name))):
            found = max(same, key=lambda other: (_initial(chosen[other]) == _initial(name), other == place))
        elif place < len(keys) and place in free[keys[place]] and _is_respelt(name, chosen[place]):
            found = place
        else:
            found = -1
        if found >= 0:
            free[keys[found]].remove(found)
        places.append(found)
    return places


def _initial(name: Name) -> str:
    return _key(name.get("given", ""))[:1]


def _is_respelt(a: Name, b: Name) -> bool:
    """Also if only one has the particles, or both parts of a double name."""
    short, long = sorted((_key(family_name(a)), _key(family_name(b))), key=len)
    is_part = len(short) > 2 and (long.startswith(short) or long.endswith(short)) and _initial(a) == _initial(b) != ""
    return is_part or Indel.normalized_similarity(short, long) >= _SAME_FAMILY


def _merge(sightings: list[tuple[NameList, Name, str]], potentials: Potentials) -> Name:
    if len(sightings) == 1:
        return sightings[0][1]
    families: Votes = {}
    givens: Votes = {}
    own: list[str] = []
    plain = True
    for (weight, is_own, _, _), name, family in sightings:
        families[family] = families.get(family, 0) + weight
        if given := name.get("given"):
            givens[given] = givens.get(given, 0) + weight
        if is_own:
            own += family, given or ""
        if len(name) != 2 or not given:
            plain = False
    family = potentials.choose("family", families, own)
    given = potentials.choose("given", _without_initials(givens), own) if givens else None
    if plain and given is not None:
        return {"family": family, "given": given}
    spelt = [name for _, name, found in sightings if found == family]
    merged = next((name for name in spelt if name.get("given") == given), None) or spelt[0]
    if given and "literal" not in merged:
        merged = merged | {"given": given}
    for _, name, _ in sightings:
        merged = _add_details(merged, name)
    return merged


def _add_details(name: Name, other: Name) -> Name:
    details = {part: value for part, value in other.items() if part not in name and part not in _SPELLING_PARTS}
    return name | as_name(details) if details else name


def _without_initials(givens: Votes) -> Votes:
    """Initials are votes for the given names that spell them out, or else for their most fully punctuated form."""
    if len(givens) == 1:
        return givens
    kept: Votes = {}
    bare: dict[str, list[str]] = {}
    for given, weight in givens.items():
        initials, is_spelt_out = _initials(given)
        if is_spelt_out:
            kept[given] = weight
        else:
            bare.setdefault(initials, []).append(given)
    spelt_out = list(kept)
    for initials, forms in bare.items():
        fuller = [given for given in spelt_out if _initials(given)[0] == initials]
        weight = sum(map(givens.__getitem__, forms))
        for given in fuller or [max(forms, key=len)]:
            kept[given] = kept.get(given, 0) + weight
    return kept


@lru_cache(1 << 16)
def _initials(given: str) -> tuple[str, bool]:
    """The initials of a given name, and whether it is more than those."""
    parts = list(letters(given)) if len(given) < 4 and given.isupper() else words(_APOSTROPHE.sub("", given))
    return "".join(part[0] for part in parts), any(len(part) > 1 for part in parts)
