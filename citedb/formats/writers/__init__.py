"""Papers to a text stream, with no database. Each format's module has `write(papers, stream)`."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TextIO

from citedb.formats.entry import Original
from citedb.records import Record

WRITERS = {"bibtex": "bibtex", "ris": "ris", "csl-json": "csl_json", "csv": "table", "jsonl": "jsonl"}


class Paper(NamedTuple):
    record: Record
    originals: Sequence[Original] = ()
    """The entries that it was read from, the fullest first. Those of other formats are passed over."""
    id: int | None = None
    n_citations: int = 0
    pdfs: Sequence[Path] = ()

    def entries_in(self, format: str) -> list[list[tuple[str, str]]]:
        return [original.fields for original in self.originals if original.format == format]


def write(format: str, papers: Iterable[Paper], stream: TextIO) -> None:
    import_module(f"citedb.formats.writers.{WRITERS[format]}").write(papers, stream)
