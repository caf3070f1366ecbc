from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from citedb.pipeline import api
from sqlalchemy import create_engine, inspect, text

from citedb.store.address import sqlite_path, url_of
from citedb.store.database import reading, writing
from citedb.store.schema import crawl as crawl_schema
from citedb.store.schema import entities as entity_schema
from citedb.store.schema.migrate import VERSION_TABLE, migrate, revisions, stored_revision


def test_the_migrations_build_the_schema(db):
    def is_declared(name, kind, _):
        return kind != "table" or not name.startswith("search_index")

    with writing(db), reading(db) as connection:
        options = {"version_table": VERSION_TABLE, "include_name": is_declared}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), crawl_schema.metadata) == []
        for name, view in entity_schema.views.tables.items():
            assert {column["name"] for column in inspect(connection).get_columns(name)} == set(view.c.keys())


@pytest.mark.parametrize("revision", revisions()[:-1])
def test_an_older_file_is_backed_up_and_migrated(revision):
    engine = create_engine(url_of("old.db"))
    migrate(engine, Path("old.db"), revision)
    with engine.begin() as connection:
        connection.exec_driver_sql("INSERT INTO lists VALUES (1, 1, 'kept')")
    assert api.sql("SELECT name FROM lists", "old.db") == [{"name": "kept"}]
    with reading("old.db") as connection, create_engine(url_of(f"old.db.backup-{revision}")).connect() as backup:
        assert (stored_revision(connection), stored_revision(backup)) == (revisions()[-1], revision)
        assert backup.exec_driver_sql("SELECT name FROM lists").all() == [("kept",)]


def test_an_upgrade_describes_papers_from_their_stored_records_even_beside_damage(db):
    engine = create_engine(url_of(db))
    migrate(engine, sqlite_path(db), "0005")
    paper = """INSERT INTO all_papers (id, work_id, n_mentions, n_citations, expected_citations, removed, confidence,
        record) VALUES (:id, :id, 1, 0, 0, false, 1, :record)"""
    mention = """INSERT INTO all_mentions (id, document_id, paper_id, state, removed, exemplar, confidence,
        parse_confidence, kind, record) VALUES (1, 1, 1, 0, false, true, 1, 1, 'record', :record)"""
    with engine.begin() as connection:
        connection.execute(text(paper), [{"id": 1, "record": '{"DOI": "10.1000/A"}'}, {"id": 2, "record": "torn"}])
        connection.execute(text(mention), {"record": '{"PMID": "7", "keyword": "peat, moss"}'})
    engine.dispose()
    query = "SELECT value FROM identifiers UNION SELECT keyword FROM paper_keywords WHERE kind = 'author'"
    assert {row["value"] for row in api.sql(query, db)} == {"10.1000/a", "7", "peat", "moss"}


def test_countries_that_were_stored_as_written_get_their_one_name(db):
    engine = create_engine(url_of(db))
    migrate(engine, sqlite_path(db), "0006")
    body = """INSERT INTO entities (id, public_id, kind, removed, n_papers, n_citations, expected_citations, name,
        compared_name, qualifier) VALUES (:id, :id, 'institution', false, 1, 0, 0, 'Fen Trust', 'Fen Trust', :place)"""
    places = "U.S.A.", "California", "Scotland", "Main Street", ""
    with engine.begin() as connection:
        connection.execute(text(body), [{"id": i, "place": place} for i, place in enumerate(places, 1)])
    engine.dispose()
    rows = api.sql("SELECT country, country_code FROM institutions ORDER BY id", db)
    known = [("United States", "US"), ("United States", "US"), ("United Kingdom", "GB")]
    assert [tuple(row.values()) for row in rows] == [*known, (None, None), (None, None)]
