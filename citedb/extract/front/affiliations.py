"""The affiliations in a passage, each with the mark that it carries."""

import re
from itertools import groupby, pairwise, repeat
from typing import NamedTuple

import numpy as np

from citedb.extract.lines import RAISED, Lines
from citedb.extract.spans.cues import Cue, cue_of
from citedb.records.repair import repair
from citedb.records.text import fold, words

# Raised text is put between these two private-use characters.
UP, DOWN = "\ue000", "\ue001"
SYMBOL = r"[*∗]+|[†‡§¶#◦♯♭♮♣♠♦♥⋆]+"
_CONTACT_CUE, _MAIL_ADDRESS = r"[Ee]-?[Mm]ails?|Tel|Phone|Fax", r"\{[^}]*\}\S*|\S*@\S*"
CONTACT = re.compile(rf"\(?\b(?:{_CONTACT_CUE})\b.*|{_MAIL_ADDRESS}|(?<=;)\s*\([A-Z.-]+\)")
_CAPITAL = r"[^\W\d_a-z]"
_RAISED_MARK = rf"{UP}(?P<raised>[^{DOWN}]{{1,5}}){DOWN}(?=[\s.)]*{_CAPITAL})"
_OPENING_MARK = re.compile(rf"{_RAISED_MARK}|^\(?(?P<plain>\d\d?|[a-z]|{SYMBOL})[.)]? ?(?={_CAPITAL})", re.M)
_BEFORE_IS_WITH = re.compile(r"(?<=\.)\s(?=(?:[A-Z]\.[ -])+[A-Z]\w+[^.]{0,80} (?:is|are) with )")
_MARK_IN_A_LINE = re.compile(r"(?<=[^\W\d])[.,;]? (\d\d?) (?=[A-Z])")
_IS_WITH = re.compile(r"^(.{3,120}?) (?:is|are|was|were) (?:also |currently )?(?:with|at) (?:the )?")
_BODIES = int(Cue.INSTITUTION | Cue.UNIT)


class Affiliation(NamedTuple):
    mark: str
    name: str
    whose: str
    """The names in "A and B are with ..."."""


def marked_text(lines: Lines, line: int, kept: list[bool] | None = None) -> str:
    start, end = lines.starts[line], lines.starts[line + 1] - 1
    characters = zip(
        lines.text[start:end], (lines.style[start:end] & RAISED).tolist(), kept or repeat(True), strict=False
    )
    runs = groupby((character for character in characters if character[2]), lambda character: character[1])
    texts = [(raised, "".join(character[0] for character in run)) for raised, run in runs]
    return "".join(f"{UP}{text}{DOWN}" if raised else text for raised, text in texts)


def affiliations_in(text: str, marks: set[str]) -> list[Affiliation]:
    """A plain number that opens a line is a mark only if an author has it; otherwise it is a house number."""
    starts = [(0, 0, "")]
    for found in _OPENING_MARK.finditer(text):
        mark = fold(found["raised"] or found["plain"]).strip(" ().,").replace("∗", "*")
        if mark in marks or (found["raised"] and mark not in ("st", "nd", "rd", "th")):
            starts.append((*found.span(), mark))
    for found in _MARK_IN_A_LINE.finditer(text) if len(starts) > 1 else ():
        taken = [mark for start, _, mark in sorted(starts) if start < found.start()]
        if found[1] in marks and taken[-1] == str(int(found[1]) - 1) and all(found[1] != mark for *_, mark in starts):
            starts.append((*found.span(), found[1]))
    starts.sort()
    places = []
    for (_, start, mark), (end, _, _) in pairwise([*starts, (len(text), 0, "")]):
        for name in _BEFORE_IS_WITH.split(text[start:end]):
            name = _one_line(name)
            whose = _IS_WITH.match(name)
            if len(name) > 2:
                places.append(Affiliation(mark, name[whose.end() if whose else 0 :], whose[1] if whose else ""))
    return places


def listed_at_the_end(lines: Lines, mark: str) -> str:
    """Some journals print the marked affiliations after the text."""
    for row in np.flatnonzero(lines.style[lines.starts[:-1]] & RAISED).tolist()[::-1]:
        if re.match(rf"{mark} ?[A-Z]", text := lines.line(row)) and any(cue_of(word) & _BODIES for word in words(text)):
            end = row + 1
            while end < min(len(lines), row + 80) and (
                lines.font[end] == lines.font[row] and not lines.line(end).startswith("Received")
            ):
                end += 1
            return "\n".join(marked_text(lines, number) for number in range(row, end))
    return ""


def _one_line(text: str) -> str:
    rows = [
        row for row in (CONTACT.sub("", row).strip() for row in re.sub(f"[{UP}{DOWN}]", "", text).split("\n")) if row
    ]
    # In a block, each part of the address has a line to itself, and no comma.
    is_block = not any(row.endswith(",") for row in rows) and all(row.count(",") < 2 for row in rows[:-1])
    joined = ""
    for row in rows:
        goes_on = not is_block or not joined[-1:].isalnum() or row[0].islower() or joined.rpartition(" ")[2].islower()
        joined += (" " if goes_on else ", ") + row
    return re.sub(r"(?:[\s,;.(]+(?:and)?)+$", "", repair(" ".join(joined.split())).lstrip(" .),"))
