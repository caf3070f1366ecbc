"""Which pieces of an address are organisations, and which are only their units, streets or towns."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from citedb.entities.institutions.known import Reading, Sort, reading_of
from citedb.entities.institutions.pieces import TAGGED_AS_BODY
from citedb.entities.institutions.places import is_place
from citedb.entities.institutions.wording import (
    LEGAL_FORMS,
    concept_of,
    is_generic,
    plain_words,
    stems_of,
    telling_words,
)
from citedb.extract.spans.word_kinds import GIVEN_NAME, kinds_of

_STREET = re.compile(
    r"(?i)\b(?:street|road|rd|ave?|avenue|avenida|rua|rue|via|viale|calle|jalan|estrada|travessa|blvd|boulevard|drive"
    r"|lane|box|pob|bldg|building|room|suite|floor|cedex|\w*(?:stra(?:ss|ß)e|allee|platz)|str|cidade|ciudad|cep|km"
    r"|campus|region|district|province|s[/-]n|pl|(?:st|city)(?=$))\b|\d{3,}|\buniv\w* (?:park|pk|city|town)$"
)
_UNIT = re.compile(
    r"(?i)(?:the )?(?:d[ei]p(?:t|to|art\w+)?|div(?:ision)?|chair|sch(?:ools?)?|fa[ck](?:ul\w+|olt\w+)?"
    r"|(?:post-?)?grad\w*\b(?! inst| univ)|se[ck]t\w*|unit[eé]?|gr[ou]+p[eo]?|grp|servi[cz]\w+|college of|coll"
    r"|program\w*|affiliated|lehrstuhl|abt\w*|fachbereich)\b"
    r"|.*\b(?:unit|team|(?:res|research|dev) (?:grp|group)|section|program\w*|project|dept|department|div|division)$"
)
_OF_ITS_OWN = re.compile(r"(?i)coll|fac|sch")
_BODIES = frozenset(("inst", "centre", "college", "school", "council", "agency", "foundation", "lab", "ministry"))
_NOBODY = re.compile(r"(?i)\b(?:independent|freelance|consultant|retired|private practice|corresponding author)\b")
_POSTCODE = re.compile(r"\S*\d\S*|(?:^|[ -])[A-Z]{2}\b(?= |$)")


class Rank(IntEnum):
    ADDRESS = 0
    UNIT = 1
    NAME = 2
    """Nothing says what it is."""
    VAGUE = 3
    BODY = 4
    """It may stand alone, or be part of another."""
    INDEPENDENT = 5


@lru_cache(maxsize=1 << 16)
def rank_of(name: str, label: str, country: str, is_first: bool) -> Rank:
    reading, stems = reading_of(name, country), stems_of(name)
    if LEGAL_FORMS.issuperset(stems):
        return Rank.ADDRESS
    is_unit = _UNIT.match(name) or (len(stems) == 1 and concept_of(stems[0]))
    if reading.bodies and not (is_unit and is_generic(name)) and (is_first or _is_meant(name, reading, label)):
        sort = reading.bodies[0].sort
        is_doubtful = not reading.is_telling and (reading.is_acronym or sort != Sort.EDUCATION)
        return Rank.BODY if sort == Sort.FACILITY or "ministry" in stems or is_doubtful else Rank.INDEPENDENT
    if _is_address(name):
        return Rank.ADDRESS
    if "univ" in stems and len(stems) > 1 and stems[0] != "dept":
        return Rank.VAGUE if is_generic(name) and not is_first else Rank.INDEPENDENT
    if is_unit:
        return Rank.UNIT
    if "hospital" in stems or "academy" in stems or plain_words(name)[-1] in LEGAL_FORMS:
        return Rank.BODY if is_generic(name) else Rank.INDEPENDENT
    if not _BODIES.isdisjoint(stems):
        is_vague = (is_generic(name) or "lab" in stems) and "national" not in stems
        return Rank.VAGUE if is_vague else Rank.BODY
    if label == "institution" and reading.is_acronym:
        return Rank.BODY
    return Rank.NAME if is_first or label in TAGGED_AS_BODY or reading.bodies else Rank.ADDRESS


def _is_meant(name: str, reading: Reading, label: str) -> bool:
    """Later in an address, a known name of one word may be that of a place."""
    if len(name) < 3 or is_place(name.removesuffix(" City")):
        return False
    if label in TAGGED_AS_BODY or len(stems_of(name)) > 1:
        return True
    return reading.is_telling or not label if reading.is_acronym else not label and reading.bodies[0].sort == Sort.OTHER


def _is_address(name: str) -> bool:
    stems, town = stems_of(name), town_in(name)
    has_words = any((len(stem) > 1 and stem.isalpha()) or stem[0] == "#" for stem in stems)
    return not has_words or not town or is_place(town) or _is_street(name) or bool(_NOBODY.search(name))


def _is_street(name: str) -> bool:
    found = _STREET.search(name)
    return bool(found and (not found.start() or found.end() == len(name) or re.search(r"\d", name)))


def foremost(named: Sequence[tuple[str, Rank]], is_first_foremost: bool) -> list[str]:
    """All that are independent, or else the one that is likeliest to hold the others. A unit is none, unless it has a
    name of its own."""
    best = max(rank for _, rank in named)
    names = [name for name, rank in named if rank == best]
    first, its_rank = named[0]
    if best == Rank.INDEPENDENT:
        return names
    if its_rank >= Rank.NAME and (is_first_foremost or (its_rank == Rank.NAME and _may_be_a_company(first))):
        return [first]
    if best <= Rank.NAME and its_rank == Rank.UNIT and _OF_ITS_OWN.match(first) and not is_generic(first):
        return [first]
    if best <= Rank.UNIT:
        return []
    is_foremost = _may_be_a_company if best == Rank.NAME else lambda name: "national" in stems_of(name)
    return [next(filter(is_foremost, names), names[-1])]


def _may_be_a_company(name: str) -> bool:
    return not is_generic(name) and kinds_of(telling_words(name)[0])[0] < GIVEN_NAME


def town_in(place: str) -> str:
    """Without a postcode or a state's letters."""
    return _POSTCODE.sub("", place).strip(" -,")
