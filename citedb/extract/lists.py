"""Bare reference lists: telling one from a paper, and splitting one that comes as plain text."""

import re

import numpy as np

from citedb.extract.entries import Entry, entries_of
from citedb.extract.labelling import REFERENCE, label_lines, list_features, load_line_model, opinion_of, start_chances
from citedb.extract.labels.geometry import measure
from citedb.extract.labels.headings import Heading
from citedb.extract.labels.table import before, window_mean
from citedb.extract.labels.tokens import YEAR
from citedb.extract.labels.wording import Wording, read_wording
from citedb.extract.lines import RIGHT, Flags, Indices, Label, Lines
from citedb.extract.plain import CHARACTER_WIDTH
from citedb.text import printable

_LONGEST_PREAMBLE = 300
_TITLE_LINES = 6
_OPENING_LINES, _OPENING_CHARACTERS = 2000, 500_000
_CHUNK, _SAMPLE = 5000, 250
_WIDEST_WRAP = 200
_HEADING = re.compile(r"[\W_]*(?:[^\W_]+[\s:&*#=-]*){0,5}+")
_NAME_AND_YEAR = re.compile(r"[^\W\d].*\d{4}|\d{4}.*[^\W\d]")
_SHOWN = 5


def is_list(lines: Lines) -> bool:
    """Whether labelled lines are mostly references, with no more than a title before them."""
    lengths = np.diff(lines.starts) * (lines.labels < Label.FURNITURE)
    references = lines.having(*REFERENCE)
    if not len(references):
        return False
    preamble = lengths[: references[0]].sum()
    return bool(
        preamble <= max(_LONGEST_PREAMBLE, 0.03 * lengths.sum()) and lengths[references].sum() >= 0.6 * lengths.sum()
    )


def opens_as_list(lines: Lines) -> bool:
    """Labels the opening of a plain text, which is enough to tell a list of any length."""
    rows = np.arange(min(_OPENING_LINES, len(lines), lines.starts.searchsorted(_OPENING_CHARACTERS)))
    opening = lines.take(rows)
    label_lines(opening)
    if found := is_list(opening):
        lines.labels[rows] = np.where(opening.labels >= Label.FURNITURE, lines.labels[rows], opening.labels)
    return found


def split_list(lines: Lines) -> list[Entry]:
    """Every line of a plain-text list goes into an entry, but for titles, headings and running heads."""
    rows = np.flatnonzero(lines.labels != Label.FURNITURE)
    rows = rows[_title_length(lines.take(rows[:_SAMPLE])) :]
    lines.labels[rows] = Label.REFERENCE_START
    for start in range(0, len(rows), _CHUNK):
        # Chunks overlap, so that the first line of one may continue the last of another.
        lead = min(start, 20)
        chunk = rows[start - lead : start + _CHUNK]
        if _continuations(lines.take(chunk[:_SAMPLE])).any():
            lines.labels[chunk[lead:][_continuations(lines.take(chunk))[lead:]]] = Label.REFERENCE_MORE
    return [entry for entry in entries_of(lines, rows) if not _is_heading(entry.text)]


def left_out(lines: Lines, entries: list[Entry]) -> str:
    """Names the lines of a list that are in no entry."""
    unused = lines.labels < Label.FURNITURE if lines.typeset else np.ones(len(lines), np.bool_)
    unused[[line for entry in entries for line in entry.lines]] = False
    rows = np.flatnonzero(unused).tolist()
    shown = ", ".join(f'"{printable(lines.line(line)[:60])}"' for line in rows[:_SHOWN])
    more = f" and {len(rows) - _SHOWN:,} more lines" if len(rows) > _SHOWN else ""
    return f"not read as references: {shown}{more}" if rows else ""


def _is_heading(text: str) -> bool:
    return len(text) < 100 and bool(_HEADING.fullmatch(text)) and not _NAME_AND_YEAR.search(text)


def _title_length(lines: Lines) -> int:
    """The lines before the first reference, as far as numbering, a heading or a blank line sets them apart."""
    wording, references = read_wording(lines), lines.having(*REFERENCE)
    parted = measure(lines).pitch > 1.8
    numbered = wording.sequence >= max(2, min(5, len(lines) // 6))
    unlike = (wording.tokens.count(YEAR) == 0) & (wording.tokens.count(*b".,") == 0)
    ends = np.flatnonzero(
        (before(wording.heading) == Heading.REFERENCES)
        | (
            numbered
            & (np.cumsum(numbered) == 1)
            & (np.cumsum(~unlike) <= 3)
            & (np.arange(len(lines)) <= references[0] + 2)
        )
        | (np.arange(len(lines)) <= references[0])
        & ((parted & (parted.mean() < 0.15)) | (before(np.cumsum(~unlike)) == 0))
    )
    return int(ends[ends <= _TITLE_LINES].max(initial=0))


def _continuations(lines: Lines) -> Flags:
    """The chains' continuation lines, if the layout bears them out; otherwise the list is one a line and has none."""
    model, rows = load_line_model(), np.arange(len(lines))
    opinion = opinion_of(lines, model.wording)
    more = model.starts.states(list_features(lines, rows, opinion, model.wording)) == 1
    apart = np.array([_is_heading(text) and not text[0].isalnum() for text in lines.texts()])
    apart |= opinion.wording.heading == Heading.REFERENCES
    more &= ~apart & (before(apart, 1) == 0)
    sure = start_chances(opinion.scores, model.wording) < 0.02
    if not more.any() or (more.mean() < 0.1 and not sure[more].all()):
        return np.zeros(len(lines), np.bool_)
    return more & (_could_continue(lines, opinion.wording)[more].mean() >= 0.75)


def _could_continue(lines: Lines, wording: Wording) -> Flags:
    """Lines that follow a full one, hang below one, lack the list's numbers, or stand inside a block."""
    geometry, widths = measure(lines), lines.box[:, RIGHT] / CHARACTER_WIDTH
    margin = np.quantile(widths, 0.95)
    first_word: Indices = np.array([len(text.split(None, 1)[0]) for text in lines.texts()])
    after_full = (before(widths) + first_word > 0.8 * margin) & (margin <= _WIDEST_WRAP)
    numbered = wording.sequence >= 2
    unnumbered = ~numbered & (window_mean(numbered, 10, 10) > 0.15)
    parted = geometry.pitch > 1.8
    could: Flags = after_full | (geometry.indent > 0.3) | unnumbered | (~parted & (parted.mean() > 0.12))
    return could
