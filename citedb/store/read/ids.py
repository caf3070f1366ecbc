"""Ids as users write them: 12 is a paper, m12 a mention and d12 a document."""

import os
import re
from typing import Literal, NamedTuple

import orjson
from sqlalchemy import Connection, exists, select

from citedb.errors import UsageError
from citedb.records import State
from citedb.records.display import mention_text
from citedb.records.text import uri_of
from citedb.store.bulk import storable
from citedb.store.schema.core import all_mentions, all_papers, documents, locations, overruled_clusters, paper_redirects

_ID = re.compile(r"([pmd]?)([0-9]{1,18})", re.IGNORECASE)
_LONGEST_LABEL = 80
_HASH = re.compile("[0-9a-f]{8,64}")


class NotFoundError(UsageError):
    pass


class Target(NamedTuple):
    kind: Literal["paper", "mention", "document"]
    id: int
    paper_id: int | None

    @property
    def name(self) -> str:
        return f"{'' if self.kind == 'paper' else self.kind[0]}{self.id}"

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class Label(NamedTuple):
    text: str
    is_hidden: bool


def is_id(text: str) -> bool:
    return _ID.fullmatch(text.strip()) is not None


def find(connection: Connection, name: str | int) -> Target:
    """Follows redirects. A document may also be named by its path, its URL or the start of its SHA-256."""
    match = _ID.fullmatch(str(name).strip())
    if match is None or match[1] in ("d", "D"):
        return find_documents(connection, str(name))[-1]
    number = int(match[2])
    if match[1] in ("m", "M"):
        paper = connection.scalar(select(all_mentions.c.paper_id).where(all_mentions.c.id == number))
        if paper is None:
            raise NotFoundError(f"there is no mention m{number}")
        return Target("mention", number, paper)
    paper = current_id(connection, number)
    if paper is None:
        raise NotFoundError(f"there is no paper {number}")
    return Target("paper", paper, paper)


def label_of(connection: Connection, target: Target) -> Label:
    """Its title, its text or the name of its file, and whether it is left out."""
    table = {"paper": all_papers, "mention": all_mentions, "document": documents}[target.kind]
    row = connection.execute(
        select(table).where(table.c.id == (target.paper_id if table is all_papers else target.id))
    ).one()
    if target.kind == "document":
        return Label(row.uri.rstrip("/").rpartition("/")[2], row.removed)
    record, is_hidden = orjson.loads(row.record), row.removed
    if target.kind == "mention":
        is_hidden |= row.state == State.REPLACED or label_of(connection, find(connection, row.paper_id)).is_hidden
        text = mention_text({"kind": row.kind, "spans": row.spans, "text": row.text, "record": record})
    else:
        # An id that a decision has merged away still has the record of its cluster.
        own = select(overruled_clusters.c.record).where(overruled_clusters.c.id == target.id)
        record = orjson.loads((target.id != row.id and connection.scalar(own)) or row.record)
        text = record.get("title") or mention_text({"spans": None, "record": record})
    return Label(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1].rstrip()}…", is_hidden)


def current_id(connection: Connection, paper_id: int) -> int | None:
    redirect = select(paper_redirects.c.new_id).where(paper_redirects.c.old_id == paper_id)
    return (
        paper_id
        if connection.scalar(select(exists().where(all_papers.c.id == paper_id)))
        else connection.scalar(redirect)
    )


def find_documents(connection: Connection, name: str) -> list[Target]:
    """Several documents can have had one path. The one that is there now comes last."""
    d = documents.c
    hashes: list[str] = []
    if match := _ID.fullmatch(name.strip()):
        condition = d.id == int(match[2])
    else:
        uris = [storable(uri_of(path)) for path in (name, os.path.abspath(name))]  # noqa: PTH100
        hashes += connection.scalars(select(locations.c.sha256).where(locations.c.uri.in_(uris)))
        condition = d.uri.in_(uris) | (d.sha256.in_(hashes) & (d.status != "failed"))
        if _HASH.fullmatch(name):
            condition |= d.sha256.between(name, name.ljust(64, "f"))
    is_there = d.sha256.is_not(None) & d.sha256.in_(hashes)
    query = select(d.id, d.paper_id).where(condition).order_by(d.status != "superseded", is_there, d.id)
    found = [Target("document", *row) for row in connection.execute(query)]
    if not found:
        raise NotFoundError(f"{name}: there is no such paper (as in 12), mention (m12) or document (d12, or a path)")
    return found
