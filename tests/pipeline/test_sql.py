import csv
import json
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli.output import print_rows

from citedb.errors import UsageError
from citedb.store.database import writing

PUBLIC = {
    "documents": "id, uri, sha256, status, reason, paper_id",
    "mentions": "id, document_id, external_id, kind, text, spans, paper_id, confidence",
    "papers": "id, type, title, authors, venue, year, volume, issue, pages, doi, work_id, n_mentions, n_citations",
    "citations": "citing_id, list_id, cited_id, confidence, is_self",
    "citation_contexts": "citing_id, cited_id, page, text",
    "paper_redirects": "old_id, new_id",
    "runs": "id, command, status, report",
}


@pytest.fixture
def empty(db):
    with writing(db):
        return db


def test_the_public_names_are_there(empty):
    for name, columns in PUBLIC.items():
        assert api.sql(f"SELECT {columns} FROM {name}", empty) == []


def test_a_query_is_passed_on_as_it_was_typed(empty):
    assert api.sql("SELECT '50% :of ?' AS text;", empty) == [{"text": "50% :of ?"}]


def test_a_query_cannot_write(empty):
    for statement in (
        "INSERT INTO lists VALUES (1, 1, 'x')",
        "DROP TABLE lists",
        "COMMIT; INSERT INTO lists VALUES (1, 1, 'x')",
        "WITH x AS (SELECT 1) DELETE FROM lists",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA query_only = OFF",
    ):
        with pytest.raises(UsageError):
            api.sql(statement, empty)
    assert api.sql("SELECT * FROM lists", empty) == []
    assert not Path("other.db").exists()


def test_text_stays_text_in_every_format(capsys):
    rows = [("=1+1", "a\x1b[2J\x9bb", -3)]
    print_rows("abc", rows, "csv")
    assert list(csv.reader(capsys.readouterr().out.splitlines()))[1] == ["'=1+1", "a\ufffd[2J\ufffdb", "-3"]
    print_rows("abc", rows, "jsonl")
    line = capsys.readouterr().out
    assert line.strip().isprintable()
    assert tuple(json.loads(line).values()) == rows[0]
    print_rows("abc", rows, "table")
    assert all(line.isprintable() for line in capsys.readouterr().out.splitlines())
