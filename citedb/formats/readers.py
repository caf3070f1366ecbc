"""The one way in to every reader."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from citedb.errors import InputError, cause_of
from citedb.formats.entry import Entry, Outcome
from citedb.records.encoding import open_text

READERS = {
    "bbl": "bbl",
    "bibtex": "bibtex",
    "csl-json": "csl_json",
    "csv": "table",
    "endnote": "endnote",
    "endnote-xml": "endnote_xml",
    "grobid-tei": "tei",
    "jats": "jats",
    "jsonl": "jsonl",
    "medline": "medline",
    "oai-pmh": "oai",
    "pubmed-xml": "pubmed",
    "ris": "ris",
    "wos": "wos",
}
"""Each format's module, which is imported only when a file needs it."""
_EMPTY_BYTES = 16
"""Room for a byte-order mark, an empty list and a line end."""


def read(path: Path, format: str) -> Iterator[Outcome]:
    """Streams a file's entries and problems in order. Raises InputError if it cannot be read as `format` at all."""
    reader = import_module(f"citedb.formats.{READERS[format]}").read
    try:
        with open_text(path) as stream:
            count = 0
            for count, item in enumerate(reader(stream), 1):
                if isinstance(item, Entry) and not item.text and not item.record:
                    # References under a header that says nothing are a bare list.
                    yield from (replace(cited, source=item.external_id or str(count)) for cited in item.references)
                else:
                    yield item
        if not count and format != "oai-pmh" and path.stat().st_size > _EMPTY_BYTES:
            raise InputError(f"it holds no entry in the format {format}")
    except OSError as error:
        raise InputError(cause_of(error)) from error
