"""CSL-JSON that the schema of CSL 1.0.2 accepts."""

from collections.abc import Iterable
from typing import TextIO

from citedb.formats.csl_schema import within_schema
from citedb.formats.writers import Paper
from citedb.formats.writers.jsonl import json_text
from citedb.formats.writers.keys import key_of


def write(papers: Iterable[Paper], stream: TextIO) -> None:
    separator = "\n"
    stream.write("[")
    for number, paper in enumerate(papers, 1):
        key = key_of(paper) if paper.id else paper.record.get("id") or f"{key_of(paper)}-{number}"
        stream.write(separator + json_text(within_schema(paper.record) | {"id": key}))
        separator = ",\n"
    stream.write("\n]\n")
