import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli import build_app
from typer.testing import CliRunner

from citedb.store.bulk import insert_rows
from citedb.store.database import writing
from citedb.store.schema.core import doubts
from tests.pipeline.library import citedb, write_list, write_rows


def run(*arguments, typed=None):
    result = CliRunner().invoke(build_app(), arguments, input=typed, catch_exceptions=False)
    return result.exit_code, result.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["status"], 1, "citedb.db: there is no such database"),
        (["status", "--db", "notes.txt"], 1, "notes.txt: file is not a database"),
        (["status", "--db", "postgresql://ann:hush@/x?host=/nowhere"], 1, "postgresql://ann@/x: "),
        (["ingest", "missing.pdf"], 2, "missing.pdf: no such file"),
        (["ingest", "notes.txt", "--set", "wokers=1"], 2, "did you mean workers?"),
        (["nightly"], 2, "list folders and URLs under `sources`"),
    ],
)
def test_a_mistake_gets_one_message_and_no_traceback(arguments, status, message):
    Path("notes.txt").write_text("Some notes, long enough to pass for a damaged database.\n" * 5)
    result = citedb(*arguments)
    assert (result.returncode, result.stdout) == (status, "")
    assert result.stderr.startswith("citedb: ")
    assert message in result.stderr
    assert "hush" not in result.stderr
    assert not Path("citedb.db").exists()


def test_a_terminal_gets_a_progress_bar_and_the_summary():
    write_list("a.jsonl", range(3))
    screen, terminal = pty.openpty()
    command = [Path(sys.executable).with_name("citedb"), "ingest", "a.jsonl"]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as output, pytest.raises(OSError):
            while True:
                shown += output.read(4096)
    assert process.returncode == 0
    assert b"Segmenting references" in shown
    assert b"3 papers and 3 citations" in shown


def test_review_asks_about_the_closest_calls_and_remembers_the_answers():
    api.ingest([write_list("a.jsonl", range(4)), write_list("b.jsonl", [3], 1)])
    with writing("citedb.db") as engine, engine.begin() as connection:
        connection.execute(doubts.delete())
        insert_rows(connection, doubts, doubts.c.keys(), [(1, 2, 0.2), (4, 5, 0.55), (2, 3, 0.1)])
    _, shown = run("review", typed="what?\nn\ny\nq\n")
    assert shown.index("m4") < shown.index("m1")
    assert [row["paper_id"] for row in api.sql("SELECT paper_id FROM mentions ORDER BY id")] == [
        1,
        1,
        3,
        1_000_000_004,
        4,
    ]
    left = [json.loads(line) for line in run("review", "--format", "jsonl")[1].splitlines()]
    assert [(row["first"], row["second"], row["now"]) for row in left] == [("m2", "m3", "apart")]


def test_show_names_the_mentions_behind_each_field():
    api.ingest([write_list("a.jsonl", [1]), write_list("b.jsonl", [1], 1)])
    assert ["title", "m1", "m2"] in [line.split()[:3] for line in run("show", "1")[1].splitlines()]
    assert "Of paper 1" in run("show", "m2")[1]
    assert "bibliography" in run("show", "b.jsonl")[1]
    assert "1 paper, 2 citations" in run("show", "person:1")[1]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM all_papers WHERE id = 2", "lead nowhere"),
        ("UPDATE all_papers SET n_citations = 9", "wrong n_citations"),
        ("INSERT INTO citations SELECT * FROM citations", "count twice"),
        ("DELETE FROM citations WHERE cited_id = 1", "that are missing"),
        ("UPDATE entities SET n_papers = 7", "entities with wrong counts"),
        ("UPDATE documents SET sha256 = 'abcd'", "copy is missing"),
    ],
)
def test_check_finds_damage(damage, fault):
    api.ingest(write_list("a.jsonl", range(3)))
    assert run("check") == (0, "The database is sound.\n")
    with writing("citedb.db") as engine, engine.begin() as connection:
        connection.exec_driver_sql(damage)
    status, shown = run("check")
    assert status == 1
    assert fault in shown


def test_only_what_an_older_model_produced_is_stale():
    api.ingest([write_list("a.jsonl", [1]), write_list("b.jsonl", [2])])
    with writing("citedb.db") as engine, engine.begin() as connection:
        connection.exec_driver_sql("UPDATE all_papers SET record = '{}', title = NULL")
        connection.exec_driver_sql("UPDATE documents SET resolver = 'older' WHERE id = 2")
    assert "paper 2 has a changed record" in run("reprocess", "--from", "coref", "--stale")[1]
    assert api.sql("SELECT id FROM papers WHERE title IS NOT NULL") == [{"id": 2}]
    assert api.reprocess("coref", stale=True).seconds == {}


def test_labelled_records_are_read_as_ingest_reads_them():
    records = [
        {"title": "Cats of the northern hills", "author": "Doe, J.; Roe, R.", "issued": "1999"},
        {"title": ["Cats of the northern hills"], "author": ["Doe, J.", "Roe, R."], "issued": 1999},
        {"title": "A grammar of river names", "author": "Poe, E.", "issued": "2004-03"},
    ]
    write_rows("labelled.jsonl", [{"record": record, "cluster": place // 2} for place, record in enumerate(records)])
    scores = json.loads(run("evaluate", "labelled.jsonl", "--format", "jsonl")[1])
    assert (scores["mentions"], scores["pair_f1"]) == (3, 100)
