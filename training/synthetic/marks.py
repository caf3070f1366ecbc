"""Labels travel inside the text as private-use characters, so that any string operation keeps them in place."""

import re
from collections.abc import Iterable

from citedb.records import Span

NAME_PARTS = ("family", "given", "suffix")
_FIELDS = """marker author editor translator title journal booktitle series date volume issue pages edition publisher
    location institution genre identifier url note"""
OPEN = {label: chr(0xF700 + number) for number, label in enumerate((*_FIELDS.split(), *NAME_PARTS))}
CLOSE = "\uf7ff"
MARKS = "\uf700-\uf7ff"
"""For use in a character class."""

_LABELS = {mark: label for label, mark in OPEN.items()}
_MARK = re.compile(f"([{MARKS}])")


def labelled(label: str, value: str) -> str:
    """A final period stays outside the span."""
    if value.endswith("."):
        return f"{OPEN[label]}{value[:-1]}{CLOSE}."
    return f"{OPEN[label]}{value}{CLOSE}" if value else ""


def with_marks(text: str, spans: Iterable[Span]) -> str:
    """Spans may nest."""
    edges = []
    for start, end, label in spans:
        edges += [(start, 1, -end, label in NAME_PARTS, OPEN[label]), (end, 0, 0, False, CLOSE)]
    pieces, position = [], 0
    for place, *_, mark in sorted(edges):
        pieces += [text[position:place], mark]
        position = place
    return "".join(pieces) + text[position:]


def without_marks(marked: str) -> tuple[str, list[Span]]:
    """The text and its spans in order. Spans lose outer spaces, and one that was cut off ends with the text."""
    pieces = _MARK.split(marked)
    text = "".join(pieces[::2])
    spans: list[Span] = []
    opened: list[tuple[int, str]] = []
    position = 0
    for piece, mark in zip(pieces[::2], pieces[1::2], strict=False):
        position += len(piece)
        if mark != CLOSE:
            opened.append((position, _LABELS.get(mark, "note")))
        elif opened:
            start, label = opened.pop()
            spans.append((start, position, label))
    spans += [(start, len(text), label) for start, label in opened]
    return text, sorted(span for span in (_trimmed(text, *span) for span in spans) if span[0] < span[1])


def _trimmed(text: str, start: int, end: int, label: str) -> Span:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end, label
