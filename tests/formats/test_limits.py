"""Each limit that the manual states, from both sides."""

import pytest

from benchmarks.format_samples import SAMPLES
from citedb.formats.checked import LARGEST_ENTRY
from tests.formats.reading import only_entry, read_back


def nested_braces(depth):
    return "@book{a, title = {" + "{" * depth + "Cats" + "}" * depth + "}}"


def nested_json(depth):
    return '[{"title": "Cats", "extra": ' + "[" * depth + "1" + "]" * depth + "}]"


def nested_xml(depth):
    inner = depth - 3
    title = "<style>" * inner + "Cats" + "</style>" * inner
    return f"<xml><records><record><titles><title>{title}</title></titles></record></records></xml>"


def long_macro(length):
    return "@string{long = {" + "x" * length + "}}\n@book{a, title = {Cats}, note = long}"


@pytest.mark.parametrize(
    ("content", "format", "limit", "cause"),
    [
        (nested_braces, "bibtex", 20, "nested more than 20"),
        (nested_json, "csl-json", 32, "nested more than 32"),
        (nested_xml, "endnote-xml", 256, "depth"),
        (long_macro, "bibtex", 10_000, "longer than 10,000"),
    ],
)
def test_nesting_and_macros(content, format, limit, cause):
    assert only_entry(content(limit), format).record["title"] == "Cats"
    _, (problem,) = read_back(content(limit + 1), format)
    assert cause in problem.cause


@pytest.mark.parametrize("name", ["bibtex", "ris", "jsonl", "csl-json", "scopus-csv"])
def test_the_size_of_an_entry(name):
    def with_title_of(length):
        return read_back(SAMPLES[name].text(3).replace("part 2", "x" * length), SAMPLES[name].format)

    entries, problems = with_title_of(LARGEST_ENTRY - 5000)
    assert (len(entries), problems) == (3, [])
    entries, (problem,) = with_title_of(LARGEST_ENTRY)
    assert (len(entries), "longer than 16,777,216" in problem.cause) == (2, True)


def test_the_size_of_a_text_in_xml():
    text = SAMPLES["pubmed-xml"].text(3)
    assert read_back(text.replace("part 2", "x" * 9_990_000))[1] == []
    for length, cause in (10_010_000, "too long"), (LARGEST_ENTRY, "longer than 16,777,216"):
        entries, (problem,) = read_back(text.replace("part 2", "x" * length))
        assert (len(entries), cause in problem.cause) == (2, True), problem


@pytest.mark.parametrize("filler", [" ", "\n"])
def test_a_long_gap_where_a_key_should_be(filler):
    assert only_entry("@book{" + filler * 50_000 + "title = {Cats}}", "bibtex").record["title"] == "Cats"
