"""Bare reference lists: telling one from a paper, and splitting one that comes as plain text."""

import re

import numpy as np

from citedb.extract.columns import after, before, window_mean
from citedb.extract.entries import PrintedEntry, entries_of, with_run_on_entries_split
from citedb.extract.labelling import (
    label_lines,
    list_features,
    load_line_model,
    opinion_of,
    read_like_references,
    start_chances,
)
from citedb.extract.labels.geometry import measure
from citedb.extract.labels.headings import Heading
from citedb.extract.labels.tokens import NUMBERS, Shape
from citedb.extract.labels.wording import read_wording
from citedb.extract.lines import REFERENCE, RIGHT, Flags, Indices, Label, Lines
from citedb.extract.plain import CHARACTER_WIDTH
from citedb.records.patterns import ALPHANUMERIC, DOI_PREFIX, DOI_RESOLVER
from citedb.records.text import printable

_LONGEST_TITLE, _LONGEST_PREAMBLE = 80, 300
_TITLE_LINES = 6
_OPENING_LINES, _OPENING_CHARACTERS = 2000, 500_000
_CHUNK, _SAMPLE = 5000, 250
_WIDEST_WRAP = 200
_HEADING = re.compile(rf"[\W_]*(?:{ALPHANUMERIC}+[\s:&*#=-]*){{0,5}}+")
_NAME_AND_YEAR = re.compile(r"[^\W\d].*\d{4}|\d{4}.*[^\W\d]")
_BARE_DOI = re.compile(rf"(?i:doi: ?|{DOI_RESOLVER})?{DOI_PREFIX}\S+")
_RULE = re.compile(r"#+ |[=*_-]{4,}$")
_SHOWN = _FEW = 5
_BLANK_LINE = 1.8
_AGREEMENT = 0.75


def is_list(lines: Lines) -> bool:
    """Whether labelled lines are mostly references, with no more than a title before them."""
    lengths = np.diff(lines.starts) * (lines.labels < Label.FURNITURE)
    references = lines.having(*REFERENCE)
    if not len(references):
        return False
    preamble = lengths[: references[0]].sum()
    rest = lengths.sum() - min(preamble, _LONGEST_TITLE)
    return bool(preamble <= max(_LONGEST_PREAMBLE, 0.03 * rest) and lengths[references].sum() >= 0.6 * rest)


def opens_as_list(lines: Lines) -> bool:
    """Labels the opening of a plain text, which is enough to tell a list of any length."""
    rows = np.arange(min(_OPENING_LINES, len(lines), int(lines.starts.searchsorted(_OPENING_CHARACTERS))))
    opening = lines.take(rows)
    label_lines(opening)
    if len(opening) <= _FEW and not is_list(opening):
        # So short a text is all front matter by its place.
        opening.labels[read_like_references(opening)] = Label.REFERENCE_START
    opening.labels[_bare_dois(opening)] = Label.REFERENCE_START
    if found := is_list(opening):
        lines.labels[rows] = np.where(opening.labels >= Label.FURNITURE, lines.labels[rows], opening.labels)
    return found


def split_list(lines: Lines) -> list[PrintedEntry]:
    """Every line of a plain-text list goes into an entry, but for titles, headings and running heads."""
    rows = np.flatnonzero(lines.labels != Label.FURNITURE)
    rows = rows[_title_length(lines.take(rows[:_SAMPLE])) :]
    label_entries(lines, rows)
    return list(with_run_on_entries_split([entry for entry in entries_of(lines, rows) if not _is_heading(entry.text)]))


def label_entries(lines: Lines, rows: Indices) -> None:
    """Labels each of these lines of a plain-text list as the start of an entry or as its continuation."""
    lines.labels[rows] = Label.REFERENCE_START
    for start in range(0, len(rows), _CHUNK):
        # Chunks overlap, so that the first line of one may continue the last of another.
        lead = min(start, 20)
        chunk = rows[start - lead : start + _CHUNK]
        if _continuations(lines.take(chunk[:_SAMPLE])).any():
            lines.labels[chunk[lead:][_continuations(lines.take(chunk))[lead:]]] = Label.REFERENCE_MORE


def left_out(lines: Lines, entries: list[PrintedEntry]) -> str:
    """Names the lines of a list that are in no entry."""
    unused = lines.labels < Label.FURNITURE if lines.typeset else np.ones(len(lines), np.bool_)
    unused[[line for entry in entries for line in entry.lines]] = False
    rows = np.flatnonzero(unused).tolist()
    shown = ", ".join(f'"{printable(lines.line(line)[:60])}"' for line in rows[:_SHOWN])
    more = f" and {len(rows) - _SHOWN:,} more lines" if len(rows) > _SHOWN else ""
    return f"not read as references: {shown}{more}" if rows else ""


