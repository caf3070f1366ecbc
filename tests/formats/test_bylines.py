"""Lists of authors as databases write them."""

import pytest

from citedb.formats.bylines import one_to_a_line, unglued
from citedb.records import full_name


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Doe, Jane; Roe, Rick", ["Jane Doe", "Rick Roe"]),
        ("Doe, J., Roe, R.", ["J. Doe", "R. Roe"]),
        ("Doe J, Roe RK", ["J Doe", "RK Roe"]),
        ("Jane Doe and Rick Roe", ["Jane Doe", "Rick Roe"]),
        ("AB Doe", ["AB Doe"]),
        ("Doe, Jane, Jr.", ["Jane Doe Jr."]),
        ("Van Doe, Mary Jane", ["Mary Jane Van Doe"]),
        ("Office of Research and Development", ["Office of Research and Development"]),
        ("Ministry of Health, Labour and Welfare,", ["Ministry of Health, Labour and Welfare"]),
    ],
)
def test_all_the_authors_on_one_line(line, names):
    assert list(map(full_name, one_to_a_line([line]))) == names


@pytest.mark.parametrize("names", ["Ian McLeod; JoAnn Roe; Jun Du; Émile DeWitt", "A. K. Doe; Hao Le; Wen Li"])
def test_names_that_were_glued_together(names):
    assert unglued(names.replace("; ", "")) == names
