"""Citations in footnotes and endnotes, as the humanities and law print them."""

import re
from collections.abc import Iterator

from citedb.extract.labelling import read_like_references
from citedb.extract.lines import Label, Lines
from citedb.extract.plain import text_lines
from citedb.records.patterns import LETTER, YEAR

_MARKER = re.compile(r"[\[(]?(\d{1,3})(?!\d)[\]).]?\s*")
_SEE = r"[Ss]ee|[Cc]f\.|[Cc]ompare|[Vv]gl\.|[Ss]iehe|[Vv]oir|[Vv]éase"
_QUOTED_IN = r"(?:[Qq]uoted|[Cc]ited) (?:in|from|by)|[Zz]it\. n(?:ach|\.)"
_ALSO = r"also|generally|further|especially|esp\.|e\.g\.|for\s(?:example|instance)|auch|dazu|hierzu|etwa|aussi"
_CUE = rf"(?:{_SEE}|{_QUOTED_IN})(?:,?\s+(?:{_ALSO}))*[,:]?\s+"
_SIGNAL, _SEMICOLON = rf"(?:^|(?<=\W))(?:But\s+)?{_CUE}", r"(?<=[\d).]);\s+(?:and\s+|und\s+)?"
BETWEEN_CITATIONS = re.compile(f"{_SIGNAL}|{_SEMICOLON}(?:{_CUE})?")
_YEAR = re.compile(rf"(?<![\d/-]){YEAR}(?!\d)")
_SENTENCE_AFTER = re.compile(r"(?<=[\d)])\.\s+(?=[A-Z][a-z]*\s[a-z]+\s)")
_SENTENCE = r"[A-Z][a-z]*(?:\s[a-z]+){3}.{0,400}?[a-z)]{2}\."
_REMARK_BEFORE = re.compile(rf"^(?:{_SENTENCE}\s+(?=[A-Z]))++(?=.)", re.DOTALL)
_SHORT_FORM = re.compile(r"(?i)\b(?:ibid|ebd|op\.\s?cit|supra|a\.\s?a\.\s?O|wie\sAnm)\b")
_NO_WORK = re.compile(r"Interviews? [a-z]|Th(?:is|e|ese) [a-z]|Received|Department")
_WORD = re.compile(LETTER + "{3,}")
_MIN_WORDS, _LONGEST = 4, 600


def citations_in_notes(lines: Lines) -> list[tuple[str, list[int]]]:
    """Each full citation with the lines of its note. The first of a note keeps the note's number."""
    candidates = []
    for members in _notes(lines):
        text = "\n".join(map(lines.line, members))
        if marker := _MARKER.match(text):
            candidates += [(part, marker[1], members) for part in _dated_parts(text[marker.end() :])]
    found: list[tuple[str, list[int]]] = []
    one_a_line = text_lines("\n".join(" ".join(part.split()) for part, _, _ in candidates))
    for (part, number, members), is_citation in zip(candidates, read_like_references(one_a_line), strict=True):
        if is_citation:
            found.append((part if found and found[-1][1] is members else f"{number} {part}", members))
    return found


def _notes(lines: Lines) -> list[list[int]]:
    """A note opens with a raised number, or with one that follows on from the last note's."""
    notes: list[list[int]] = []
    last = 0
    for line in lines.having(Label.FOOTNOTE).tolist():
        marker = _MARKER.match(lines.line(line))
        after_text = not notes or notes[-1][-1] != line - 1
        if marker and (lines.opens_raised(line) or 0 < int(marker[1]) - last <= 2 or after_text):
            notes.append([line])
            last = int(marker[1])
        elif notes and not (after_text and lines.line(notes[-1][-1]).endswith(".")):
            notes[-1].append(line)
        else:
            notes.append([line])
    return notes


def _dated_parts(note: str) -> Iterator[str]:
    """The parts of a note that give a year and enough words for a name and a title, without a remark that follows."""
    for part in BETWEEN_CITATIONS.split(note):
        part = _REMARK_BEFORE.sub("", part, 1)
        if year := _YEAR.search(part, 0, _LONGEST):
            remark = _SENTENCE_AFTER.search(part, year.end())
            citation = part[: remark.start() + 1 if remark else _LONGEST].strip()
            names_a_work = not (_SHORT_FORM.search(citation) or _NO_WORK.match(citation))
            if names_a_work and len(_WORD.findall(citation)) >= _MIN_WORDS:
                yield citation
