"""JSON Lines: each row is `{"id", "text"}`, `{"id", "record"}` or a CSL-JSON item."""

import json
from collections.abc import Iterator
from typing import TextIO

import orjson

from citedb.formats.checked import LARGEST_ENTRY, TOO_LARGE, checked
from citedb.formats.csl_json import entry_of
from citedb.formats.entry import Draft, Outcome, Problem
from citedb.formats.window import bounded_lines


def read(stream: TextIO) -> Iterator[Outcome]:
    for number, line in enumerate(bounded_lines(stream), 1):
        if len(line) == LARGEST_ENTRY:
            yield Problem(number, TOO_LARGE)
        elif not line.isspace():
            yield checked(number, _entry, line)


def _entry(line: str) -> Draft:
    try:
        return entry_of(orjson.loads(line))
    except orjson.JSONDecodeError:
        pass
    # Python's own json writes NaN and lone surrogates, which orjson refuses.
    try:
        return entry_of(json.loads(line.lstrip("\ufeff"), strict=False))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg} (column {error.colno})") from None
