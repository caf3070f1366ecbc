"""The name under which a venue is shown."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt
from typing import TypeAlias

from citedb.entities.venues.evidence import bare_acronym
from citedb.entities.venues.likeness import venue_model
from citedb.entities.venues.names import BRACKETS, CUT_AT, Venue, Words, shown_name
from citedb.entities.venues.words import SECTION
from citedb.records.text import words

_Used: TypeAlias = tuple[tuple[str, str], Venue, int]


def best_venue(names: Sequence[_Used]) -> _Used:
    """The most written out and tidy; then the one whose words most papers use, be it in abbreviation."""
    usage = venue_model().vocabulary.usage
    every = {word for _, venue, _ in names for word in venue.words}
    cut = {word[:end] for word in every for end in range(1, len(word) - 1)}
    by_initials, by_words = Counter[Words](), Counter[Words]()
    for _, venue, uses in names:
        by_initials[_initials(venue)] += isqrt(4 * uses)
        by_words[venue.words] += isqrt(4 * uses)

    def merit(used: _Used) -> tuple[object, ...]:
        (name, _), venue, uses = used
        shown = shown_name(name, venue)
        outside = [word for word, mark in zip(venue.words, venue.marks, strict=True) if mark != BRACKETS]
        capitals = () if venue.capitals else words(" ".join(re.findall("[A-Z]{2,}", name)))
        plain = [word for word in outside if not SECTION.fullmatch(word) and word not in capitals]
        short = sum(usage(word).wholeness < (0.6 if word in cut else 0.2) for word in plain)
        is_bare = bool(bare_acronym(venue)) and " " not in shown and (shown.isupper() or venue.is_meeting)
        is_full = not short and not 0 < venue.capitals <= CUT_AT
        is_tidy = sum(map(str.isdigit, shown)) < 2 and shown.count("(") == shown.count(")") and shown[0] != "["
        is_cased = not venue.capitals and not shown[0].islower()
        votes = by_initials[_initials(venue)], BRACKETS not in venue.marks, bool(venue.publisher), by_words[venue.words]
        is_usual = bool(venue.acronyms) == venue.is_meeting
        return not is_bare, is_full, is_tidy, is_cased, -short, *votes, is_usual, uses, -len(shown), name

    (name, _), venue, uses = max(names, key=merit)
    publisher = max(names, key=lambda used: (bool(used[1].publisher), used[2], used[0]))[1].publisher
    return (name, publisher), venue._replace(publisher=publisher), uses


def _initials(venue: Venue) -> Words:
    return tuple(word[0] for word, mark in zip(venue.words, venue.marks, strict=True) if mark != BRACKETS)
