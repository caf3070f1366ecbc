"""Where a database is, from a path or URL as users give it."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from citedb.errors import UsageError

_URL = re.compile(r"[\w+]+://")


def url_of(db: str | Path) -> URL:
    if not _URL.match(str(db)):
        return URL.create("sqlite", database=str(Path(db).expanduser().resolve()))
    try:
        url = make_url(str(db))
    except (ArgumentError, ValueError):
        # The text may hold a password, so it is not repeated.
        raise UsageError("the database URL is malformed; write postgresql://user:password@host:port/name") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        if "@" in f"{url.host}{url.database}" or ":" in (url.database or ""):
            raise UsageError("the database URL is malformed; in a password, write @ as %40 and / as %2F")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise UsageError(f"{url.get_backend_name()} databases are not supported; use a SQLite file or PostgreSQL")
    if url.database in (None, "", ":memory:"):
        raise UsageError("a SQLite URL must name a file")
    return url_of(Path(url.database or ""))


def sqlite_path(db: str | Path) -> Path | None:
    url = url_of(db)
    return Path(url.database or "") if url.drivername == "sqlite" else None


def shown(db: str | Path) -> str:
    """The address without a password, which a URL can also carry in its query."""
    url = url_of(db)
    if url.drivername == "sqlite":
        return str(db)
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
