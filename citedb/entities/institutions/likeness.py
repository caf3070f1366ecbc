"""Whether two names are of one organisation, the keys by which they find each other, and which name to show."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import OSA

from citedb.entities.institutions.known import Body, Reading, Sort, is_in_fixed_order, is_local, reading_of
from citedb.entities.institutions.places import countries_of_town, is_of_a_state
from citedb.entities.institutions.wording import Kind, Stems, is_acronym, stems_of, telling_words, word_of
from citedb.records.countries import country_code

_SAME, _DIFFERENT = 4.0, -5.0
_STATED_ACRONYM, _MAY_MEAN, _INITIALS, _SHORTENED = 1.4, 1.2, 0.7, 0.5
"""These join a name only to a clear favourite."""
_SHORTENED_START = re.compile("[A-Z]{2} ")
_MOST_LISTED = 100


class Institution(NamedTuple):
    stems: Stems
    country: str
    body: int | None
    """The known organisation that it names in full."""
    meanings: tuple[int, ...]
    """Those that it may name."""
    acronyms: tuple[str, ...]
    words: tuple[str, ...]
    proper: Stems
    """The stems that are no common words."""
    is_local: bool
    is_acronym: bool
    is_ordered: bool

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words)


_Used: TypeAlias = tuple[tuple[str, str], Institution, int]


@lru_cache(maxsize=1 << 16)
def institution_of(name: str, country: str) -> Institution:
    """The country is a code, or a name as earlier versions stored it."""
    reading = reading_of(name, code := country_code(country) if country else "")
    found, stems = telling_words(reading.bare), stems_of(reading.bare)
    body = reading.body.number if reading.body and not reading.is_acronym else None
    return Institution(
        stems,
        code,
        body,
        tuple(body.number for body in (reading.bodies or _by_acronym(reading, code))[:8]),
        reading.acronyms,
        found,
        tuple(stem for stem, word in zip(stems, found, strict=True) if word_of(word).kind < Kind.COMMON),
        len(found[0]) < 4 if reading.is_acronym else is_local(reading.bare),
        reading.is_acronym,
        is_in_fixed_order(stems, reading.body.country if reading.body else code),
    )


def _by_acronym(reading: Reading, country: str) -> list[Body]:
    stated = (reading_of(acronym.upper(), country) for acronym in reading.acronyms if len(acronym) > 3)
    return [each.body for each in stated if each.body and not reading.is_acronym]


def fullness_of(form: Institution) -> int:
    """Acronyms seek names, and those seek known names. A university's name with its town seeks the one without."""
    length = 100 - len(form.stems) if "univ" in form.stems else len(form.stems)
    return 2 * (0 if form.is_acronym else length if form.body is None else 100) + bool(form.country)


def institution_keys(form: Institution) -> set[str]:
    keys = {" ".join(sorted(form.stems)), "".join(form.stems), *form.acronyms, *(f"={body}" for body in form.meanings)}
    keys.update(f"{stem[:5]}-" for stem in form.proper)
    return keys | {form.initials} if len(form.initials) > 2 else keys


def institution_weight(a: Institution, b: Institution) -> float:
    """Like log-odds that the two are one."""
    if a.body is not None and b.body is not None:
        return _SAME if a.body == b.body else _DIFFERENT
    may_mean = not set(a.meanings).isdisjoint(b.meanings)
    is_abroad = bool(a.country and b.country and a.country != b.country)
    if is_abroad and not may_mean and (a.is_local or b.is_local or (a.meanings and b.meanings)):
        return _DIFFERENT
    is_reordered = sorted(a.stems) == sorted(b.stems) and not (a.is_ordered or b.is_ordered)
    if is_reordered or "".join(a.stems) == "".join(b.stems):
        return _SAME if a.country == b.country or not (a.is_local or b.is_local) else _STATED_ACRONYM
    shares_acronym = any(acronym in b.acronyms for acronym in a.acronyms)
    if a.is_acronym or b.is_acronym:
        short, full = (a, b) if a.is_acronym else (b, a)
        fits = not is_abroad and len(full.initials) > 2 and short.stems[0] == full.initials and not short.meanings
        return _STATED_ACRONYM if shares_acronym else _MAY_MEAN if may_mean else _INITIALS if fits else _DIFFERENT
    if may_mean:
        return _MAY_MEAN
    if is_abroad:
        return _DIFFERENT
    if (shares_acronym and (a.acronyms == b.acronyms or set(a.stems) & set(b.stems))) or _are_spelt_alike(a, b):
        return _MAY_MEAN
    return _SHORTENED if _shortens(a, b) or _shortens(b, a) else _DIFFERENT


