from itertools import combinations, product

import numpy as np
from scipy.sparse import csr_array

from citedb.mining import graphs
from citedb.mining.author_topics import TopicModel, em_step, fit_topics


def test_the_strongest_pairs_are_found_when_the_search_goes_in_parts(monkeypatch):
    monkeypatch.setattr(graphs, "_PRODUCTS_AT_ONCE", 50)
    chance = np.random.default_rng(0)
    dense = (chance.random((70, 60)) < np.linspace(0.02, 0.5, 60)) * chance.uniform(0.5, 1, (70, 60))
    graph, ones = graphs.CitationGraph(csr_array(dense), np.arange(60) << 40), (dense > 0).astype(int)
    everything = sorted((-ones[:, a] @ ones[:, b], a, b) for a, b in combinations(range(60), 2))
    for limit in (7, None):
        found = graphs.cocitation(graph, limit=limit)
        expected = [pair for pair in everything if pair[0]][:limit]
        assert list(zip(-found.shared, found.first >> 40, found.second >> 40, strict=True)) == expected
        np.testing.assert_allclose(found.expected, [dense[:, a] @ dense[:, b] for _, a, b in expected])


def test_a_step_of_em_matches_the_obvious_sums():
    chance = np.random.default_rng(0)
    counts, authors = chance.integers(3, size=(5, 6)), chance.dirichlet(np.ones(4), 5)
    model = TopicModel(chance.dirichlet(np.ones(3), 4), chance.dirichlet(np.ones(6), 3).T)
    of_author, of_topic = np.full((4, 3), 0.05), np.full((6, 3), 0.01)
    for paper, word in product(range(5), range(6)):
        posterior = authors[paper][:, None] * model.topics_of_author * model.words_of_topic[word]
        posterior *= counts[paper, word] / posterior.sum()
        of_author += posterior
        of_topic[word] += posterior.sum(axis=0)
    stepped = em_step(model, csr_array(counts), csr_array(authors))
    np.testing.assert_allclose(stepped.topics_of_author, of_author / of_author.sum(axis=1, keepdims=True), rtol=1e-5)
    np.testing.assert_allclose(stepped.words_of_topic, of_topic / of_topic.sum(axis=0), rtol=1e-5)


def test_planted_topics_are_recovered():
    chance = np.random.default_rng(1)
    author = np.arange(90) % 6
    counts = np.zeros((90, 30), np.float32)
    for paper in range(90):
        counts[paper, 10 * (author[paper] % 3) + chance.choice(10, 5, replace=False)] = 1
    best = fit_topics(csr_array(counts), csr_array(np.eye(6, dtype=np.float32)[author]), 3).topics_of_author.argmax(
        axis=1
    )
    assert sorted(best[:3]) == [0, 1, 2]
    assert list(best[:3]) == list(best[3:])
