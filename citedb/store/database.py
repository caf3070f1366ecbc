"""Opening a database: any number of readers beside one writer."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, StaticPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from citedb.errors import CitedbError
from citedb.store.address import shown, sqlite_path, url_of
from citedb.store.schema.migrate import MIGRATING, is_current, migrate

_LOCK_WAIT_SECONDS = 2
_SQLITE_WAIT_SECONDS = 30
_ADVISORY_LOCK = int.from_bytes(b"citedb")
_LOCK_NOT_AVAILABLE = "55P03"
_DRIVERS = ("sqlite3", "psycopg")
_NOTICE_A_LOST_CLIENT = "SET client_connection_check_interval = '500ms'"
"""Otherwise the server notices that a killed writer is gone only when its statement ends."""

_turns: dict[URL, AbstractContextManager[Any]] = {}


class BusyError(CitedbError):
    def __init__(self, db: str | Path) -> None:
        super().__init__(f"{shown(db)}: another citedb run is writing to this database; try again when it has ended")


@contextmanager
def reading(db: str | Path) -> Iterator[Connection]:
    """A read-only connection that sees one consistent state, whatever a writer does meanwhile."""
    with read_engine(db).connect() as connection, _explained(db):
        yield connection


def read_engine(db: str | Path) -> Engine:
    """For a server, which reads many times and from several threads. Each connection is as in `reading`."""
    _require(db)
    with _explained(db):
        engine = _engine(db, read_only=True)
        if not _is_current(db, engine):
            try:
                with writing(db):
                    pass
            except BusyError:
                with MIGRATING:  # Another thread may be at the same task.
                    if not _is_current(db, engine):
                        raise
    event.listen(engine, "engine_connect", partial(_notice_killed_runs, sqlite_path(db)))
    return engine


def turn_to_write(db: str | Path) -> AbstractContextManager[Any]:
    """The threads of one process queue here, where `writing` would refuse all but the first."""
    return _turns.setdefault(url_of(db), threading.RLock())


@contextmanager
def writing(db: str | Path, create: bool = True) -> Iterator[Engine]:
    """The one writer's engine, on a database that has been created or migrated. It holds a single connection."""
    if not create:
        _require(db)
    with _explained(db):
        engine = _engine(db, read_only=False)
        try:
            with _write_lock(db, engine):
                if not _is_current(db, engine, create):
                    migrate(engine, sqlite_path(db))
                # A reader may be marking a killed run. SQLite waits for that only at the start of a transaction.
                engine.update_execution_options(begin="BEGIN IMMEDIATE")
                yield engine
        finally:
            engine.dispose()


def _is_current(db: str | Path, engine: Engine, create: bool = False) -> bool:
    with engine.connect() as connection:
        return is_current(connection, shown(db), create)


def _require(db: str | Path) -> None:
    path = sqlite_path(db)
    if path and not path.is_file():
        raise CitedbError(
            f"{db}: there is no such database", "make one with `citedb ingest`, or name another with --db"
        )