def _bare_dois(lines: Lines) -> Flags:
    return np.array([bool(_BARE_DOI.fullmatch(text)) for text in lines.texts()], np.bool_)


def _is_heading(text: str) -> bool:
    if len(text) >= 100:
        return False
    return text.startswith("# ") or bool(_HEADING.fullmatch(text.rstrip(",;")) and not _NAME_AND_YEAR.search(text))


def _title_length(lines: Lines) -> int:
    """The lines before the first reference, as far as a heading, the numbering or their own words set them apart."""
    wording, line = read_wording(lines), np.arange(len(lines))
    tokens, parted = wording.tokens, measure(lines).pitch > _BLANK_LINE
    numbered = _numbered(wording.sequence) & (wording.sequence > 1)
    stops, unlabelled = tokens.how_many(ord(".")), line < np.isin(lines.labels, REFERENCE).argmax()
    plain = (stops == 0) & (tokens.how_many(ord(",")) <= 1) & (tokens.how_many(Shape.INITIAL, *NUMBERS) == 0)
    set_off = after(parted, 0) == 1
    is_title = (
        (unlabelled & plain & ((tokens.how_many(Shape.YEAR) == 0) | (stops > 0).any()))
        | (unlabelled & set_off & (parted.mean() < 0.15))
        | (plain & set_off & (stops[1:] > 0).any() & (line == 0))
    )
    ends = (before(wording.heading) == Heading.REFERENCES) | (before(np.cumsum(~is_title)) == 0)
    ends |= numbered & (np.cumsum(numbered) == 1) & (line <= unlabelled.sum() + 2) & (before(np.cumsum(stops)) <= 1)
    return int(line[ends & (line <= _TITLE_LINES)].max(initial=0))


def _continuations(lines: Lines) -> Flags:
    """The lines that continue an entry. The chains propose them, and the layout must bear them out."""
    model, geometry = load_line_model(), measure(lines)
    opinion = opinion_of(lines, model.wording)
    proposed = model.starts.states(list_features(lines, np.arange(len(lines)), opinion, model.wording)) == 1
    numbered, parted = _numbered(opinion.wording.sequence), geometry.pitch > _BLANK_LINE
    apart = np.array([bool(_RULE.match(text)) for text in lines.texts()]) | (
        opinion.wording.heading == Heading.REFERENCES
    )
    double_spaced = parted[1:].all() and proposed.sum() >= _FEW
    free = ~apart & (before(apart, 1) == 0) & ~numbered & (~parted | double_spaced)
    free &= window_mean(_bare_dois(lines), 1, 0) < 1
    proposed &= free
    if not 0 < proposed.mean() < 0.9:
        return np.zeros(len(lines), np.bool_)
    hanging: Flags = free & (geometry.indent > 0.15)
    unnumbered: Flags = free & (window_mean(numbered, 10, 10) > 0.1)
    in_block: Flags = free & ~parted & (parted.mean() > 0.12)
    for sign in (hanging, unnumbered, in_block):
        if (sign & proposed).sum() >= _AGREEMENT * (sign | proposed).sum():
            return sign
    hanging &= proposed
    sure = start_chances(opinion.scores, model.wording) < 0.02
    if (proposed.sum() < _FEW or proposed.mean() < 0.1) and not sure[proposed].all():
        return hanging
    could = hanging | unnumbered | in_block | _follow_full_lines(lines)
    return proposed if could[proposed].mean() >= _AGREEMENT else hanging


def _numbered(sequence: Indices) -> Flags:
    """The lines of the longest sequences of numbers, unless they are too few for a numbered list."""
    numbered: Flags = sequence >= np.clip(sequence.max(), 2, _FEW)
    numbered &= numbered.mean() > 0.1
    numbered[0] = sequence[0] > 0
    return numbered


def _follow_full_lines(lines: Lines) -> Flags:
    widths = lines.box[:, RIGHT] / CHARACTER_WIDTH
    margin = np.quantile(widths, 0.95)
    first_words = np.array([len(text.split(None, 1)[0]) for text in lines.texts()])
    follow: Flags = (before(widths) + first_words > 0.8 * margin) & (margin <= _WIDEST_WRAP)
    return follow
