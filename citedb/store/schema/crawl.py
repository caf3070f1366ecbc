"""The tables in which the spider remembers its progress."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from citedb.store.schema.core import metadata

crawl_pages = Table(
    "crawl_pages",
    metadata,
    Column("url", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("sha256", Text),
    Column("ingest", Boolean, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("lastmod", Text, nullable=False),
    Column("checked_on", Text, nullable=False),
    Column("unfinished", Boolean, nullable=False),
    Column("links", Text, nullable=False),
)

crawl_harvests = Table(
    "crawl_harvests",
    metadata,
    Column("url", Text, primary_key=True),
    Column("since", Text),
    Column("began", Text),
    Column("token", Text),
)

crawl_replies = Table(
    "crawl_replies",
    metadata,
    Column("endpoint", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("sha256", Text, nullable=False),
)

# The key is a hash of the endpoint and the identifier, which may be too long for an index.
crawl_records = Table(
    "crawl_records",
    metadata,
    Column("key", Text, primary_key=True),
    Column("identifier", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("deleted", Boolean, nullable=False),
)
