import subprocess
import sys
from pathlib import Path

CALLEE = "from citedb.jit import kernel\n@kernel\ndef inner():\n    return {}\n"
CALLER = """
from callee import inner
from citedb.jit import kernel
@kernel
def outer():
    return inner()
print(outer(), sum(outer.stats.cache_hits.values()))
"""


def test_a_cached_kernel_is_reused_until_one_that_it_calls_changes():
    def run(value):
        Path("callee.py").write_text(CALLEE.format(value))
        return subprocess.check_output([sys.executable, "-B", "caller.py"], text=True).split()

    Path("caller.py").write_text(CALLER)
    assert [run(1), run(1), run(22)] == [["1", "0"], ["1", "1"], ["22", "0"]]
