"""Citations in footnotes and endnotes, as the humanities and law print them."""

import re
from collections.abc import Iterator

from citedb.extract.lines import RAISED, Label, Lines

_MARKER = re.compile(r"[\[(]?(\d{1,3})(?!\d)[\]).]?\s*")
_CUE = (
    r"(?:[Ss]ee|[Cc]f\.|[Cc]ompare|[Vv]gl\.|[Ss]iehe|[Vv]oir|[Vv]éase"
    r"|(?:[Qq]uoted|[Cc]ited) (?:in|from|by)|[Zz]it\. n(?:ach|\.))"
    r"(?:,?\s+(?:also|generally|further|especially|esp\.|e\.g\.|for\s(?:example|instance)|auch|dazu|hierzu|etwa|aussi))*[,:]?\s+"
)
_BETWEEN = re.compile(rf"(?:^|(?<=\W))(?:But\s+)?{_CUE}|(?<=[\d).]);\s+(?:and\s+|und\s+)?(?:{_CUE})?")
_NAME = r"[^\W\d_a-z][\w'’.-]*,?\s+"
_OPENS_WITH_NAMES = re.compile(
    rf"(?:(?:{_NAME}|(?:and|und|et|&|de|van|von|der)\s+){{1,12}}?(?:[^\W\d_a-z][\w'’./-]*|al\.)\s?[,:(]|(?:Idem|Id\.|Ders\.|Dies\.),?\s)"
)
_YEAR = re.compile(r"(?<![\d/-])(?:1[5-9]|20)\d\d(?!\d)")
_SENTENCE_AFTER = re.compile(r"(?<=[\d)])\.\s+(?=[A-Z][a-z]*\s[a-z]+\s)")
_SHORT_FORM = re.compile(r"(?i)\b(?:ibid|ebd|op\.\s?cit|supra|a\.\s?a\.\s?O|wie\sAnm)\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_MIN_WORDS, _LONGEST = 5, 600


def citations_in_notes(lines: Lines) -> list[tuple[str, list[int]]]:
    """Each full citation with the lines of its note. The first of a note keeps the note's number."""
    found = []
    for members in _notes(lines):
        text = "\n".join(map(lines.line, members))
        if marker := _MARKER.match(text):
            for place, citation in enumerate(_citations(text[marker.end() :])):
                found.append((citation if place else f"{marker[1]} {citation}", members))
    return found


def _notes(lines: Lines) -> list[list[int]]:
    """A note opens with a raised number, or with one that follows on from the last note's."""
    notes: list[list[int]] = []
    last = 0
    for line in lines.having(Label.FOOTNOTE).tolist():
        marker = _MARKER.match(lines.line(line))
        after_text = not notes or notes[-1][-1] != line - 1
        if marker and (lines.style[lines.starts[line]] & RAISED or 0 < int(marker[1]) - last <= 2 or after_text):
            notes.append([line])
            last = int(marker[1])
        elif notes and not (after_text and lines.line(notes[-1][-1]).endswith(".")):
            notes[-1].append(line)
        else:
            notes.append([line])
    return notes


def _citations(note: str) -> Iterator[str]:
    """The parts of a note that open with names and give a year and enough words for a title."""
    for part in _BETWEEN.split(note):
        year = _YEAR.search(part, 0, _LONGEST)
        if year and _OPENS_WITH_NAMES.match(part):
            remark = _SENTENCE_AFTER.search(part, year.end() + 3)
            citation = part[: remark.start() + 1 if remark else _LONGEST].strip()
            if len(_WORD.findall(citation)) >= _MIN_WORDS and not _SHORT_FORM.search(citation):
                yield citation
