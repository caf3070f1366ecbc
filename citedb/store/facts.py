"""What the database knows of itself."""

from sqlalchemy import Connection, delete, insert, select

from citedb.store.schema.core import facts


def fact(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(facts.c.value).where(facts.c.name == name))
    return value


def set_fact(connection: Connection, name: str, value: str | None) -> None:
    connection.execute(delete(facts).where(facts.c.name == name))
    if value is not None:
        connection.execute(insert(facts).values(name=name, value=value))
