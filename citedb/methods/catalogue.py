"""The optional parsers by name. Each keeps its arrays in `Model.method`, beside its name."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from citedb.crf.features import KeyIndex
from citedb.errors import UsageError
from citedb.methods import factorial, induced, nested_hmm, skip_chain
from citedb.methods.material import Arrays, Material
from citedb.segment.confidence import UNCALIBRATED
from citedb.segment.model import Model
from citedb.segment.parser import Parser

_NO_FEATURES = KeyIndex(np.zeros(0, np.uint32))

METHODS: dict[str, tuple[Callable[[Model, Material], Arrays], type[Parser]]] = {
    "skip-chain": (skip_chain.train, skip_chain.SkipChainParser),
    "factorial": (factorial.train, factorial.FactorialParser),
    "induction": (induced.train, induced.InducedParser),
    "hmm": (nested_hmm.train, nested_hmm.NestedHmmParser),
}


def trained(name: str, base: Model, material: Material) -> Model:
    """The skip-chain is laid over the networks of `base`. The others take only its word lists."""
    if not any(example.spans for example in material.examples):
        raise UsageError("There are no labelled references to learn from")
    learn, parser = METHODS[name]
    model = (
        base
        if parser is skip_chain.SkipChainParser
        else replace(base, features=_NO_FEATURES, networks=[], calibration=UNCALIBRATED)
    )
    return replace(model, method=learn(base, material) | {"name": name})


def restored(model: Model) -> Parser:
    name = str(model.method.get("name"))
    if name not in METHODS:
        raise UsageError(f"The parser model uses the method {name}, which this version of citedb lacks")
    return METHODS[name][1](model)
