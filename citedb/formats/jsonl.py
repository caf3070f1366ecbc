"""JSON Lines: each row is `{"id", "text"}`, `{"id", "record"}` or a CSL-JSON item."""

import json
from collections.abc import Iterator
from typing import TextIO

import orjson

from citedb.formats.checked import LARGEST_ENTRY, TOO_LARGE
from citedb.formats.csl_json import outcomes
from citedb.formats.entry import Outcome, Problem
from citedb.formats.json_records import records_in
from citedb.formats.window import bounded_lines


def read(stream: TextIO) -> Iterator[Outcome]:
    for number, line in enumerate(bounded_lines(stream), 1):
        if len(line) == LARGEST_ENTRY:
            yield Problem(number, TOO_LARGE)
        elif not line.isspace():
            try:
                yield from outcomes(records_in(number, _value(line)))
            except ValueError as error:
                yield Problem(number, str(error))
            except RecursionError:
                yield Problem(number, "the entry is nested too deeply")


def _value(line: str) -> object:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        pass
    # Python's own json writes NaN and lone surrogates, which orjson refuses.
    try:
        return json.loads(line.lstrip("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg} (column {error.colno})") from None
