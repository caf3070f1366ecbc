"""Gives a record's authors the identifiers and e-mail addresses that its other fields list."""

import re

from citedb.formats.bylines import Roster
from citedb.records import Name, family_name, loose
from citedb.records.patterns import EMAIL, ORCID, RESEARCHER_ID, SCOPUS_AUTHOR_ID
from citedb.records.text import letters, words

_ORCID, _RESEARCHER_ID, _SCOPUS_ID, _EMAIL = map(re.compile, (ORCID, RESEARCHER_ID, SCOPUS_AUTHOR_ID, EMAIL))
_AFTER_AN_ITEM = re.compile(r";|/\s*\n")
_END_OF_CONTACT = re.compile(r";|\(|e-?mail|(?<=\.),|(?<=, [A-Z]),|(?<=[A-Z]{2}),")
_CORRESPONDING = re.compile(r"([^;()\n]{1,80})\((?:corresponding|reprint) author", re.IGNORECASE)
_MOST_COMPARED = 20_000


def add_author_ids(authors: list[Name], values: dict[str, list[str]]) -> None:
    """`values` are by role."""

    def text(role: str) -> str:
        return "\n".join(values.get(role, ()))

    roster = Roster(authors)
    if "ORCIDs" in values:
        _add_named(authors, roster, "ORCID", _ORCID, text("ORCIDs"))
    if "ResearcherIDs" in values:
        _add_named(authors, roster, "researcher-id", _RESEARCHER_ID, text("ResearcherIDs"))
    for listed in (text("Scopus ids"), *(names for names in values.get("author", ()) if names.endswith(")"))):
        if listed and len(numbers := _SCOPUS_ID.findall(listed)) == len(authors):
            for author, number in zip(authors, numbers, strict=True):
                loose(author).setdefault("scopus-id", number)
    if "e-mails" in values:
        _add_emails(authors, roster, text("e-mails"), text("corresponding author"))


def _add_named(authors: list[Name], roster: Roster, key: str, pattern: re.Pattern[str], text: str) -> None:
    """From `Doe, Jane/0000-...; Roe, R/0000-...`, `Doe, Jane; ORCID: ...`, or a list with a place for each author."""
    if len(places := text.split("|")) == len(authors) and " " not in text:
        pairs = [([author], pattern.search(place)) for author, place in zip(authors, places, strict=True)]
    else:
        starts = [0, *(found.end() for found in pattern.finditer(text))]
        before = (text[start : found.start()] for start, found in zip(starts, pattern.finditer(text), strict=False))
        names = (_AFTER_AN_ITEM.split(part[-200:].partition("; ORCID")[0])[-1].partition("/")[0] for part in before)
        pairs = list(zip(map(roster.named, names), pattern.finditer(text), strict=True))
    for owners, found in pairs:
        if found and len(owners) == 1:
            had = loose(owners[0]).setdefault(key, found[0])
            if key != "ORCID" and found[0] not in had:
                loose(owners[0])[key] = f"{had}; {found[0]}"


def _add_emails(authors: list[Name], roster: Roster, text: str, corresponding: str) -> None:
    """An address is of the one author whose name it spells, or else of the one who is named before it."""
    found = list(_EMAIL.finditer(text)) if "@" in text else []
    if not found or len(found) * len(authors) > _MOST_COMPARED:
        return
    parts = [(words(family_name(author)), words(author.get("given", ""))) for author in authors]
    for start, address in zip([0, *(each.end() for each in found)], found, strict=False):
        mailbox = letters(address[0].partition("@")[0])
        fits = [_fit(mailbox, *name) for name in parts]
        if (best := max(fits, default=0)) and fits.count(best) == 1:
            owners = [authors[fits.index(best)]]
        elif len(authors) == 1:
            owners = authors
        else:
            is_sole = len(found) == 1 and len({name.strip() for name in _CORRESPONDING.findall(corresponding)}) == 1
            before = text[start : address.start()].lstrip(" ;\n") or (corresponding if is_sole else "")
            owners = roster.named(_END_OF_CONTACT.split(before[:200])[0]) if before else []
        if len(owners) == 1:
            loose(owners[0]).setdefault("email", address[0])


def _fit(mailbox: str, family: list[str], given: list[str]) -> int:
    """How many letters of a name the address spells. A short word alone could be chance."""
    spelt = sum(len(word) for word in family + given if len(word) > 1 and word in mailbox)
    last, initials = "".join(family[-1:]), "".join(word[0] for word in given)
    with_initials = (form for own in {initials, initials[:1]} for form in (own + last, last + own))
    if initials and mailbox.rstrip("0123456789") in with_initials:
        return spelt + 4
    return spelt if spelt > 3 else 0
