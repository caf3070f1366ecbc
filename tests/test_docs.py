import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli import COMMANDS, build_app
from citedb.pipeline.report import Report
from typer.main import get_command

from citedb.mining.catalogue import REPORTS
from citedb.settings.root import Settings
from tests.pipeline.library import FIXTURES
from tests.spider.site import Repository, Site, page, sitemap

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").rglob("*.md"))
GUIDE = [path for path in DOCS if path.parent.name == "guide"]
PAGES = [*sorted(ROOT.glob("*.md")), *DOCS]
FOLDERS = "benchmarks", "citedb", "docs", "fixtures", "migrations", "pipeline", "tests", "training", ".ci"


def text_of(name):
    return (ROOT / "docs" / name).read_text()


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language, pages):
    chosen = [path for path in pages if blocks(path.read_text(), language)]
    return pytest.mark.parametrize("path", chosen, ids=lambda path: path.stem)


def found(pattern):
    """What matches on any page; never nothing, so that a pattern cannot pass by going out of date."""
    matches = {match for path in PAGES for match in re.findall(pattern, path.read_text(), re.MULTILINE)}
    assert matches
    return sorted(matches)


@pytest.fixture(scope="module")
def demo(shared_db):
    api.ingest(FIXTURES, shared_db)
    return shared_db


@pytest.fixture
def checkout(monkeypatch):
    """What a reader has after installing."""
    Path("fixtures").symlink_to(FIXTURES)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def lab(monkeypatch):
    """Stands in for the guide's https://lab.example."""
    monkeypatch.setenv("CITEDB_SPIDER_DELAY_SECONDS", "0")
    with Site() as site:
        site["/publications/"] = page("/paper.pdf")
        site["/paper.pdf"] = (FIXTURES / "varga-2019.pdf").read_bytes()
        site["/sitemap.xml"] = sitemap({site.url("/paper.pdf"): None})
        site["/oai"] = Repository({"oai:lab:1": ("2020-01-01", "Weirs of the Severn")})
        yield site.url("")


@contextmanager
def serving(command):
    """Runs `citedb serve` on a free port, and gives its address."""
    with subprocess.Popen([*command.split(), "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stderr.readline())[0]
        finally:
            server.terminate()


@pages_with("sh", DOCS)
def test_the_commands_of_a_page_run(path, checkout, lab):
    if path.stem not in ("ingest", "operation"):
        api.ingest("fixtures")
    addresses = {"https://lab.example": lab}
    with ExitStack() as servers:
        for script in blocks(path.read_text(), "sh"):
            if script.startswith("citedb serve"):
                addresses["localhost:8000"] = servers.enter_context(serving(script))
                continue
            if "curl " in script and not shutil.which("curl"):
                pytest.skip("needs curl")
            for written, here in addresses.items():
                script = script.replace(written, here)
            assert not re.search(r"localhost|://(?!127\.0\.0\.1:)", script), "the test must not leave its own servers"
            run = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=False)
            assert run.returncode == 0, script + run.stdout + run.stderr


def test_the_python_examples_run(checkout, capsys):
    for program in (program for path in DOCS for program in blocks(path.read_text(), "python")):
        exec(program, {})
    printed = capsys.readouterr().out
    assert re.search(r"^27 0\.9", printed, re.MULTILINE)
    assert "Step(operation=" in printed


@pages_with("sql", DOCS)
def test_every_query_of_a_page_gives_rows(path, demo):
    assert [query for query in blocks(path.read_text(), "sql") if not api.sql(query, demo)] == []


def test_every_page_of_the_guide_has_something_to_run():
    assert len(blocks(text_of("guide/questions.md"), "sql")) >= 15
    assert [path.name for path in GUIDE if not blocks(path.read_text(), "(?:sh|python)")] == []


def test_the_documented_columns_exist(demo):
    described = re.findall(r"^\| `(\w+)` \| ([\w, ]+) \|.*\|$", text_of("reference/schema.md"), re.MULTILINE)
    assert len(described) >= 30
    for name, columns in described:
        for row in api.sql(f"SELECT {columns} FROM {name}", demo):
            assert list(row) == columns.split(", ")


def test_every_command_report_and_key_of_a_run_is_documented():
    names = [name for files in COMMANDS.values() for names in files.values() for name in names]
    assert [name for name in names if f"`citedb {name}" not in text_of("reference/commands.md")] == []
    reports = " ".join(re.findall(r"(?m)^\| (.*?) \|", text_of("reference/commands.md").partition("## Reports")[2]))
    assert [name for name in REPORTS if f"`{name}`" not in reports] == []
    assert [key for key in Report().plain() if f"`{key}`" not in text_of("reference/schema.md")] == []


def test_every_page_is_listed_and_every_link_leads_somewhere():
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in DOCS if f"({path.relative_to(ROOT)})" not in readme] == []
    for path in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", path.read_text()):
            linked = path.parent / target if target else path
            assert linked.exists(), f"{path.name}: {target}"
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE) if anchor else ()
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in slugs, f"{path.name}: {target}#{anchor}"


def test_the_paths_that_are_named_exist():
    whole = found(rf"(?<![\w/.])(?:{'|'.join(map(re.escape, FOLDERS))})/(?!VERSION)[\w./-]*[\w/]")
    assert [name for name in whole if not (ROOT / name).exists()] == []
    sources = [path for folder in FOLDERS for suffix in ("py", "toml") for path in (ROOT / folder).rglob(f"*.{suffix}")]
    ends = found(r"`([\w/]+\.(?:py|toml))`")
    assert [end for end in ends if not any(path.match(end) for path in (*sources, *ROOT.iterdir()))] == []
    pointers = {name for path in sources for name in re.findall(r"\bdocs/[\w/]+\.md", path.read_text())}
    assert [name for name in pointers if not (ROOT / name).exists()] == []


def test_the_modules_and_functions_that_are_named_exist():
    assert [name for name in found(r"python -m ([a-z_.]+[a-z])[ `]") if not find_spec(name)] == []
    assert all(map(resolve_name, found(r"`(citedb\.(?!db\b)[\w.]+)")))


def test_the_options_and_settings_that_are_named_exist():
    commands = get_command(build_app()).commands
    options = {name: {flag for each in command.params for flag in each.opts} for name, command in commands.items()}
    assert set(found(r"`(--[\w-]+)")) <= {"--help"}.union(*options.values())
    for command, rest in found(r"(?:`|^\$ )citedb ([a-z]+)([^`\n]*)"):
        assert set(re.findall(r"--[\w-]+", rest)) <= options[command], command + rest
    sections = "|".join(name for name, value in Settings() if hasattr(value, "model_dump"))
    attrgetter(*found(rf"(?:`|--set )((?:{sections})\.(?!py\b)\w+)"))(Settings())
