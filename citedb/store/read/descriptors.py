"""A paper's identifiers, keywords, publication types and cited ids: as they are stored, and as they should be."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

import orjson
from sqlalchemy import Connection, Table, exists, func, select, text

from citedb.records import Record, State, family_name
from citedb.records.descriptors import KEYWORD_FIELDS, POOLED_FIELDS, author_keywords, union, without
from citedb.records.identifiers import IDENTIFIER_FIELDS, cited_identifiers, identifiers_of
from citedb.store.bulk import MALFORMED, among, raw_text, storable
from citedb.store.schema.core import (
    all_mentions,
    all_papers,
    cited_ids,
    decisions,
    identifiers,
    paper_keywords,
    paper_redirects,
    publication_types,
)

Rows: TypeAlias = dict[Table, set[tuple[Any, ...]]]

TABLES = identifiers, cited_ids, paper_keywords, publication_types
SAME_ID = (identifiers.c.value == cited_ids.c.value) & (identifiers.c.scheme == cited_ids.c.scheme)

_LONGEST = 500
"""In characters, which PostgreSQL's B-trees take whatever the script."""
_PAPERS_AT_ONCE = 5000
_m, _p = all_mentions.c, all_papers.c


def differences(connection: Connection, paper_ids: Collection[int] | None = None) -> Iterator[tuple[Rows, Rows]]:
    """The rows that are missing and those that are in excess, for some of these papers, or of all, at a time."""
    ids = sorted(connection.scalars(select(_p.id)) if paper_ids is None else paper_ids)
    corrections = _corrections(connection)
    for part in (ids[start : start + _PAPERS_AT_ONCE] for start in range(0, len(ids), _PAPERS_AT_ONCE)):
        due = _due(connection, part, corrections)
        stored = {t: set(map(tuple, connection.execute(select(t).where(among(t.c.paper_id, part))))) for t in TABLES}
        yield {t: due[t] - stored[t] for t in TABLES}, {t: stored[t] - due[t] for t in TABLES}


def misdescribed_papers(connection: Connection) -> set[int]:
    return {row[0] for sides in differences(connection) for side in sides for rows in side.values() for row in rows}


def identifiers_by_scheme(connection: Connection, paper_id: int) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for _, scheme, value in sorted(connection.execute(select(identifiers).where(identifiers.c.paper_id == paper_id))):
        found.setdefault(scheme, []).append(value)
    return found


def count_waiting(connection: Connection) -> int:
    """The references by id whose record is not held."""
    return connection.scalar(select(func.count()).select_from(cited_ids).where(~exists().where(SAME_ID))) or 0


def _due(connection: Connection, ids: list[int], corrections: dict[int, Record]) -> Rows:
    own = defaultdict(list)
    # The last condition is written as in the partial index, which spares reading the citations of a paper.
    mentions = select(_m.paper_id, raw_text(connection, _m.record)).where(among(_m.paper_id, ids))
    for paper, data in connection.execute(
        mentions.where(_m.state == State.CURRENT, ~_m.removed, text("kind <> 'reference'"))
    ):
        own[paper].append(data)
    rows: Rows = {table: set() for table in TABLES}
    shown = select(_p.id, raw_text(connection, _p.record)).where(among(_p.id, ids), ~_p.removed)
    for paper, data in connection.execute(shown).all():
        # A damaged record must not stop an upgrade. `citedb check` reports it.
        with suppress(*MALFORMED):
            record = orjson.loads(data)
            if paper in own or paper in corrections or not IDENTIFIER_FIELDS.isdisjoint(record):
                for table, *values in _descriptors(record, map(orjson.loads, own[paper]), corrections.get(paper, {})):
                    rows[table].add((paper, *(storable(value[:_LONGEST]) for value in values)))
    return rows


def _descriptors(
    canonical: Record, own: Iterable[Record], corrections: Record
) -> Iterator[tuple[Table, *tuple[str, ...]]]:
    """The canonical record can outlast its mentions, so it adds only what references and curators may have given."""
    records = [_as_corrected(record, canonical, corrections) for record in own]
    records.append(without(canonical, POOLED_FIELDS | ({"keyword"} - corrections.keys())))
    yield from ((identifiers, *pair) for record in records for pair in identifiers_of(record))
    yield from ((cited_ids, *pair) for record in records for pair in cited_identifiers(record))
    yield from ((paper_keywords, word, "author") for word in union(map(author_keywords, records)))
    yield from ((paper_keywords, word, "index") for word in union(r.get("index-keywords", []) for r in records))
    yield from ((publication_types, name) for name in union(r.get("publication-types", []) for r in records))


def _as_corrected(record: Record, canonical: Record, corrections: Record) -> Record:
    """Without what a curator has overruled."""
    overruled = {field for field, value in corrections.items() if canonical.get(field) == value}
    if "keyword" in overruled:
        overruled.update(KEYWORD_FIELDS)
    if "author" in overruled:
        families = set(map(family_name, canonical.get("author", ())))
        record["author"] = [name for name in record.get("author", ()) if family_name(name) in families]
    return without(record, overruled - {"author"}) if overruled else record


def _corrections(connection: Connection) -> dict[int, Record]:
    """By paper, as far as ids tell. One that an undo has left without effect is not borne out by the record."""
    d, r = decisions.c, paper_redirects.c
    made = select(d.detail).where(d.action == "correct", d.subject == "paper", d.undone_at.is_(None)).order_by(d.id)
    named = [(i, detail["fields"]) for detail in map(orjson.loads, connection.scalars(made)) for i in detail["ids"]]
    leads = dict(connection.execute(select(r.old_id, r.new_id).where(among(r.old_id, (i for i, _ in named)))).all())
    found: dict[int, Record] = {}
    for i, fields in named:
        found.setdefault(leads.get(i, i), {}).update(fields)
    return found
