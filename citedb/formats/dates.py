"""Dates as databases and spreadsheets write them: in digits, in any order. `records.dates` reads those in words."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from citedb.records import Date
from citedb.records.dates import read_date, valid_parts

_MONTH_AND_DAY = r"(?P<joint>[-/.]?)(?P<month>\d\d?)(?:(?P=joint)(?P<day>\d\d?))?"
_YEAR_FIRST = re.compile(rf"(?<!\d)(?P<year>1\d{{3}}|2[01]\d\d)(?:{_MONTH_AND_DAY})?(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b", re.ASCII)
_GROUPED_YEAR = re.compile(r"([12])[,. '’](\d{3})(?:[.,]0+|0*[Ee]\+?0?3)?", re.ASCII)  # 1,999.00 or 1.999E+03
_INTEGER = re.compile(r"-?\d{1,4}(\.0)?", re.ASCII)


@lru_cache(maxsize=4096)
def date_parts(text: str) -> tuple[int, ...]:
    """Year, month and day, as far as they are certain: 01/02/2020 gives only the year."""
    text = unicodedata.normalize("NFKC", text)
    if found := _GROUPED_YEAR.fullmatch(text):
        return (int(found[1] + found[2]),)
    if found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        return _valid([year, min(first, second), max(first, second)] if max(first, second) > 12 else [year])
    if not (found := _YEAR_FIRST.search(text)):
        return ()
    if not found["month"] and (worded := read_date(text)):
        return worded.parts
    return _valid([found["year"], found["month"], found["day"]])


def date_of(value: Any) -> Date:
    """A CSL date from a CSL date, a number or text. It is empty if no year can be read."""
    if not isinstance(value, dict):
        value = {"date-parts": value} if isinstance(value, list) else {"raw": value}
    given = value.get("date-parts")
    dates = given if isinstance(given, list) and given and isinstance(given[0], list) else [given]
    parts = [_valid(date) for date in dates[:2] if isinstance(date, list)]
    if not parts or not parts[0]:
        parts = [date_parts(str(value.get("raw") or value.get("literal") or value.get("date-time") or given)[:100])]
    if not parts[0]:
        return {}
    date: Date = {"date-parts": [list(part) for part in parts if part]}
    for key in ("season", "circa"):
        if key in value and re.fullmatch("[A-Za-z0-9]{1,9}", str(value[key])):
            date[key] = value[key]
    return date


def dated(year: str | None, rest: str | None) -> str | None:
    """Joins a year to a month and day that may be numbers or words, and may repeat the year."""
    if not year or not rest:
        return year or rest
    if parts := date_parts(rest):
        return rest if date_parts(year)[:1] in (parts[:1], ()) else year
    return f"{year}-{rest}" if rest[0].isdigit() else f"{year} {rest}"


def _valid(parts: list[Any]) -> tuple[int, ...]:
    return valid_parts(part if type(part) is int else _integer(str(part).strip()) for part in parts)


def _integer(text: str) -> int:
    return int(float(text)) if _INTEGER.fullmatch(text) else 0
