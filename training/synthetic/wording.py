"""The letter case of titles, and the short forms of journals and meetings."""

import re
from functools import lru_cache

_SMALL_WORDS = "a an and as at by for from in of on or the to with de der des du et für la und y"
_SMALL = frozenset(_SMALL_WORDS.split())
_ENDINGS = re.compile(r"^(.{2,}?[aeiouy][^aeiouy]{1,2})[aeiouy].{2,}$")
_SHORT = {
    "Journal": "J.",
    "International": "Int.",
    "Proceedings": "Proc.",
    "Conference": "Conf.",
    "Transactions": "Trans.",
    "Review": "Rev.",
    "Research": "Res.",
    "Science": "Sci.",
    "Sciences": "Sci.",
    "American": "Am.",
    "Letters": "Lett.",
    "Physical": "Phys.",
    "Symposium": "Symp.",
    "Annual": "Annu.",
    "Society": "Soc.",
    "Workshop": "Workshop",
}
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]?[A-Z]{2,}(?:[-/][A-Z]+)?(?: ?['’]?\d\d(?:\d\d)?\b)?")
_FULL_YEAR = re.compile(r" ?(19|20)(\d\d)$")
_SPONSORS = ("IEEE", "ACM", "USA", "SIAM", "IFIP")


def in_case(title: str, case: str) -> str:
    if not case:
        return title
    first, *rest = title.split(" ")
    if case == "title":
        rest = [word.capitalize() if word.islower() and word not in _SMALL else word for word in rest]
    elif 2 * sum(map(str.istitle, rest)) > len(rest):
        after = zip([first, *rest], rest, strict=False)
        rest = [word.lower() if word.istitle() and before[-1:] not in ":.?" else word for before, word in after]
    return " ".join([first, *rest])


@lru_cache(maxsize=1 << 16)
def journal_name(name: str, short: str, form: str) -> str:
    """`short` is the known abbreviation, if any, with or without its dots."""
    if form == "full":
        return name
    if form == "acronym":
        words = [word for word in name.split() if word.lower() not in _SMALL and word[0].isupper()]
        if 1 < len(words) < 7:
            return "".join(word[: 2 if len(words) < 3 and not n else 1] for n, word in enumerate(words))
    if form == "dotted" and short and "." not in short:
        whole = set(name.split())
        return " ".join(
            word if word in whole or (word.isupper() and word != "J") else f"{word}." for word in short.split()
        )
    dotted = short or abbreviated(name)
    if form == "capitals":
        return dotted.replace(".", "").replace(",", "").upper()[:20].strip()
    return dotted.replace(".", "") if form == "bare" else dotted


@lru_cache(maxsize=1 << 16)
def meeting_name(name: str, form: str) -> str:
    if form == "acronym":
        acronyms = [found for found in _ACRONYM.findall(name) if not found.startswith(_SPONSORS)]
        if not acronyms:
            return name
        short = _FULL_YEAR.sub((r" \1\2", r" \1\2", r" '\2", r"’\2", r"-\2", r" \2", "")[len(name) % 7], acronyms[-1])
        return ("", "", "Proc. ", "Proceedings of ", "Proc. of ")[len(name) % 5] + short
    return name if form == "full" else journal_name(name, "", "capitals" if form == "capitals" else "dotted")


def abbreviated(name: str) -> str:
    words = [word for word in name.split() if word.lower() not in _SMALL]
    if len(words) < 2:
        return name
    return " ".join(_SHORT.get(word) or (_ENDINGS.sub(r"\1.", word) if word.isalpha() else word) for word in words)
