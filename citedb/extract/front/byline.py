"""Authors, each with the affiliations that a mark or their place on the page gives them."""

import re
from itertools import groupby, repeat
from typing import NamedTuple

import numpy as np

from citedb.extract.front.fields import Fields
from citedb.extract.front.roles import Front, Role
from citedb.extract.lines import RAISED, Lines
from citedb.extract.spans.cues import Cue, cue_of
from citedb.records import Name, full_name
from citedb.segment.bylines import split_byline
from citedb.segment.normalise.repair import repair
from citedb.text import fold, words

# Raised text is put between these two private-use characters.
_UP, _DOWN = "\ue000", "\ue001"
_RAISED = re.compile(f"{_UP}([^{_DOWN}]*){_DOWN}")
_SYMBOL = r"[*∗]+|[†‡§¶#◦♯♭♮♣♠♦♥⋆]+"
_MARK = re.compile(rf"\d+|[a-zA-Z]+|{_SYMBOL}")
_PLAIN_MARK = re.compile(rf"\d+|{_SYMBOL}")
_OPENING_MARK = re.compile(
    rf"{_UP}([^{_DOWN}]{{1,5}}){_DOWN}(?=[\s.)]*[^\W\d_a-z])|^\(?(\d\d?|[a-z]|{_SYMBOL})[.)]? ?(?=[^\W\d_a-z])", re.M
)
_IS_WITH = re.compile(r"^(.{3,120}?) (?:is|are|was|were) (?:also |currently )?(?:with|at) (?:the )?")
_CONTACT = re.compile(r"\(?\b(?:[Ee]-?[Mm]ails?|Tel|Phone|Fax)\b.*|\{[^}]*\}\S*|\S*@\S*|(?<=;)\s*\([A-Z.-]+\)")
# In a list whose names all carry marks, a line that ends without one ends inside a name.
_WRAPPED_NAME = re.compile(f"({_DOWN}[^{_UP}\n\t]{{2,60}}[^\\W\\d])\n")
_MARK_IN_A_LINE = re.compile(r"(?<=[^\W\d])[.,;]? (\d\d?) (?=[A-Z])")
_NOT_A_NAME = ("affiliation", "address", "email", "date", "venue", "identifier")
_BODIES = int(Cue.INSTITUTION | Cue.UNIT)
_NOT_A_PLACE = ("email", "date", "note", "venue", "identifier")


class _Group(NamedTuple):
    """Neighbouring lines of one role."""

    role: Role
    text: str


class _Place(NamedTuple):
    mark: str
    name: str
    whose: str
    """The names in "A and B are with ..."."""


def read_authors(lines: Lines, front: Front, fields: Fields, title: list[int]) -> list[Name]:
    authors: dict[str, tuple[Name, set[str], list[str]]] = {}
    waiting: list[list[str]] = []
    places: list[_Place] = []
    has_been_placed = False
    groups = _groups(front, fields, title)
    for group in groups:
        if group.role == Role.AUTHOR:
            if has_been_placed:
                waiting, has_been_placed = [], False
            for name, marks in _marked_names(group.text):
                key = fold(full_name(name)) + "".join(sorted(marks))
                waiting.append(authors.setdefault(key, (name, marks, []))[2])
        else:
            found = _places(group.text, {mark for _, marks, _ in authors.values() for mark in marks})
            places += found
            for below in waiting if not has_been_placed else ():
                below += [place.name for place in found if not place.mark and not place.whose]
            has_been_placed = bool(waiting)
    marks = {mark for _, own, _ in authors.values() for mark in own}
    if (first := next((mark for mark in "1a" if mark in marks), None)) and marks - {place.mark for place in places}:
        listed = _places(_listed_at_the_end(lines, first), marks)
        places = listed + [place for place in places if place.mark not in {other.mark for other in listed}]
    return [_with_affiliations(*author, places) for author in authors.values()]


def _with_affiliations(name: Name, marks: set[str], below: list[str], places: list[_Place]) -> Name:
    family = fold(name.get("family", "\0"))
    own = [place.name for place in places if place.mark in marks or family in fold(place.whose)]
    names = own or below or [place.name for place in places if len(places) == 1]
    return name | {"affiliation": [{"name": place} for place in dict.fromkeys(names)]} if names else name


