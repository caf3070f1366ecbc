"""Whole bibliographies with known fields: the labelled ones, and those of PDFs whose publishers gave the truth."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from citedb.extract.entries import find_entries
from citedb.extract.labelling import label_lines
from citedb.extract.pdf import read_pdf
from citedb.records import Span
from citedb.records.text import fold
from citedb.segment.evaluation import CORE_FIELDS, field_values
from citedb.segment.labels import CORE_FIELD_OF, Example
from citedb.segment.parser import Hint, Parser
from training.reference_corpus import rows

_LABELS = {"title": ("title",), "venue": ("journal", "booktitle"), "year": ("date",), "volume": ("volume",)}
_LABELS["first_page"] = ("pages",)
_FORCE = 30.0


class Cited(NamedTuple):
    bibliography: str
    text: str
    spans: Sequence[Span]
    """From a PDF, only the fields whose true value is printed word for word, and of the pages only the first."""
    is_complete: bool

    def errors(self, spans: Sequence[Span]) -> int:
        """The known core fields that `spans` get wrong."""
        wanted, found = field_values(self.text, self.spans), field_values(self.text, spans)
        if self.is_complete:
            return sum(wanted.get(field) != found.get(field) for field in CORE_FIELDS)
        if "pages" in wanted:
            found["pages"] = found.get("pages", "")[: len(wanted["pages"])]
        return sum(value != found.get(field) for field, value in wanted.items())


def labelled_lists(corpus: Path, split: str) -> list[Cited]:
    return [
        Cited(row["doc"], row["text"], [tuple(span) for span in row["spans"]], True)
        for path in sorted((corpus / "references" / split).glob("*.jsonl"))
        for row in rows(path)
        if row.get("doc")
    ]


def printed_lists(corpus: Path, split: str) -> Iterator[Cited]:
    """Every entry that extraction finds. One that matches no true reference has no spans, and is only context."""
    folder = corpus / "documents" / split
    for row in rows(folder / "gold.jsonl"):
        if row.get("references"):
            lines = read_pdf(folder / row["file"], 1000)
            label_lines(lines)
            for entry in find_entries(lines):
                yield Cited(row["file"], entry.text, _true_spans(entry.text, row["references"]), False)


def _squashed(text: object) -> str:
    return "".join(filter(str.isalnum, fold(str(text or ""))))


def _true_spans(text: str, references: Sequence[dict[str, Any]]) -> list[Span]:
    places = [place for place, character in enumerate(text) for _ in _squashed(character)]
    letters = "".join(map(_squashed, text))
    for reference in references:
        reference.setdefault("key", _squashed(reference.get("title") or reference.get("text")))
    matches = [reference for reference in references if len(reference["key"]) > 12 and reference["key"] in letters]
    if len(matches) != 1:
        return []
    spans: list[Span] = []
    for field, labels in _LABELS.items():
        value, at, found = _squashed(matches[0].get(field)), -1, []
        while value and (at := letters.find(value, at + 1)) >= 0:
            start, end = places[at], places[at + len(value) - 1] + 1
            is_whole = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
            if is_whole and all(end <= other[0] or start >= other[1] for other in spans):
                found.append((start, end, labels[0]))
        spans += found if len(found) == 1 else []
    return sorted(spans)


def completed(cited: Sequence[Cited], parser: Parser) -> list[Example]:
    """The parser's best reading among those that agree with what is known."""
    hints = [[hint for span in one.spans for hint in _forcing(one, *span)] for one in cited]
    readings = parser.parse_given([one.text for one in cited], hints).best_spans()
    return [
        Example(one.text, one.spans if one.is_complete else spans) for one, spans in zip(cited, readings, strict=True)
    ]


def _forcing(cited: Cited, start: int, end: int, label: str) -> Iterator[Hint]:
    for one in _LABELS["venue"] if CORE_FIELD_OF.get(label) == "venue" else (label,):
        yield start, end, one, 2 * _FORCE
        if one not in ("date", "pages"):
            yield 0, len(cited.text), one, -_FORCE


def change(before: Sequence[float], after: Sequence[float], groups: Sequence[object]) -> str:
    """Errors before and after, and a 95% interval for the change, by a paired bootstrap over whole groups."""
    numbers = np.unique(np.array(groups), return_inverse=True)[1]
    old, new = np.bincount(numbers, before), np.bincount(numbers, after)
    draws = np.random.default_rng(0).integers(len(old), size=(2000, len(old)))
    low, high = np.percentile(100 * (new[draws].sum(axis=1) / np.maximum(old[draws].sum(axis=1), 1) - 1), (2.5, 97.5))
    share = 100 * (new.sum() / max(old.sum(), 1) - 1)
    return f"errors {old.sum():.0f} to {new.sum():.0f} ({share:+.1f}%, from {low:+.1f} to {high:+.1f})"
