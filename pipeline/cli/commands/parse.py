"""`citedb parse`."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from citedb.errors import UsageError

from .options import Config, Encoding, Set, settings_from

_File = Annotated[
    Path | None, typer.Argument(help="One reference a line, or JSON Lines.", show_default="standard input")
]
_Nbest = Annotated[int, typer.Option("--nbest", metavar="N", min=1, max=100, help="Give up to N readings of each.")]
_Format = Annotated[
    Literal["table", "jsonl", "csl-json", "bibtex", "ris"] | None,
    typer.Option("--format", help="How to print the records.", show_default="table on a terminal, else jsonl"),
]


def parse(
    file: _File = None,
    nbest: _Nbest = 1,
    format: _Format = None,
    encoding: Encoding = None,
    config: Config = None,
    overrides: Set = None,
) -> None:
    """Turn reference strings into records, without a database.

    citedb parse references.txt --format bibtex
    """
    format = format or ("table" if sys.stdout.isatty() else "jsonl")
    if nbest > 1 and format not in ("table", "jsonl"):
        raise UsageError(f"--nbest needs --format table or jsonl, as {format} has no place for alternatives")
    # Rows hold no cycles, and looking for them every 700 objects is wasted time.
    gc.set_threshold(1_000_000)
    settings = settings_from(config, overrides, encoding=encoding)

    from ...tools.parsing import parse_batches
    from ..output import note
    from ..parse_input import read_batches
    from ..parse_output import print_results

    path = None if file == Path("-") else file
    if path is None and sys.stdin.isatty():
        note("Type or paste references, one a line. Ctrl-D ends.")
    try:
        print_results(parse_batches(read_batches(path, settings), nbest, settings.segment.model), format)
    except BrokenPipeError:
        # The reader has all it wants. Without this, Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Spares the collection at exit a walk through all of numba.
