"""Reads the bibliographic records of a corpus folder, in parts that do not overlap."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias
from zlib import crc32

from citedb.records import Record, as_record
from training.reference_corpus import rows

Part: TypeAlias = Literal["words", "train", "test"]
"""Word counts come from eight tenths of the records, so that some words of the other two parts are new to them."""


def all_records(corpus: Path) -> list[Record]:
    return [as_record(record) for path in sorted((corpus / "records").glob("*.jsonl*")) for record in rows(path)]


def record_parts(records: Iterable[Record]) -> dict[Part, list[Record]]:
    parts: dict[Part, list[Record]] = {"words": [], "train": [], "test": []}
    for record in records:
        tenth = crc32(record["id"].encode()) % 10
        parts["test" if tenth == 0 else "train" if tenth == 1 else "words"].append(record)
    return parts
