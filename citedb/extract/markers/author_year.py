"""Citations by author and year: (Smith and Lee 1990a, 1992), Smith et al. [1990]."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from citedb.extract.markers.labelled import Citation
from citedb.records.patterns import ACCENTED_WORD
from citedb.records.text import fold, words

_SUFFIXES = r"[a-h](?:\s?[,;/]\s?[a-h])*(?![^\W\d])"
_YEAR = re.compile(rf"(?P<year>[12][0789]\d\d)(?!\d)(?P<suffixes>(?:{_SUFFIXES})?)")
_BROKEN_WORD = re.compile(r"-\n(?=[a-zß-ÿ])")
_LEADING_LABEL = re.compile(r"\s*(?:\[[^\]]*\]|\d{1,3}\.?)?\s*")
_END_OF_FIRST_NAME = re.compile(r"[,;:/&(\d]|\s(?:and|und|et)\s|(?<=[a-z]{3})\.")
_ACRONYM = re.compile(r"\(([A-Z]{2,})\)")
_END_OF_NAMES = re.compile(r"\d{4}|[“\"„]|(?<=[a-z]{3})\.\s")
_COMMA_AFTER_A_WORD, _COMMA_AFTER_INITIALS = r"(?<=[a-z]{2}),\s(?=[^,]*[a-z]{2})", r"(?<=[A-Z.]),\s(?!&|and|und)(?=\w)"
_NAME_JOINT = re.compile(rf"[;/&]|\b(?:and|und)\b|{_COMMA_AFTER_A_WORD}|{_COMMA_AFTER_INITIALS}")
_PIECE = re.compile(rf"{ACCENTED_WORD}|\d+|[;)\]\f]")
_OTHERS = {"et", "al", "u", "others", "colleagues", "coworkers"}
_PARTICLES = {"de", "van", "von", "der", "den", "du", "la"}
_BETWEEN_NAMES = _OTHERS | _PARTICLES | {"and", "und", "y", "e", "s", "of", "for", "on"}
_LOOK_BACK = 90


class _Work(NamedTuple):
    entry: int
    first_author: frozenset[str]
    names: frozenset[str]
    authors: int
    suffix: str
    is_main_year: bool


def author_year_citations(text: str, entries: Sequence[str]) -> Iterator[Citation]:
    works = _works_by_year(entries)
    for year in _YEAR.finditer(text):
        start = year.start()
        if year["year"] not in works or text[start - 1 : start].isdigit():
            continue
        names, has_others = _names_before(text[max(start - _LOOK_BACK, 0) : start])
        suffixes = re.findall("[a-h]", year["suffixes"]) or [""]
        found = [_best(works[year["year"]], names, has_others, suffix) for suffix in suffixes] if names else []
        yield Citation(start, year.end(), [work.entry for work in found if work])


def _works_by_year(entries: Sequence[str]) -> dict[str, list[_Work]]:
    works: dict[str, list[_Work]] = {}
    first: frozenset[str] = frozenset()
    names, authors = first, 1
    for entry, text in enumerate(entries):
        text = _BROKEN_WORD.sub("", _LEADING_LABEL.sub("", text, 1))
        byline = _END_OF_NAMES.split(text[:300], 1)[0]
        # An entry that opens with a dash or "ders." keeps the authors of the one before.
        if text[:1].isalpha() and not text.lower().startswith(("ders.", "dies.", "idem")):
            first = _name_words(" ".join([_END_OF_FIRST_NAME.split(byline, 1)[0], *_ACRONYM.findall(byline)]))
            names = _name_words(byline)
            authors = 3 if "et al" in byline else 1 + len(_NAME_JOINT.findall(byline.strip(" \n,.(")))
        years = dict(_YEAR.findall(text)[::-1])
        for year, suffix in years.items():
            is_main = len(years) == 1 or text.find(year) < len(byline) + 8 or year in text[-8:]
            works.setdefault(year, []).append(_Work(entry, first, names, authors, suffix[:1], is_main))
    return works


def _name_words(text: str) -> frozenset[str]:
    return frozenset(word for word in words(text) if len(word) > 1) - _BETWEEN_NAMES


def _names_before(text: str) -> tuple[list[str], bool]:
    """The capitalised words that lead up to a year, past any other years and pages, and whether "et al." is there."""
    names: list[str] = []
    has_others = False
    for piece in reversed(_PIECE.findall(_BROKEN_WORD.sub("", text))):
        if piece[0].isupper() and len(piece) > 1:
            names.append(fold(piece))
        elif piece in _BETWEEN_NAMES or piece.isupper():
            has_others |= piece in _OTHERS and not names
        elif names or not (piece.isdigit() or piece in ("a", "b", "c", "f", "ff", "p", "pp", ";", "]")):
            break
    return names[7::-1], has_others


def _best(works: list[_Work], names: list[str], has_others: bool, suffix: str) -> _Work | None:
    def fit(work: _Work) -> tuple[int, bool, bool, bool]:
        after = next((names[at:] for at, name in enumerate(names) if name in work.first_author), [])
        agreeing = sum(1 if name in work.names else -1 for name in after)
        cited_authors = 3 if has_others else sum(name not in work.first_author for name in after) + 1
        return agreeing, work.suffix == suffix, work.is_main_year, min(work.authors, 3) == min(cited_authors, 3)

    led = [work for work in works if not work.first_author.isdisjoint(names)]
    if not led:
        led = [work for work in works if work.is_main_year and _is_misspelt(work.first_author, names)]
    return max(led, key=fit, default=None)


def _is_misspelt(first_author: frozenset[str], names: list[str]) -> bool:
    return any(
        len(name) > 4 and Levenshtein.distance(name, known, score_cutoff=1) < 2
        for name in names
        for known in first_author
    )
