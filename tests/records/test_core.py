import subprocess
import sys
import unicodedata

import pytest

from citedb.formats.latex import to_text
from citedb.records.accents import SPACING_ACCENTS
from citedb.records.repeats import Antecedents

_IMPORT_ALL = """
import importlib, pkgutil, sys, citedb.records as records
for module in pkgutil.iter_modules(records.__path__, "citedb.records."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


def test_the_record_library_loads_no_compiler_and_no_stage():
    loaded = subprocess.run(
        [sys.executable, "-c", _IMPORT_ALL], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "numba" not in loaded
    assert {name.split(".")[1] for name in loaded if name.startswith("citedb.")} <= {"records", "models", "errors"}


def test_each_spacing_accent_has_the_combining_accent_of_its_name():
    for spacing, combining in SPACING_ACCENTS.items():
        assert unicodedata.name(combining).removeprefix("COMBINING ") in unicodedata.name(spacing)


@pytest.mark.parametrize(("command", "letter"), list(zip("`'^~=u.\"rHvckdb", "àéôñāğżüůőčçęạḇ", strict=True)))
def test_each_latex_accent(command, letter):
    assert to_text(f"\\{command}{{{unicodedata.normalize('NFD', letter)[0]}}}") == letter


def test_lists_that_interleave_keep_their_own_antecedents():
    antecedents = Antecedents()
    for source in "ab":
        assert antecedents.follow(source, "Doe, Cats.", [{"title": source}, {"title": "unlikely"}]) == [{}, {}]
    assert antecedents.follow("a", "Ibid.", [{}, {"note": "Ibid"}]) == [{"title": "a"}] * 2
    assert antecedents.follow("c", "Ibid.", [{}]) == [{}]
