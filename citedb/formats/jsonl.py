"""JSON Lines: each row is `{"id", "text"}`, `{"id", "record"}` or a CSL-JSON item."""

import json
from collections.abc import Iterator
from functools import partial
from typing import TextIO

import orjson

from citedb.formats.checked import LARGEST_ENTRY, TOO_LARGE, checked
from citedb.formats.csl_json import entry_of
from citedb.formats.entry import Entry, Problem


def read(stream: TextIO) -> Iterator[Entry | Problem]:
    lines = iter(partial(stream.readline, LARGEST_ENTRY), "")
    for number, line in enumerate(lines, 1):
        if len(line) == LARGEST_ENTRY:
            yield Problem(number, TOO_LARGE)
            while line and not line.endswith("\n"):
                line = next(lines, "")
        elif not line.isspace():
            yield checked(number, _entry, line)


def _entry(line: str) -> Entry:
    try:
        return entry_of(orjson.loads(line))
    except orjson.JSONDecodeError:
        pass
    # Python's own json writes NaN and lone surrogates, which orjson refuses.
    try:
        return entry_of(json.loads(line.lstrip("\ufeff"), strict=False))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg} (column {error.colno})") from None
