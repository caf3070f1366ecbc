"""The reference parser beside CRFsuite: python -m benchmarks.parsing CORPUS [PART...]

The parts are accuracy, calibration, settled, speed, training, unseen and adaptation; the default is all of them.
The first run of the last two trains four models, which takes about eight minutes.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.crfsuite_baseline import CACHE, load_baseline, training_seconds
from benchmarks.parsing_speed import speed
from citedb.crf.arrays import Doubles, Mask
from citedb.models import shipped_file
from citedb.records import family_name
from citedb.segment.adaptation import adapt
from citedb.segment.evaluation import Scores, score
from citedb.segment.labels import Example
from citedb.segment.lexicon import Table, settled_names
from citedb.segment.parser import Parser, load_parser
from training.reference_calibration import outcomes
from training.reference_corpus import pooled, references, without
from training.reference_examples import prose
from training.reference_lexicon import learn_lexicon
from training.references import SHAPES, SHORT, Course, Material, distinct, fit, gather

LEFT_OUT = ("umass", "grobid_mixed")

_ADAPTED_ON = 200


def ours(parser: Parser, examples: Sequence[Example], settled: Table | None = None) -> Scores:
    return score(examples, parser.parse([example.text for example in examples], settled=settled).best_spans())


def theirs(corpus: Path, examples: Sequence[Example], left_out: str | None = None) -> Scores:
    baseline = load_baseline(corpus, left_out)
    return score(examples, [baseline.spans(example.text) for example in examples])


def _shown(scores: Scores) -> str:
    return f"whole {scores.whole:.1f}, core {scores.core.f1:.2f}"


def _errors(scores: Scores) -> int:
    return scores.core.predicted + scores.core.labelled - 2 * scores.core.right


def accuracy(corpus: Path) -> None:
    sources = references(corpus, "dev")
    for name, examples in (sources | {"pooled": pooled(sources)}).items():
        own, peer = ours(load_parser(), examples), theirs(corpus, examples)
        print(f"{name} ({len(examples)}): {_shown(own)}; CRFsuite {_shown(peer)}")
    print(
        "; ".join(
            f"{name} {field.f1:.1f} ({peer.fields[name].f1:.1f})"
            for name, field in own.fields.items()
            if name in peer.fields
        )
    )


def calibration_error(confidence: Doubles, right: Mask) -> float:
    """Over ten bins of equal width."""
    bins = np.minimum((confidence * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(confidence))


def calibration(corpus: Path) -> None:
    dev = pooled(references(corpus, "dev"))
    parses = load_parser().parse([example.text for example in dev])
    given, right = outcomes(dev, parses.best_spans())
    fields = calibration_error(parses.label_confidence[given[:, :-1]].astype(float), right[:, :-1][given[:, :-1]])
    print(
        f"calibration error: confidence {calibration_error(parses.confidence, right[:, -1]):.3f}, fields {fields:.3f}"
    )
    of_prose = load_parser().parse([example.text for example in prose(corpus, 2000, Random(0), "dev")]).confidence
    print(f"prose: mean confidence {of_prose.mean():.3f}, {100 * (of_prose > 0.5).mean():.1f}% above 0.5")


def settled(corpus: Path) -> None:
    """Names count as settled if two references give them with confidence."""
    dev = pooled(references(corpus, "dev"))
    parses = load_parser().parse([example.text for example in dev])
    records = [parses.record(index) for index in np.flatnonzero(parses.confidence > 0.8).tolist()]
    venues = Counter(record.get("container-title", "") for record in records)
    families = Counter(family_name(name) for record in records for name in record.get("author", ()))
    repeated = settled_names(*([name for name, count in names.items() if count > 1] for names in (venues, families)))
    true = [text[start:end] for text, spans in dev for start, end, label in spans if label == "journal"]
    for name, table in (("none", None), ("repeated", repeated), ("every true journal", settled_names(true))):
        print(f"settled names, {name}: {_shown(ours(load_parser(), dev, table))}")


def training(corpus: Path) -> None:
    """The first network alone, on the real references alone. Like the peer's, the time leaves out the word lists."""
    real, dev = distinct(pooled(references(corpus, "train"))), pooled(references(corpus, "dev"))
    material = Material(*learn_lexicon(corpus), {}, [])
    fit(real[:50], material, Course(SHAPES[:1], 1, 0, 0))
    started = time.process_time()
    model = fit(real, material, Course(SHAPES[:1], passes=4, variations=4, printed=0))
    seconds = time.process_time() - started
    print(f"training: {seconds:.1f} s to {_shown(ours(Parser(model), dev))}; ", end="")
    print(f"CRFsuite {training_seconds(corpus):.0f} s to {_shown(theirs(corpus, dev))}")


@cache
def _material(corpus: Path) -> Material:
    return gather(corpus, SHORT.printed)


def _parser_without(corpus: Path, source: str) -> Parser:
    path = CACHE / f"citedb-without-{source}.npz"
    if not path.exists() or path.stat().st_mtime < shipped_file("references").stat().st_mtime:
        CACHE.mkdir(parents=True, exist_ok=True)
        fit(distinct(without(references(corpus, "train"), source)), _material(corpus), SHORT).save(path)
    return load_parser(path)


def unseen(corpus: Path) -> None:
    for source in LEFT_OUT:
        examples = references(corpus, "train")[source] + references(corpus, "dev")[source]
        own, peer = ours(_parser_without(corpus, source), examples), theirs(corpus, examples, source)
        fewer = 100 - 100 * _errors(own) / _errors(peer)
        print(f"without {source}: {_shown(own)}; CRFsuite {_shown(peer)}; {fewer:.0f}% fewer core errors")


def adaptation(corpus: Path) -> None:
    dev = references(corpus, "dev")
    for source in LEFT_OUT:
        before, started = _parser_without(corpus, source), time.process_time()
        after = Parser(adapt(before.model, Random(0).sample(references(corpus, "train")[source], _ADAPTED_ON)))
        print(f"adapted to {_ADAPTED_ON} of {source} in {time.process_time() - started:.1f} s")
        for name, examples in ((source, dev[source]), ("the other sources", without(dev, source))):
            print(f"  {name}: from {_shown(ours(before, examples))} to {_shown(ours(after, examples))}")


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (accuracy, calibration, settled, speed, training, unseen, adaptation)
}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
