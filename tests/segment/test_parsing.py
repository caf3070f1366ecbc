import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.errors import UsageError
from citedb.segment.lexicon import settled_names
from citedb.segment.parser import LONGEST_TEXT, load_parser

ARTICLE = "[3] J. Doe and R. Roe. On cats and their habits. Journal of Pets, 12(3):1-9, 1990."
DOUBTFUL = "Marsh Lane, Tidal Notes, Brindle Quay 12 1998"
FIELDS = {
    ARTICLE: "marker=3|author=J. Doe and R. Roe|title=On cats and their habits|journal=Journal of Pets|volume=12"
    "|issue=3|pages=1-9|date=1990",
    "Ito K, Berg S, et al. Do owls dream? Sleep Res. 2004;7:15-22.": "author=Ito K, Berg S, et al."
    "|title=Do owls dream?|journal=Sleep Res|date=2004|volume=7|pages=15-22",
    "A. Vance and B. Oyelaran, Phys. Rev. Lett. 61, 2015 (1988).": "author=A. Vance and B. Oyelaran"
    "|journal=Phys. Rev. Lett|volume=61|pages=2015|date=1988",
    "———. 1977. Rivers of the North (and South). London: Routledge.": "author=———|date=1977"
    "|title=Rivers of the North (and South)|location=London|publisher=Routledge",
    "Núñez, P. (2010). “Waves” in wheat. In T. Ames (Ed.), Field studies (pp. 3–8). Oxford: Blackwell.": "author"
    "=Núñez, P.|date=2010|title=“Waves” in wheat|editor=T. Ames|booktitle=Field studies|pages=3–8|location=Oxford"
    "|publisher=Blackwell",
}


def shown(text, spans):
    return "|".join(f"{label}={text[start:end]}" for start, end, label in spans)


@pytest.mark.parametrize("text", FIELDS)
def test_spans_hold_the_values_alone(text):
    assert shown(text, load_parser().parse([text]).spans(0)) == FIELDS[text]


def test_results_do_not_depend_on_the_batch():
    texts = [*FIELDS, "", DOUBTFUL]
    alone = [load_parser().parse([text], 3) for text in texts]
    together = pickle.loads(pickle.dumps(load_parser().parse(texts * 700, 3)))
    assert together.best_spans() == [parses.spans(0) for parses in alone] * 700
    assert together.confidence == pytest.approx([parses.confidence[0] for parses in alone] * 700, abs=1e-3)
    assert together.field_confidences()[-1] == together.field_confidence(len(together) - 1)


def test_alternatives_are_distinct_ordered_and_have_one_title():
    parses = load_parser().parse([DOUBTFUL], 30)
    probabilities = parses.probabilities(0)
    readings = [tuple(parses.spans(0, rank)) for rank in range(len(probabilities))]
    assert len(set(readings)) == len(readings) > 10
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.3 < sum(probabilities) <= 1
    assert all([label for *_, label in spans].count("title") <= 1 for spans in readings)
    with pytest.raises(IndexError):
        parses.spans(0, len(readings))


def test_a_title_stays_one_piece_even_against_hints():
    hints = [(23, 30, "title", 60.0), (31, 34, "note", 60.0), (35, 47, "title", 60.0)]
    assert [label for *_, label in load_parser().parse_given([ARTICLE], [hints]).spans(0)].count("title") == 1


def test_hints_steer_only_their_own_text():
    start = ARTICLE.index("Journal")
    parses = load_parser().parse_given([ARTICLE] * 3, [[], [(start, start + 15, "series", 15.0)], []])
    assert [(start, start + 15, "series") in spans for spans in parses.best_spans()] == [False, True, False]


def test_a_settled_venue_draws_the_parse():
    text = "K. Moss, Salt in old wells, Brindle Quay Notes, 1998."
    span = (text.index("Brindle"), text.index(", 1998"), "journal")

    def probability(settled):
        parses = load_parser().parse([text], 30, settled)
        return sum(p for rank, p in enumerate(parses.probabilities(0)) if span in parses.spans(0, rank))

    assert probability(pickle.loads(pickle.dumps(settled_names(["BRINDLE QUAY NOTES"])))) > probability(None)
    assert probability(settled_names()) == probability(None)


@pytest.mark.parametrize(
    "text",
    [
        "We found that the second group did better than the first, although the difference was small.",
        "Please remember to water the plants while I am away, and do not forget the cat.",
        "In 1998, Smith and Jones showed that the method converges for all convex problems.",
        "",
        "?!",
        "hello",
        bytes(range(256)).decode("latin-1"),
    ],
)
def test_what_is_no_reference_gets_a_low_confidence(text):
    prose, reference = load_parser().parse([text, ARTICLE]).confidence
    assert prose < 0.3 < 0.9 < reference


def test_a_thousand_authors_are_read_and_a_longer_text_is_cut():
    text = "Okafor BT, Lind M, " * 500 + "Hau JW. Night shifts and healing. Lancet. 2014;22:310-8."
    parses = load_parser().parse([text, "a, 1. " * 1_000_000])
    assert parses.record(0)["title"] == "Night shifts and healing"
    assert parses.confidence[1] == 0
    assert all(end <= LONGEST_TEXT for _, end, _ in parses.spans(1))


PIECES = st.sampled_from([*ARTICLE.split(), *"\"'“”()[]?!-—_¨`\n\x00\ud800 ", "- ", "第3期", "e\u0301", "٣", "²", "ﬁ"])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text() | st.lists(PIECES, max_size=40).map("".join), max_size=4), st.integers(1, 4))
def test_any_text_gives_ordered_spans_within_it(texts, nbest):
    parses = load_parser().parse(texts, nbest)
    assert len(parses) == len(texts)
    assert np.all((parses.confidence >= 0) & (parses.confidence <= 1))
    for index, text in enumerate(texts):
        for rank in range(len(parses.probabilities(index))):
            spans = parses.spans(index, rank)
            edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
            assert edges == sorted(edges)
            assert all(start < end for start, end, _ in spans)


@pytest.mark.parametrize("content", [None, b"", b"not a model", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "mine.npz").write_bytes(content)
    with pytest.raises(UsageError, match=r"mine\.npz"):
        load_parser(tmp_path / "mine.npz")
