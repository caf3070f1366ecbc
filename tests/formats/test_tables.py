"""What spreadsheets do to cells, and tables of other things."""

import pytest

from citedb.errors import InputError
from tests.formats.reading import only_entry, read_back


@pytest.mark.parametrize(
    ("cell", "pages"), [("Dec-19", "12-19"), ("12-May", "5-12"), ("1-Sep", "1-9"), ("1945-12-01", "12-45")]
)
def test_pages_that_a_spreadsheet_took_for_a_date(cell, pages):
    assert only_entry(f"title,year,pages\nCats,1990,{cell}\n").record["page"] == pages


@pytest.mark.parametrize(
    ("cell", "number"),
    [("30,922,926", "30922926"), ("3.0922926E+07", "30922926"), ("3.09E+07", None), ("PUBMED 12", "12"), ("0", None)],
)
def test_numbers_as_spreadsheets_show_them(cell, number):
    assert only_entry(f'title,year,pmid\nCats,1990,"{cell}"\n').record.get("PMID") == number


def test_a_date_that_no_longer_tells_the_pages_is_reported():
    (entry,), (problem,) = read_back("title,year,pages\nCats,1990,01/05/2024\n")
    assert ("page" in entry.record, problem.line, "01/05/2024" in problem.cause) == (False, 2, True)


@pytest.mark.parametrize("header", ["Last name,Title,E-mail", "Name,Title,Department"])
def test_a_list_of_contacts_is_no_bibliography(header):
    with pytest.raises(InputError, match="lists people"):
        read_back(f"{header}\nDoe,Professor,x\n", "csv")
