"""What was learned of organisations: which names, acronyms and towns go together, under their hashes.

The model holds no name and no identifier. An organisation is a number, with a kind, a country and a prominence.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.crf.features import key_of
from citedb.entities.institutions.wording import Kind, Stems, is_acronym, is_generic, stems_of, telling_words, word_of
from citedb.records.countries import is_country
from citedb.records.text import letters

_OF_ONE_COUNTRY = frozenset(("univ", "college", "polytechnic", "school", "academy", "hospital", "ministry", "national"))
_BODIES = frozenset(("inst", "centre", "lab", "foundation", "council", "agency", "dept", "faculty", "research"))
_WORLDWIDE = re.compile(r"(?i)\b(?:intl?|interna[tcz]\w*|world|europ\w*|united nations)\b")
_ASIDE = re.compile(r"\(([^()]*)\)?")
_STATED = re.compile(r"\(([A-Z][^\s()]+)\)(?=(?:\W+\w+){0,2}\W*$)")
_PROFESSIONAL_SCHOOL = re.compile(
    r"(?i)(\w+) (?:(?:med|business|law|grad)\w*\.? sch|sch\w*\.? (?:of )?(?:med|pub|law))"
)
_LAST_WORD = re.compile(r"(.{4,}?)(?<! of)(?<! de)(?<! do)[ -](\w{4,})(?: (?:Ltd|Inc)\.?)?")
_LABORATORIES = re.compile(r"(\S{3,})(?:[ -](?:Labs?|Laborator(?:y|ies)|Res|Research)\b\.?)+")
_CLEAR_LEAD = 2
FUNDER, _FAMOUS, RENOWNED = 3, 6, 20
"""Degrees of prominence."""


class Sort(IntEnum):
    OTHER = 0
    EDUCATION = 1
    COMPANY = 2
    FACILITY = 3
    """Often a part of something else."""
    SYSTEM = 4
    """Of several universities."""


class Body(NamedTuple):
    number: int
    sort: int
    country: str
    prominence: int


class Reading(NamedTuple):
    """What is known of a name."""

    bare: str
    """Without the acronyms that it gives for itself and other asides."""
    acronyms: tuple[str, ...]
    bodies: tuple[Body, ...]
    """Those that it may mean, the likeliest first."""
    is_acronym: bool = False

    @property
    def body(self) -> Body | None:
        """The one that it clearly means."""
        first, *others = self.bodies or (None,)
        return first if first and (not others or first.prominence >= _CLEAR_LEAD * others[0].prominence) else None

    @property
    def is_telling(self) -> bool:
        """Whether what it likeliest means is prominent enough for so short or so common a name."""
        if self.is_acronym:
            is_widespread = word_of(acronym := self.acronyms[0]).kind == Kind.COMMON
            least = RENOWNED if len(acronym) == 2 else _FAMOUS if len(acronym) == 3 or is_widespread else FUNDER
        else:
            least = _FAMOUS if is_generic(self.bare) else 0
        return bool(self.bodies) and self.bodies[0].prominence >= least


class _Model:
    def __init__(
        self,
        steps: NDArray[np.uint32],
        owners: NDArray[np.uint16],
        sorts: NDArray[np.uint8],
        countries: NDArray[np.bytes_],
        prominences: NDArray[np.uint8],
    ) -> None:
        self.keys, self.owners = np.cumsum(steps, dtype=np.int64).data, owners.data
        self.sorts, self.countries, self.prominences = sorts.tobytes(), countries.tobytes(), prominences.tobytes()


def _key(text: str) -> int:
    """Wider than a feature's, as one unknown name in ten thousand would pass for a known one."""
    return key_of(text) << 6 | len(text) & 63


def ordered_key(stems: Stems) -> int:
    return _key("".join(stems))


def unordered_key(stems: Stems) -> int:
    return _key(" ".join(("", *sorted(stems))))


def acronym_key(acronym: str) -> int:
    return _key(f"({letters(acronym)})")


def bodies_under(key: int) -> list[Body]:
    model = models.load("institution_names", _Model)
    return [
        Body(i, model.sorts[i], model.countries[2 * i : 2 * i + 2].decode().strip("\0"), model.prominences[i])
        for i in model.owners[bisect_left(model.keys, key) : bisect_right(model.keys, key)]
    ]


def is_in_fixed_order(stems: Stems, country: str) -> bool:
    """Cambridge University is the University of Cambridge, but Washington University is not that of Washington."""
    return country == "US" and len(stems) == 2 and "univ" in stems


def is_local(name: str) -> bool:
    """Whether a namesake in another country is another organisation. The World Bank's offices are not."""
    stems = stems_of(name)
    if not _OF_ONE_COUNTRY.isdisjoint(stems):
        return "univ" in stems or not _WORLDWIDE.search(name)
    return not _BODIES.isdisjoint(stems) and is_generic(name) and not _WORLDWIDE.search(name)


