"""Results on standard output, remarks on standard error."""

import csv
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import orjson

from citedb.formats.cells import as_text_cell
from citedb.records.text import printable

_MEASURED_ROWS = 200
_WIDEST_COLUMN = 100
_TERMINAL_ROWS = 500
_JSON_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
"""SQLAlchemy's column names are a subclass of str, which orjson does not otherwise take for a key."""


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say(text: str = "") -> None:
    print(printable(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_json(value: object) -> None:
    text = orjson.dumps(value, default=_plain, option=_JSON_OPTIONS).decode()
    if (safe := printable(text)) != text:
        # JSON escapes only the ASCII controls by itself.
        text = "".join(old if old == new else f"\\u{ord(old):04x}" for old, new in zip(text, safe, strict=True))
    print(text)


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str = "table") -> None:
    """Streams the rows as a `table`, `csv` or `jsonl`."""
    if format == "jsonl":
        keys = [f"{name}:{place}" if name in columns[:place] else name for place, name in enumerate(columns)]
        for row in rows:
            print_json(dict(zip(keys, row, strict=True)))
    elif format == "csv":
        cells = ([_csv_cell(value) for value in row] for row in chain([columns], rows))
        csv.writer(sys.stdout, lineterminator="\n").writerows(cells)
    else:
        _print_table(columns, rows)


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.hex() if isinstance(value, bytes | memoryview) else str(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return as_text_cell(printable(value))
    return value.hex() if isinstance(value, bytes) else value


def _table_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1 else f"{value:.2f}".rstrip("0").rstrip(".")
    return printable(" ".join(str(value if isinstance(value, str | int) else _plain(value)).split()))


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    rows = iter(rows)
    first = list(islice(rows, _TERMINAL_ROWS + 1))
    numeric = [any(isinstance(row[i], int | float | Decimal) for row in first) for i in range(len(columns))]
    head = [[_table_cell(value) for value in row] for row in (columns, *first)]
    if sys.stdout.isatty() and len(first) <= _TERMINAL_ROWS:
        _print_wrapped(head, numeric)
        return
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*head[:_MEASURED_ROWS], strict=True)]
    head.insert(1, ["-" * width for width in widths])
    for row in chain(head, ([_table_cell(value) for value in row] for row in rows)):
        cells = zip(row, widths, numeric, strict=True)
        print("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells).rstrip())


def _print_wrapped(cells: list[list[str]], numeric: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, right in zip(cells[0], numeric, strict=True):
        table.add_column(Text(name), justify="right" if right else "left", no_wrap=right, overflow="fold")
    for row in cells[1:]:
        table.add_row(*map(Text, row))
    Console().print(table)
