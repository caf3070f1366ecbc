"""A batch from mentions whose parses are known, which spares the parser and keeps what refinement mended."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson

from citedb.coref.batch import Batch, digest_of, without_marker
from citedb.coref.canopies import Indexes
from citedb.coref.profiles import Profiles, joined, profiles_of
from citedb.records import Kind, Mapper, Mention

_CHUNK = 4000


class Parsed(NamedTuple):
    """Records and spans are JSON. With no spans, the record is what was read."""

    kind: Kind
    text: str | None
    inherited: bytes | str | None
    record: bytes
    spans: bytes | None
    confidence: float


def restore(mentions: Sequence[Parsed], mapper: Mapper = map) -> Batch:
    tasks = (mentions[start : start + _CHUNK] for start in range(0, len(mentions), _CHUNK))
    digests, profiles = zip(*mapper(_describe, tasks), strict=True)
    return Batch(
        np.arange(len(mentions)),
        [mention.kind for mention in mentions],
        [mention.text for mention in mentions],
        [orjson.loads(mention.inherited) if mention.inherited else None for mention in mentions],
        [mention.record for mention in mentions],
        [mention.spans for mention in mentions],
        np.array([mention.confidence for mention in mentions]),
        np.fromiter(chain(*digests), np.int64),
        joined(profiles),
    )


def _describe(mentions: Sequence[Parsed]) -> tuple[Indexes, Profiles]:
    records, texts, digests = [], [], []
    for kind, text, inherited, data, spans, _ in mentions:
        records.append(record := orjson.loads(data))
        texts.append(without_marker(text, orjson.loads(spans)) if spans else text if kind == "reference" else None)
        digests.append(digest_of(Mention(kind, text, None if spans else record, orjson.loads(inherited or "null"))))
    return np.frombuffer(b"".join(digests), "<i8"), profiles_of(records, texts)
