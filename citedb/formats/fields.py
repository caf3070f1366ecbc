"""Fields that several formats write alike: titles, pages, standard numbers and keywords."""

import re
import unicodedata
from collections.abc import Iterable

from citedb.records import Fields
from citedb.records.patterns import IN_PARENTHESES

_ISSN = re.compile(r"(?<!\d)(?<!\d-)(\d{4})-?(\d{3}[\dXx])(?![\d-])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89]-?)?(?:\d-?){9}[\dXx](?![\d-])")
_EXPONENT = re.compile(r"(?P<first>\d)[.,](?P<fraction>\d+)[Ee]\+?(?P<power>\d\d?)", re.ASCII)
_GROUPED = re.compile(r"(?P<digits>\d{1,3}(?:[,. '’]\d{3})+|\d+)(?:[.,]00?)?", re.ASCII)
_IN_BRACKETS = r"\[[^\[\]]*\]"
_ITEM = re.compile(rf"(?:{_IN_BRACKETS}|{IN_PARENTHESES}|[^;\n])+")
_NO_PAGE = ("N.PAG", "N.PAG-N.PAG", "no pagination", "No Pagination Specified")


def plain_title(title: str) -> str:
    """MEDLINE ends each title with a full stop, and puts translated ones in brackets."""
    title = title.removesuffix(".")
    return title[1:-1] if title.startswith("[") and title.find("]") == len(title) - 1 else title


def pages(first: str | None, last: str | None) -> str | None:
    if first in _NO_PAGE:
        return None
    return f"{first}-{last}" if first and last and first != last and "-" not in first else first


def whole_number(text: str) -> str:
    """The digits of `1,234`, `1234.0` or `1.234E+03`. Empty for anything else, and where digits were rounded away."""
    text = unicodedata.normalize("NFKC", text)
    if (found := _EXPONENT.fullmatch(text)) and len(found["fraction"]) >= int(found["power"]):
        return found["first"] + found["fraction"][: int(found["power"])]
    return re.sub(r"\D", "", found["digits"]) if (found := _GROUPED.fullmatch(text)) else ""


def standard_numbers(text: str | None) -> Fields:
    """Tells ISSNs from ISBNs where one field holds both."""
    if not text:
        return {}
    return {"ISSN": ["-".join(halves) for halves in _ISSN.findall(text)], "ISBN": _ISBN.findall(text)}


def items_of(text: str) -> list[str]:
    """Splits at line ends and at semicolons outside brackets."""
    return [item for item in map(str.strip, _ITEM.findall(text)) if item]


def keywords_of(lists: Iterable[str | None]) -> list[str]:
    return list(filter(str.strip, ";".join(filter(None, lists)).replace("|", ";").replace("\n", ";").split(";")))
