import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from citedb.pipeline import api
from citedb.pipeline.cli import build_app
from typer.testing import CliRunner

from citedb.errors import CitedbError, UsageError
from citedb.methods import nested_hmm
from citedb.methods.catalogue import restored, trained
from citedb.methods.factorial import PARTS
from citedb.methods.material import Material
from citedb.segment.decoding import decode
from citedb.segment.labels import STATES, Example
from citedb.segment.parser import Parser, load_parser, tokens_of
from tests.segment.test_learning import NAMES, WORDS, catalogue_card


def run(*arguments, typed=None):
    result = CliRunner().invoke(build_app(), arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rows(*arguments, typed=None):
    return [json.loads(line) for line in run(*arguments, "--format", "jsonl", typed=typed).splitlines()]


def write(name, examples, **more):
    Path(name).write_text("".join(json.dumps(example._asdict() | more) + "\n" for example in examples))
    return name


def cards(seed, count=30):
    rng = Random(seed)
    return [catalogue_card(rng) for _ in range(count)]


@pytest.mark.parametrize("method", ["hmm", "induction", "factorial", "factorial --piecewise"])
def test_a_method_learns_a_new_style_and_serves_every_command(method):
    unseen, chosen = cards(1, 10), ("--set", "segment.model=own.npz")
    run("train", write("taught.jsonl", cards(0)), "--out", "own.npz", "--method", *method.split())
    assert rows("evaluate", write("unseen.jsonl", unseen))[0]["score"] < 50
    assert rows("evaluate", "unseen.jsonl", *chosen)[0]["score"] == 100
    parsed = rows("parse", "--nbest", "3", *chosen, typed=f"{unseen[0].text}\n...\nx\n")
    assert [tuple(span) for span in parsed[0]["spans"]] == unseen[0].spans
    assert len(parsed) == 3
    run("ingest", "unseen.jsonl", *chosen)
    years = {int(example.text.split(" | ")[2]) for example in unseen}
    assert {row["year"] for row in api.sql("SELECT year FROM papers")} == years
    parser = load_parser(Path("own.npz").absolute())
    assert parser.parse_given([unseen[0].text], [[(0, 1, "note", 500.0)]]).spans(0)[0][2] == "note"
    assert len(parser.parse([])) == 0
    assert parser.parse(["", "."]).best_spans() == [[], []]


def test_the_factorial_model_labels_name_parts_from_spans_or_from_rules():
    texts = [
        f"{family}, {given[0]}. On {word}." for family, given, word in zip(NAMES, NAMES[::-1], WORDS, strict=False)
    ]
    examples = [Example(t, [(0, t.index(" On"), "author"), (t.index("On"), len(t) - 1, "title")]) for t in texts]
    swapped = [[(0, t.index(","), "given"), (t.index(",") + 2, t.index("."), "family")] for t in texts]
    for names, wanted in (((), ["family", "given"]), (swapped, ["given", "family"])):
        parser = restored(trained("factorial", load_parser().model, Material(examples, names=names)))
        assert [PARTS[part] for part in parser.name_parts(tokens_of(["Irwin, K. On ice."]))] == [
            *wanted,
            "none",
            "none",
        ]


def test_the_hmm_is_a_probability_model():
    base, examples = load_parser().model, cards(0)
    tagger = restored(trained("hmm", base, Material(examples))).tagger
    np.testing.assert_allclose(np.exp(tagger.transitions).sum(axis=1), 1, rtol=1e-5)
    paths = np.array([[1, 10, 100], [1, 10, 100], [1, 10, 101], [1, 11, 102]], np.uint32)
    keys, weights = nested_hmm._emissions(paths, np.array([0, 0, 1, 7]))
    weight = dict(zip(keys.tolist(), weights, strict=True))
    outcomes = ([1, 10, 100], [1, 10, 101], [1, 10], [1, 11, 102], [1, 11], [1])
    np.testing.assert_allclose(sum(np.exp(sum(weight[key] for key in known)) for known in outcomes), 1)


@pytest.fixture
def torn(monkeypatch):
    """Networks that cannot tell if the third word opens the journal or ends the title, unless a stop comes first."""

    def decode_torn(parser, tokens, bias=None, nbest=1, settled=None):
        scores, firsts = np.full((len(tokens.starts), len(STATES)), -30, np.float32), tokens.offsets[:-1]
        for place, state in enumerate(("B-author", "B-title", "B-journal", "B-date")):
            scores[firsts + place, STATES.index(state)] = 0
        scores[firsts[tokens.starts[firsts + 2] - tokens.ends[firsts + 1] == 1] + 2, STATES.index("I-title")] = 0.3
        return decode(scores, tokens.offsets, parser.model.networks[0].transitions, tokens.are_years(), nbest)

    base = load_parser().model
    flat = replace(base.networks[0], transitions=np.where(np.isinf(base.networks[0].transitions), -np.inf, 0))
    replace(base, networks=[flat]).save(Path("base.npz"))
    monkeypatch.setattr(Parser, "decode", decode_torn)


def bibliography(journal):
    """The first entry lacks the stop after its title."""
    examples = []
    for number, (name, word) in enumerate(zip(NAMES, WORDS, strict=False)):
        text = f"{name}. {word.title()}{'.' * bool(number)} {journal}, {1990 + number}"
        fields = zip(re.finditer(r"\w+", text), ("author", "title", "journal", "date"), strict=True)
        examples.append(Example(text, [(*found.span(), label) for found, label in fields]))
    return examples


@pytest.mark.usefixtures("torn")
@pytest.mark.parametrize("options", [[], ["--piecewise"]])
def test_the_skip_chain_lets_clear_entries_settle_a_doubtful_one(options):
    files = [write(f"{journal}.jsonl", bibliography(journal)) for journal in ("Mind", "Isis", "Gut", "Cell", "Brain")]
    run("train", *files, "--out", "own.npz", "--method", "skip-chain", "--set", "segment.model=base.npz", *options)
    listed, chosen = bibliography("Oikos"), ("--set", "segment.model=own.npz")
    together, apart = write("together.jsonl", listed, source="one"), write("apart.jsonl", listed)
    assert rows("parse", together, *chosen)[0]["record"]["container-title"] == "Oikos"
    assert rows("parse", apart, *chosen)[0]["record"]["title"] == "Tides Oikos"
    assert rows("evaluate", together, *chosen)[0]["score"] == 100
    run("ingest", together, *chosen)
    assert api.sql("SELECT title FROM papers WHERE year = 1990") == [{"title": "Tides"}]
    parser, texts = load_parser(Path("own.npz")), [example.text for example in listed]
    assert parser.parse_lists(texts, range(len(texts))).best_spans() == parser.parse(texts).best_spans()
    assert len(parser.parse_lists([], [])) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--method tree", "labelled"),
        ("--method hmm --piecewise", "--piecewise needs"),
        ("--method skip-chain", "Nothing to learn"),
        ("--method skip-chain --set segment.model=hmm.npz", "unset segment.model"),
        ("--set segment.model=hmm.npz", "cannot be adapted"),
    ],
)
def test_what_cannot_be_trained_is_refused(arguments, message):
    run("train", write("one.jsonl", cards(0, 1)), "--out", "hmm.npz", "--method", "hmm")
    with pytest.raises(UsageError, match=message):
        run("train", "one.jsonl", "--out", "own.npz", *arguments.split())
    assert not Path("own.npz").exists()


def test_bad_name_spans_name_their_file_and_line():
    with pytest.raises(CitedbError, match=r"bad.jsonl: line 1: \[0, 2, 'middle'\]"):
        run("train", write("bad.jsonl", cards(0, 1), names=[[0, 2, "middle"]]), "-o", "a.npz", "--method", "factorial")
