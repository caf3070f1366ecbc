"""The one way in to every reader."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from citedb.errors import InputError, cause_of
from citedb.formats.entry import Outcome, Problem
from citedb.formats.mixtures import parts_of
from citedb.formats.sparse import Sparseness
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
    "json": "csl_json",
    "jsonl": "jsonl",
    "labelled": "labelled",
    "medline": "medline",
    "oai-pmh": "oai",
    "ovid": "ovid",
    "pubmed-xml": "pubmed",
    "refworks": "refworks",
    "ris": "ris",
    "unknown-json": "trees",
    "unknown-tags": "unknown_tags",
    "unknown-xml": "trees",
    "wos": "wos",
    "xml": "xml_dialects",
}
"""Each format's module, which is imported only when a file needs it."""
_EMPTY_BYTES = 16
"""Room for a byte-order mark, an empty list and a line end."""


def read(path: Path, format: str, encoding: str | None = None) -> Iterator[Outcome]:
    """Streams a file's entries and problems in order. Raises InputError if it cannot be read as `format` at all."""
    sparseness = Sparseness()
    try:
        count = 0
        for count, item in enumerate(_outcomes(path, format, encoding), 1):
            if isinstance(item, Problem):
                yield item
            elif item.text or item.record:
                sparseness.add(item)
                yield item
                for flaw in item.flaws:
                    yield Problem(item.line, flaw)
            else:
                # References under a header that says nothing are a bare list.
                yield from (replace(cited, source=item.external_id or str(count)) for cited in item.references)
        yield from sparseness.problems()
        if not count and format != "oai-pmh" and path.stat().st_size > _EMPTY_BYTES:
            raise InputError(f"it holds no entry in the format {format}")
    except OSError as error:
        raise InputError(cause_of(error)) from error


def _outcomes(path: Path, format: str, encoding: str | None) -> Iterator[Outcome]:
    if format == "workbook":
        yield from import_module("citedb.formats.workbook").read(path)
        return
    with open_text(path, encoding) as stream:
        for name, part in parts_of(stream, format):
            yield from import_module(f"citedb.formats.{READERS[name]}").read(part)
