"""Invented references of the kinds that break other parsers, through the shipped model."""

import json
from pathlib import Path

import pytest
from citedb.pipeline.tools.parsing import parse_rows

CASES = list(map(json.loads, Path(__file__).with_name("hard_cases.jsonl").read_text(encoding="utf-8").splitlines()))


def without_dots(value):
    """The period after a last initial may be the sentence's."""
    if isinstance(value, list):
        return [{part: text.rstrip(".") for part, text in name.items()} for name in value]
    return value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_case(case):
    (row,) = parse_rows([case["text"]])
    for key, expected in case["expect"].items():
        assert without_dots(row["record"].get(key)) == without_dots(expected)
