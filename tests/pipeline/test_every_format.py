"""Every command that has `--format`, with every format that it offers."""

import csv
import inspect
import io
import json
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import networkx
import pytest
import typer
from citedb.pipeline import api
from citedb.pipeline.cli import build_app
from typer.testing import CliRunner

from citedb.mining.catalogue import REPORTS
from citedb.store.bulk import insert_rows
from citedb.store.database import writing
from citedb.store.schema.core import doubts
from tests.formats.reading import read_back
from tests.mining.small_graph import build
from tests.pipeline.library import cite


def choices(function, parameter):
    hint = get_type_hints(inspect.unwrap(function))[parameter]
    return get_args(hint if get_origin(hint) is Literal else get_args(hint)[0])


APP = build_app()
OFFERS = [
    (name, format)
    for name, command in typer.main.get_command(APP).commands.items()
    for option in command.params
    if "--format" in option.opts
    for format in choices(command.callback, option.name)
]
ARGUMENTS = {
    "evaluate": [["examples.jsonl"]],
    "explain": [["m1", cite(1)]],
    "export": [["--output", "out"]],
    "extract": [["list.txt", "--workers", "1"]],
    "parse": [["list.txt"]],
    "report": [[], *([name, *["--paper", "1"] * (name == "suggest")] for name in REPORTS)],
    "review": [["--list"]],
    "search": [["habitats"]],
    "show": [["1"], ["m1"], ["d1"], ["person:1"]],
    "sql": [["SELECT *, id FROM papers"]],
    "status": [[]],
}


def is_table(text, separator=","):
    return len(set(map(len, csv.reader(io.StringIO(text), delimiter=separator, strict=True)))) == 1


def is_bibliography(text):
    entries, problems = read_back(text)
    return entries and not problems


PARSES = {
    "table": str.strip,
    "text": str.strip,
    "csv": is_table,
    "json": json.loads,
    "jsonl": lambda text: all(isinstance(json.loads(line), dict) for line in text.splitlines()),
    "csl-json": json.loads,
    "bibtex": is_bibliography,
    "ris": is_bibliography,
    "graphml": networkx.parse_graphml,
    "pajek": networkx.parse_pajek,
    "vosviewer": lambda text: is_table(text, "\t"),
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    db = str(folder / "papers.db")
    build(db, folder / "in")
    with writing(db) as engine, engine.begin() as connection:
        insert_rows(connection, doubts, doubts.c.keys(), [(1, 2, 0.5)])
    return db


@pytest.mark.parametrize(("command", "format"), OFFERS)
def test_the_output_parses(filled, command, format):
    Path("list.txt").write_text("".join(f"{cite(number)}\n" for number in range(5)))
    Path("examples.jsonl").write_text(json.dumps({"text": "Cats. 2001.", "spans": [[0, 5, "title"]]}))
    for arguments in ARGUMENTS[command]:
        line = [command, *arguments, "--format", format]
        result = CliRunner().invoke(APP, line, env={"CITEDB_DB": filled}, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        texts = [path.read_text() for path in Path().glob("out*")] or [result.stdout]
        assert all(map(PARSES[format], texts)), line
        assert all(texts) or command == "report"


@pytest.mark.parametrize("name", sorted(REPORTS.keys() - {"outliers", "expertise"}))
def test_a_report_keeps_to_its_limit(filled, name):
    assert len(api.report(name, filled, limit=2, paper=1 if name == "suggest" else None)) <= 2


def test_years_are_all_or_the_latest(filled):
    years = api.sql("SELECT DISTINCT year FROM papers WHERE year IS NOT NULL ORDER BY year", filled)
    rows = api.report("years", filled)
    assert [row["year"] for row in rows] == [row["year"] for row in years]
    assert api.report("years", filled, limit=3) == rows[-3:]
