"""Stored JSON that the stages could not work with."""

from collections.abc import Iterator

import orjson
from sqlalchemy import Connection, Table, select

from citedb.formats.csl import DATE_FIELDS, LIST_FIELDS, NAME_FIELDS, TEXT_FIELDS
from citedb.records import Record, full_name, year_of
from citedb.store.bulk import MALFORMED, AnyRow, Query, raw_text
from citedb.store.read.paper_columns import SHOWN_COLUMNS, shown_fields
from citedb.store.schema.core import all_mentions, all_papers, decisions, holdings, overruled_clusters

_TYPES: dict[str, type] = {"custom": dict, "funder": list, "times-cited": int} | dict.fromkeys(TEXT_FIELDS, str)
_TYPES |= dict.fromkeys(NAME_FIELDS | LIST_FIELDS, list) | dict.fromkeys(DATE_FIELDS, dict)
_m = all_mentions.c


def damaged_mentions(connection: Connection) -> tuple[set[int], set[int]]:
    """Those whose parse is damaged, and those of which something is that only their file can give again."""
    parses, readings = set(), set()
    query = select(
        _m.id, _m.kind, _m.text, *(raw_text(connection, _m[name]) for name in ("spans", "record", "inherited"))
    )
    for i, kind, text, spans, data, inherited in _streamed(connection, query):
        record = _record(data)
        if spans is not None and (record is None or not _fit(spans, text or "")):
            parses.add(i)
        is_lost = spans is None and (record is None or (not record and kind == "reference"))
        if is_lost or (inherited is not None and _record(inherited) is None):
            readings.add(i)
    return parses, readings


def damaged_papers(connection: Connection) -> set[int]:
    """Also those whose columns say something else than their record, and the clusters that decisions have put by."""

    def rows(table: Table, *columns: str) -> Iterator[AnyRow]:
        return _streamed(
            connection, select(table.c.id, raw_text(connection, table.c.record), *map(table.c.get, columns))
        )

    papers = rows(all_papers, *SHOWN_COLUMNS)
    found = {row[0] for row in papers if (record := _record(row[1])) is None or shown_fields(record) != row[2:]}
    return found | {i for i, data in rows(overruled_clusters) if _record(data) is None}


def damaged_decisions(connection: Connection) -> list[int]:
    rows = connection.execute(select(decisions.c.id, raw_text(connection, decisions.c.detail)))
    return [i for i, detail in rows if not _record(detail)]


def entries_of(connection: Connection, document_id: int) -> list[AnyRow]:
    """The id of each mention; the digest of the entry that it is or is cited by; and what was read, oldest first."""
    is_entry = holdings.c.mention_id.in_((_m.id, _m.citing_mention_id)) & (holdings.c.document_id == document_id)
    digest = select(holdings.c.digest).where(is_entry).limit(1).scalar_subquery()
    read = _m.kind, _m.text, _m.spans.is_not(None), raw_text(connection, _m.record), raw_text(connection, _m.inherited)
    query = select(_m.id, digest, _m.external_id, *read).where(_m.document_id == document_id)
    return list(connection.execute(query.order_by(_m.state, _m.id)))


def _streamed(connection: Connection, query: Query) -> Iterator[AnyRow]:
    for rows in connection.execute(query.execution_options(yield_per=5000)).partitions():
        yield from rows


def _record(data: bytes | str) -> Record | None:
    try:
        record: Record = orjson.loads(data)
        for name, value in record.items():
            if not isinstance(value, _TYPES.get(name, object)):
                return None
        year_of(record)
        for name in (*record.get("author", ()), *record.get("editor", ())):
            full_name(name)
    except MALFORMED:
        return None
    return record


def _fit(spans: bytes | str, text: str) -> bool:
    try:
        found, length = orjson.loads(spans), len(text)
        return isinstance(found, list) and all(0 <= start <= end <= length and label for start, end, label in found)
    except MALFORMED:
        return False
