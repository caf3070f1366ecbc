"""Excel workbooks."""

from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from citedb.errors import InputError
from citedb.formats.detect import detect
from citedb.formats.readers import read

DOE = {"family": "Doe", "given": "Jane"}


def workbook(**sheets):
    """Each sheet is a dict from a cell's place to the row that begins there."""
    with xlsxwriter.Workbook("book", {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in rows.items():
                sheet.write_row(place, row)
    return list(read(Path("book"), detect(Path("book"))))


def test_every_sheet_of_a_workbook_is_read():
    first, problem, second, strings, notes = workbook(
        One={"B2": ["My search"], "B4": ["Title", "Year", "Pages"], "B5": ["Cats", 1990, date(2024, 5, 12)], "E6": [1]},
        Two={
            "A1": ["Authors", "Article Title", "Publication Type", "UT (Unique WOS ID)"],
            "A2": ["Doe, Jane", "Dogs", "J"],
        },
        Empty={},
        Strings={"A1": ["Roe, R. (1991). On dogs and their ways. Mind, 3, 1-9."]},
        Notes={"A1": ["Ask Jane"]},
    )
    assert first.record == {"title": "Cats", "issued": {"date-parts": [[1990]]}, "page": "5-12"}
    assert (problem.line, problem.cause[:10]) == (6, "sheet One:")
    assert second.record == {"type": "article-journal", "title": "Dogs", "author": [DOE]}
    assert strings.text.startswith("Roe, R.")
    assert notes.cause.startswith("sheet Notes: no header")


def test_a_stray_cell_far_away_does_not_exhaust_memory():
    with pytest.raises(InputError, match="column XFD and row 1,000,000"):
        workbook(One={"A1": ["Title"], "XFD1000000": ["x"]})


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_damaged_workbook(is_cut):
    workbook(One={"A1": ["Title"], "A2": ["Cats"]})
    content = Path("book").read_bytes()
    sheet = content.index(b"sheet1.xml") + len("sheet1.xml")
    Path("book").write_bytes(content[:900] if is_cut else content[:sheet] + b"\xff" * 9 + content[sheet + 9 :])
    with pytest.raises(InputError, match="workbook is damaged"):
        list(read(Path("book"), "workbook"))
