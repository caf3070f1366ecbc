from random import Random

import numpy as np
import pytest

from citedb.crf.features import KeyIndex
from citedb.segment.adaptation import adapt
from citedb.segment.evaluation import score
from citedb.segment.features import encode
from citedb.segment.labels import STATES, Example
from citedb.segment.learning import Learner, Lessons, Recipe, gold_states
from citedb.segment.parser import Parser, load_parser
from citedb.segment.tokens import tokenise
from tests.segment.test_parsing import FIELDS, shown
from training.networks import blank_network

WORDS = ["tides", "salt", "harbour", "winter", "maps", "trade", "rivers", "songs", "bridges", "markets", "wool"]
NAMES = ["Adler", "Brook", "Costa", "Dahl", "Engel", "Frost", "Gallo", "Haas"]


def catalogue_card(rng):
    """A style that no one prints: the page, volume and year come first, and the author last."""
    fields = {
        "pages": str(rng.randint(1, 400)),
        "volume": str(rng.randint(1, 60)),
        "date": str(rng.randint(1950, 2020)),
        "journal": f"{rng.choice(WORDS).title()} {rng.choice(['Review', 'Studies', 'Papers'])}",
        "title": " ".join(rng.sample(WORDS, 3)).capitalize(),
        "author": rng.choice(NAMES),
    }
    text, spans = "", []
    for label, value in fields.items():
        spans.append((len(text), len(text) + len(value), label))
        text += f"{value} | "
    return Example(text[:-3], spans)


def test_adapting_learns_a_new_style_and_keeps_the_others(tmp_path):
    rng = Random(0)
    taught, unseen = ([catalogue_card(rng) for _ in range(30)] for _ in range(2))
    adapt(load_parser().model, taught).save(tmp_path / "cards.npz")
    adapted = load_parser(tmp_path / "cards.npz")

    def whole(parser: Parser):
        return score(unseen, parser.parse([example.text for example in unseen]).best_spans()).whole

    assert whole(load_parser()) < 50
    assert whole(adapted) > 90
    assert list(map(shown, FIELDS, adapted.parse(list(FIELDS)).best_spans())) == list(FIELDS.values())


def test_words_take_the_states_of_their_spans():
    examples = [Example("In A B, pp. 3", [(3, 6, "title"), (6, 7, "note"), (12, 13, "pages")]), Example("so", [])]
    states = gold_states(tokenise([example.text for example in examples]), examples)
    assert [STATES[state] for state in states] == ["O", "B-title", "I-title", "O", "B-pages", "O"]


def test_the_gradient_matches_differences():
    examples, model, rng = [catalogue_card(Random(n)) for n in range(3)], load_parser().model, np.random.default_rng(0)
    tokens = tokenise([example.text for example in examples])
    encoded = encode(tokens, model.roles, [model.names])
    features = KeyIndex(np.unique(encoded.keys))
    network = blank_network(len(features.keys), 6, (4, 5), rng)
    lessons = Lessons(encoded, features.find(encoded.keys), gold_states(tokens, examples))
    learner = Learner(network, lessons, Recipe(dropout=0, hidden_features=(0, 0, 0, 0)), rng)
    gradient = learner.gradient(np.arange(3))
    arrays = [*network.layers, network.head, network.transitions, network.embeddings]
    for array, slope in zip(arrays, [*gradient.dense, gradient.by_rows], strict=True):
        direction, losses = rng.normal(0, 0.002, array.shape).astype(np.float32), []
        for step in (1, -2):
            array += step * direction
            losses.append(learner.gradient(np.arange(3)).loss)
        array += direction
        assert (slope * direction).sum() == pytest.approx((losses[0] - losses[1]) / 2, rel=0.02, abs=1e-4)
