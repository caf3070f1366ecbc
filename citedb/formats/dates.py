"""Dates as databases and spreadsheets write them."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from citedb.records.dates import read_date

_YEAR_FIRST = re.compile(r"(?<!\d)(1\d{3}|2[01]\d\d)(?:([-/.]?)(\d\d?)(?:\2(\d\d?))?)?(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b", re.ASCII)
_GROUPED_YEAR = re.compile(r"([12])[,. '’](\d{3})(?:[.,]0+|0*[Ee]\+?0?3)?", re.ASCII)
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
    if not found[3] and (worded := read_date(text)):
        return worded.parts
    return _valid([found[1], found[3], found[4]])


def date_of(value: object) -> dict[str, Any]:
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
    date: dict[str, Any] = {"date-parts": [list(part) for part in parts if part]}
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
    numbers: list[int] = []
    for part, lowest, highest in zip(parts, (-9999, 1, 1), (9999, 12, 31), strict=False):
        if type(part) is not int:
            part = int(float(part)) if _INTEGER.fullmatch(str(part).strip()) else 0
        if not part or not lowest <= part <= highest:
            break
        numbers.append(part)
    return tuple(numbers)
