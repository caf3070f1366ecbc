"""The identifiers and e-mail address that a record gives an author."""

import re
from collections import Counter
from collections.abc import Sequence

from citedb.entities.stored import Identifiers
from citedb.records import Name, loose
from citedb.records.identifiers import normalised
from citedb.records.patterns import EMAIL, RESEARCHER_ID, SCOPUS_AUTHOR_ID

_OTHER_SCHEMES = {
    "researcher-id": ("researcherid", re.compile(RESEARCHER_ID)),
    "scopus-id": ("scopus", re.compile(SCOPUS_AUTHOR_ID)),
}
_KEYS = frozenset(("ORCID", *_OTHER_SCHEMES))
_EMAIL = re.compile(EMAIL)
_BLANK_ORCID = "0000-0000-0000-0000"


def identifiers_in(authors: Sequence[Name]) -> list[Identifiers]:
    """For each author. One that a byline gives to several is of none."""
    found = [() if _KEYS.isdisjoint(author) else _identifiers(author) for author in authors]
    if not any(found):
        return found
    holders = Counter(identifier for own in found for identifier in own)
    return [tuple(identifier for identifier in own if holders[identifier] == 1) for own in found]


def _identifiers(author: Name) -> Identifiers:
    fields = loose(author)
    orcids = normalised([("orcid", fields["ORCID"])]) if "ORCID" in fields else set()
    found = {f"orcid:{value}" for _, value in orcids if value != _BLANK_ORCID} if len(orcids) == 1 else set()
    for key, (scheme, pattern) in _OTHER_SCHEMES.items():
        if key in fields:
            found.update(f"{scheme}:{value}" for value in pattern.findall(str(fields[key])))
    return tuple(sorted(found))


def emails_of(author: Name) -> list[str]:
    """PubMed ends an affiliation with one."""
    texts = [str(loose(author).get("email", "")), *(place["name"] for place in author.get("affiliation", ()))]
    return [address.lower() for text in texts if "@" in text for address in _EMAIL.findall(text)]
