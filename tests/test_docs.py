import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli import COMMANDS

from citedb.mining.catalogue import REPORTS
from tests.pipeline.library import FIXTURES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NAMES = [name for files in COMMANDS.values() for names in files.values() for name in names]


def text_of(page):
    return (ROOT / "docs" / page).read_text()


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def demo(shared_db):
    api.ingest(FIXTURES, shared_db)
    return shared_db


def test_every_command_and_report_is_documented():
    assert [name for name in NAMES if f"`citedb {name}" not in text_of("reference/commands.md")] == []
    assert [name for name in REPORTS if f"| `{name}` |" not in text_of("reports.md")] == []


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else ()
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in slugs, f"{page.name}: {target}#{anchor}"


@pytest.mark.parametrize(
    "page", ["quickstart.md", "reference/commands.md", "guide/curation.md", "guide/operation.md", "reports.md"]
)
def test_the_commands_of_a_page_run(page):
    Path("fixtures").symlink_to(FIXTURES)
    api.ingest("fixtures")
    script = "".join(blocks(text_of(page), "sh"))
    assert "citedb " in script
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    run = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def test_the_python_example_runs(capsys):
    Path("fixtures").symlink_to(FIXTURES)
    exec(blocks(text_of("guide/python.md"), "python")[0], {})
    assert capsys.readouterr().out.startswith("27 ")


def test_every_query_of_the_cookbook_gives_rows(demo):
    queries = blocks(text_of("cookbook.md"), "sql")
    assert len(queries) >= 15
    assert [query for query in queries if not api.sql(query, demo)] == []


def test_the_documented_columns_exist(demo):
    described = re.findall(r"^\| `(\w+)` \| ([\w, ]+) \|", text_of("reference/schema.md"), re.MULTILINE)
    assert len(described) >= 30
    for name, columns in described:
        for row in api.sql(f"SELECT {columns} FROM {name}", demo):
            assert list(row) == columns.split(", ")
