"""The segment stage: every mention that came as a string gets its spans and its record."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import orjson

from citedb.crf.arrays import distinct
from citedb.records import Mapper, Record, Span
from citedb.records.from_spans import to_record
from citedb.records.mentions import MentionTable, compact_json
from citedb.segment.lexicon import Table
from citedb.segment.parser import load_parser

_CHUNK = 2000

_Text = tuple[str, bytes | None]
"""A string, and the fields that it inherits from its list."""


def segment(mentions: MentionTable, model: Path | None, mapper: Mapper = map, settled: Table | None = None) -> None:
    """Fills in the rows that have no record. Identical strings are parsed once."""
    mentions.parse_confidence[~mentions.is_parsed] = 1
    rows = np.flatnonzero([record is None for record in mentions.record])
    if not len(rows):
        return
    texts = zip(mentions.text[rows], mentions.inherited[rows], strict=True)
    listed, place = distinct((text or "", inherited) for text, inherited in texts)
    chunks = (listed[start : start + _CHUNK] for start in range(0, len(listed), _CHUNK))
    parsed = zip(*mapper(partial(_parse, model, settled), chunks), strict=True)
    for column, parts in zip((mentions.record, mentions.spans, mentions.parse_confidence), parsed, strict=True):
        column[rows] = np.array(list(chain(*parts)), column.dtype)[place]


def record_of(text: str, spans: Sequence[Span], inherited: bytes | None) -> Record:
    record = to_record(text, spans)
    return record | orjson.loads(inherited) if inherited else record


def _parse(
    model: Path | None, settled: Table | None, texts: Sequence[_Text]
) -> tuple[list[bytes], list[bytes], list[float]]:
    parses = load_parser(model).parse([text for text, _ in texts], settled=settled)
    best = list(parses.best_spans())
    records = [
        compact_json(record_of(text, spans, inherited)) for (text, inherited), spans in zip(texts, best, strict=True)
    ]
    return records, list(map(compact_json, best)), parses.confidence.tolist()
