"""The organisations that an affiliation names, each with the country of its address."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from citedb.entities.institutions.known import FUNDER, RENOWNED, Reading, Sort, bodies_named, is_local, reading_of
from citedb.entities.institutions.parts import acronyms_of_wholes, known_part, university_in
from citedb.entities.institutions.pieces import Piece, addresses_in, pieces_of, tidied
from citedb.entities.institutions.places import (
    countries_of_town,
    country_of_address,
    country_of_words,
    is_of_a_state,
    is_place,
)
from citedb.entities.institutions.ranks import Rank, foremost, rank_of, town_in
from citedb.entities.institutions.wording import Kind, concept_of, is_generic, stems_of, telling_words, word_of
from citedb.records import Span
from citedb.records.countries import is_country, is_region, stated_country

_ABBREVIATED = re.compile(r"(?i)\b(?:Univ|Inst|Dept|Ctr|Natl|Res|Sci|Technol|Engn|Acad|Coll|Sch|Fac|Hosp|Int)\b(?!\.)")
_WRITTEN_OUT = re.compile(r"(?i)\b(?:of|for|and|university|institute|department)\b")
_IN_MANY_TOWNS = frozenset(("univ", "hospital", "college", "inst", "centre"))
_A_WHOLE = re.compile("Univ|Hospital")
_MOST_JOINED = 4


class Found(NamedTuple):
    name: str
    country: str
    is_sole: bool
    """Whether nothing else in the affiliation could be an organisation."""


def institutions_in(affiliations: Sequence[str]) -> list[list[Found]]:
    if not affiliations:
        return []
    from citedb.extract.spans.tagging import find_spans, shipped_tagger

    texts = list(map(tidied, affiliations))
    unclear = [text for text in texts if not (_is_abbreviated(text) or _is_plain(text))]
    spans = dict(zip(unclear, find_spans(shipped_tagger("affiliations"), unclear), strict=True))
    return [list(dict.fromkeys(_institutions(text, spans.get(text)))) for text in texts]


def _is_abbreviated(text: str) -> bool:
    """The Web of Science puts the organisation first and a comma after each part, which leaves nothing to tag."""
    return "," in text and bool(_ABBREVIATED.search(text)) and not _WRITTEN_OUT.search(text)


def _is_plain(text: str) -> bool:
    """Nor does one address in which commas part the department, the organisation and the town."""
    *parts, last = text.rstrip(" .").split(", ")
    if len(parts) < 2 or ";" in text or any(map(is_country, parts[:-1])):
        return False
    bodies = [part for part in parts if _A_WHOLE.search(part)]
    return bool(bodies) and all(len(part.split()) < 4 or bodies_named(part, stated_country(last)) for part in bodies)


def _institutions(text: str, spans: Sequence[Span] | None) -> Iterator[Found]:
    addresses = list(addresses_in(pieces_of(text, spans or ())))
    for pieces in addresses:
        country = country_of_address([piece.text for piece in pieces])
        named = list(_named(text, pieces, country))
        places = [name for name, rank in named if rank == Rank.ADDRESS]
        is_sole = len(addresses) == 1 and sum(rank >= Rank.BODY for _, rank in named) <= 1
        for name in foremost(named, is_first_foremost=_is_abbreviated(text)):
            name = _with_campus(name, places, country)
            yield Found(name, country or _inferred_country(name, places), is_sole)


def _named(text: str, pieces: Sequence[Piece], country: str) -> Iterator[tuple[str, Rank]]:
    """Pieces that make a known name together are one."""
    start = 0
    while start < len(pieces):
        piece, taken = pieces[start], 1
        name, bodies = piece.text, reading_of(piece.text, country).bodies
        for count, last in enumerate(pieces[start + 1 : start + _MOST_JOINED], 2):
            if is_country(last.text) or last.text[-1].isdigit():
                break
            run = text[piece.start : last.end]
            longer = bodies_named(run.partition(" (")[0] if "(" in last.text else run, country, any_order=False)
            if longer and longer[:1] != bodies[:1] and not _is_apart(piece, last, country):
                name, bodies, taken = run, longer, count
        names = _parents(name, country)
        yield from ((each, rank_of(each, piece.label, country, start == 0)) for each in names)
        start += taken


@lru_cache(maxsize=1 << 16)
def _parents(name: str, country: str) -> list[str]:
    if bodies := reading_of(name, country).bodies:
        opening = acronyms_of_wholes(name.split()[0], country) if bodies[0].sort in (Sort.FACILITY, Sort.OTHER) else []
        whole = reading_of(opening[0], country).body if opening else None
        return opening if whole and whole.prominence > bodies[0].prominence else [name]
    if span := known_part(name, country):
        return [name[slice(*span)]]
    return acronyms_of_wholes(re.split(r" \d", name)[0], country) or [university_in(name)]


def _is_apart(first: Piece, last: Piece, country: str) -> bool:
    """A part may be known with its parent's name, as "Institute of Physics, Chinese Academy of Sciences" is."""
    return any(
        len(stems := stems_of(one.text)) > 1
        and not {"univ", "academy"}.isdisjoint(stems)
        and bodies_named(one.text, country)
        and not is_place(other.text)
        and rank_of(other.text, other.label, country, False) != Rank.ADDRESS
        for one, other in ((first, last), (last, first))
    )


def _with_campus(name: str, places: Sequence[str], country: str) -> str:
    """With its town, where that tells a campus or a namesake."""
    reading, stems = reading_of(name, country), stems_of(name)
    towns = [town for place in places if (town := town_in(place)) and not is_country(town)]
    for town in towns:
        there = bodies_named(f"{reading.bare} {town}", country, any_order=False)
        if there and ("univ" in stems or there[0].sort == Sort.EDUCATION):
            return name if there[0] == reading.body else f"{reading.bare}, {town}"
    town = next((town for town in towns if country in countries_of_town(town) and not is_region(town)), "")
    return f"{reading.bare}, {town}" if town and _needs_its_town(reading) else name


def _needs_its_town(reading: Reading) -> bool:
    """As "University of Texas" and "University Hospital" do."""
    stems = stems_of(reading.bare)
    is_vague = all(map(concept_of, telling_words(reading.bare))) if "univ" in stems else is_generic(reading.bare)
    if is_vague and not _IN_MANY_TOWNS.isdisjoint(stems) and is_local(reading.bare):
        return len(stems) <= (2 if reading.body else 3) and not (reading.body and reading.is_telling)
    return reading.body.sort == Sort.SYSTEM if reading.body else not reading.bodies and is_of_a_state(stems)


def _inferred_country(name: str, places: Sequence[str]) -> str:
    """From its town, its name or its words. A company's laboratory may be anywhere, so its name does not tell."""
    reading, by_town = reading_of(name, ""), next(filter(None, map(countries_of_town, reversed(places))), ())
    if by_town:
        return next((body.country for body in reading.bodies if body.country in by_town), by_town[0])
    if reading.body and reading.body.sort != Sort.COMPANY and _is_unmistakable(reading):
        return reading.body.country
    return country_of_words(" ".join(places if reading.body else (name, *places)))


def _is_unmistakable(reading: Reading) -> bool:
    """A name of common words may have namesakes that are not known."""
    is_own = any(word_of(word).kind == Kind.RARE or is_place(word) for word in telling_words(reading.bare))
    is_renowned = reading.bodies[0].prominence >= (FUNDER if "univ" in stems_of(reading.bare) else RENOWNED)
    return reading.is_telling if reading.is_acronym else is_own or is_renowned
