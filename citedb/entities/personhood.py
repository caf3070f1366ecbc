"""Whether an author is a person, and not a body or a stand-in such as "[Anonymous]"."""

import re
from functools import lru_cache

from citedb.entities.likeness import person_model
from citedb.entities.person_names import name_parts
from citedb.records import Name
from citedb.records.countries import is_country
from citedb.records.name_words import word_class
from citedb.records.text import words

_NOBODY = re.compile(
    r"anon(?:ym(?:e|ous|us|o)?|imo)?(?: authors?)?|(?:authors? )?unknown(?: authors?)?|no authors?(?: \w+){0,2}"
    r"|(?:et al|and others|others|various(?: authors)?|vv aa|aa vv|staff|null|none|n a|n n|o v|ibid|idem|\d+)"
)
_ENDS_OF_NOBODY = frozenset(("", "anonymous", "anon", "author", "authors", "unknown", "al", "others", "aa", "vv", "n"))
_BRANDED = re.compile(r"(?!Ma?c|D[aeiu]|L[ae]|V[ao]n|Fitz).*[a-z][A-Z]|.*[A-Z]{2}|.*\d")
_PERSONAL = frozenset(("ORCID", "researcher-id", "scopus-id"))


def is_person(name: Name) -> bool:
    if "family" in name and (("given" in name and not _is_a_word(name["family"])) or not _PERSONAL.isdisjoint(name)):
        return True
    return _is_person(*name_parts(name), "affiliation" in name)


@lru_cache(maxsize=1 << 17)
def _is_a_word(family: str) -> bool:
    last = "".join(words(family)[-1:])
    return last in _ENDS_OF_NOBODY or person_model().is_ordinary_word(last)


@lru_cache(maxsize=1 << 16)
def _is_person(family: str, given: str, has_address: bool) -> bool:
    parts = words(f"{given} {family}")
    if not parts or _NOBODY.fullmatch(" ".join(parts)) or parts[-1] == "anonymous":
        return False
    is_ordinary_word = person_model().is_ordinary_word
    if given:  # Forest Trends
        return has_address or min(map(len, parts)) < 3 or not all(map(is_ordinary_word, parts))
    shape = "".join(map(word_class, family.split()))
    if "B" in shape or "f" in shape or is_country(family):
        return False
    if len(shape.lstrip("pPQ")) > 1:
        return not any(map(is_ordinary_word, parts)) and set(shape) <= set("WHIipPQ")
    return has_address or not (
        _BRANDED.match(family) or is_ordinary_word(parts[-1]) or person_model().is_body(parts[-1])
    )
