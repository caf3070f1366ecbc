"""Cuts an affiliation into addresses, and those into pieces."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from citedb.entities.institutions.parts import known_part
from citedb.entities.institutions.wording import stems_of
from citedb.records import Span
from citedb.records.countries import is_country, is_region

_NOISE = re.compile(r"</?\w+>|#\w{1,3}#|\S*@\S+|https?://\S+|(?i:e-?mail|electronic address):?|[\[\]{}]")
_GLUED_STATE = re.compile(r"(?<=[a-z]{3})(?=[A-Z]{2}(?:,| +\d))")
_SEPARATOR = re.compile(r"\([^()]*\)|(,(?! ?(?i:inc|ltd|llc|co|corp|gmbh)\b)|[;|>]|\s[-–—/]\s|:\s)")
_LOOSE_ENDS = re.compile(r"^(?:[ ,;|>:–—/.*&-]|and |the )+|(?:[ ,;|>:–—/.*&-]| (?:and|the|of|in|for|de)\b)+$")
TAGGED_AS_BODY = ("institution", "laboratory", "department")
_MOST_PIECES = 40


class Piece(NamedTuple):
    start: int
    end: int
    label: str
    text: str


def tidied(text: str) -> str:
    """Without markup and mail addresses, and with the comma that Scopus drops before a state."""
    return " ".join(_NOISE.sub(" ", _GLUED_STATE.sub(", ", html.unescape(text))).split())


def pieces_of(text: str, spans: Sequence[Span]) -> list[Piece]:
    """Cut at separators and where a span starts, but not in a known name, nor in brackets that hold no country."""
    cuts, stops = {start for start, _, _ in spans}, {0, len(text)}
    for found in _SEPARATOR.finditer(text):
        cuts -= set(range(found.start(), found.end()))
        if found[1] or is_country(found[0]) or "univ" in stems_of(found[0]):
            stops.update(found.span())
    for start, end in pairwise(sorted(stops)):
        if any(start + 1 < cut < end for cut in cuts) and (known := known_part(text[start:end], "")):
            cuts = cuts - set(range(start + known[0], start + known[1])) | {start + known[0], start + known[1]}
    pieces = []
    for start, end in pairwise(sorted(cuts | stops)):
        core = _LOOSE_ENDS.sub("", text[start:end])
        core = core[1:-1] if core[:1] == "(" and core.find(")") == len(core) - 1 else core
        core = core.strip("() ") if core.count("(") != core.count(")") else core
        label = next((label for a, b, label in spans if a < end and b > start), "")
        if any(map(str.isalnum, core)) and not (label == "marker" and len(core) < 3):
            start = text.index(core, start)
            pieces.append(Piece(start, start + len(core), label, core))
    return pieces[:_MOST_PIECES]


def addresses_in(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """One ends in its country or state, if an organisation follows and has an address of its own."""
    ends = [place for place, piece in enumerate(pieces, 1) if _ends_an_address(piece)]
    start = 0
    for end in ends[:-1]:
        if end - start > 1 and pieces[end].label in TAGGED_AS_BODY and end + 1 not in ends:
            yield pieces[start:end]
            start = end
    if pieces:
        yield pieces[start:]


def _ends_an_address(piece: Piece) -> bool:
    return is_country(piece.text) or (piece.label in ("region", "postcode", "country")) or is_region(piece.text)
