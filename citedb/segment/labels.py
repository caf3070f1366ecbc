"""The fields of a reference, and the states of the chain that labels its words."""

from collections.abc import Sequence
from typing import NamedTuple

from citedb.records import Span

LABELS = (
    *("author", "editor", "translator", "title", "journal", "booktitle", "series", "date", "volume", "issue"),
    *("pages", "edition", "publisher", "location", "institution", "genre", "identifier", "url", "note", "marker"),
)
LABEL_IDS = {label: number for number, label in enumerate(LABELS)}

STATES = (*(f"{part}-{label}" for label in LABELS for part in "BI"), "O")
"""Label n begins in state 2n and goes on in state 2n + 1. Cue words and prose are outside every field."""
OUTSIDE = len(STATES) - 1

CORE_FIELD_OF = {
    "author": "author",
    "title": "title",
    "journal": "venue",
    "booktitle": "venue",
    "date": "year",
    "volume": "volume",
    "pages": "pages",
}
"""The fields that identify a work. A reference is wholly right when these are."""


class Example(NamedTuple):
    """A labelled reference. Spans are sorted and do not overlap."""

    text: str
    spans: Sequence[Span]