@contextmanager
def _explained(db: str | Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Bulk loads go to the driver directly, so its errors do not always arrive wrapped.
        cause = error.orig if isinstance(error, DBAPIError) else error
        if not type(cause).__module__.startswith(_DRIVERS):
            raise
        raise CitedbError(f"{shown(db)}: {str(cause).strip()}") from error


def _engine(db: str | Path, read_only: bool) -> Engine:
    pool = NullPool if read_only else StaticPool
    if path := sqlite_path(db):
        engine = create_engine("sqlite://", creator=lambda: _connect_sqlite(path, read_only), poolclass=pool)
        # The driver would begin only before a write, which leaves reads and schema changes outside the transaction.
        event.listen(
            engine, "begin", lambda link: link.exec_driver_sql(link.get_execution_options().get("begin", "BEGIN"))
        )
        return engine
    options: dict[str, Any] = {"postgresql_readonly": True, "isolation_level": "REPEATABLE READ"} if read_only else {}
    try:
        return create_engine(
            url_of(db), poolclass=pool, execution_options=options, connect_args={"client_encoding": "utf8"}
        )
    except ImportError:
        raise CitedbError("PostgreSQL needs the `postgres` extra: pip install '.[postgres]'") from None


def _connect_sqlite(path: Path, read_only: bool) -> sqlite3.Connection:
    # A reader has to create the write-ahead log. Where it cannot and there is none, the file is all there is.
    is_sealed = read_only and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    uri = f"{path.as_uri()}?{'immutable=1' if is_sealed else 'mode=rw' if read_only else 'mode=rwc'}"
    connection = sqlite3.connect(
        uri, uri=True, isolation_level=None, timeout=_SQLITE_WAIT_SECONDS, check_same_thread=False
    )
    # Unlike mode=ro, this lets the last connection to close tidy the write-ahead log away.
    connection.execute("PRAGMA query_only = ON" if read_only else "PRAGMA cache_size = -131072")
    return connection


@contextmanager
def _write_lock(db: str | Path, engine: Engine) -> Iterator[None]:
    """Both kinds of lock end with the process that holds them."""
    path = sqlite_path(db)
    if path is None:
        _take_advisory_lock(db, engine)
        yield
        return
    if path.is_dir():
        raise CitedbError(f"{db}: this is a folder; name a database file")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise CitedbError(f"{db}: you may not write to this folder")
    # SQLite's own file lock is portable and, unlike flock, is not inherited by worker processes.
    with closing(sqlite3.connect(f"{path}.lock", timeout=_LOCK_WAIT_SECONDS, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BusyError(db) from None
            raise
        yield


def _take_advisory_lock(db: str | Path, engine: Engine) -> None:
    with engine.begin() as connection:
        # Servers before version 14 refuse this, and so do those on some platforms.
        with suppress(DBAPIError), connection.begin_nested():
            connection.exec_driver_sql(_NOTICE_A_LOST_CLIENT)
        connection.exec_driver_sql("SET jit = off")
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{_LOCK_WAIT_SECONDS}s'")
        try:
            connection.exec_driver_sql(f"SELECT pg_advisory_lock({_ADVISORY_LOCK})")
        except DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
                raise BusyError(db) from None
            raise


def _has_writer(path: Path | None, connection: Connection) -> bool:
    """Looks at the lock without taking it or waiting for it. A lock that cannot be seen counts as held."""
    if path is None:
        held = f"""SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
            WHERE datname = current_database() AND locktype = 'advisory' AND granted
            AND (classid::bigint << 32 | objid::bigint) = {_ADVISORY_LOCK}"""
        return bool(connection.exec_driver_sql(held).scalar())
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}.lock?mode=ro", uri=True, timeout=0)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error:
        return Path(f"{path}.lock").exists()
    return False


def _notice_killed_runs(path: Path | None, connection: Connection) -> None:
    """Marks them as interrupted. If that cannot be done at once, a view shows them so to this connection alone."""
    with connection.begin() as transaction:
        try:
            latest = connection.exec_driver_sql("SELECT max(id) FROM runs WHERE status = 'running'").scalar()
        except DBAPIError:  # A damaged database must still open, for `citedb check`.
            transaction.rollback()
            return
        if latest is None or _has_writer(path, connection):
            return
        columns = list(connection.exec_driver_sql("SELECT * FROM runs LIMIT 0").keys())
    # By now that run may have ended well, and another begun.
    was_killed = f"status = 'running' AND id <= {latest}"
    status = f"CASE WHEN {was_killed} THEN 'interrupted' ELSE status END AS status"
    listed = ", ".join(status if name == "status" else name for name in columns)
    mark = f"UPDATE runs SET status = 'interrupted' WHERE {was_killed}"
    show = f"CREATE TEMPORARY VIEW runs AS SELECT {listed} FROM {'main.runs' if path else 'runs'}"
    if not _write_at_once(connection, mark):
        _write_at_once(connection, show)


def _write_at_once(reader: Connection, statement: str) -> bool:
    before, after = ["SET TRANSACTION READ WRITE", "SET LOCAL lock_timeout = '1ms'"], []
    if reader.dialect.name == "sqlite":
        before = ["PRAGMA query_only = OFF", "PRAGMA busy_timeout = 0"]
        after = ["PRAGMA query_only = ON", f"PRAGMA busy_timeout = {_SQLITE_WAIT_SECONDS * 1000}"]
    try:
        with reader.begin():
            for step in (*before, statement):
                reader.exec_driver_sql(step)
    except DBAPIError:
        return False
    finally:
        with reader.begin():
            for step in after:
                reader.exec_driver_sql(step)
    return True