@lru_cache(maxsize=1 << 16)
def bodies_named(name: str, country: str, *, any_order: bool = True) -> tuple[Body, ...]:
    """The organisations of just this name that can have an address in the country."""
    stems = stems_of(name)
    if len(stems) < 2 and (not stems or word_of(telling_words(name)[0]).kind != Kind.RARE):
        return ()
    found = _in_country(bodies_under(ordered_key(stems)), country, name)
    return found or _in_country(bodies_under(unordered_key(stems)), country, name) if any_order else found


def _in_country(bodies: Sequence[Body], country: str, name: str) -> tuple[Body, ...]:
    at_home = [body for body in bodies if body.country == country or not country]
    if bodies and not at_home and not is_local(name):
        at_home = [body for body in bodies if body.sort != Sort.EDUCATION]
    return tuple(sorted(at_home, key=lambda body: -body.prominence))


@lru_cache(maxsize=1 << 16)
def reading_of(name: str, country: str) -> Reading:
    outside = " ".join(_ASIDE.sub(" ", name).split()) or name.strip("() ")
    stated = [aside for aside in _STATED.findall(name) if not is_country(aside)]
    if len(telling_words(outside)) == 1:
        spelled_out = next((aside for aside in _ASIDE.findall(name) if len(telling_words(aside)) > 2), "")
        if spelled_out:
            return reading_of(f"{spelled_out} ({outside})", country)
        if (alone := _of_one_word(outside, country)).bodies or not stated:
            return alone
        outside, stated = f"{outside} {stated[0]}", []
    bare, beside = (outside, []) if name.isupper() else _without_acronyms(outside)
    office = _head_office(bare)
    bodies = (
        _company_of(outside, country)
        or bodies_named(name, country)
        or bodies_named(outside, country)
        or bodies_named(bare, country)
        or _university_of(bare, country)
    )
    if office != bare and not bodies:
        return reading_of(office, country)
    stated = [each for each in stated if "univ" not in stems_of(bare)] + [
        each for each in stated + beside if len(each) > 2 and _may_stand_for(letters(each), bare)
    ]
    return Reading(bare, tuple(dict.fromkeys(map(letters, stated))), bodies)


def _may_stand_for(acronym: str, name: str) -> bool:
    """A partner's or a unit's acronym may stand beside a name too."""
    initials, remaining = {word[0] for word in telling_words(name)}, iter(letters(name))
    return acronym[:1] in initials and (len(set(acronym) - initials) < 2 or all(each in remaining for each in acronym))


def _of_one_word(word: str, country: str) -> Reading:
    """Short acronyms are common to many organisations, so they reach across no border."""
    (core,) = telling_words(word)
    named, abbreviated = bodies_named(word, country), bodies_under(acronym_key(core))
    if not is_acronym(word.split()[0].replace(".", "")) and (named or len(core) < 5 or not abbreviated):
        return Reading(word, (), named)
    own = [body for body in abbreviated if body.country == country or not country]
    abroad = [body for body in abbreviated if body.sort != Sort.EDUCATION and len(core) > 3]
    bodies = {*named, *own} or {*abroad}
    return Reading(word, (core,), tuple(sorted(bodies, key=lambda body: (-body.prominence, body))), True)


def _without_acronyms(name: str) -> tuple[str, list[str]]:
    """As in "Karlsruhe Inst Technol KIT", but not "UC San Diego"."""
    tokens = re.split(r"[\s/–—-]+", name)
    kept = [place for place, token in enumerate(tokens) if not is_acronym(token.strip(",."))]
    rest = " ".join(tokens[kept[0] : kept[-1] + 1]) if kept else ""
    stems = stems_of(rest)
    if len(stems) < (2 if "univ" in stems else 3) or len(kept) == len(tokens):
        return name, []
    return rest, tokens[: kept[0]] + tokens[kept[-1] + 1 :]


def _head_office(name: str) -> str:
    """The organisation of which "Oxfam Peru" or "Acme Labs" is an office."""
    if (brand := _LABORATORIES.fullmatch(name)) and word_of(letters(brand[1])).kind == Kind.RARE:
        return brand[1]
    ending = _LAST_WORD.fullmatch(name)
    return ending[1] if ending and is_country(ending[2]) and not is_local(ending[1]) else name


def _company_of(name: str, country: str) -> tuple[Body, ...]:
    """A company's laboratories are the company."""
    stems = stems_of(name)
    if {"research", "lab"}.isdisjoint(stems[1:]) or not _OF_ONE_COUNTRY.isdisjoint(stems) or "foundation" in stems:
        return ()
    return tuple(body for body in bodies_named(telling_words(name)[0], country) if body.sort == Sort.COMPANY)[:1]


def _university_of(name: str, country: str) -> tuple[Body, ...]:
    """As of "Yale Law School"."""
    found = _PROFESSIONAL_SCHOOL.match(name)
    return bodies_named(f"{found[1]} University", country) if found else ()
