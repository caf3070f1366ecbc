"""Tables, indexes and views that are missing or damaged, and making them again."""

from contextlib import closing
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DBAPIError

from citedb.records.countries import country_names
from citedb.store.bulk import insert_rows
from citedb.store.read.search import finds_its_rows
from citedb.store.schema import crawl, entities  # noqa: F401  It adds its tables.
from citedb.store.schema.core import metadata

_IRREPLACEABLE = {
    "documents", "sources", "holdings", "problems", "lists", "all_mentions", "contexts", "cluster_redirects",
    "decisions", "decision_mentions", "originals",
}  # fmt: skip
_INDEXES = {str(index.name): index for table in metadata.tables.values() for index in table.indexes}
_SEARCH, _SEARCH_WORDS = "search_index", "search_index_by_words"
_MOST_COMPLAINTS = 5
_CATALOGUE = {
    "sqlite": "SELECT name, sql FROM sqlite_master",
    "postgresql": """SELECT relname, NULL FROM pg_class LEFT JOIN pg_index ON indexrelid = oid
        WHERE pg_table_is_visible(oid) AND indisvalid IS NOT FALSE""",
}


def schema_faults(connection: Connection) -> list[str]:
    found = [f"the {kind} {name} is missing or altered" for name, kind in _lacking(connection).items()]
    return found + [f"the file is damaged: {complaint}" for complaint in _complaints(connection)]


def restore_schema(engine: Engine) -> None:
    """A table that cannot be derived is left missing, since an empty one would hide the loss."""
    with engine.connect() as connection:
        is_sqlite, is_corrupt = engine.dialect.name == "sqlite", bool(_complaints(connection))
        lacking = _lacking(connection)
    if is_sqlite and (is_corrupt or _SEARCH in lacking):
        _cut_out_indexes(engine)
    with engine.begin() as connection:
        lacking, run = _lacking(connection), connection.exec_driver_sql
        if lacking.keys() & _IRREPLACEABLE:
            return
        for name in lacking.keys() & metadata.tables.keys():
            metadata.tables[name].create(connection)
        if entities.country_names.name in lacking:
            insert_rows(connection, entities.country_names, ("code", "country"), country_names().items())
        for name in lacking.keys() & _INDEXES.keys():
            run(f"DROP INDEX IF EXISTS {name}")
            _INDEXES[name].create(connection)
        if _SEARCH in lacking:
            run(f"DROP TABLE IF EXISTS {_SEARCH}")
            for statement in _declared("SEARCH_INDEX")[engine.dialect.name]:
                run(statement)
        for name, query in _declared("VIEWS").items():
            if name in lacking:
                run(f"DROP VIEW IF EXISTS {name}")
                run(f"CREATE VIEW {name} AS {query}")


def _declared(constant: str) -> dict[str, Any]:
    """By the migrations, of which the latest holds."""
    versions = import_module("citedb.migrations.versions")
    modules = (import_module(f"{versions.__name__}.{each.name}") for each in iter_modules(versions.__path__))
    return {name: value for module in modules for name, value in getattr(module, constant, {}).items()}


def _lacking(connection: Connection) -> dict[str, str]:
    """The kind of each, by its name. Only SQLite keeps a view as it was written."""
    present: dict[str, str | None] = dict(connection.exec_driver_sql(_CATALOGUE[connection.dialect.name]).all())
    lacking = {name: "table" for name in metadata.tables if name not in present}
    stored = inspect(connection).get_multi_indexes(filter_names=list(metadata.tables))
    columns = {(table, each["name"]): each["column_names"] for (_, table), own in stored.items() for each in own}
    for name, index in _INDEXES.items():
        if name not in present or columns.get((str(index.table), name)) != index.columns.keys():
            lacking[name] = "index"
    for name, query in _declared("VIEWS").items():
        if present.get(name, "") not in (None, f"CREATE VIEW {name} AS {query}"):
            lacking[name] = "view"
    try:
        with connection.begin_nested():
            is_usable = (connection.dialect.name == "sqlite" or _SEARCH_WORDS in present) and finds_its_rows(connection)
    except DBAPIError:
        is_usable = False
    return dict(sorted(lacking.items())) | ({} if is_usable else {_SEARCH: "table"})


def _complaints(connection: Connection) -> list[str]:
    if connection.dialect.name != "sqlite":
        return []
    try:
        found = connection.exec_driver_sql(f"PRAGMA integrity_check({_MOST_COMPLAINTS})").scalars().all()
    except DBAPIError as error:
        return [str(error.orig)]
    return [" ".join(complaint.split()) for complaint in found if complaint != "ok"]


def _cut_out_indexes(engine: Engine) -> None:
    """SQLite cannot drop an index that it cannot read. All are struck from its catalogue, and it copies the rest."""
    with closing(engine.raw_connection()) as driver:
        cursor = driver.cursor()
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        # If a table cannot be read either, this fails while nothing has been changed.
        for name in {name for (name,) in cursor.fetchall()} & metadata.tables.keys():
            cursor.execute(f"SELECT count(*) FROM {name} NOT INDEXED")
        names = ", ".join(f"'{name}'" for name in _INDEXES)
        cursor.execute("PRAGMA writable_schema = ON")
        cursor.execute(f"DELETE FROM sqlite_master WHERE name IN ({names}) OR name GLOB '{_SEARCH}*'")
        cursor.execute("PRAGMA writable_schema = RESET")
        cursor.execute("VACUUM")
