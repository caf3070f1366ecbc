import ast
import subprocess
import sys
import tomllib
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import networkx
import pytest
from citedb.pipeline import api

from tests.pipeline.library import write_list

ROOT = Path(__file__).parents[1]
LAYERS = {
    "citedb": "errors jit models crf records settings spider formats segment extract coref refine entities methods"
    " store mining web migrations pipeline",
    "citedb.store": "address schema bulk facts files database read write",
    "citedb.pipeline": "progress report arguments workers session reading link related batch storing stages"
    " ingest curate repair tools api cli",
}
"""Each part of a package may import only those before it."""
STAGES = "spider formats segment extract coref refine entities methods"


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "citedb" else ("citedb", *parts))


@cache
def imports():
    """Each pair of a module and what it imports, also inside functions."""
    paths = {
        module_name(path): path for top in ("citedb", "pipeline", "migrations") for path in (ROOT / top).rglob("*.py")
    }
    pairs = set()
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                pairs.update((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                for name in (f"{base}.{alias.name}" for alias in node.names):
                    is_module = name in paths or f"{name}.__init__" in paths
                    pairs.add((module, name if is_module or not base.startswith("citedb") else base))
    return sorted(pairs)


def part_of(package, module):
    return module.removeprefix(f"{package}.").partition(".")[0] if module.startswith(f"{package}.") else None


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    order = LAYERS[package].split()
    parts = [(part_of(package, module), part_of(package, imported), module) for module, imported in imports()]
    assert {own for own, _, _ in parts} - {None} == set(order)
    assert [
        (module, other) for own, other, module in parts if own and other and order.index(other) > order.index(own)
    ] == []


def test_no_module_imports_itself_by_way_of_others():
    assert list(networkx.simple_cycles(networkx.DiGraph((a.removesuffix(".__init__"), b) for a, b in imports()))) == []


def test_each_layer_keeps_to_its_job():
    def imported_by(*parts):
        return {imported for module, imported in imports() if part_of("citedb", module) in parts}

    assert not {name.partition(".")[0] for _, name in imports()} & {"training", "benchmarks", "tests"}
    assert not {name.partition(".")[0] for name in imported_by(*STAGES.split())} & {"sqlalchemy", "sqlite3"}
    assert {part_of("citedb", name) for name in imported_by("crf")} <= {None, "crf", "jit", "errors"}
    # The pipeline hands connections about, and leaves the statements to the store.
    assert {name for name in imported_by("pipeline") if name.startswith("sqlalchemy")} <= {
        f"sqlalchemy.{name}" for name in ("Connection", "Engine", "Row")
    }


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
    users = {module for module, imported in imports() if part_of("citedb", imported) == "methods"}
    assert {user for user in users if part_of("citedb", user) != "methods"} <= {
        f"citedb.pipeline.tools.{name}" for name in ("learning", "line_learning")
    }
