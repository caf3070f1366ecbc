"""A field that holds journal, volume and pages in one line, as PubMed's tables and Ovid's records have it."""

import re

from citedb.records import Fields

_JOURNAL = r"(?P<journal>.{2,250}?)(?:\. Conference: (?P<event>[^.]{1,250})\..{0,250}?)?"
_VOLUME = r"(?P<volume>\d[\w-]*)"
_ISSUE = r"(?: ?\((?!pp |no pag)(?P<issue>[^()]{1,30})\))?"
_PAGE = r"(?P<page>[A-Za-z]{0,4}\d[\w-]*)"
_YEAR = r"(?P<year>[12]\d{3})"
_EMBASE_ISSUE = r"(?::(?P<issue>[\w-]+))?(?: [A-Z][A-Za-z]+\.? \d+)?"
_EMBASE_PAGE = rf"(?:(?: \(| Article Number: ){_PAGE}\)?)?"
_FORMS = (
    rf"{_JOURNAL} \({_YEAR}\)(?: {_VOLUME}{_EMBASE_ISSUE})?{_EMBASE_PAGE}.*\. Date of",  # Mind (1990) 12:3 (1-9).
    rf"{_JOURNAL}\. {_YEAR}[\w -]*;{_VOLUME}?{_ISSUE}(?::{_PAGE})?",  # Mind. 1990 Feb;12(3):1-9.
    rf"{_JOURNAL}\. {_VOLUME}{_ISSUE}(?::{_PAGE})?[^,()]*, {_YEAR}",  # Mind. 12(3):1-9, 1990 Feb.
    rf"{_JOURNAL}\. (?:{_VOLUME}{_ISSUE} ?)?\((?:pp {_PAGE}|no pagination)\), {_YEAR}",  # Mind. 12(3) (pp 1-9), 1990.
    rf"{_JOURNAL}\. Vol\. ?{_VOLUME}{_ISSUE}[, ][\w -]*?{_YEAR}(?:, (?:pp\.|ArtID) {_PAGE})?",
    rf"(?:{_JOURNAL}\.? )?v{_VOLUME}(?: n(?P<issue>\S+))?(?: p{_PAGE})? [\w -]*?{_YEAR}",  # Mind. v12 n3 p1-9 1990
    rf"{_JOURNAL}; ?{_VOLUME}{_ISSUE}[:;] {_PAGE}",  # Mind;12(3): 1-9
    rf"(?:[^()]*\. )?\({_YEAR}\)\. {_JOURNAL}\. \(pp\. {_PAGE}\)",  # Roe, R [Ed]. (1990). Pets. (pp. 1-9).
    rf"{_JOURNAL}\. {_YEAR}(?: [A-Z][a-z]{{2}}[ \d]*)?\.?$",  # Mind. 1990 Feb 12
    r"(?P<journal>\D+?)\.?$",
    rf"{_JOURNAL}(?:\. |\.?$)",
)
_FIELDS = {"journal": "container-title", "event": "event-title", "year": "issued"}


def is_source_line(text: str) -> bool:
    """As against a venue's name alone, which may hold numbers too."""
    return "Date of Publication" in text or not source_fields(text).keys().isdisjoint(("page", "issue"))


def source_fields(line: str) -> Fields:
    line = " ".join(line[:1000].split())
    found = next(filter(None, (re.match(form, line) for form in _FORMS)), None)
    return {_FIELDS.get(name, name): text for name, text in found.groupdict().items() if text} if found else {}
