"""The country of an address that names none, from its state, postcode or town, or from the words of a name."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.crf.arrays import Keys
from citedb.crf.features import key_of
from citedb.entities.institutions.wording import Stems, plain_words, stems_of
from citedb.records.countries import (
    country_name,
    country_of_region,
    is_country,
    is_region,
    state_letters,
    stated_country,
)

_POSTCODES = {
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"),
    "CA": re.compile(r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"),
    "DE": re.compile(r"\bD-\d{5}\b"),
    "FR": re.compile(r"\bF-\d{5}\b|(?i:\bcedex\b)"),
    "IT": re.compile(r"\bI-\d{5}\b"),
    "CH": re.compile(r"\bCH-\d{4}\b"),
}
_STATE = re.compile(r"(?:^| )([A-Z])\.? ?([A-Z])\.?$")
_APART_FROM_CHINA = re.compile(r"(?i)\b(?:hong ?kong|hksar|maca[ou]|taiwan)\b(?! (?:road|rd|street|st)\b)")


def town_key(text: str) -> int:
    return key_of(" ".join(word for word in plain_words(text) if word.isalpha()))


def word_key(word: str) -> int:
    return key_of(f"<{word}>")


@lru_cache(maxsize=1 << 14)
def countries_of_town(text: str) -> tuple[str, ...]:
    """The likeliest first."""
    return _countries_under(town_key(text))


def _have_town(parts: Sequence[str]) -> set[str]:
    return {country for part in parts for country in countries_of_town(part)}


def is_place(text: str) -> bool:
    return bool(countries_of_town(text)) or is_country(text) or is_region(text)


def country_of_address(parts: Sequence[str]) -> str:
    """From the last part that is a country or a state, or else from a postcode. The first part is a name: "Bank of
    England" is no address."""
    for end in range(len(parts), 1, -1):
        is_last = end == len(parts)
        if (is_last or is_country(parts[end - 1])) and (code := _country_at_end(parts[:end])):
            return code
        if (is_last or is_region(parts[end - 1])) and (code := _country_of_state(parts[1:end])):
            # A state may follow its country, but a town may have a country's name: Lebanon, New Hampshire.
            before = _country_at_end(parts[: end - 1]) if end > 2 and is_country(parts[end - 2]) else ""
            return before if before and code not in countries_of_town(parts[end - 2]) else code
    address = ", ".join(parts[1:])
    by_postcode = (code for code, pattern in _POSTCODES.items() if pattern.search(address))
    return country_of_region(address) or next(by_postcode, "")


def _country_at_end(parts: Sequence[str]) -> str:
    """Georgia is also a state, and Granada a country only in Spanish. Hong Kong and Macao have codes of their own
    whether or not China follows them."""
    code, as_town = stated_country(parts[-1]), countries_of_town(parts[-1])
    if code == "GE" and _have_town(parts[:-1]) & {"GE", "US"} == {"US"}:
        return "US"
    if code == "CN" and (apart := _APART_FROM_CHINA.search(" ".join(parts[-3:]))):
        return "CN" if "CN" in _have_town(parts[-3:-1]) - _have_town([apart[0]]) else stated_country(apart[0])
    is_town = as_town and code not in _have_town(parts) and parts[-1].lower() != country_name(code).lower()
    return "" if is_town else code


def _country_of_state(parts: Sequence[str]) -> str:
    if (found := country_of_region(" ".join(parts[-2:]))) or not (state := _STATE.search(parts[-1])):
        return found
    fitting = [code for code in ("US", "CA", "BR", "AU") if state[1] + state[2] in state_letters(code)]
    return next((code for code in fitting if code in _have_town(parts[-2:])), "US" if "US" in fitting else "")


def country_of_words(text: str) -> str:
    """From words that the names of one country have."""
    votes = Counter(country for word in plain_words(text) for country in _countries_under(word_key(word)))
    best = votes.most_common(2)
    return best[0][0] if len(best) == 1 or (best and best[0][1] > best[1][1]) else ""


def _countries_under(key: int) -> tuple[str, ...]:
    keys, countries = models.load("institution_places", _table)
    return tuple(countries[2 * at : 2 * at + 2] for at in range(bisect_left(keys, key), bisect_right(keys, key)))


def _table(steps: Keys, countries: NDArray[np.bytes_]) -> tuple[memoryview, str]:
    return np.cumsum(steps, dtype=np.uint32).data, countries.tobytes().decode()


def is_of_a_state(stems: Stems) -> bool:
    """Whether it is "University of" and a state, which often has several campuses."""
    return stems in _state_universities()


@cache
def _state_universities() -> set[Stems]:
    return {stems_of(f"University of {state}") for state in state_letters("US").values()}
