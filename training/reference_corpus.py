"""Reads the labelled references and the word lists of a corpus folder."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from citedb.records import Span
from citedb.segment.evaluation import field_values
from citedb.segment.labels import Example


def rows(path: Path) -> Iterator[dict[str, Any]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return map(orjson.loads, data.splitlines())


def references(corpus: Path, split: str) -> dict[str, list[Example]]:
    """By source."""
    return {
        path.stem: [Example(row["text"], [tuple(span) for span in row["spans"]]) for row in rows(path)]
        for path in sorted((corpus / "references" / split).glob("*.jsonl"))
    }


def pooled(sources: dict[str, list[Example]]) -> list[Example]:
    return [example for examples in sources.values() for example in examples]


def fingerprint(example: Example) -> str:
    """The same for a string that two sources hold with other spacing, punctuation or numbering."""
    return "".join(filter(str.isalpha, example.text)).lower()[:80]


def without(sources: dict[str, list[Example]], left_out: str | None) -> list[Example]:
    """All but one source, and none of the copies that others have of its strings."""
    copies = {fingerprint(example) for example in sources[left_out]} if left_out else set()
    return [example for example in pooled(sources) if fingerprint(example) not in copies]


def wrong_fields(example: Example, spans: Iterable[Span]) -> set[str]:
    wanted, found = field_values(*example), field_values(example.text, spans)
    return {field for field, _ in wanted.items() ^ found.items()}
