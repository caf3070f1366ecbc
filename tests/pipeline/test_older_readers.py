"""Files that an earlier release misread."""

from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb.store.database import writing
from tests.pipeline.library import FIXTURES, column
from tests.pipeline.test_originals import WOS, entry, write_ris


def as_older_readers_left_it(db, *statements):
    with writing(db) as engine, engine.begin() as connection:
        for statement in ("UPDATE documents SET extractor = 'readers 1'", *statements):
            connection.exec_driver_sql(statement)


def test_a_misread_field_goes_and_the_ids_and_decisions_stay(db):
    api.ingest(write_ris("a.ris", entry(1, AN=WOS), entry(2)), db)
    api.correct(2, {"volume": "7"}, db)
    papers = api.sql("SELECT * FROM papers ORDER BY id", db)
    as_older_readers_left_it(
        db, """UPDATE all_mentions SET record = replace(record, '"title"', '"page":"0","title"')"""
    )
    api.reprocess("refine", db=db)
    assert column(db, "SELECT pages FROM papers") == ["0", "0"]
    api.reprocess("extract", db=db, stale=True)
    assert api.sql("SELECT * FROM papers ORDER BY id", db) == papers
    assert not api.reprocess("extract", db=db, stale=True).documents


@pytest.mark.parametrize("has_grown", [False, True])
def test_an_export_that_was_taken_for_a_paper_becomes_a_version_of_its_source(has_grown, monkeypatch):
    write_ris("a.txt", entry(1), entry(2))
    with Path("a.txt").open("a") as file:
        file.write((FIXTURES / "seminar-reading.txt").read_text())
    with monkeypatch.context() as older:
        older.setattr("citedb.pipeline.reading.admission.detect", lambda _: None)
        api.ingest("a.txt", "a.db", force_paper=True)
    assert column("a.db", "SELECT status FROM documents") == ["paper"]
    as_older_readers_left_it("a.db")
    if has_grown:
        api.ingest(write_ris("a.txt", entry(1), entry(2), entry(3)), "a.db")
    api.reprocess("extract", db="a.db", stale=True)
    assert column("a.db", "SELECT kind FROM mentions") == ["record"] * (2 + has_grown)
    assert column("a.db", "SELECT status FROM documents ORDER BY id") == ["superseded"] * has_grown + ["bibliography"]
    assert (api.status("a.db")["outdated_documents"], api.check("a.db")) == (0, [])
