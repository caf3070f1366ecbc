"""Funders and their awards, as the databases list them."""

import re
from typing import Any

from citedb.formats.csl import clean, unescaped
from citedb.formats.fields import items_of
from citedb.records.text import words

_WOS_AWARDS = re.compile(r" \[([^\[\]]*)\]\.?$")
_AWARDS = re.compile(
    r"""(?: ,\ \( (?P<scopus>[^()]*) \)
    | \(grant\ numbers: (?P<ieee>[^()]*) \)
    | \ \( (?P<lens>[^()]*\d[^()]*) \) [\w ]{0,30}
    | [:,]\  (?P<bare>(?=[^,:]*\d) [^:]{1,200})
    ) \.? $""",
    re.VERBOSE,
)
_ACRONYM = re.compile(r", ([A-Z][A-Za-z&-]?[A-Z&-]{1,10}[a-z]?)$")
_SOURCE = re.compile(r" Funding Source: [\w ]+$")
_SEAM = re.compile(
    r"(?:(?<=[a-z]{4})|(?<=[)\]\d])|(?<=[A-Z]{2}[a-z])|(?<=[A-Z]{2}))(?=[A-Z][a-z]{2})"
    r"|(?<=[a-z]{4}|\w{3}\))(?=[A-Z]{2})"
)
"""Before a capital that follows a word, a bracket or an acronym, but not "Mc" or "Mac"."""
_TWICE = re.compile(r"(.{3,150})\1")
_ENDS_IN_ACRONYM = re.compile(r"\w \([A-Z][\w-]+\)$")


def funders_of(text: str | None) -> list[dict[str, Any]]:
    """Reads `Funder [1, 2]` of the Web of Science, and Scopus's `Funder, ABC, (1, 2)` and `Funder, ABC: 1, 2`."""
    funders: dict[str, dict[str, Any]] = {}
    for item in (_SOURCE.sub("", clean(item)) for item in items_of(unescaped(text or ""))):
        found = _WOS_AWARDS.search(item) or _AWARDS.search(item)
        written = item[: found.start()] if found else item
        acronym = _ACRONYM.search(written)
        name = _standard_name(written[: acronym.start()] if acronym else written)
        funder = funders.setdefault(name, {"name": name, "award": []})
        funder["award"] += re.split("[,;] ", found[found.lastindex or 0]) if found else ()
        if acronym and acronym[1] not in ("USA", "UK"):
            funder["acronym"] = acronym[1]
    return list(funders.values())


def _standard_name(text: str) -> str:
    """The Web of Science runs its own names for a funder and its parents onto the authors' name, with no space."""
    if twice := _TWICE.fullmatch(text):
        return twice[1]
    written, *standard = _SEAM.split(text)
    if not standard or not (" " in written or written[:2].isupper() or _ENDS_IN_ACRONYM.search(text)):
        return text
    own = set(words(written))
    best = max(reversed(standard), key=lambda name: len(own & (theirs := set(words(name)))) / len(own | theirs))
    if own & set(words(best)) or len(words(best)) > 2 - written.isupper() or _ENDS_IN_ACRONYM.search(best):
        return best
    return written if best.isupper() else text
