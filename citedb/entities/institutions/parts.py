"""The organisation inside a longer phrase: "School of Law of Leiden University", "the CAREER programme of the NSF"."""

import re
from functools import lru_cache

from citedb.entities.institutions.known import Body, Sort, bodies_named, reading_of
from citedb.entities.institutions.places import countries_of_town
from citedb.entities.institutions.wording import SMALL_WORDS, Kind, is_acronym, is_generic, stems_of, word_of
from citedb.extract.spans.word_kinds import SOMETIMES_A_NAME, kinds_of
from citedb.records.countries import is_country, is_region
from citedb.records.text import fold, letters

UNITS = frozenset(("dept", "faculty", "school", "college", "lab", "programme", "centre", "inst"))

_TOKEN = re.compile(r"\([^()]*\)|[^\s/()–—-]+")
_JOINS = frozenset(("and", "at", "through", "under", "via", "from", "by", "within"))
_HEAD = re.compile("foundation|council|agency|society|trust|universit")
_SCHEME = re.compile("program|project|grant|fund|fellowship|scholarship|award")
_WORD = re.compile(r"[\w*&]+")
_AFTER_A_UNIT = re.compile(
    r"(?i)^(?:d[ei]p|fac|sch|[ie]n?st|lab|cent).* (?:(?:of|at)(?: the)? |d[aeio]r? |\w+['’])(?=univ)"
)
_BEFORE_A_UNIT = re.compile(
    r"(?i)(.*\bUniv(?:ersity)?\b(?: of(?: \w+){1,3}?)?)\.? (?:(?:Med\w*|Grad\w*|Law|Business)\.? )?"
    r"(?:Sch|School|Coll|College|Fac|Faculty|Dept|Department|Lab|Laboratory)\b"
)
_BEFORE_A_NAMED_SCHOOL = re.compile(r"(\w.* University) (?:[A-Z][\w.]* ){1,4}(?:School|College) of ")
_WITHOUT_SPACES = re.compile(r"(\w{2,}?(?:大学|大學|대학교)|\w{2,}?学院)")
_OF_THEIR_OWN = frozenset(("inst", "school", "college", "hospital", "foundation"))
_MOST_TOKENS, _LONGEST_LIST, _EVERYDAY = 30, 30, 2


@lru_cache(maxsize=1 << 14)
def known_part(text: str, country: str) -> tuple[int, int] | None:
    """The span of the longest known name in the text that begins and ends where a name can."""
    tokens = list(_TOKEN.finditer(text))[:_MOST_TOKENS]
    plain = [fold(token[0]).strip(".,") for token in tokens]
    is_mixed = not text.isupper()
    marked = [token[0][0] in "(0123456789" or (is_mixed and is_acronym(token[0].strip(".,"))) for token in tokens]
    is_unit = [not UNITS.isdisjoint(stems_of(word)) for word in plain]

    def is_cut(place: int) -> bool:
        gap = text[tokens[place - 1].end() - 1 : tokens[place].start()]
        return marked[place - 1] or marked[place] or gap[1:] not in (" ", "-") or gap[0] == ","

    def can_start(place: int) -> bool:
        if stems_of(" ".join(plain[:place]))[-1:] == ("univ",) and plain[place - 1] not in _JOINS:
            return is_cut(place)
        return is_cut(place) or plain[place - 1] in SMALL_WORDS or plain[place - 1] in _JOINS or any(is_unit[:place])

    def can_end(place: int) -> bool:
        return (
            is_cut(place)
            or plain[place] in _JOINS
            or any(is_unit[place : place + 2])
            or is_address(place)
            or is_scheme(place)
        )

    def is_scheme(place: int) -> bool:
        """As after "Royal Society" in "Royal Society Newton Fellowship"."""
        return plain[place] not in SMALL_WORDS and bool(_HEAD.match(plain[place - 1]) and _SCHEME.match(plain[-1]))

    def is_address(place: int) -> bool:
        """A town alone may name a campus."""
        return any(
            is_country(rest) or is_region(rest) for rest in (" ".join(plain[place : place + n]) for n in (1, 2, 3))
        )

    content = [place for place, word in enumerate(plain) if word not in SMALL_WORDS and word[:1] != "("]
    starts = [place for place in content if not place or can_start(place)]
    ends = [place + 1 for place in content if place + 1 == len(tokens) or can_end(place + 1)]
    found: tuple[int, int, Body] | None = None
    for start, end in sorted(((a, b) for a in starts for b in ends if b - a > 1), key=lambda run: run[0] - run[1]):
        span = tokens[start].start(), tokens[end - 1].end() - (tokens[end - 1][0][-1] == ",")
        body = _whole_name(text[span[0] : span[1]], plain[end] if end < len(plain) else "", country)
        # The same name without its town is better.
        if body and (not found or (span[0], body) == found[::2]):
            found = *span, body
    return found[:2] if found else None


def _whole_name(name: str, following: str, country: str) -> Body | None:
    """One of common words may be the start of another."""
    stems = stems_of(name)
    bodies = bodies_named(name, country, any_order="univ" in stems)
    if not bodies or bodies[0].sort == Sort.FACILITY:
        return None
    is_telling = not is_generic(name) or (
        not following if "univ" in stems else len(stems) > 2 and following not in ("and", "at")
    )
    return bodies[0] if is_telling else None


def university_in(name: str) -> str:
    """Without the unit that precedes or follows it."""
    name = _AFTER_A_UNIT.sub("", name)
    found = _BEFORE_A_UNIT.match(name) or _BEFORE_A_NAMED_SCHOOL.match(name) or _WITHOUT_SPACES.match(name)
    return found[1] if found and not is_generic(found[1]) else name


def acronyms_of_wholes(text: str, country: str) -> list[str]:
    """The organisations that the name of a part gives in short, as "CSIRO Land and Water" and "LPT/CNRS" do."""
    if "univ" in stems_of(text) or (text.isupper() and len(text) > _LONGEST_LIST):
        return []
    first, *others = _WORD.findall(text)[:_MOST_TOKENS] or [""]
    shorts = [word for word in others if is_acronym(word) and kinds_of(fold(word))[2] < _EVERYDAY]
    if is_acronym(first) or _may_be_a_brand(first, text):
        shorts.insert(0, first)
    readings = {word: reading_of(word, country) for word in shorts}
    known = {word: each.body for word, each in readings.items() if each.body and each.is_telling}
    if others and countries_of_town(" ".join(others)):
        # A campus or a hospital has only its town to tell it from the others of its kind.
        return [first] if first in known and known[first].sort in (Sort.OTHER, Sort.COMPANY) else []
    wholes = [word for word, body in known.items() if body.sort != Sort.FACILITY]
    return wholes or ([first] if others and _opens_with_its_owner(first, text) else [])


def _may_be_a_brand(word: str, name: str) -> bool:
    as_name, _, in_prose = kinds_of(fold(word))
    return len(word) > 2 and as_name < SOMETIMES_A_NAME and not in_prose and _OF_THEIR_OWN.isdisjoint(stems_of(name))


def _opens_with_its_owner(word: str, name: str) -> bool:
    is_rare = len(word) > 3 and word.isupper() and word.isalpha() and word_of(fold(word)).kind == Kind.RARE
    is_own = letters(word) in reading_of(name, "").acronyms
    return is_rare and not is_own and name.startswith(f"{word} ") and _OF_THEIR_OWN.isdisjoint(stems_of(name))
