"""Keeps the fields of each entry as its source has them."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, delete, select

from citedb.formats.entry import Original
from citedb.store.bulk import among, insert_rows, storable
from citedb.store.read.originals import unpacked
from citedb.store.schema.core import originals

_o = originals.c


class Packed(NamedTuple):
    format: str
    fields: bytes


def packed(original: Original) -> Packed:
    try:
        data = orjson.dumps(original.fields)
    except orjson.JSONEncodeError:
        data = orjson.dumps([list(map(storable, field)) for field in original.fields])
    return Packed(original.format, zlib.compress(data))


def save_originals(
    connection: Connection, source_id: int, read: Mapping[int, Packed], known: set[int], adding: set[int]
) -> None:
    """`read` is by mention, of which the source has had the `known` before. Like their records, those that are
    `adding` keep the fields that this export does not give."""
    due = dict(read)
    if known:
        query = select(_o.mention_id, _o.format, _o.fields).where(_o.source_id == source_id)
        for mention, format, fields in connection.execute(query.where(among(_o.mention_id, known))):
            new = due.get(mention)
            if new == (format, fields):
                del due[mention]
            elif new and new.format == format and mention in adding:
                due[mention] = packed(Original(format, _completed(unpacked(fields), unpacked(new.fields))))
        stale = (mention for mention in known if mention in due or mention not in read)
        connection.execute(delete(originals).where(_o.source_id == source_id, among(_o.mention_id, stale)))
    insert_rows(connection, originals, _o.keys(), [(mention, source_id, *each) for mention, each in due.items()])


def _completed(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> list[tuple[str, str]]:
    given = {tag for tag, _ in new}
    earlier = dict(old)
    return [(tag, value or earlier.get(tag, "")) for tag, value in new] + [
        field for field in old if field[0] not in given
    ]
