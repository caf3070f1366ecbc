"""CPU time and peak memory of whole processes, for `benchmarks.parsing`."""

import subprocess
import sys
from itertools import chain, cycle
from pathlib import Path
from random import Random

from benchmarks.crfsuite_baseline import CACHE, load_baseline
from citedb.segment.labels import Example
from citedb.segment.variation import values_in, varied
from training.reference_corpus import pooled, references, rows
from training.synthetic.rows import sample

_STRINGS = 100_000
# A child's peak memory starts from that of its parent, so a small process stands between.
_MEASURE = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def workload(corpus: Path) -> Path:
    """Distinct strings that neither parser was trained on: real ones, then the dev references with other values."""
    path = CACHE / "references.txt"
    if not path.exists():
        dev, rng = pooled(references(corpus, "dev")), Random(0)
        values = values_in(Example(*row) for row in sample(corpus, _STRINGS // 2, seed=1))
        real = [
            row["text"] for file in sorted(corpus.glob("coreference/*/*.jsonl*")) for row in rows(file) if "text" in row
        ]
        strings: dict[str, None] = {}
        for text in chain(real, (varied(example, values, rng, 0.7).text for example in cycle(dev))):
            strings[" ".join(text.split())] = None
            if len(strings) == _STRINGS:
                break
        path.write_text("".join(f"{text}\n" for text in strings), encoding="utf-8")
    return path


def measured(*command: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)])
    seconds, megabytes = map(float, printed.split())
    return seconds, megabytes


def speed(corpus: Path) -> None:
    load_baseline(corpus)
    strings, parse = workload(corpus), (Path(sys.executable).with_name("citedb"), "parse", "--format", "jsonl")
    one = CACHE / "one-reference.txt"
    one.write_text("J. Doe. On cats. Mind, 12(3):1-9, 1990.\n")
    measured(*parse, one)  # compiles, if nothing has yet
    (start, _), (own, memory) = measured(*parse, one), measured(*parse, strings)
    peer, peer_memory = measured(sys.executable, "-m", "benchmarks.crfsuite_baseline", corpus, strings)
    print(f"{_STRINGS:,} strings: {own:.1f} s ({start:.1f} s for one), {memory:.0f} MB; ", end="")
    print(f"CRFsuite {peer:.1f} s, {peer_memory:.0f} MB; {peer / own:.1f} times as fast")
