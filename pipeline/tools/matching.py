"""Finds the stored paper of each reference as an increment would, but writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from citedb.coref.batch import index_keys, join, prepare
from citedb.coref.restored import restore
from citedb.records import Mention
from citedb.refine.resolve import resolve
from citedb.settings.root import Settings
from citedb.store.canopy_index import neighbours
from citedb.store.read.members import exemplars

from ..stages import as_parsed
from .parsing import parse_rows


def match_references(settings: Settings, connection: Connection, texts: Sequence[str]) -> list[dict[str, Any]]:
    """The rows of `citedb parse`, each with a `paper_id` and a `match_confidence`, which are None for a new paper."""
    rows = [row | {"paper_id": None, "match_confidence": None} for row in parse_rows(texts, 1, settings.segment.model)]
    read = [row for row in rows if "error" not in row]
    if not read:
        return rows
    # The parsed record carries what a dash or "ibid." takes from the entries before it.
    batch = prepare([Mention("reference", row["text"], None, row["record"]) for row in read], settings)
    nearby = [m for m in exemplars(connection, neighbours(connection, *index_keys(batch), known=set())) if m.counts]
    if not nearby:
        return rows
    resolution = resolve(join(batch, restore(as_parsed(nearby))), settings)
    stored: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for member, cluster in zip(nearby, resolution.paper_of[len(read) :].tolist(), strict=True):
        stored[cluster][member.paper_id] += 1
    for row, cluster, confidence in zip(
        read, resolution.paper_of.tolist(), resolution.mention_confidence, strict=False
    ):
        if cluster in stored:
            row |= {"paper_id": stored[cluster].most_common(1)[0][0], "match_confidence": round(float(confidence), 4)}
    return rows
