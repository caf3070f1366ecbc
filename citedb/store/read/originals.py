"""The fields of imported entries as their files have them."""

import zlib
from collections.abc import Iterable

import orjson
from sqlalchemy import Connection, select

from citedb.formats.entry import Original
from citedb.records import State
from citedb.store.bulk import among
from citedb.store.schema.core import all_mentions, documents, holdings, originals

_o, _h, _m = originals.c, holdings.c, all_mentions.c


def originals_of(connection: Connection, paper_ids: Iterable[int], format: str) -> dict[int, list[Original]]:
    """Those of each paper that has any in this format: the fullest first, and of equally full ones the latest."""
    query = (
        select(_m.paper_id, _o.fields)
        .join_from(all_mentions, originals, _o.mention_id == _m.id)
        .join(holdings, (_h.source_id == _o.source_id) & (_h.mention_id == _o.mention_id))
        .join(documents, documents.c.id == _h.document_id)
        .where(among(_m.paper_id, paper_ids), _o.format == format)
        .where(_m.state == State.CURRENT, ~_m.removed, ~documents.c.removed)
        .order_by(_h.document_id.desc(), _m.id)
    )
    found: dict[int, list[Original]] = {}
    for paper, fields in dict.fromkeys(connection.execute(query)):
        found.setdefault(paper, []).append(Original(format, unpacked(fields)))
    return {paper: sorted(own, key=_fullness, reverse=True) for paper, own in found.items()}


def unpacked(fields: bytes) -> list[tuple[str, str]]:
    return [(tag, value) for tag, value in orjson.loads(zlib.decompress(fields))]


def _fullness(original: Original) -> int:
    return len({tag for tag, value in original.fields if value})
