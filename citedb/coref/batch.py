"""Mentions made ready for coreference: segmented, profiled, and with identical ones stored once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from citedb.coref.canopies import Indexes
from citedb.coref.keys import keys_of
from citedb.coref.profiles import Profiles, joined, profiles_of
from citedb.records import Kind, Mapper, Mention, Record, Span
from citedb.records.from_spans import to_record
from citedb.segment.lexicon import Table
from citedb.segment.parser import load_parser
from citedb.settings.root import Settings

_CHUNK = 2000


@dataclass(slots=True)
class Batch:
    """Every field but `row_of` has a row for each distinct mention. Records and spans are JSON."""

    row_of: Indexes
    kinds: list[Kind]
    texts: list[str | None]
    inherited: list[Record | None]
    records: list[bytes]
    spans: list[bytes | None]
    confidence: NDArray[np.float64]
    """That the parse is right; 1 for a mention that came with a record."""
    digests: Indexes
    """A hash of the mention as it was given, which orders mentions whatever order they came in."""
    profiles: Profiles

    def __len__(self) -> int:
        return len(self.row_of)


_Columns = tuple[list[bytes], list[bytes | None], NDArray[np.float64], Indexes, Profiles]


def prepare(
    mentions: Sequence[Mention], settings: Settings, mapper: Mapper = map, settled: Table | None = None
) -> Batch:
    row_of, distinct = _distinct(mentions)
    tasks = (distinct[start : start + _CHUNK] for start in range(0, max(len(distinct), 1), _CHUNK))
    records, spans, confidence, digests, profiles = zip(
        *mapper(partial(_prepare, settings.segment.model, settled), tasks), strict=True
    )
    return Batch(
        row_of,
        [mention.kind for mention in distinct],
        [mention.text for mention in distinct],
        [mention.inherited for mention in distinct],
        list(chain(*records)),
        list(chain(*spans)),
        np.concatenate(confidence),
        np.concatenate(digests),
        joined(profiles),
    )


def join(first: Batch, second: Batch) -> Batch:
    return Batch(
        np.concatenate([first.row_of, second.row_of + len(first.records)]),
        first.kinds + second.kinds,
        first.texts + second.texts,
        first.inherited + second.inherited,
        first.records + second.records,
        first.spans + second.spans,
        np.concatenate([first.confidence, second.confidence]),
        np.concatenate([first.digests, second.digests]),
        joined([first.profiles, second.profiles]),
    )


def index_keys(batch: Batch) -> tuple[Indexes, Indexes]:
    """Mentions and their canopy keys, side by side."""
    keys = keys_of(batch.profiles, batch.row_of)
    present = keys != 0
    return np.repeat(np.arange(len(keys)), present.sum(axis=1)), keys[present]


def record_of(text: str, spans: Sequence[Span], inherited: Record | None) -> Record:
    record = to_record(text, spans)
    return record | inherited if inherited else record


def without_marker(text: str | None, spans: Sequence[Span] | None) -> str | None:
    """A reference's number in its list says nothing of the paper."""
    return text[spans[0][1] :] if text and spans and spans[0][2] == "marker" else text


def compact_json(value: object) -> bytes:
    """orjson's own result keeps the kilobytes of its buffer."""
    return bytes(memoryview(orjson.dumps(value)))


def _distinct(mentions: Sequence[Mention]) -> tuple[Indexes, list[Mention]]:
    rows: dict[str, int] = {}
    distinct: list[Mention] = []

    def numbered() -> Iterator[int]:
        for mention in mentions:
            kind, text, record, inherited = mention
            is_plain = kind == "reference" and record is None and not inherited
            row = rows.setdefault(text or "", len(distinct)) if is_plain else len(distinct)
            if row == len(distinct):
                distinct.append(mention)
            yield row

    return np.fromiter(numbered(), np.int64, len(mentions)), distinct


def _prepare(parser: Path | None, settled: Table | None, mentions: Sequence[Mention]) -> _Columns:
    records = [(mention.record or {}) | (mention.inherited or {}) for mention in mentions]
    texts = [mention.text if mention.kind == "reference" else None for mention in mentions]
    spans: list[bytes | None] = [None] * len(mentions)
    confidence = np.ones(len(mentions))
    if unparsed := [row for row, mention in enumerate(mentions) if mention.record is None]:
        parses = load_parser(parser).parse([mentions[row].text or "" for row in unparsed], settled=settled)
        confidence[unparsed] = parses.confidence
        for row, text, best in zip(unparsed, parses.texts, parses.best_spans(), strict=True):
            records[row], spans[row] = record_of(text, best, mentions[row].inherited), compact_json(best)
            texts[row] = without_marker(text, best)
    digests = np.frombuffer(b"".join(map(digest_of, mentions)), "<i8")
    return list(map(compact_json, records)), spans, confidence, digests, profiles_of(records, texts)


def digest_of(mention: Mention) -> bytes:
    kind, text, record, inherited = mention
    return blake2b(
        orjson.dumps((kind, text, record, inherited or None), option=orjson.OPT_SORT_KEYS), digest_size=8
    ).digest()
