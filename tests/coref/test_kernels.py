"""Each kernel against a slow, obvious version."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from citedb.coref.canopies import candidate_pairs, canopies_of, leaders
from citedb.coref.clustering import APART, connected, correlation_clusters
from citedb.coref.cues import CUE_WORDS
from citedb.coref.features import NAMES, SIGNS, pair_features
from citedb.coref.keys import keys_of
from citedb.coref.matching import LONGEST_TITLE, common_subsequence
from citedb.coref.model import load_pair_model
from citedb.coref.network import PairNetwork, gradients
from citedb.coref.profiles import RECORD, joined, profiles_of
from training.networks import random_network

quick = settings(derandomize=True, max_examples=80, deadline=None)


def edges_of(count, weights):
    first, second = np.array(list(combinations(range(count), 2))).T
    return first.copy(), second.copy(), np.array(weights, float)


def inner_weight(label, first, second, weights):
    label = np.array(label)
    return weights[label[first] == label[second]].sum()


def features_of(a, b):
    profiles = profiles_of([a, b], [None, None], [RECORD] * 2)
    _, features = pair_features(profiles, load_pair_model().vocabulary, np.array([0, 1]), np.array([1, 0]))
    assert np.array_equal(features[0], features[1])
    return dict(zip(NAMES, features[0].tolist(), strict=True))


@quick
@given(st.text("abc", max_size=LONGEST_TITLE), st.text("abc", max_size=LONGEST_TITLE), st.integers(0, 5))
def test_common_subsequence_is_rapidfuzzs(a, b, repeats):
    a, b = (a * repeats)[:LONGEST_TITLE], (b * 5)[:LONGEST_TITLE]
    letters, bits = np.array(list((a + b).encode()), np.uint8), np.zeros(256 + LONGEST_TITLE, np.int64)
    assert common_subsequence(letters, 0, len(a), len(a), len(b), bits) == LCSseq.similarity(a, b)
    assert not bits.any()


@quick
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 7)), max_size=30))
def test_small_canopies_give_every_pair_that_shares_a_key(entries):
    owners, keys = np.array(entries, np.int64).reshape(-1, 2).T
    found = set(zip(*candidate_pairs(canopies_of(owners, keys, 10), most=10), strict=True))
    assert found == {(a, b) for (a, x), (b, y) in product(entries, entries) if x == y and a < b}


def test_a_huge_canopy_costs_few_pairs_and_stays_connected():
    canopies = canopies_of(np.arange(5000), np.ones(5000, np.int64), 5000)
    first, second = candidate_pairs(canopies, most=4)
    assert len(first) <= 4 * 5000
    assert not connected(5000, first, second).any()
    assert not leaders(canopies).any()


@quick
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=14))
def test_connected_components_are_networkxs(edges):
    graph = nx.empty_graph(12)
    graph.add_edges_from(edges)
    first, second = np.array(edges, np.int64).reshape(-1, 2).T.copy()
    assert connected(12, first, second).tolist() == [min(nx.node_connected_component(graph, n)) for n in range(12)]


def test_clustering_mostly_finds_the_best_partition():
    rng, hits = np.random.default_rng(0), 0
    labels = np.array(list(product(*(range(n + 1) for n in range(6)))))
    for _ in range(100):
        first, second, weights = edges_of(6, rng.normal(0, 3, 15))
        best = ((labels[:, first] == labels[:, second]) @ weights).max()
        hits += inner_weight(correlation_clusters(6, first, second, weights), first, second, weights) > best - 1e-9
    assert hits >= 80


@quick
@given(st.lists(st.one_of(st.integers(-9, 9), st.just(APART)), min_size=28, max_size=28))
def test_no_single_move_gains_and_no_forbidden_pair_is_joined(weights):
    first, second, weights = edges_of(8, weights)
    label = correlation_clusters(8, first, second, weights)
    assert (label[first] != label[second])[weights == APART].all()
    reached = inner_weight(label, first, second, weights)
    for item, cluster in product(range(8), range(9)):
        assert inner_weight(np.where(np.arange(8) == item, cluster, label), first, second, weights) <= reached


def test_one_false_edge_does_not_chain_two_clusters():
    pairs = list(combinations(range(6), 2))
    weights = [9 if pair == (2, 3) else 5 if pair[0] // 3 == pair[1] // 3 else -4 for pair in pairs]
    assert correlation_clusters(6, *edges_of(6, weights)).tolist() == [0, 0, 0, 3, 3, 3]


def test_the_network_and_its_gradients_are_the_obvious_ones():
    rng = np.random.default_rng(0)
    network = random_network(5, (6, 4), rng)
    features, targets = rng.normal(size=(20, 5)).astype(np.float32), rng.random(20)

    def forward(net):
        wide = np.maximum(features @ net.first + net.first_bias, 0)
        return np.maximum(wide @ net.second + net.second_bias, 0) @ net.last + net.last_bias

    def loss(net):
        return np.mean(np.logaddexp(0, forward(net)) - targets * forward(net))

    assert network.log_odds(features) == pytest.approx(forward(network), abs=1e-5)
    exact = PairNetwork(*(array + 0.01 + np.zeros(1) for array in network))
    for array, slope in zip(exact, gradients(exact, features, targets), strict=True):
        before = loss(exact)
        array.flat[0] += 1e-6
        assert (loss(exact) - before) / 1e-6 == pytest.approx(slope.flat[0], abs=1e-4)


def test_more_agreement_never_lowers_the_shipped_weight():
    network, rng = load_pair_model().network, np.random.default_rng(0)
    features = rng.random((200, len(NAMES)), np.float32)
    better = features + SIGNS * rng.random(features.shape, np.float32)
    assert (network.log_odds(better) >= network.log_odds(features) - 1e-4).all()


def test_every_cue_word_keeps_its_cue():
    for cue, listed in CUE_WORDS.items():
        for word in listed.split():
            assert profiles_of([{"title": word}], [None], [RECORD]).words["cue"].tolist() == [cue], word


def test_unrelated_mentions_share_no_key():
    records = [
        {
            "title": title,
            "author": [{"family": first}, {"family": second}],
            "issued": {"date-parts": [[year]]},
            "volume": str(year - 1950),
            "page": str(year - 1900),
        }
        for title, first, second, year in [
            ("Tidal mixing under winter pack ice", "Aho", "Berg", 1991),
            ("Grain prices along medieval river routes", "Cruz", "Dahl", 2004),
        ]
    ]
    profiles = joined([profiles_of([record], [None], [RECORD]) for record in records])
    first, second = (set(row) - {0} for row in keys_of(profiles, np.arange(2)).tolist())
    assert len(first) == len(second) == 11
    assert not first & second


@pytest.mark.parametrize(
    ("field", "a", "b", "feature", "value"),
    [
        ("title", "Back-propagation in networks", "Backpropagation in net works", "title.lost_words+", 0),
        ("title", "Glacier flow, Part II", "Glacier flow, part 2", "title.numeral+", 0),
        ("title", "Glacier flow, Part I", "Glacier flow, Part II", "title.numeral-", 1),
        ("title", "Glacier flow. [Review] [30 refs]", "Glacier flow", "title.similar", 1),
        ("title", "KÃ¼stenschutz", "Küstenschutz", "title.similar", 1),
        (
            "container-title",
            "Proc. Natl. Acad. Sci.",
            "Proceedings of the National Academy of Sciences",
            "venue.found-",
            1,
        ),
        ("container-title", "NeurIPS", "Neural Information Processing Systems", "venue.found-", 1),
        ("container-title", "EMNLP", "Empirical Methods in Natural Language Processing", "venue.found-", 1),
        ("page", "115-32", "pp. 115–132", "pages.last_same", 1),
        ("page", "83112", "83-112", "pages.close", 1),
        ("volume", "07", "vol. 7", "volume.same", 1),
        ("DOI", "https://doi.org/10.5555/A%281%29", "10.5555/a(1)", "DOI.same", 1),
        ("DOI", "10.5555/abc.", "10.5555/abc.12", "DOI.cut", 1),
        ("DOI", "n/a", "10.5555/abc.12", "DOI.differs", 0),
    ],
)
def test_features(field, a, b, feature, value):
    base = {"title": "Tidal mixing under winter pack ice", "author": [{"family": "Lindqvist"}, {"family": "Okafor"}]}
    assert features_of(base | {field: a}, base | {field: b})[feature] == value
