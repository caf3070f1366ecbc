"""CSV and TSV: the exports of Scopus, the Web of Science and other databases, and tables that people make."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TextIO

from citedb.errors import InputError
from citedb.formats import wos
from citedb.formats.cells import from_text_cell
from citedb.formats.checked import LARGEST_ENTRY, TOO_LARGE, checked
from citedb.formats.columns import Header, find_header
from citedb.formats.csl import clean
from citedb.formats.entry import Draft, Outcome, Problem
from citedb.formats.table_rows import entry_of
from citedb.formats.window import bounded_lines
from citedb.records.patterns import YEAR

_FOUR_WORDS = r"(?:.*?[^\W\d]{2}\b){4}"
_REFERENCE = re.compile(rf"(?=.*\b{YEAR}){_FOUR_WORDS}")
_NO_HEADER = (
    "no header names a column of titles, DOIs or references; call the columns title, author and year, or reference"
)

csv.field_size_limit(max(csv.field_size_limit(), LARGEST_ENTRY))


def read(stream: TextIO) -> Iterator[Outcome]:
    lines = bounded_lines(stream)
    top = list(islice(lines, 30))
    header = find_header(top)
    if header is None:
        filled = [line for line in top if line.strip(' ,;\t\n"')]
        if 3 * sum(1 for line in filled if _REFERENCE.match(line[:400])) < 2 * len(filled):
            raise InputError(_NO_HEADER)
        header = Header(-1, ",", ["text"], {"text": [0]})
    for line, cells in _rows(chain(top[header.line + 1 :], lines), header):
        if isinstance(cells, str):
            yield Problem(line, cells)
        elif any(cells) and cells != header.names:
            yield checked(line, partial(_entry, header), cells)


def _rows(lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's line, and its cells or why it has none.

    After a stray quotation mark, the lines that it swallowed are read again.
    """
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            if len(line) == LARGEST_ENTRY:
                raise csv.Error
            yield line

    number, width = header.line + 2, len(header.names)
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.separator, strict=True, skipinitialspace=True):
                if width == 1 and len(cells) > 1 and not taken[0].startswith('"'):
                    cells = [taken[0].strip(",\n")]
                yield number, [cell.strip() for cell in cells]
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if len(taken[0]) == LARGEST_ENTRY:
                yield number, TOO_LARGE
            else:
                yield number, _loosely(taken[0], header) or "a quotation mark is not closed"
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _loosely(line: str, header: Header) -> list[str] | None:
    """A row whose quotation marks are part of its text, as in `"Cats" and dogs`, if it has the header's width."""
    if len(header.names) == 1:
        return [line.strip()]
    plain = line.rstrip("\n").split(header.separator)
    quoted = line.strip()[1:-1].split(f'"{header.separator}"')
    fitting = (cells for cells in (quoted, plain) if len(cells) == len(header.names))
    return next(([cell.strip() for cell in cells] for cells in fitting if line.count('"') % 2 == 0), None)


def _entry(header: Header, cells: list[str]) -> Draft:
    if any(cells[len(header.names) :]):
        raise ValueError(
            f"the row has {len(cells)} cells but the header has {len(header.names)};"
            f" put quotation marks around text that holds {header.separator!r}"
        )
    if cells[0].lower() in ("total", "sum") and not any(map(str.isalpha, "".join(cells[1:]))):
        raise ValueError("the row holds totals, not a publication")
    cells += [""] * (len(header.names) - len(cells))
    if header.is_wos:
        return wos.entry_of_row({tag: cells[places[0]] for tag, places in header.columns.items()})
    row = {field: [from_text_cell(cells[place]) for place in places] for field, places in header.columns.items()}
    entry = entry_of(row)
    if entry.record is None:
        sources = [clean(cells[place]) for place, name in enumerate(header.names) if name.lower() == "source"]
        entry.source = sources[0] if sources else ""
    return entry
