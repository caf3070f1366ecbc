"""The block stage: each mention's words by field, and the canopy keys through which like mentions find each other."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import orjson

from citedb.coref.designations import designations_of
from citedb.coref.keys import keys_of
from citedb.coref.profiles import Profiles, joined, profiles_of, sort_of
from citedb.crf.arrays import Ids, Indexes
from citedb.records import Mapper, Span
from citedb.records.descriptors import POOLED_FIELDS, without
from citedb.records.mentions import MentionTable, as_read

_CHUNK = 4000
_DESCRIBED = "kind", "text", "record", "spans", "inherited"


class Blocked(NamedTuple):
    """A row of each part for each mention."""

    mentions: MentionTable
    profiles: Profiles
    digests: Indexes
    """A hash of the mention as it was read, less the pooled fields. It orders mentions whatever order they came in."""
    designations: Ids

    def keys(self, rows: Indexes) -> tuple[Indexes, Indexes]:
        """Places in `rows` and their canopy keys, side by side."""
        keys = keys_of(self.profiles, rows)
        present = keys != 0
        keys = keys[present]
        return np.repeat(np.arange(len(rows)), present.sum(axis=1)), keys

    def beside(self, other: "Blocked") -> "Blocked":
        mentions = MentionTable.joined([self.mentions, other.mentions])
        digests = np.append(self.digests, other.digests)
        designations = np.vstack([self.designations, other.designations])
        return Blocked(mentions, joined([self.profiles, other.profiles]), digests, designations)


def block(mentions: MentionTable, mapper: Mapper = map) -> Blocked:
    starts = range(0, max(len(mentions), 1), _CHUNK)
    chunks = (list(mentions[start : start + _CHUNK].rows(*_DESCRIBED)) for start in starts)
    profiles, digests, designations = zip(*mapper(_describe, chunks), strict=True)
    return Blocked(mentions, joined(profiles), np.concatenate(digests), np.concatenate(designations))


def without_marker(text: str | None, spans: Sequence[Span] | None) -> str | None:
    """A reference's number in its list says nothing of the paper."""
    return text[spans[0][1] :] if text and spans and spans[0][2] == "marker" else text


def _describe(
    rows: Sequence[tuple[str, str | None, bytes, bytes | None, bytes | None]],
) -> tuple[Profiles, Indexes, Ids]:
    records, texts, sorts, digests = [], [], [], []
    for kind, text, record, spans, inherited in rows:
        records.append(orjson.loads(record))
        if spans and b'"marker"' in spans:
            texts.append(without_marker(text, orjson.loads(spans)))
        else:
            texts.append(text if kind == "reference" else None)
        sorts.append(sort_of(kind, text, records[-1], spans is not None))
        is_pooled = not spans and not POOLED_FIELDS.isdisjoint(records[-1])
        content = as_read(without(records[-1], POOLED_FIELDS)) if is_pooled else record
        read = kind, text, None if spans else orjson.Fragment(content), inherited and orjson.Fragment(inherited)
        digests.append(blake2b(orjson.dumps(read), digest_size=8).digest())
    designations = designations_of(records, [kind for kind, *_ in rows])
    return profiles_of(records, texts, sorts), np.frombuffer(b"".join(digests), "<i8"), designations
