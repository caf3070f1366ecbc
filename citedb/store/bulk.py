"""Statements over many rows, in the form that each database runs fastest."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import orjson
from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    LargeBinary,
    MetaData,
    Row,
    Select,
    Table,
    TableValuedAlias,
    TypeDecorator,
    bindparam,
    cast,
    func,
    select,
)
from sqlalchemy.engine import Dialect
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

from citedb.store.schema.core import metadata

if TYPE_CHECKING:
    from numpy.typing import NDArray

Query: TypeAlias = Select[*tuple[Any, ...]]
AnyRow: TypeAlias = Row[*tuple[Any, ...]]

MALFORMED = ValueError, TypeError, AttributeError, LookupError
"""What working on damaged JSON raises."""

_PAIRS_AT_ONCE = 200_000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str | None) -> str | None:
    """PostgreSQL refuses NUL and both refuse half a surrogate pair. One character replaces one, so offsets hold."""
    if text is None or (text.isascii() and "\x00" not in text):
        return text
    return _UNSTORABLE.sub("\ufffd", text)


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Streams the rows, which hold plain Python values."""
    if rows == []:
        return
    names = ", ".join(f'"{column}"' for column in columns)
    cursor = _driver_cursor(connection)
    if connection.dialect.name == "sqlite":
        cursor.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(columns))})", rows)
        return
    with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def update_rows(
    connection: Connection,
    table: Table,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    keys: Sequence[str] = ("id",),
) -> None:
    """Each row gives values for `columns` and then the `keys` of the rows to change."""
    cursor, quoted = _driver_cursor(connection), [f'"{column}"' for column in columns]
    if connection.dialect.name == "sqlite":
        chosen = " AND ".join(f'"{key}" = ?' for key in keys)
        cursor.executemany(
            f"UPDATE {table.name} SET {', '.join(f'{name} = ?' for name in quoted)} WHERE {chosen}", rows
        )
        return
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    by = {f'"{key}"': f"by_{key}" for key in keys}
    selected = ", ".join((*quoted, *(f"{key} AS {alias}" for key, alias in by.items())))
    cursor.execute(f"CREATE TEMPORARY TABLE edits AS SELECT {selected} FROM {table.name} WITH NO DATA")
    insert_rows(connection, Table("edits", MetaData()), (*columns, *by.values()), chain([first], rows))
    chosen = " AND ".join(f"{table.name}.{key} = {alias}" for key, alias in by.items())
    assignments = ", ".join(f"{name} = edits.{name}" for name in quoted)
    cursor.execute(
        f"ANALYZE edits ({', '.join(by.values())}); UPDATE {table.name} SET {assignments} FROM edits WHERE {chosen}"
    )
    cursor.execute("DROP TABLE edits")


def insert_missing_pairs(connection: Connection, table: Table, first: "NDArray[Any]", second: "NDArray[Any]") -> None:
    """For a table of two integers that together are its key. Pairs that are there already are passed over."""
    cursor = _driver_cursor(connection)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        columns = [column[start : start + _PAIRS_AT_ONCE].tolist() for column in (first, second)]
        if connection.dialect.name == "sqlite":
            cursor.executemany(f"INSERT OR IGNORE INTO {table.name} VALUES (?, ?)", zip(*columns, strict=True))
        else:
            pairs = "SELECT * FROM unnest(%b::bigint[], %b::bigint[])"
            cursor.execute(f"INSERT INTO {table.name} {pairs} ON CONFLICT DO NOTHING", columns)


def refresh_statistics(connection: Connection, *tables: str) -> None:
    """PostgreSQL's planner would otherwise take a table that this transaction has filled for a small one.
    With no table named, it is all of them."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE {', '.join(tables or metadata.tables)}")


def table_of(connection: Connection, values: list[int]) -> TableValuedAlias:
    """The values as a table with the one column `value`."""
    parameter = bindparam(None, values, type_=_Values())
    if connection.dialect.name == "sqlite":
        return func.json_each(parameter).table_valued("value")
    return func.unnest(parameter.cast(ARRAY(BigInteger))).table_valued("value").render_derived()


def next_id(connection: Connection, *columns: ColumnElement[int]) -> int:
    return 1 + max(connection.scalar(_highest(column)) or 0 for column in columns)


@cache
def _highest(column: ColumnElement[int]) -> Query:
    return select(func.max(column))


def among(column: ColumnElement[Any], values: Iterable[int] | Iterable[str]) -> ColumnElement[bool]:
    """`column IN values` for any number of plain ints or strings, which travel as one parameter."""
    return _Among(column, bindparam(None, sorted(values), type_=_Values()))


def exact_sum(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """To four decimals, and the same in whatever order the rows are read."""
    return func.coalesce(func.sum(func.round(column * 1e4)), 0) / 1e4


def raw_text(connection: Connection, text: ColumnElement[str]) -> ColumnElement[Any]:
    """In SQLite a damaged text need not be UTF-8."""
    return cast(text, LargeBinary) if connection.dialect.name == "sqlite" else text


def _driver_cursor(connection: Connection) -> Any:
    if not connection.in_transaction():
        connection.begin()
    return connection.connection.cursor()


class _Values(TypeDecorator[list[Any]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: list[Any] | None, dialect: Dialect) -> Any:
        return orjson.dumps(value).decode() if dialect.name == "sqlite" else value


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among, "sqlite")
def _among_json(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({column} IN (SELECT value FROM json_each({values})))"


@compiles(_Among, "postgresql")
def _among_array(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = element.clauses
    array_type = f"{column.type.compile(compiler.dialect)}[]"
    return f"({compiler.process(column, **options)} = ANY(CAST({compiler.process(values, **options)} AS {array_type})))"