def _groups(front: Front, fields: Fields, title: list[int]) -> list[_Group]:
    authors = _byline_rows(front, title)
    pieces: list[tuple[Role, int, str]] = []
    for place, row in enumerate(fields.rows):
        if row in authors:
            pieces.append((Role.AUTHOR, row, _text_without(fields, place, _NOT_A_NAME)))
            if beside := _text_without(fields, place, (), only=("affiliation", "address")).strip(" ,"):
                pieces.append((Role.AFFILIATION, row, beside))
        elif front.roles[row] == Role.AFFILIATION:
            pieces.append((Role.AFFILIATION, row, _text_without(fields, place, _NOT_A_PLACE)))
    # Affiliations in a side bar may be read before the names whose marks they carry.
    first = min(authors, default=0)
    pieces.sort(key=lambda piece: piece[1] < first)
    runs = groupby(
        enumerate(pieces), lambda item: (item[1][0], item[1][0] == Role.AFFILIATION and item[1][1] - item[0])
    )
    return [_Group(role, "\n".join(text for _, (*_, text) in run)) for (role, _), run in runs]


def _byline_rows(front: Front, title: list[int]) -> list[int]:
    """The first byline. Names that come after prose or in other type are contacts, editors or a second paper's."""
    lines, rows = front.lines, [row for row in front.rows(Role.AUTHOR) if row not in title]
    if not rows:
        chances = front.chances[:, Role.AUTHOR]
        return [int(chances.argmax())] if chances.max() > 0.1 and chances.argmax() not in title else []
    first = next((row for row in rows if title[0] < row < title[-1] + 12), rows[0])
    found = [first]
    for row in (row for row in rows if row > first):
        is_alike = abs(lines.size[row] - lines.size[first]) < 0.1 * lines.size[first]
        is_near = lines.page[row] == lines.page[first] and lines.box[row, 1] < lines.box[found, 3].max() + 20
        is_after_prose = (front.roles[found[-1] : row] >= Role.ABSTRACT).any()
        is_sure = front.chances[row, Role.AUTHOR] > 0.9 and lines.page[row] == lines.page[first]
        if row == found[-1] + 1 or (is_alike and is_near) or ((is_alike or is_sure) and not is_after_prose):
            found.append(row)
    if (row := found[-1] + 1) < len(lines) and front.roles[row] == Role.OTHER and lines.font[row] == lines.font[first]:
        ends_open = re.search(r"(?:,|\band|&|-)$", lines.line(row - 1)) or lines.share(RAISED)[row] > 0
        if ends_open and abs(lines.size[row] - lines.size[first]) < 0.2 and "@" not in lines.line(row):
            found.append(row)
    return found


def _listed_at_the_end(lines: Lines, mark: str) -> str:
    """Some journals print the marked affiliations after the text."""
    for row in np.flatnonzero(lines.style[lines.starts[:-1]] & RAISED).tolist()[::-1]:
        if re.match(rf"{mark} ?[A-Z]", text := lines.line(row)) and any(cue_of(word) & _BODIES for word in words(text)):
            end = row + 1
            while end < min(len(lines), row + 80) and (
                lines.font[end] == lines.font[row] and not lines.line(end).startswith("Received")
            ):
                end += 1
            return "\n".join(_marked_text(lines, number) for number in range(row, end))
    return ""


def _text_without(fields: Fields, line: int, labels: tuple[str, ...], only: tuple[str, ...] = ()) -> str:
    """A line without the spans of some labels, or with only those of others, and with its raised text marked."""
    lines = fields.lines
    start, end = lines.starts[line], lines.starts[line + 1] - 1
    kept = [not only] * (end - start)
    for first, last, label in fields.spans:
        if first < end and last > start and label in labels + only:
            first, last = max(first - start - 2 * bool(only), 0), min(last, end) - start
            kept[first:last] = [bool(only)] * (last - first)
    return _marked_text(lines, line, kept)


def _marked_text(lines: Lines, line: int, kept: list[bool] | None = None) -> str:
    start, end = lines.starts[line], lines.starts[line + 1] - 1
    characters = zip(
        lines.text[start:end], (lines.style[start:end] & RAISED).tolist(), kept or repeat(True), strict=False
    )
    runs = groupby((character for character in characters if character[2]), lambda character: character[1])
    texts = [(raised, "".join(character[0] for character in run)) for raised, run in runs]
    return "".join(f"{_UP}{text}{_DOWN}" if raised else text for raised, text in texts)


