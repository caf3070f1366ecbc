"""Excel and OpenDocument workbooks. Each sheet is a table."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from citedb.errors import InputError
from citedb.formats.columns import LINES_ABOVE, best_header, header_of
from citedb.formats.entry import Outcome, Problem
from citedb.formats.table import entries_of, settled_header
from citedb.records.signatures import ZIP_ERRORS

LARGEST_UNPACKED = 1 << 31
MOST_CELLS = 50_000_000
"""The library holds a whole sheet, with every empty cell up to the last row and column that are in use."""
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]*? )?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def read(path: Path) -> Iterator[Outcome]:
    try:
        if zipfile.is_zipfile(path):
            _refuse_if_vast(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            where = f"sheet {name}: " if len(workbook.sheet_names) > 1 else ""
            try:
                for outcome in _entries(workbook.get_sheet_by_name(name, load_merged_cells=False)):
                    yield outcome._replace(cause=where + outcome.cause) if isinstance(outcome, Problem) else outcome
            except InputError as error:
                yield Problem(1, f"{where}{error}")
    except (CalamineError, *ZIP_ERRORS) as error:
        raise InputError(f"the workbook is damaged or has a password: {error}") from error


def _entries(sheet: CalamineSheet) -> Iterator[Outcome]:
    if not sheet.height:
        return
    rows = enumerate(([_text(cell) for cell in cells] for cells in sheet.iter_rows()), 1)
    top = list(islice(rows, LINES_ABOVE + (sheet.start or (0,))[0]))
    found = best_header(header_of(cells, line - 1) for line, cells in top)
    header = settled_header(found, [", ".join(filter(None, cells)) for _, cells in top])
    below = chain(top[header.line + 1 :], rows)
    yield from entries_of(header, below if found else ((line, [" ".join(cells).strip()]) for line, cells in below))


def _text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _refuse_if_vast(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than {LARGEST_UNPACKED >> 30} GB; save it as CSV")
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            columns, height, tail = set[bytes](), 0, b""
            with archive.open(name) as sheet:
                while block := sheet.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + block):
                        columns.update(column for column, _ in cells)
                        height = max(height, *(int(row) for _, row in cells))
                    tail = block[-200:]
            last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
            if height * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last))) > MOST_CELLS:
                raise InputError(
                    f"a sheet reaches to column {last.decode()} and row {height:,}, which makes more than"
                    f" {MOST_CELLS:,} cells; delete any stray cell, or save it as CSV"
                )
