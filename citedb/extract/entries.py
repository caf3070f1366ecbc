"""Labelled lines -> reference strings."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from citedb.extract.footnotes import citations_in_notes
from citedb.extract.lines import REFERENCE, Indices, Label, Lines
from citedb.records.patterns import COMBINING_ACCENT

_NUMBER = re.compile(r"(?P<opener>\[|\(|)(?P<number>\d{1,4})(?P<closer>\]|\)|\.)\s")
_AFTER_AN_ENTRY, _BEFORE_AN_ENTRY = r"(?<=[.)\]]\s)", r"\s(?=[^\W\d_a-z].{15})"
_RAISED_MARKER = re.compile(r"\d+(?=[^\W\d])")
_WORD = re.compile(r"[^\W\d]{2}")
_APPENDIX = re.compile(r"(?:[A-Z]\.? )?(?:Appendix|APPENDIX)\b(?!.*\b[12]\d{3}\b)", re.DOTALL)
"""A heading that follows the list, in its type."""
_DOTLESS_I_UNDER_ACCENT = re.compile(f"ı(?={COMBINING_ACCENT})")
_MIN_LISTED = 4
_HEADLINE_SIZE = 1.2


class PrintedEntry(NamedTuple):
    text: str
    """With its marker, and with a line feed wherever the page breaks it."""
    lines: list[int]
    in_footnote: bool = False


def find_entries(lines: Lines) -> list[PrintedEntry]:
    """The entries of every reference list. A document that has no list to speak of cites in its notes."""
    rows = lines.having(*REFERENCE)
    listed = [
        entry for entry in entries_of(lines, rows) if _WORD.search(entry.text) and not _APPENDIX.match(entry.text)
    ]
    if listed and _is_headline(lines, listed[-1], rows):
        listed.pop()
    noted = [] if len(listed) >= _MIN_LISTED else citations_in_notes(lines)
    return [*with_run_on_entries_split(listed), *(PrintedEntry(_clean(text), members, True) for text, members in noted)]


def _is_headline(lines: Lines, entry: PrintedEntry, rows: Indices) -> bool:
    """The title of a supplement can read like a list's last entry, but it has no year and is set larger."""
    is_larger = lines.size[entry.lines].min() > _HEADLINE_SIZE * np.median(lines.size[rows])
    return bool(is_larger) and not any(map(str.isdecimal, entry.text))


def entries_of(lines: Lines, rows: Indices) -> Iterator[PrintedEntry]:
    """Joins the given lines, starting anew at each that is not labelled as a continuation."""
    opens = np.flatnonzero(lines.labels[rows[1:]] != Label.REFERENCE_MORE) + 1
    members, starts, ends = rows.tolist(), lines.starts[rows].tolist(), (lines.starts[rows + 1] - 1).tolist()
    texts = [lines.text[start:end] for start, end in zip(starts, ends, strict=True)]
    for first, end in pairwise([0, *opens.tolist(), len(rows)] if len(rows) else []):
        text = "\n".join(texts[first:end])
        if lines.typeset and lines.opens_raised(members[first]) and (marker := _RAISED_MARKER.match(text)):
            text = f"{marker[0]} {text[marker.end() :]}"
        yield PrintedEntry(_clean(text), members[first:end])


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _DOTLESS_I_UNDER_ACCENT.sub("i", text).replace("\t", " "))


def with_run_on_entries_split(entries: list[PrintedEntry]) -> Iterator[PrintedEntry]:
    """Some lists start entries in mid-line. The numbers that such a list seems to skip show where."""
    for index, entry in enumerate(entries):
        text, marker = entry.text, _NUMBER.match(entry.text)
        following = _NUMBER.match(entries[index + 1].text) if index + 1 < len(entries) else None
        if marker:
            for number in range(int(marker["number"]) + 1, int(following["number"]) if following else 10_000):
                sought = re.escape(f"{marker['opener']}{number}{marker['closer']}")
                if not (inner := re.search(_AFTER_AN_ENTRY + sought + _BEFORE_AN_ENTRY, text, re.S)):
                    break
                yield entry._replace(text=text[: inner.start()].rstrip())
                text = text[inner.start() :]
        yield entry._replace(text=text)
