"""Each optional model beside the one that it would replace: python -m benchmarks.methods CORPUS [PART...]

The parts are skip_chain, tree, factorial and curves; the default is all of them. Times are CPU time on one core.
"""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np

from benchmarks.bibliographies import Cited, change, completed, labelled_lists, printed_lists
from benchmarks.tree import tree
from citedb.crf import training
from citedb.crf.arrays import Ids
from citedb.crf.features import Features
from citedb.methods import factorial as coupled
from citedb.methods import induced
from citedb.methods.catalogue import restored, trained
from citedb.methods.material import Material, window_features
from citedb.segment.evaluation import CORE_FIELDS, score
from citedb.segment.labels import Example
from citedb.segment.parser import Parser, load_parser
from citedb.segment.tokens import ReferenceTokens
from training.reference_corpus import pooled, references, rows, wrong_fields
from training.references import distinct

_Result = TypeVar("_Result")


def timed(work: Callable[[], _Result], repeats: int = 1) -> tuple[_Result, float]:
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return result, min(seconds)


def learned(name: str, material: Material) -> tuple[Parser, float]:
    """The name "chain" stands for the linear chain without induced features."""
    base = load_parser().model
    if name == "chain":
        return timed(lambda: induced.InducedParser(replace(base, method=induced.train(base, material, rounds=0))))
    return timed(lambda: restored(trained(name, base, material)))


def _list_errors(parser: Parser, cited: Sequence[Cited]) -> tuple[list[int], float]:
    texts, lists = [one.text for one in cited], [one.bibliography for one in cited]
    parses, seconds = timed(partial(parser.parse_lists, texts, lists), 3)
    return list(map(Cited.errors, cited, parses.best_spans())), 1e6 * seconds / len(cited)


def skip_chain(corpus: Path) -> None:
    """Learns from the PDFs' lists, since the networks have seen the labelled ones and are never in doubt there."""
    shipped, taught = load_parser(), list(printed_lists(corpus, "train"))
    material = Material(completed(taught, shipped), [one.bibliography for one in taught])
    printed, labelled = list(printed_lists(corpus, "dev")), labelled_lists(corpus, "dev")
    for piecewise in (False, True):
        parser, seconds = learned("skip-chain", material._replace(piecewise=piecewise))
        print(f"skip-chain{', piecewise' * piecewise}: trained on {len(taught)} references in {seconds:.1f} s")
        for name, cited in (("PDFs", printed), ("labelled", labelled), ("both", printed + labelled)):
            (before, alone), (after, linked) = (_list_errors(one, cited) for one in (shipped, parser))
            groups = [one.bibliography for one in cited]
            print(
                f"  {name}, {len(cited)} references in {len(set(groups))} lists: {change(before, after, groups)};",
                end="",
            )
            print(f" {alone:.0f} to {linked:.0f} us a reference")


def _umass(corpus: Path, split: str, count: int | None = None) -> Material:
    found = list(rows(corpus / "references" / split / "umass.jsonl"))
    Random(0).shuffle(found)
    examples = [Example(row["text"], [tuple(span) for span in row["spans"]]) for row in found[:count]]
    return Material(examples, names=[row.get("names", []) for row in found[:count]])


def _with_fields(tokens: ReferenceTokens, states: Ids) -> Features:
    features = window_features(tokens, load_parser().model)
    keys = np.insert(features.keys, features.starts[:-1], states.astype(np.uint32))
    return Features(keys, features.starts + np.arange(len(features.starts)), features.offsets)


def factorial(corpus: Path) -> None:
    """The cascade labels fields with one chain, and then name parts with a second that sees the first one's labels."""
    dev = _umass(corpus, "dev")
    tokens, fields = dev.labelled_tokens()
    parts, places = coupled.gold_parts(tokens, dev), np.arange(len(fields))
    owners = np.repeat(np.arange(len(dev.examples)), np.diff(tokens.offsets))
    for count in (100, 200, 400, 800):
        material = _umass(corpus, "train", count)
        own, gold = material.labelled_tokens()
        chain, seconds = learned("chain", material)
        stacked = _with_fields(own, gold.argmax(axis=1))
        second, more = timed(partial(training.train, coupled.PARTS, stacked, coupled.gold_parts(own, material)))
        states = chain.decode(tokens).states[0]
        cascade = ~(fields[places, states] & parts[places, second.states(_with_fields(tokens, states))])
        row = _row(chain, seconds + more, dev.examples)
        print(f"{count}: cascade {100 - 100 * cascade.mean():.1f}% of words, {row}")
        for piecewise in (False, True):
            joint, seconds = learned("factorial", material._replace(piecewise=piecewise))
            assert isinstance(joint, coupled.FactorialParser)
            wrong = ~(fields[places, joint.decode(tokens).states[0]] & parts[places, joint.name_parts(tokens)])
            print(f"  {'piecewise' if piecewise else 'full'} {100 - 100 * wrong.mean():.1f}% of words,", end=" ")
            print(f"{_row(joint, seconds, dev.examples)}; {change(cascade.tolist(), wrong.tolist(), owners.tolist())}")
    print(f"shipped: {_row(load_parser(), 0, dev.examples)}")


def _row(parser: Parser, seconds: float, dev: Sequence[Example]) -> str:
    parses, parsing = timed(partial(parser.parse, [example.text for example in dev]), 2)
    scores = score(dev, parses.best_spans())
    each = 1e6 * parsing / len(dev)
    return f"whole {scores.whole:.1f}, core {scores.core.f1:.1f}, {seconds:.2f} s to train, {each:.0f} us a reference"


def _core_errors(parser: Parser, dev: Sequence[Example]) -> list[int]:
    found = parser.parse([example.text for example in dev]).best_spans()
    return [len(wrong.intersection(CORE_FIELDS)) for wrong in map(wrong_fields, dev, found)]


def curves(corpus: Path) -> None:
    """The nested HMM and feature induction beside the plain chain, on samples of all sources."""
    pool, dev = distinct(pooled(references(corpus, "train"))), pooled(references(corpus, "dev"))
    Random(0).shuffle(pool)
    for count in (50, 100, 400, 1600):
        parsers = {name: learned(name, Material(pool[:count])) for name in ("chain", "induction", "hmm")}
        before = _core_errors(parsers["chain"][0], dev)
        for name, (parser, seconds) in parsers.items():
            changed = change(before, _core_errors(parser, dev), range(len(dev)))
            print(f"{count}, {name}: {_row(parser, seconds, dev)}; {changed}")
    print(f"{len(pool)}, hmm: {_row(*learned('hmm', Material(pool)), dev)}")
    print(f"shipped: {_row(load_parser(), 0, dev)}")


PARTS: dict[str, Callable[[Path], None]] = {part.__name__: part for part in (skip_chain, tree, factorial, curves)}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
