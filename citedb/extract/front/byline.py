"""Authors, each with the affiliations that a mark or their place on the page gives them."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from citedb.extract.front.affiliations import (
    CONTACT,
    DOWN,
    SYMBOL,
    UP,
    Affiliation,
    affiliations_in,
    listed_at_the_end,
    marked_text,
)
from citedb.extract.front.byline_names import split_byline
from citedb.extract.front.fields import Fields
from citedb.extract.front.roles import Front, Role
from citedb.extract.lines import RAISED, Lines
from citedb.records import Name, full_name
from citedb.records.text import fold

_RAISED = re.compile(f"{UP}([^{DOWN}]*){DOWN}")
_MARK = re.compile(rf"\d+|[a-zA-Z]+|{SYMBOL}")
_PLAIN_MARK = re.compile(rf"\d+|{SYMBOL}")
# In a list whose names all carry marks, a line that ends without one ends inside a name.
_WRAPPED_NAME = re.compile(f"({DOWN}[^{UP}\n\t]{{2,60}}[^\\W\\d])\n")
# The older TeX fonts draw the stroke of an ł with the character that others use for a space.
_STROKED_L = re.compile(r"(?<=[a-zA-Z]) l(?=[a-z]{3,}|[ ,\t\n])")
_NOT_A_NAME = ("affiliation", "address", "date", "venue", "identifier")
_NOT_A_PLACE = ("email", "date", "note", "venue", "identifier")


def read_authors(lines: Lines, front: Front, fields: Fields, title: list[int]) -> list[Name]:
    authors: dict[str, tuple[Name, set[str], list[str]]] = {}
    waiting: list[list[str]] = []
    places: list[Affiliation] = []
    has_been_placed = False
    for role, text in _groups(front, fields, title):
        if role == Role.AUTHOR:
            if has_been_placed:
                waiting, has_been_placed = [], False
            # A byline may be printed twice. Two authors of one name differ in their marks.
            first_marks: dict[str, set[str]] = {}
            for name, marks in _marked_names(text):
                key = fold(full_name(name))
                if marks and first_marks.setdefault(key, marks) != marks:
                    key += str(sorted(marks))
                waiting.append(authors.setdefault(key, (name, marks, []))[2])
        else:
            found = affiliations_in(text, {mark for _, marks, _ in authors.values() for mark in marks})
            places += found
            for below in waiting if not has_been_placed else ():
                below += [place.name for place in found if not place.mark and not place.whose]
            has_been_placed = bool(waiting)
    marks = {mark for _, own, _ in authors.values() for mark in own}
    if (first := next((mark for mark in "1a" if mark in marks), None)) and marks - {place.mark for place in places}:
        listed = affiliations_in(listed_at_the_end(lines, first), marks)
        places = listed + [place for place in places if place.mark not in {other.mark for other in listed}]
    return [_with_affiliations(*author, places) for author in authors.values()]


def _with_affiliations(name: Name, marks: set[str], below: list[str], places: list[Affiliation]) -> Name:
    family = fold(name.get("family", "\0"))
    own = [place.name for place in places if place.mark in marks or family in fold(place.whose)]
    names = own or below or [place.name for place in places if len(places) == 1]
    return name | {"affiliation": [{"name": place} for place in dict.fromkeys(names)]} if names else name


def _groups(front: Front, fields: Fields, title: list[int]) -> list[tuple[Role, str]]:
    """The text of each run of neighbouring lines of one role."""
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
    return [(role, "\n".join(text for _, (*_, text) in run)) for (role, _), run in runs]


def _byline_rows(front: Front, title: list[int]) -> list[int]:
    """The first byline. Names that come after prose or in other type are contacts, editors or a second paper's."""
    lines, rows = front.lines, [row for row in front.rows(Role.AUTHOR) if row not in title]
    if not rows:
        chances = front.chances[:, Role.AUTHOR]
        return [int(chances.argmax())] if chances.max() > 0.1 and chances.argmax() not in title else []
    first = next((row for row in rows if title[0] < row < title[-1] + 12), rows[0])
    found = [first]
    for row in (row for row in rows if row > first):
        is_alike = np.abs(lines.size[found] / lines.size[row] - 1).min() < 0.1
        is_near = lines.page[row] == lines.page[first] and lines.box[row, 1] < lines.box[found, 3].max() + 20
        is_after_prose = (front.roles[found[-1] : row] >= Role.ABSTRACT).any()
        is_sure = front.chances[row, Role.AUTHOR] > 0.7 and lines.page[row] == lines.page[first]
        if row == found[-1] + 1 or (is_alike and is_near) or ((is_alike or is_sure) and not is_after_prose):
            found.append(row)
    found = sorted([*found, *_set_like(front, found)])
    if (row := found[-1] + 1) < len(lines) and front.roles[row] == Role.OTHER and lines.font[row] == lines.font[first]:
        ends_open = re.search(r"(?:,|\band|&|-)$", lines.line(row - 1)) or lines.share(RAISED)[row] > 0
        if ends_open and lines.same_size(row, first) and "@" not in lines.line(row):
            found.append(row)
    return found


def _set_like(front: Front, authors: list[int]) -> Iterator[int]:
    """In a byline of blocks, the doubtful lines that are set as the names are and also open an affiliation."""
    lines, roles = front.lines, front.roles
    for row in range(authors[0] + 1, len(lines) - 1):
        if roles[row] >= Role.ABSTRACT:
            break
        is_alike = any(lines.font[row] == lines.font[other] and lines.same_size(row, other) for other in authors)
        is_doubtful = roles[row] == Role.OTHER and front.chances[row, Role.AUTHOR] > 0.02
        if is_alike and is_doubtful and roles[row + 1] == Role.AFFILIATION:
            yield row


def _text_without(fields: Fields, line: int, labels: tuple[str, ...], only: tuple[str, ...] = ()) -> str:
    """A line without the spans of some labels, or with only those of others, and with its raised text marked."""
    lines = fields.lines
    start, end = lines.starts[line], lines.starts[line + 1] - 1
    kept = [not only] * (end - start)
    for first, last, label in fields.spans:
        if first < end and last > start and label in labels + only:
            first, last = max(first - start - 2 * bool(only), 0), min(last, end) - start
            kept[first:last] = [bool(only)] * (last - first)
    return marked_text(lines, line, kept)


def _marked_names(text: str) -> list[tuple[Name, set[str]]]:
    # A raised letter would be read as part of a name, and a wide gap as no gap.
    text = re.sub(r"^(?:[Bb]y|BY|[Vv]on|[Pp]ar|Authors?:)\s+(?=\S+\s\S)", "", text)
    text = _STROKED_L.sub("ł", text)
    plain = _RAISED.sub("1", CONTACT.sub("", _WRAPPED_NAME.sub(r"\1 ", text)))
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
