"""VOSviewer's thesaurus files: a `label` and its `replace by` on each line."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from citedb.errors import InputError
from citedb.formats.cells import as_text_cell, from_text_cell
from citedb.formats.entry import Problem
from citedb.records.text import letters

_COLUMNS = "label", "replace by"
_SEPARATORS = "\t;,|"


class Line(NamedTuple):
    number: int
    label: str
    replacement: str
    """Empty if the label is to be ignored."""


def read_thesaurus(text: str) -> Iterator[Line | Problem]:
    """Also as a spreadsheet saves it. Each line is read alone, so that a stray quotation mark spoils no other."""
    lines = text.split("\n")
    headers = ((n, each) for n, line in enumerate(lines) for each in _SEPARATORS if _places(line, each))
    if (found := next(headers, None)) is None:
        raise InputError("no line names the columns `label` and `replace by`, with a tab between them")
    top, separator = found
    places, width = _places(lines[top], separator), len(_cells(lines[top], separator))
    is_tight = separator == "," and ", " not in lines[top]
    for number, line in enumerate(lines[top + 1 :], top + 2):
        if not letters(line) or _places(line, separator):
            continue
        cells = _cells(line, separator)
        label, replacement = (from_text_cell([*cells, *[""] * width][place]) for place in places)
        if line.count('"') % 2:
            yield Problem(number, "a quotation mark is not closed")
        elif any(cells[width:]) or (is_tight and ", " in re.sub('"[^"]*"', "", line).rstrip()):
            yield Problem(number, f"its columns are unclear; put quotation marks around text that holds {separator!r}")
        elif not label:
            yield Problem(number, "it has no label")
        else:
            yield Line(number, label, replacement)


def write_thesaurus(replacements: Iterable[tuple[str, str]], stream: TextIO) -> None:
    rows = ([as_text_cell(" ".join(cell.split())) for cell in row] for row in (_COLUMNS, *replacements))
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.lstrip("\ufeff")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = line.split(separator)
    return [" ".join(cell.split()) for cell in cells]


def _places(line: str, separator: str) -> list[int]:
    """Of the two columns, if this is a header."""
    names = list(map(letters, _cells(line, separator))) if "label" in line.lower() else []
    places = [names.index(name) for name in map(letters, _COLUMNS) if name in names]
    return places if len(places) == len(_COLUMNS) else []
