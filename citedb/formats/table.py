"""CSV and TSV: the exports of Scopus, the Web of Science and other databases, and tables that people make."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TextIO

from citedb.errors import InputError
from citedb.formats.checked import LARGEST_ENTRY, TOO_LARGE, checked
from citedb.formats.columns import LINES_ABOVE, Header, find_header, header_of, is_known
from citedb.formats.entry import Outcome, Problem
from citedb.formats.stray import is_reference, stray_text
from citedb.formats.table_rows import entry_of_cells
from citedb.formats.window import bounded_lines

Row = tuple[int, list[str] | str]
"""A row's line, and its cells or why it has none."""

_MARKDOWN = re.compile(r"```\w*|:?-{3,}:?|")
_NAMES_A_TITLE = re.compile("tit[lerou]|display_name|^TI$", re.IGNORECASE)
_LONGEST_NAME = 80

csv.field_size_limit(max(csv.field_size_limit(), LARGEST_ENTRY))


def read(stream: TextIO) -> Iterator[Outcome]:
    lines = bounded_lines(stream)
    top = list(islice(lines, LINES_ABOVE + 10))
    header = settled_header(find_header(top), top)
    yield from stray_text(1, "".join(top[: max(header.line, 0)]), allows_remarks=True)
    yield from entries_of(header, _rows(chain(top[header.line + 1 :], lines), header))


def settled_header(header: Header | None, top: list[str]) -> Header:
    """A table of reference strings alone needs none. Raises InputError for a table of something else."""
    filled = [line for line in top if line.strip(' ,;\t\n"')]
    if header is None and 3 * sum(map(is_reference, filled)) >= 2 * len(filled):
        return Header(-1, ",", ["text"], {"text": [0]})
    if header is None:
        raise InputError(
            "no header names a column of titles, DOIs or references; call the columns title, author and year, or"
            f' reference. It begins "{" ".join(filled[0][:120].split())}"'
        )
    if header.lists_people:
        raise InputError(f"it lists people, not publications: its columns are {', '.join(header.names)[:300]}")
    return header


def entries_of(header: Header, rows: Iterator[Row]) -> Iterator[Outcome]:
    """A later header, as in files that were joined, holds from there on."""
    top = list(islice(rows, LINES_ABOVE))
    if header.n_known == 1 and len({cells[0] for _, cells in top if cells and is_known(cells[0])}) >= 3:
        yield from _entries_of_fields(chain([(header.line + 1, header.names)], top, rows))
        return
    for line, cells in chain(top, rows):
        if isinstance(cells, str):
            yield Problem(line, cells)
        elif later := _later_header(header, cells):
            header = later
        elif not all(map(_MARKDOWN.fullmatch, cells)):
            yield checked(line, partial(entry_of_cells, header), cells)


def _later_header(header: Header, cells: list[str]) -> Header | None:
    if cells == header.names:
        return header
    if max(map(len, cells), default=0) < _LONGEST_NAME and any(map(_NAMES_A_TITLE.search, cells)):
        other = header_of(cells, 0, header.separator)
        return other if other and other.n_known >= min(3, max(2, len(cells))) else None
    return None


def _entries_of_fields(rows: Iterable[Row]) -> Iterator[Outcome]:
    """Embase's other layout: a row for each field, with its name first and a cell for each value."""
    fields: dict[str, str] = {}
    start = 0
    for line, cells in chain(rows, [(0, [])]):
        if isinstance(cells, str):
            yield Problem(line, cells)
            continue
        if fields and (not any(cells) or cells[0] in fields):
            header = header_of(list(fields))
            untitled = Problem(start, f"these rows name no title: {', '.join(fields)[:200]}")
            yield checked(start, partial(entry_of_cells, header), list(fields.values())) if header else untitled
            fields = {}
        if any(cells):
            start = start if fields else line
            fields[cells[0]] = "; ".join(filter(None, cells[1:]))


def _rows(lines: Iterable[str], header: Header) -> Iterator[Row]:
    """After a stray quotation mark, the lines that it swallowed are read again."""
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            if len(line) == LARGEST_ENTRY:
                raise csv.Error
            yield line.removeprefix("\ufeff")

    number, width = header.line + 2, len(header.names)
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.separator, strict=True, skipinitialspace=True):
                if width == 1 and len(cells) > 1 and not taken[0].startswith('"'):
                    cells = [taken[0].strip(",\n")]
                # A table with another separator follows.
                if len(cells) == 1 < width and (other := find_header(taken)) and other.n_known > 1:
                    header, width = other, len(other.names)
                    again.appendleft(taken.pop())
                    break
                yield number, [cell.strip() for cell in cells]
                number += len(taken)
                taken.clear()
            else:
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
