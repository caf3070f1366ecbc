"""The one table of mentions that passes from stage to stage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from citedb.records import Record

Ids: TypeAlias = NDArray[np.int64]
Marks: TypeAlias = NDArray[np.bool_]
Objects: TypeAlias = NDArray[Any]


@dataclass(slots=True)
class MentionTable:
    """An array for each column. An id of 0 stands for none.

    `record`, `spans` and `inherited` hold UTF-8 JSON, which is what the database takes, in a fifth of a dict's memory.
    """

    id: Ids
    document_id: Ids
    citing_mention_id: Ids
    list_id: Ids
    kind: Objects
    external_id: Objects
    text: Objects
    inherited: Objects
    """The fields that a dash, "idem" or "ibid." takes from earlier entries of its list."""
    record: Objects
    """As it was read, or else None until the text is segmented."""
    spans: Objects
    """None where the record is what was read."""
    parse_confidence: NDArray[np.float64]
    cluster_id: Ids
    """Where the models have put it."""
    confidence: NDArray[np.float64]
    exemplar: Marks
    """Whether it stands for its cluster when later mentions are matched."""
    paper_id: Ids
    """Its cluster, unless a curator has decided otherwise."""
    state: Ids
    removed: Marks
    is_stored: Marks

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: Ids | Marks | slice) -> Self:
        return type(self)(*[getattr(self, name)[rows] for name in COLUMNS])

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Self:
        """The columns that are not named hold None or zero."""
        given = dict(zip(names, zip(*rows, strict=True), strict=False))
        return cls(
            *(
                np.array(given[name], kind) if name in given else np.full(len(rows), _BLANK.get(kind, 0), kind)
                for name, kind in COLUMNS.items()
            )
        )

    @classmethod
    def of(cls, given: Iterable[str | Record]) -> Self:
        """Reference strings and records that come from no document."""
        rows = [
            ("reference", item, None) if isinstance(item, str) else ("record", None, as_read(item)) for item in given
        ]
        return cls.from_rows(("kind", "text", "record"), rows)

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        filled = [table for table in tables if len(table)] or [cls.of([])]
        if len(filled) == 1:
            return filled[0]
        return cls(*(np.concatenate([getattr(table, name) for table in filled]) for name in COLUMNS))

    def rows(self, *names: str) -> Iterable[tuple[Any, ...]]:
        return zip(*(getattr(self, name).tolist() for name in names), strict=True)

    def copy(self) -> Self:
        return self[np.arange(len(self))]

    def unparsed(self) -> Self:
        """A copy without the parses, so that the strings are segmented again."""
        copy = self.copy()
        copy.record[self.is_parsed] = None
        return copy

    @property
    def is_parsed(self) -> Marks:
        """Whether the record comes, or is to come, from segmenting the text."""
        return np.array([spans is not None or record is None for spans, record in self.rows("spans", "record")], bool)


_TYPES: dict[object, type] = {Ids: np.int64, Marks: np.bool_, Objects: object}
_BLANK: dict[type, None] = {object: None}
COLUMNS = {field.name: _TYPES.get(field.type, np.float64) for field in fields(MentionTable)}


def compact_json(value: object, option: int = 0) -> bytes:
    """orjson's own result keeps the kilobytes of its buffer."""
    return bytes(memoryview(orjson.dumps(value, option=option)))


def as_read(record: Record) -> bytes:
    """With sorted keys, so that equal records have equal bytes."""
    return compact_json(record, orjson.OPT_SORT_KEYS)
