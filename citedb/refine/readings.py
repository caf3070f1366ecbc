"""Mentions as ICS sees them, and which of them are worth decoding again."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from citedb.records import Kind, Record, Span
from citedb.records.text import letters
from citedb.refine.potentials import heaviest

_SURE = 0.95
_SURE_BESIDE_A_RECORD = 0.999
"""An imported record or a header knows better than other citations do."""
_DOUBTFUL = 0.7
_MOST_RIVALS = 5
_LONGEST_TEXT = 2000


class Reading(NamedTuple):
    """A mention and its present parse. One that came with a record has no spans."""

    kind: Kind
    text: str | None
    spans: list[Span] | None
    record: Record
    confidence: float = 1.0
    copies: int = 1

    def standing(self) -> tuple[bool, float, str]:
        return self.kind != "reference", self.confidence, self.text or str(self.record)


def suspects(readings: Sequence[Reading]) -> list[int]:
    """The unsure references that differ from the others in a way that another parse could mend.

    That is when another mention's title or venue is in the text but is not the reference's own, or when the parser has
    grave doubts and no other mention bears it out.
    """
    sure = _SURE if all(reading.kind == "reference" for reading in readings) else _SURE_BESIDE_A_RECORD
    unsure = [
        member
        for member, reading in enumerate(readings)
        if reading.confidence < sure and reading.spans is not None and len(reading.text or "") <= _LONGEST_TEXT
    ]
    if not unsure or len(readings) == 1:
        return []
    texts = [letters(readings[member].text or "") for member in unsure]
    found = set()
    for field in ("title", "container-title"):
        values = [letters(str(reading.record.get(field, ""))) for reading in readings]
        votes = Counter(values)
        if len(votes) == 1:
            continue
        rivals = [value for value in heaviest(votes, _MOST_RIVALS) if len(value) > 3]
        for member, text in zip(unsure, texts, strict=True):
            own = values[member]
            support = votes[own] if own else 0
            if (support < 2 and readings[member].confidence < _DOUBTFUL) or any(
                rival in text and rival != own and 2 * votes[rival] > support for rival in rivals
            ):
                found.add(member)
    return sorted(found)
