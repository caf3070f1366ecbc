"""What the two uses of numba's internals gain in whole commands: python -m benchmarks.internals CORPUS

Over each plain way, each must save a tenth of some command's time, or it is not worth its upkeep.
"""

import os
import sys
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from numba.core.caching import FunctionCache

from benchmarks.processes import run
from citedb import jit
from citedb.crf.arrays import Floats

_ROUNDS = 5


def _by_blas(left: Floats, right: Floats, product: Floats) -> None:
    np.dot(left, right, product)


def _by_loops(left: Floats, right: Floats, product: Floats) -> None:
    for row in range(len(left)):
        product[row] = 0
        for inner in range(len(right)):
            factor = left[row, inner]
            for column in range(right.shape[1]):
                product[row, column] += factor * right[inner, column]


def _numbas_cache(dispatcher: Any) -> Any:
    return FunctionCache(dispatcher.py_func)  # type: ignore[no-untyped-call]


_PRODUCTS = {"np.dot": _by_blas, "plain loops": _by_loops}
_VARIANTS = ("as shipped", *_PRODUCTS, "numba's cache")


def command_with(variant: str, arguments: list[str]) -> None:
    from citedb.pipeline import cli

    if variant in _PRODUCTS:
        patch("citedb.crf.products.multiply", jit.float_kernel(_PRODUCTS[variant])).start()
    elif variant == "numba's cache":
        patch.object(jit, "_KernelCache", _numbas_cache).start()
    sys.argv[1:] = arguments
    cli.main()


def main(corpus: Path) -> None:
    from benchmarks.crfsuite_baseline import CACHE
    from benchmarks.parsing_speed import workload

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    strings, one = workload(corpus), CACHE / "one-reference.txt"
    one.write_text("J. Doe. On cats. Mind, 12(3):1-9, 1990.\n")
    commands: dict[str, list[str | Path]] = {
        "parse, one string": ["parse", one],
        "extract, one PDF": ["extract", "fixtures/varga-2019.pdf"],
        "parse, 100,000 strings": ["parse", strings],
    }
    for name, arguments in commands.items():
        launches = [
            (sys.executable, "-m", __spec__.name, variant, *arguments, "--format=jsonl") for variant in _VARIANTS
        ]
        # The first round compiles.
        rounds = [[run(*launch)[1] for launch in launches] for _ in range(1 + _ROUNDS)][1:]
        shipped, *others = map(median, zip(*rounds, strict=True))
        print(f"{name}: {shipped:.2f} s", flush=True)
        for variant, seconds in zip(_VARIANTS[1:], others, strict=True):
            print(f"  with {variant}: {seconds:.2f} s; saved {1 - shipped / seconds:.0%}", flush=True)


if __name__ == "__main__":
    if sys.argv[1] in _VARIANTS:
        command_with(sys.argv[1], sys.argv[2:])
    else:
        main(Path(sys.argv[1]))
