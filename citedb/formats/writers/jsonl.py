"""JSON Lines: each paper's id, number of citations and record."""

import re
from collections.abc import Iterable
from typing import TextIO

import orjson

from citedb.formats.remainder import json_escape
from citedb.formats.writers import Paper

_STEERING = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def write(papers: Iterable[Paper], stream: TextIO) -> None:
    for paper in papers:
        stream.write(json_text({"id": paper.id, "n_citations": paper.n_citations, "record": paper.record}) + "\n")


def json_text(value: object) -> str:
    """JSON in which nothing can steer a terminal or be taken for a line end."""
    return _STEERING.sub(json_escape, orjson.dumps(value).decode())