def _are_spelt_alike(a: Institution, b: Institution) -> bool:
    """Word for word but for unusual abbreviations, or for one slip."""
    if len(a.words) != len(b.words) or len(a.words) < 2:
        return False
    pairs = [sorted((x, y), key=len) for x, y, s, t in zip(a.words, b.words, a.stems, b.stems, strict=True) if s != t]
    if all(len(short) > 2 and full.startswith(short) and word_of(short).kind != Kind.PLACE for short, full in pairs):
        return len(pairs) < len(a.words) - 1
    (short, full), *others = pairs
    is_slip = len(short) > 5 and short[0] == full[0] and Kind.RARE in (word_of(short).kind, word_of(full).kind)
    return not others and is_slip and OSA.distance(short, full) == 1


def _shortens(short: Institution, full: Institution) -> bool:
    """As "Weizmann Institute" and "UC Merced" do. A university's name can only lose its town."""
    if not short.proper or not 2 <= len(short.stems) < len(full.stems):
        return False
    left = [stem for stem in short.stems if stem not in full.stems and stem != "univ"]
    missing = [word for stem, word in zip(full.stems, full.words, strict=True) if stem not in short.stems]
    if left:
        letters = "".join(word if len(word) < 3 else word[0] for word in missing)
        return len(left) == 1 and len(letters) > 1 and sorted(left[0]) == sorted(letters)
    if "univ" in short.stems or short.meanings:
        is_town = bool(missing and countries_of_town(" ".join(missing))) and not is_of_a_state(short.stems)
        return is_town and full.stems[: len(short.stems)] == short.stems
    return len(missing) == 1 and short.stems[0] == full.stems[0] and "univ" not in full.stems


@lru_cache(maxsize=1 << 12)
def listed_name(name: str, country: str, listed: tuple[str, ...]) -> str:
    """The Web of Science lists a paper's organisations by their full names, among their parents and in no order."""
    form = institution_of(name, country)
    others = (other for other in listed[:_MOST_LISTED] if not other.endswith(" System"))
    weights = {other: institution_weight(form, institution_of(other, country)) for other in others}
    best = max(weights, key=weights.__getitem__, default=name)
    return best if weights.get(best, 0) > 0 else name


def best_institution(names: Sequence[_Used]) -> _Used:
    """The commonest name that is written out, in the organisation's home country or else its commonest."""
    uses: Counter[Stems] = Counter()
    countries: Counter[str] = Counter()
    homes: Counter[str] = Counter()
    for (name, _), form, count in names:
        uses[form.stems] += count
        countries[form.country] += count if form.country else 0
        body = reading_of(name, form.country).body
        if body and body.sort != Sort.COMPANY and form.country and not form.is_acronym:
            homes[body.country] += count

    def merit(used: _Used) -> tuple[object, ...]:
        (name, _), form, count = used
        finish = -len(telling_words(name)), not name.isascii(), is_acronym(name.split()[0])
        return _fitness(name, form), uses[form.stems], finish, count, name

    (name, _), form, count = max(names, key=merit)
    return (name, max(homes or countries, key=lambda code: (homes[code], countries[code], code))), form, count


def _fitness(name: str, form: Institution) -> tuple[int, ...]:
    """A known name first, and a company's rather than that of its laboratory."""
    body = reading_of(name, form.country).body
    length = max(len(form.stems), 2) if body and body.sort == Sort.COMPANY else 2
    is_short = form.is_acronym or _SHORTENED_START.match(name)
    is_full = not is_short and all(word_of(word).kind != Kind.ABBREVIATION for word in telling_words(name))
    is_alone = len(telling_words(name)) <= len(form.words) + 1
    return bool(body), is_alone, -length, is_full, name[0].isupper() and not name.isupper(), ", " not in name
