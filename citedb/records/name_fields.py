"""Names from fields that hold one each, where a comma parts the family name from the given ones.

A field's own commas are trusted, so fewer words count as a suffix or mark a body here than in a printed list.
Whatever they do not settle goes to `split_names`.
"""

import re

from citedb.records import Name
from citedb.records.names import split_names

_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd|4th)\.?")
_INITIALS_LAST = re.compile(r"(\w{3,})\.([A-Z]{1,2})")
_BODY = re.compile(r"\b(?:Universi\w+|Department|Institut\w*|Inc|Ltd|Ministry|Committee|Consortium|Association)\b")


def person(family: str, given: str, suffix: str = "") -> Name:
    return {"family": family, "given": given, "suffix": suffix} if suffix else {"family": family, "given": given}


def from_inverted(parts: list[str]) -> Name | None:
    """From `family, given`, with a suffix before or after the given names."""
    if len(parts) == 2:
        return person(*parts) if parts[1] else {"literal": parts[0]}
    if len(parts) == 3 and _SUFFIX.fullmatch(parts[1]):
        return person(parts[0], parts[2], parts[1])
    return person(*parts) if len(parts) == 3 and (not parts[2] or _SUFFIX.fullmatch(parts[2])) else None


def name_of(text: str) -> Name:
    """One person or body. As in EndNote, a final comma marks a body."""
    if text.endswith(","):
        return {"literal": text[:-1]}
    if "," in text:
        parts = [part.strip() for part in text.split(",")]
        return (None if _BODY.search(text) else from_inverted(parts)) or {"literal": text}
    if " " not in text:
        found = _INITIALS_LAST.fullmatch(text)
        return person(found[1], found[2]) if found else {"family": text}
    names = split_names(text)
    return names[0] if len(names) == 1 else {"literal": text}


def names_of(text: str) -> list[Name]:
    """A list parted by semicolons or bars, or else written as in a reference."""
    if ";" not in text and "|" not in text:
        return split_names(text)
    return [name_of(name) for name in map(str.strip, re.split("[;|]", text)) if name and name != "et al."]