def _marked_names(text: str) -> list[tuple[Name, set[str]]]:
    # A raised letter would be read as part of a name, and a wide gap as no gap.
    text = re.sub(r"^(?:[Bb]y|BY|[Vv]on|[Pp]ar|Authors?:)\s+(?=\S+\s\S)", "", text)
    plain = _RAISED.sub("1", _CONTACT.sub("", _WRAPPED_NAME.sub(r"\1 ", text)))
    names = _rejoined(split_byline(re.sub(r"(?<![,;|])\t", "\n", re.sub(r"1(?=[^\W\d])", "1 ", plain))), plain)
    folded = fold(text)
    plain = _RAISED.sub(lambda found: " " * len(found[0]), folded)
    starts, position = [], 0
    for name in names:
        last_word = re.split(r"[\s-]", fold(name.get("family") or name.get("literal", "")))[-1]
        found = plain.find(last_word, position)
        position = found + len(last_word) if found >= 0 else position
        starts.append(position)
    tails = [folded[start:end] for start, end in zip(starts, [*starts[1:], len(folded)], strict=False)]
    marks = [{*_MARK.findall(" ".join(_RAISED.findall(tail))), *_PLAIN_MARK.findall(tail)} for tail in tails]
    return [(name, {mark.replace("∗", "*") for mark in own}) for name, own in zip(names, marks, strict=True)]


def _rejoined(names: list[Name], text: str) -> list[Name]:
    """Where commas part the names, two that have only a space between them are one long name."""
    joined: list[Name] = []
    for name in names:
        both = f"{full_name(joined[-1])} {full_name(name)}" if joined else ""
        if "family" in name and text.count(",") > 1 and both and both in text and len(both.split()) < 7:
            before = joined.pop()
            name = name | {"given": " ".join(filter(None, (full_name(before), name.get("given"))))}
        joined.append(name)
    return joined


def _places(text: str, marks: set[str]) -> list[_Place]:
    """A plain number that opens a line is a mark only if an author has it; otherwise it is a house number."""
    starts = [(0, 0, "")]
    for found in _OPENING_MARK.finditer(text):
        mark = fold(found[1] or found[2]).strip(" ().,").replace("∗", "*")
        if mark in marks or (found[1] and mark not in ("st", "nd", "rd", "th")):
            starts.append((*found.span(), mark))
    for found in _MARK_IN_A_LINE.finditer(text) if len(starts) > 1 else ():
        taken = [mark for start, _, mark in sorted(starts) if start < found.start()]
        if found[1] in marks and taken[-1] == str(int(found[1]) - 1) and all(found[1] != mark for *_, mark in starts):
            starts.append((*found.span(), found[1]))
    starts.sort()
    places = []
    for (_, start, mark), (end, *_) in zip(starts, [*starts[1:], (len(text),)], strict=True):
        for name in re.split(r"(?<=\.)\s(?=(?:[A-Z]\.[ -])+[A-Z]\w+[^.]{0,80} (?:is|are) with )", text[start:end]):
            name = _one_line(name)
            whose = _IS_WITH.match(name)
            if len(name) > 2:
                places.append(_Place(mark, name[whose.end() if whose else 0 :], whose[1] if whose else ""))
    return places


def _one_line(text: str) -> str:
    rows = [
        row for row in (_CONTACT.sub("", row).strip() for row in re.sub(f"[{_UP}{_DOWN}]", "", text).split("\n")) if row
    ]
    # In a block, each part of the address has a line to itself, and no comma.
    is_block = not any(row.endswith(",") for row in rows) and all(row.count(",") < 2 for row in rows[:-1])
    joined = ""
    for row in rows:
        goes_on = not is_block or not joined[-1:].isalnum() or row[0].islower() or joined.rpartition(" ")[2].islower()
        joined += (" " if goes_on else ", ") + row
    return re.sub(r"(?:[\s,;.(]+(?:and)?)+$", "", repair(" ".join(joined.split())).lstrip(" .),"))
