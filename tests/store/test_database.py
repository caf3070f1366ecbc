import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from citedb.errors import CitedbError
from citedb.store import database
from citedb.store.address import shown, url_of
from citedb.store.bulk import among, insert_rows
from citedb.store.database import BusyError, reading, writing
from citedb.store.schema import core as schema
from citedb.store.schema.migrate import VERSION_TABLE
from citedb.store.write.runs import start_run

LIST_COLUMNS = ("id", "document_id", "name")


def count_lists(connection):
    return connection.scalar(select(func.count()).select_from(schema.lists))


def test_a_second_writer_is_refused_until_the_first_ends(db):
    with writing(db), pytest.raises(BusyError, match="another citedb run"), writing(db):
        pass
    with writing(db):
        pass


def test_a_reader_sees_one_state_while_a_writer_commits(db):
    with writing(db) as engine, reading(db) as reader:
        assert count_lists(reader) == 0
        with engine.begin() as writer:
            insert_rows(writer, schema.lists, LIST_COLUMNS, [(1, 1, "a")])
        assert count_lists(reader) == 0
    with reading(db) as reader:
        assert count_lists(reader) == 1


def test_a_failed_transaction_leaves_no_bulk_rows(db):
    with writing(db) as engine, pytest.raises(KeyError), engine.begin() as writer:
        insert_rows(writer, schema.lists, LIST_COLUMNS, [(1, 1, "a")])
        raise KeyError
    with reading(db) as reader:
        assert count_lists(reader) == 0


def test_among_takes_more_values_than_a_statement_has_parameters(db):
    with writing(db) as engine, engine.begin() as connection:
        insert_rows(connection, schema.lists, LIST_COLUMNS, [(1, 1, "a"), (2, 1, "b'\""), (2**40, 1, "c")])

        def found(condition):
            return set(connection.scalars(select(schema.lists.c.id).where(condition)))

        assert found(among(schema.lists.c.id, [*range(2, 100_000), 2**40])) == {2, 2**40}
        assert found(among(schema.lists.c.name, ["b'\""])) == {2}
        assert found(among(schema.lists.c.id, [])) == set()
        assert found(~among(schema.lists.c.id, [1])) == {2, 2**40}


def test_a_database_from_a_newer_release_is_refused(db):
    with writing(db) as engine, engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    for opening in (reading, writing):
        with pytest.raises(CitedbError, match="newer citedb"), opening(db):
            pass


def test_another_program_s_file_is_left_alone():
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    Path("notes.txt").write_text("not a database, but long enough to hold a header\n" * 5)
    for name, cause in (("other.db", "not a citedb database"), ("notes.txt", "not a database")):
        before = Path(name).read_bytes()
        with pytest.raises(CitedbError, match=cause), writing(name):
            pass
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "url", ["postgresql://ann:hush@localhost/papers", "postgresql://localhost/papers?password=hush"]
)
def test_a_password_is_never_shown(url):
    assert "hush" not in shown(url)


@pytest.mark.parametrize("url", ["postgresql://ann:h@hush@localhost/papers", "postgresql://ann:hush/papers"])
def test_a_malformed_url_is_not_repeated(url):
    with pytest.raises(CitedbError) as refusal:
        url_of(url)
    assert "hush" not in str(refusal.value)


def statuses(db):
    with reading(db) as reader:
        return list(reader.exec_driver_sql("SELECT status FROM runs ORDER BY id").scalars())


def test_a_run_whose_writer_is_gone_is_marked_as_interrupted(db):
    with writing(db) as engine:
        with engine.begin() as writer:
            start_run(writer, "ingest")
        assert statuses(db) == ["running"]
    with reading(db) as reader, pytest.raises(DBAPIError, match=r"read-?only"):
        reader.execute(schema.runs.delete())
    with writing(db):
        assert statuses(db) == ["interrupted"]


def test_a_reader_that_cannot_write_at_once_only_shows_a_killed_run_as_interrupted(db):
    with writing(db) as engine, engine.begin() as writer:
        start_run(writer, "ingest")
    with create_engine(url_of(db), poolclass=NullPool).connect() as other:
        other.execute(schema.runs.update().values(command="held"))
        assert statuses(db) == ["interrupted"]
        assert other.scalar(select(schema.runs.c.status)) == "running"


def test_a_server_may_refuse_to_watch_for_lost_clients(db, monkeypatch):
    monkeypatch.setattr(database, "_NOTICE_A_LOST_CLIENT", "SET client_connection_check_interval = -1")
    with writing(db), pytest.raises(BusyError), writing(db):
        pass
