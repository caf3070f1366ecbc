"""Creating and upgrading a database with Alembic, which is imported only when there is something to do."""

import sqlite3
import threading
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect

from citedb.errors import CitedbError

VERSION_TABLE = "citedb_version"
MIGRATING = threading.RLock()
"""Alembic keeps the connection in a global, so one thread migrates at a time, whatever the database."""


def revisions() -> list[str]:
    names = (entry.name for entry in files("citedb.migrations.versions").iterdir())
    return sorted(name.partition("_")[0] for name in names if name[0].isdigit())


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()


def is_current(connection: Connection, name: str, create: bool) -> bool:
    """False if a migration is due. Raises if this release cannot use the database."""
    revision = stored_revision(connection)
    if revision is None:
        # A PostgreSQL database is often shared, but a SQLite file with other tables is a mistyped path.
        if connection.dialect.name == "sqlite" and inspect(connection).get_table_names():
            raise CitedbError(f"{name}: this is not a citedb database")
        if not create:
            raise CitedbError(f"{name}: nothing has been ingested into this database")
    elif revision not in revisions():
        raise CitedbError(f"{name}: this database was written by a newer citedb (format {revision}); upgrade citedb")
    return revision == revisions()[-1]


def migrate(engine: Engine, sqlite_file: Path | None, target: str = "head") -> None:
    """All revisions apply in one transaction."""
    with MIGRATING:
        _migrate(engine, sqlite_file, target)


def _migrate(engine: Engine, sqlite_file: Path | None, target: str) -> None:
    from alembic import command
    from alembic.config import Config

    with engine.connect() as connection:
        revision = stored_revision(connection)
    if sqlite_file:
        if revision:
            _back_up(sqlite_file, Path(f"{sqlite_file}.backup-{revision}"))
        with closing(engine.raw_connection()) as driver:
            # Rows with a record are long. The size of a page can be set only on a new file.
            driver.cursor().execute("PRAGMA page_size = 16384")
            driver.cursor().execute("PRAGMA journal_mode = WAL")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("citedb.migrations")).replace("%", "%%"))
        command.upgrade(config, target)


def _back_up(source: Path, backup: Path) -> None:
    partial = Path(f"{backup}.partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(partial)) as copy:
        original.backup(copy)
    partial.replace(backup)
