"""Finds the stored paper of each reference as a night would, but writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from citedb.records import State
from citedb.records.mentions import MentionTable, as_read
from citedb.settings.root import Settings

from .. import stages
from ..batch import Batch
from ..session import Session
from ..workers.pools import LocalWorkers
from .parsing import parse_rows


def match_references(settings: Settings, connection: Connection, texts: Sequence[str]) -> list[dict[str, Any]]:
    """The rows of `citedb parse`, each with a `paper_id` and a `match_confidence`, which are None for a new paper."""
    rows: list[dict[str, Any]] = [
        row | {"paper_id": None, "match_confidence": None} for row in parse_rows(texts, 1, settings.segment.model)
    ]
    read = [row for row in rows if "error" not in row]
    if not read:
        return rows
    batch = Batch(Session(connection.engine, settings, LocalWorkers(settings), Path()), connection)
    batch.mentions = MentionTable.of(row["text"] for row in read)
    # The parsed record carries what a dash or "ibid." takes from the entries before it.
    batch.mentions.inherited[:] = [as_read(row["record"]) for row in read]
    stages.run(batch, first=stages.segment, last=stages.refine)
    assert batch.resolution
    mentions, clusters = batch.resolution.mentions, batch.resolution.paper_of
    counts = mentions.is_stored & (mentions.state == State.CURRENT) & ~mentions.removed
    papers: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for cluster, paper in zip(clusters[counts].tolist(), mentions.paper_id[counts].tolist(), strict=True):
        papers[cluster][paper] += 1
    for row, cluster, confidence in zip(read, clusters.tolist(), mentions.confidence.tolist(), strict=False):
        if cluster in papers:
            row |= {"paper_id": papers[cluster].most_common(1)[0][0], "match_confidence": round(confidence, 4)}
    return rows
