"""Long runs of one pattern, on which a careless regular expression takes minutes."""

from citedb.records.addresses import find_url
from citedb.records.names import split_names


def test_a_run_of_initials():
    assert split_names("A " * 100_000 + "; Doe, J.")[-1] == {"family": "Doe", "given": "J."}


def test_a_run_of_schemes():
    assert find_url("http://" * 100_000) is None
