"""Runs a user's own SQL, which can read and do nothing else."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection

from citedb.errors import UsageError

_READ_ONLY = "queries can only read; change the database with merge, split, correct and remove"
_READING_ACTIONS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_DESCRIBING_PRAGMAS = ("table_info", "table_xinfo", "table_list", "index_list", "index_info", "data_version")
_READ_ONLY_TRANSACTION = "25006"


def run_query(
    connection: Connection, query: str, parameters: Iterable[Any] = ()
) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """The column names and the rows. The connection must be one from `reading`."""
    if not connection.in_transaction():
        connection.begin()
    driver: Any = connection.connection.driver_connection
    cursor = driver.cursor()
    try:
        if connection.dialect.name == "sqlite":
            # A read-only connection could still create files by ATTACH or VACUUM INTO.
            driver.set_authorizer(_authorise)
            try:
                cursor.execute(query, parameters)
            finally:
                driver.set_authorizer(None)
        else:
            # A prepared statement is a single one, so it cannot end the read-only transaction and go on.
            cursor.execute(query, parameters or None, prepare=True)
    except (connection.dialect.loaded_dbapi.Error, ValueError, TypeError, OverflowError) as error:
        text = str(error).strip()
        is_write = "readonly" in text or "authoriz" in text or "because it is a view" in text
        is_write |= getattr(error, "sqlstate", None) == _READ_ONLY_TRANSACTION
        raise UsageError(_READ_ONLY if is_write else f"the query failed: {text}") from None
    if cursor.description is None:
        raise UsageError("the query gives no rows; write a SELECT")
    return [column[0] for column in cursor.description], iter(cursor)


def _authorise(action: int, first: str | None, *_: str | None) -> int:
    # SQLite itself asks to update the catalogue when it first opens a table-valued function.
    is_reading = (
        action in _READING_ACTIONS
        or (action == sqlite3.SQLITE_PRAGMA and (first or "").lower() in _DESCRIBING_PRAGMAS)
        or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if is_reading else sqlite3.SQLITE_DENY
