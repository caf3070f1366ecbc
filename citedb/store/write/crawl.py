"""The spider's memory. A file is on disk before the row that names it, and each step is one transaction."""

import hashlib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, Engine, Table, delete, func, insert, select, update

from citedb.errors import CitedbError
from citedb.spider.memory import Harvest, Kind, Link, Page, RecordVersion, Role
from citedb.store.bulk import among, insert_rows
from citedb.store.files import keep, kept_path
from citedb.store.schema.crawl import crawl_harvests, crawl_pages, crawl_records, crawl_replies


def fetched_files(connection: Connection) -> list[tuple[str, str]]:
    """Address and hash of every URL to ingest, by URL; then each endpoint's OAI-PMH replies, oldest first."""
    # Sorted here, as the databases collate differently.
    pages = sorted(connection.execute(select(crawl_pages.c.url, crawl_pages.c.sha256).where(crawl_pages.c.ingest)))
    replies = sorted(connection.execute(select(crawl_replies)))
    return [*pages, *((f"{endpoint}#reply-{position}", sha256) for endpoint, position, sha256 in replies)]


def withdrawn(connection: Connection) -> list[str]:
    """The OAI identifiers that a repository has marked deleted, and that no repository offers now."""
    identifiers = select(crawl_records.c.identifier)
    deleted = set(connection.scalars(identifiers.where(crawl_records.c.deleted)))
    offered = identifiers.where(~crawl_records.c.deleted, among(crawl_records.c.identifier, deleted))
    return sorted(deleted.difference(connection.scalars(offered))) if deleted else []


@dataclass
class StoredMemory:
    engine: Engine
    folder: Path

    def recall(self, url: str) -> Page | None:
        """A page whose file has gone from the folder counts as unknown, so that it is fetched again."""
        with self.engine.connect() as connection:
            row = connection.execute(select(crawl_pages).where(crawl_pages.c.url == url)).first()
        if row is None or (row.sha256 and not kept_path(self.folder, row.sha256).exists()):
            return None
        links = tuple(Link(target, Role(role), lastmod) for target, role, lastmod in orjson.loads(row.links))
        return Page(**{**row._asdict(), "kind": Kind(row.kind), "links": links})

    def remember(self, page: Page, content: bytes | None = None) -> Page:
        if content is not None:
            page = replace(page, sha256=self._keep(content))
        row = {field.name: getattr(page, field.name) for field in fields(page)}
        links = orjson.dumps(page.links, default=tuple).decode()
        with self.engine.begin() as connection:
            _put(connection, crawl_pages, row | {"kind": page.kind.value, "links": links})
        return page

    def finish(self, urls: list[str]) -> None:
        with self.engine.begin() as connection:
            visited = update(crawl_pages).where(crawl_pages.c.unfinished, among(crawl_pages.c.url, urls))
            connection.execute(visited.values(unfinished=False))

    def recall_harvest(self, url: str) -> Harvest:
        with self.engine.connect() as connection:
            row = connection.execute(select(crawl_harvests).where(crawl_harvests.c.url == url)).first()
        return Harvest(*row) if row else Harvest(url)

    def remember_harvest(self, harvest: Harvest, endpoint: str, records: list[RecordVersion], reply: bytes) -> bool:
        with self.engine.begin() as connection:
            changed = _update_records(connection, endpoint, records)
            if any(not record.deleted for record in changed):
                last = select(func.max(crawl_replies.c.position)).where(crawl_replies.c.endpoint == endpoint)
                position = 1 + (connection.scalar(last) or 0)
                connection.execute(insert(crawl_replies).values((endpoint, position, self._keep(reply))))
            _put(connection, crawl_harvests, harvest._asdict())
        return bool(changed)

    def _keep(self, content: bytes) -> str:
        try:
            return keep(self.folder, content).name
        except OSError as error:
            raise CitedbError(f"{self.folder}: a fetched file cannot be saved: {error.strerror}") from error


def _put(connection: Connection, table: Table, row: dict[str, Any]) -> None:
    if not connection.execute(update(table).where(table.c.url == row["url"]), row).rowcount:
        connection.execute(insert(table), row)


def _update_records(connection: Connection, endpoint: str, records: list[RecordVersion]) -> list[RecordVersion]:
    """Returns those that are new or differ from the stored version."""
    latest = {hashlib.sha256(f"{endpoint} {record.identifier}".encode()).hexdigest(): record for record in records}
    stored = select(crawl_records.c.key, crawl_records.c.digest).where(among(crawl_records.c.key, latest))
    digests = {row.key: row.digest for row in connection.execute(stored)}
    changed = {key: record for key, record in latest.items() if digests.get(key) != record.digest}
    connection.execute(delete(crawl_records).where(among(crawl_records.c.key, changed)))
    rows = ((key, *record) for key, record in changed.items())
    insert_rows(connection, crawl_records, ("key", *RecordVersion._fields), rows)
    return list(changed.values())
