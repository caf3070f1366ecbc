import os
import subprocess
import sys
from pathlib import Path

import pytest

# A change to any one of these numbers leaves the text of every kernel that depends on it as it was, but for `body`.
INPUTS = dict.fromkeys(["number", "array", "nested", "attribute", "member", "inner", "body", "deep", "default"], 1)
CONSTANTS = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
NUMBER, ATTRIBUTE, INNER, DEEP, DEFAULT = {number}, {attribute}, {inner}, {deep}, {default}
ARRAY, NESTED = np.array([0] * 2000 + [{array}] + [0] * 2000), (0, (0, {nested}))
class Kind(IntEnum):
    MEMBER = {member}
Pair = NamedTuple("Pair", [(name, int) for name in {fields}])
"""
CALLEES = """
from citedb.jit import kernel
from constants import DEEP, DEFAULT
@kernel
def callee(given=DEFAULT):
    return {body} + given + later()
@kernel
def later():
    return DEEP
"""
CALLER = """
import callees, constants
from citedb.jit import kernel
from constants import ARRAY, INNER, NESTED, NUMBER, Kind, Pair
@kernel
def total(pair):
    def inner():
        return INNER
    own = NUMBER + ARRAY[2000] + NESTED[1][1] + constants.ATTRIBUTE + Kind.MEMBER.value + inner()
    return own + callees.callee() + pair.first
print(total(Pair(0, 100)), "cached" if total.stats.cache_hits else "compiled")
"""


def run(folder="kernels", fields=("first", "second"), **changed):
    for name, text in (("constants", CONSTANTS), ("callees", CALLEES), ("caller", CALLER)):
        Path(f"{name}.py").write_text(text.format(fields=fields, **INPUTS | changed))
    environment = os.environ | {"NUMBA_CACHE_DIR": folder}
    done = subprocess.run([sys.executable, "-B", "caller.py"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr.splitlines()


def test_a_kernel_is_reused_until_anything_that_went_into_it_changes():
    assert run() == ("9 compiled", ["Compiling for this machine. Only the first run has to wait for it."])
    assert run() == ("9 cached", [])
    for name in INPUTS:
        assert run(**{name: 2})[0] == "10 compiled", name
    assert run(fields=("second", "first"))[0] == "109 compiled"


@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:2000] + bytes(64) + content[2064:]])
def test_a_damaged_cache_is_replaced(damage):
    run()
    for path in Path("kernels").rglob("*.kernel"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run()[0], run()[0]] == ["9 compiled", "9 cached"]


def test_without_a_writable_folder_every_run_compiles_and_says_so():
    Path("file").touch()
    result, (notice,) = run("file/kernels")
    assert result == "9 compiled"
    assert "Every run has to wait" in notice
