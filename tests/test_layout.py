import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from citedb.pipeline import api

from tests.pipeline.library import write_list

ROOT = Path(__file__).parents[1]
DATABASE = {"citedb.store", "citedb.mining", "citedb.web", "sqlalchemy", "sqlite3"}


def imports_in(folder):
    found = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module)
    return {".".join(name.split(".")[: 1 + name.startswith("citedb.")]) for name in found}


def test_imports_run_one_way():
    assert not imports_in("citedb") & {"citedb.pipeline", "training", "benchmarks"}
    assert not imports_in("pipeline") & {"training", "benchmarks"}
    assert {name for name in imports_in("citedb/crf") if name.startswith("citedb")} <= {
        "citedb.crf",
        "citedb.jit",
        "citedb.errors",
    }
    for stage in ("spider", "formats", "extract", "segment", "coref", "refine", "entities"):
        assert not imports_in(f"citedb/{stage}") & DATABASE, stage


def test_the_wheel_lists_every_package_and_the_models_are_small():
    folders = [
        path.parent.relative_to(ROOT)
        for top in ("citedb", "pipeline", "migrations")
        for path in (ROOT / top).rglob("*.py")
    ]
    packages = {"citedb." + ".".join(folder.parts).removeprefix("citedb").strip(".") for folder in folders}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {package.strip(".") for package in packages}
    assert sum(path.stat().st_size for path in (ROOT / "citedb/models").glob("*.*")) < 30e6


@pytest.mark.parametrize(
    "command", [["--help"], ["sql", "SELECT 1"], ["search", "habitats"], ["show", "1"], ["status"], ["export"]]
)
def test_reading_loads_no_compiler_and_no_crawler(command):
    api.ingest(write_list("a.jsonl", range(2)))
    launch = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("citedb"), *command]
    run = subprocess.run(launch, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "httpcore", "protego", "citedb.spider.crawl"}


def test_only_training_a_model_imports_the_optional_methods():
    stages = [path.name for path in (ROOT / "citedb").iterdir() if path.is_dir() and path.name != "methods"]
    main_path = ["pipeline/ingest", "pipeline/workers", *(f"citedb/{stage}" for stage in stages)]
    assert [folder for folder in main_path if "citedb.methods" in imports_in(folder)] == []
