"""A word processor's paragraphs -> lines with their labels."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from citedb.extract.footnotes import BETWEEN_CITATIONS
from citedb.extract.labelling import label_lines, read_like_references
from citedb.extract.labels.headings import Heading, known_headings
from citedb.extract.lines import REFERENCE, Flags, Label, Lines
from citedb.extract.lists import label_entries, opens_as_list
from citedb.extract.office import Paragraph
from citedb.extract.plain import text_lines
from citedb.records.patterns import YEAR

_WHOLE_LINE = re.compile(r"\S(?:.*\S)?")
_PRINTED_LINE = re.compile(r"\S.{0,88}\S(?!\S)|\S+")
_LONGEST_ENTRY = 600
_MOST = 0.8
_CAPTION = re.compile(r"(?i)\s*(?:supplementa\w+ )?(?:fig|tab|app)\w*\.? ?S?\d")
_ADDRESS = re.compile(r"(?:https?://|www\.|\b10\.\d{4,}/)\S+")
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")


def paragraph_lines(paragraphs: list[Paragraph], notes: list[Paragraph], labeller: Path | None) -> Lines:
    """A bare list is left unlabelled, with an entry to a line, as plain text would be."""
    listed = _entry_lines(paragraphs)
    if not len(listed) or opens_as_list(_entry_lines(paragraphs)):
        return listed
    # The labeller knows printed lines, so it is shown those. Their majority then decides for each paragraph.
    printed = [_rows(paragraph, _PRINTED_LINE) for paragraph in paragraphs]
    label_lines(draft := _lines(printed), labeller=labeller)
    starts = np.cumsum([0, *map(len, printed)])
    in_list = np.isin(draft.labels, REFERENCE)
    draft.labels[in_list] = Label.BODY
    labels = np.split(draft.labels, starts[1:-1])
    is_heading = (known_headings(draft)[starts[:-1]] == Heading.REFERENCES) & (np.diff(starts) == 1)
    is_voted_in = 2 * np.add.reduceat(in_list, starts[:-1], dtype=np.int64) >= np.diff(starts)
    for index in np.flatnonzero(_whole_lists(paragraphs, is_voted_in, is_heading)).tolist():
        printed[index] = _entry_rows(paragraphs[index])
        labels[index] = np.full(len(printed[index]), Label.REFERENCE_START)
    noted = [_rows(note._replace(text=note.text.replace("\n", " ")), _WHOLE_LINE) for note in notes]
    lines = _lines(printed + noted)
    lines.labels[:] = np.concatenate([*labels, np.full(len(noted), Label.FOOTNOTE)])
    entries = lines.having(Label.REFERENCE_START)
    in_a_row = text_lines("\n".join(map(lines.line, entries.tolist())))
    label_entries(in_a_row, np.arange(len(entries)))
    lines.labels[entries] = in_a_row.labels
    if notes and not len(entries):
        _label_notes_that_are_a_list(lines)
    return lines


def _label_notes_that_are_a_list(lines: Lines) -> None:
    """Many authors let the word processor number their references, as notes that hold one work each and no remark."""
    rows = lines.having(Label.FOOTNOTE)
    notes = lines.take(rows)
    is_entry = read_like_references(notes)
    is_single = np.array([not BETWEEN_CITATIONS.search(text) for text in notes.texts()])
    if (is_entry & is_single).mean() >= _MOST:
        lines.labels[rows[is_entry]] = Label.REFERENCE_START


def _whole_lists(paragraphs: list[Paragraph], is_voted_in: Flags, is_heading: Flags) -> Flags:
    """A list takes in the dated paragraphs that follow its heading, and those at its start that read like entries."""
    is_entry: Flags = is_voted_in & ~is_heading & np.array([not paragraph.level for paragraph in paragraphs])
    is_under_heading = False
    for index, paragraph in enumerate(paragraphs):
        is_entry[index] |= is_under_heading and _may_be_entry(paragraph)
        is_under_heading = is_heading[index] or (is_under_heading and is_entry[index])
    for index in range(len(paragraphs) - 2, -1, -1):
        if is_entry[index + 1] and not is_entry[index] and _may_be_entry(paragraphs[index]):
            is_entry[index] = read_like_references(_entry_lines([paragraphs[index]])).all()
    return is_entry


def _may_be_entry(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return not paragraph.level and len(text) < _LONGEST_ENTRY and bool(_YEAR.search(text)) and not _CAPTION.match(text)


def _entry_lines(paragraphs: Iterable[Paragraph]) -> Lines:
    return _lines([[row for paragraph in paragraphs for row in _entry_rows(paragraph)]])


def _entry_rows(paragraph: Paragraph) -> list[Paragraph]:
    """Soft line breaks part entries only if there is a year on more than one side of them."""
    dated = sum(bool(_YEAR.search(row)) for row in _ADDRESS.sub("", paragraph.text).split("\n"))
    return _rows(paragraph if dated > 1 else paragraph._replace(text=paragraph.text.replace("\n", " ")), _WHOLE_LINE)


def _rows(paragraph: Paragraph, row: re.Pattern[str]) -> list[Paragraph]:
    return [
        Paragraph(found[0], paragraph.style[found.start() : found.end()], paragraph.level)
        for found in row.finditer(paragraph.text)
    ]


def _lines(blocks: Sequence[list[Paragraph]]) -> Lines:
    """A blank row parts the blocks."""
    lines = text_lines("\n\n".join("\n".join(row.text for row in block) for block in blocks))
    rows = [row for block in blocks for row in block]
    lines.style[:] = np.frombuffer(b"".join(row.style + b"\0" for row in rows), np.uint8)
    for index, row in enumerate(rows):
        if row.level:
            lines.set_as_heading(index, row.level)
    return lines
