"""Speed and memory of each reader on a tenth of a large file and on all of it, beside the usual Python libraries.

python -m benchmarks.formats [ENTRIES]
"""

import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.format_samples import SAMPLES, Sample
from citedb.formats.entry import Entry
from citedb.formats.readers import read

_PEERS = {"bibtex": ("bibtexparser", "parse_string"), "ris": ("rispy", "loads")}


def _cost(work: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds, and the process's peak memory in MB."""
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _read(path: Path, format: str, count: int) -> tuple[float, float]:
    def read_all() -> None:
        assert sum(isinstance(item, Entry) for item in read(path, format)) == count

    next(read(path, format))
    return _cost(read_all)


def _read_by_peer(path: Path, format: str) -> tuple[float, float]:
    module, function = _PEERS[format]
    parse = getattr(import_module(module), function)
    return _cost(lambda: parse(path.read_text(encoding="utf-8")))


def _measure(name: str, sample: Sample, entries: int, path: Path) -> None:
    costs = []
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in (entries // 10, entries):
            with path.open("w", encoding="utf-8") as file:
                file.writelines(sample.parts(count))
            costs.append(pool.apply(_read, (path, sample.format, count)))
        (tenth, small), (whole, large) = costs
        print(f"{name:14}{entries / whole:12,.0f}{whole / tenth:12.1f}{small:10.0f}{large:10.0f}", flush=True)
        if name in _PEERS and find_spec(_PEERS[name][0]):
            seconds, memory = pool.apply(_read_by_peer, (path, name))
            print(f"{_PEERS[name][0]:>14}{entries / seconds:12,.0f}{memory:32.0f}", flush=True)


def main() -> None:
    entries = next((int(word) for word in sys.argv[1:] if word.isdigit()), 100_000)
    print(f"{'format':14}{'entries/s':>12}{'10x costs':>12}{'MB, 1/10':>10}{'MB, all':>10}")
    with TemporaryDirectory() as folder:
        for name, sample in SAMPLES.items():
            _measure(name, sample, entries, Path(folder, "sample"))


if __name__ == "__main__":
    main()
