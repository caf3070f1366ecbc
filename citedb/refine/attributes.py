"""What a paper's mentions say of its attributes."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from citedb.records import ROLES, Record, Span, full_name
from citedb.records.text import words

Claims: TypeAlias = dict[str, float]
"""The weight behind each claim of a `Segment`."""

FAMILIES = ("author", "title", "venue", "other")
"""The attributes of a family share their potentials."""

_ATTRIBUTE_OF_LABEL = {
    **{label: label for label in ("author", "editor", "title", "series", "publisher", "location", "genre")},
    **{"journal": "venue", "booktitle": "venue", "institution": "publisher"},
}
"""Agreement on dates, volumes and pages tells nothing more: they lie between these."""

_FAMILY_OF_ATTRIBUTE = {family: number for number, family in enumerate(FAMILIES)}
_ATTRIBUTE_OF_FIELD = {
    "title": "title",
    "container-title": "venue",
    "collection-title": "series",
    "publisher": "publisher",
    "publisher-place": "location",
}
_STEM = 4


class Segment(NamedTuple):
    """A candidate value of an attribute. Its ends still agree with another's when the middle is abbreviated."""

    attribute: str
    family: int
    words: list[str]
    claims: tuple[str, str, str]
    """That the attribute has this value, that it begins with this word's stem, and that it ends with that one's."""


def segment_of(attribute: str, text: str) -> Segment:
    found = words(text) or [""]
    claims = f"{attribute}={''.join(found)}", f"{attribute}^{found[0][:_STEM]}", f"{attribute}${found[-1][:_STEM]}"
    return Segment(attribute, _FAMILY_OF_ATTRIBUTE.get(attribute, len(FAMILIES) - 1), found, claims)


def span_segments(text: str, spans: Iterable[Span]) -> dict[Span, Segment]:
    """Of the spans that are attributes."""
    return {
        span: segment_of(attribute, text[span[0] : span[1]])
        for span in spans
        if (attribute := _ATTRIBUTE_OF_LABEL.get(span[2]))
    }


def record_segments(record: Record) -> list[Segment]:
    values = {attribute: record.get(field) for field, attribute in _ATTRIBUTE_OF_FIELD.items()}
    values |= {role: " ".join(map(full_name, record.get(role, ()))) for role in ROLES}
    return [segment_of(attribute, str(value)) for attribute, value in values.items() if value]


def add_claims(claims: Claims, segments: Iterable[tuple[Segment, float]], scale: float) -> None:
    """Each segment comes with the probability of the parses that have it."""
    for segment, probability in segments:
        for claim in segment.claims:
            claims[claim] = claims.get(claim, 0.0) + scale * probability
