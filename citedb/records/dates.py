"""Dates, as references write them in many languages."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from citedb.records import Record
from citedb.records.text import fold

_MONTH_STEMS = (
    "jan ene gen янв",
    "feb fev фев",
    "mar maer mrz мар",
    "apr avr abr апр",
    "may mai mag mei мая маи",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aou ago авг",
    "sep set сен",
    "oct okt ott out окт",
    "nov ноя",
    "dec dez dic дек",
)
_MONTHS = {stem: number for number, stems in enumerate(_MONTH_STEMS, 1) for stem in stems.split()}
_MONTH = re.compile(rf"(?<![^\W\d])({'|'.join(_MONTHS)})[^\W\d]*")
_YEAR = re.compile(r"(?<!\d)(?P<year>1[4-9]\d\d|20\d\d)(?!\d)(?: ?(?P<suffix>[a-z])\b(?![.'] ?\w))?")
_SHORT_YEAR = re.compile(r"(?:['’]|^[^\W\d]+\.?,? (?=[4-9]))(?P<year>\d\d)$")  # '98, or March 98
_NUMERIC = re.compile(r"\d{4} ?[-/.年년] ?(?P<month>\d\d?)(?: ?[-/.月월] ?(?P<day>\d\d?)(?!\d)| ?[月월])")
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?\d{4}")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_STATUS = re.compile(r"in press|forthcoming|to appear|submitted|in preparation|im druck|sous presse|en prensa")
_LONGEST = 80


class Date(NamedTuple):
    parts: tuple[int, ...]
    """Year, month and day, as far as they are known."""
    suffix: str = ""
    """The letter of "1998a"."""


@lru_cache(maxsize=8192)
def read_date(text: str) -> Date | None:
    """The first date in the text, if it has a year."""
    text = fold(text)
    if found := _YEAR.search(text):
        year, suffix = int(found["year"]), found["suffix"] or ""
    elif found := _SHORT_YEAR.search(text):
        year, suffix = int(found["year"]) + (1900 if found["year"] >= "40" else 2000), ""
    else:
        return None
    month, day = _month_and_day(text, text[: found.start(1)] + " " + text[found.end(1) :])
    return Date(valid_parts((year, month, day)), suffix)


def valid_parts(numbers: Iterable[int]) -> tuple[int, ...]:
    """Year, month and day, up to the first that is impossible."""
    parts: tuple[int, ...] = ()
    for number, lowest, highest in zip(numbers, (-9999, 1, 1), (9999, 12, 31), strict=False):
        if not number or not lowest <= number <= highest:
            break
        parts += (number,)
    return parts


def _month_and_day(text: str, without_year: str) -> tuple[int, int]:
    if found := _NUMERIC.match(text) or _DAY_FIRST.match(text):
        return int(found["month"]), int(found["day"] or 0)
    if found := _MONTH.search(without_year):
        day = _DAY.search(without_year)
        return _MONTHS[found[1]], int(day[0]) if day else 0
    return 0, 0


def set_date(record: Record, text: str) -> None:
    if date := read_date(text[:_LONGEST]):
        record["issued"] = {"date-parts": [list(date.parts)]}
        if date.suffix:
            record["year-suffix"] = date.suffix
    elif status := _STATUS.search(text.lower()):
        record["status"] = status[0]
