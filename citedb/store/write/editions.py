"""Telling an edited bibliography from a new file at the same path, and finding the entries that it kept."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import orjson
from rapidfuzz import fuzz, process
from sqlalchemy import Connection, select

from citedb.records import family_name, year_of
from citedb.store.bulk import storable
from citedb.store.schema.core import State, all_mentions, documents, lists
from citedb.store.write.incoming import Sighting

_NUMBERING = re.compile(r"\s*(?:\[\d{1,7}\]|\(\d{1,3}\)|\d{1,7}[.)]\s)\s*")
_ALIKE = 92
_SAMPLED = 100


class StoredEntry(NamedTuple):
    id: int
    paper_id: int
    state: int
    citing_mention_id: int | None
    list_id: int | None
    sighting: Sighting


def stored_entries(connection: Connection, document_id: int) -> list[StoredEntry]:
    """The mentions of a document and its earlier versions, current ones first."""
    m = all_mentions.c
    versions = select(documents.c.id).where(
        (documents.c.id == document_id) | (documents.c.superseded_by == document_id)
    )
    query = select(all_mentions, lists.c.name).outerjoin(lists, lists.c.id == m.list_id)
    return [
        StoredEntry(
            row.id,
            row.paper_id,
            row.state,
            row.citing_mention_id,
            row.list_id,
            Sighting(
                row.kind,
                row.text,
                row.record if row.spans is None else None,
                row.inherited,
                row.external_id,
                row.name,
                row.citing_mention_id is not None,
            ),
        )
        for row in connection.execute(query.where(m.document_id.in_(versions)).order_by(m.state, m.id))
    ]


def is_edit(stored: Sequence[StoredEntry], sightings: Sequence[Sighting]) -> bool:
    """True if most entries are the stored ones, perhaps retouched, or if all of the stored ones are there."""
    old = Counter(_gist(e.sighting) for e in stored if e.state == State.CURRENT and not e.sighting.is_cited)
    new = Counter(_gist(sighting) for sighting in sightings if not sighting.is_cited)
    dropped, added = list(old - new), list((new - old).elements())
    if not dropped:
        return bool(old)
    shared = new.total() - len(added)
    if 2 * shared > new.total() or not added:
        return shared > 0
    sample = added[:: 1 + len(added) // _SAMPLED]
    alike = sum(
        process.extractOne(gist, dropped, scorer=fuzz.ratio, score_cutoff=_ALIKE) is not None for gist in sample
    )
    return 2 * (shared + min(len(dropped), len(added) * alike / len(sample))) > new.total()


def match_entries(stored: Sequence[StoredEntry], sightings: Sequence[Sighting]) -> list[StoredEntry | None]:
    """For each sighting, the stored mention that says the same, if any."""
    pool: defaultdict[Hashable, deque[StoredEntry]] = defaultdict(deque)
    for entry in stored:
        pool[_content(entry.sighting)].append(entry)
    return [same.popleft() if (same := pool.get(_content(sighting))) else None for sighting in sightings]


def _unnumbered(text: str | None) -> str:
    """One entry put into a numbered list changes the numbers of all that follow."""
    text = storable(text) or ""
    return text[number.end() :] if (number := _NUMBERING.match(text)) else text


def _content(sighting: Sighting) -> Hashable:
    records = (data.decode() if isinstance(data, bytes) else data for data in (sighting.record, sighting.inherited))
    names = storable(sighting.external_id), storable(sighting.source)
    return sighting.kind, sighting.is_cited, _unnumbered(sighting.text), *names, *records


def _gist(sighting: Sighting) -> str:
    """What identifies an entry, without the fields that differ between two exports of it."""
    if sighting.record is None:
        return " ".join(_unnumbered(sighting.text).split())
    record = orjson.loads(sighting.record)
    first_author = family_name(record["author"][0]) if record.get("author") else None
    parts = first_author, record.get("title"), year_of(record), record.get("volume"), record.get("page")
    return " ".join(str(part) for part in parts if part)
