from itertools import product

import numpy as np
import pytest

from citedb.crf.features import hash_features
from citedb.crf.sums import expectations
from citedb.methods.factor_graph import FactorGraph, connect, followed, joined, normalised, propagate, with_ends
from citedb.methods.graph_training import GraphObjective, fit, full_sums, piecewise_sums, untied

STATES, KINDS = 3, 2


def random_graph(seed, variables=6, loops=0, strength=1.0):
    rng = np.random.default_rng(seed)
    names = rng.permutation(variables)
    pairs = [rng.permutation([names[child], names[rng.integers(child)]]) for child in range(1, variables - 1)]
    pairs += [rng.choice(variables, 2, replace=False) for _ in range(loops)]
    scores = rng.normal(size=(variables, STATES)).astype(np.float32)
    scores[0, 1] = -np.inf
    tables = strength * rng.normal(size=(KINDS, STATES, STATES))
    if not loops:
        tables[0, 2, 0] = -np.inf
    return FactorGraph(scores, connect((*np.array(pairs).T, rng.integers(KINDS, size=len(pairs)))), tables)


def brute_force(graph):
    variables, (first, second), kinds = np.arange(len(graph.scores)), graph.edges.ends.T, graph.edges.kinds
    total, marginals, uses = 0, np.zeros(graph.scores.shape), np.zeros(graph.tables.shape)
    for states in map(np.array, product(range(STATES), repeat=len(variables))):
        cells = kinds, states[first], states[second]
        weight = np.exp(graph.scores[variables, states].sum(dtype=float) + graph.tables[cells].sum())
        total += weight
        marginals[variables, states] += weight
        np.add.at(uses, cells, weight)
    return np.log(total), marginals / total, uses / total


@pytest.mark.parametrize("seed", range(8))
def test_one_sweep_is_exact_on_a_forest(seed):
    graph = random_graph(seed, strength=2)
    assert len(graph.edges.schedule) == 2 * len(graph.edges.kinds)
    for found, wanted in zip(full_sums(graph, sweeps=1), brute_force(graph), strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_loops_come_close_to_brute_force(seed):
    graph = random_graph(seed, loops=4, strength=0.4)
    assert set(graph.edges.schedule) == set(range(2 * len(graph.edges.kinds)))
    for found, wanted in zip(full_sums(graph), brute_force(graph), strict=True):
        np.testing.assert_allclose(found, wanted, atol=0.15)


def test_a_chain_agrees_with_forward_backward():
    rng, offsets = np.random.default_rng(0), np.array([0, 0, 1, 400, 400, 420])
    scores, transitions = (5 * rng.normal(size=shape).astype(np.float32) for shape in ((420, 4), (5, 5)))
    tokens = followed(offsets)
    graph = FactorGraph(
        with_ends(scores, offsets, transitions), connect((tokens, tokens + 1, 0)), transitions[None, :4, :4]
    )
    wanted = expectations(scores, offsets, transitions)
    np.testing.assert_allclose(normalised(propagate(graph).totals)[0], wanted.states, atol=1e-4)
    assert full_sums(graph).log_z == pytest.approx(wanted.log_z.sum(), rel=1e-5)


def test_messages_stand_for_the_edges_that_they_came_along():
    graph = random_graph(1)
    beliefs, (ends, kinds, _) = propagate(graph), graph.edges
    cut = np.arange(len(kinds)) < 2
    rest = FactorGraph(
        graph.scores + beliefs.heard(graph.edges, cut), connect((*ends[~cut].T, kinds[~cut])), graph.tables
    )
    np.testing.assert_allclose(normalised(propagate(rest).totals)[0], normalised(beliefs.totals)[0], atol=1e-5)


def test_joined_graphs_stay_independent():
    graph = random_graph(2)
    assert full_sums(joined([graph, graph])).log_z == pytest.approx(2 * brute_force(graph)[0], abs=1e-5)


def test_an_edge_needs_two_variables():
    with pytest.raises(ValueError, match="itself"):
        connect((np.array([1]), np.array([1]), 0))


def test_each_piece_is_normalised_alone_beside_none_of_the_above():
    graph = random_graph(3, loops=3)
    wanted = sum(
        np.log(np.exp(0.5) + np.exp(graph.scores[first][:, None] + graph.tables[kind] + graph.scores[second]).sum())
        for (first, second), kind in zip(graph.edges.ends, graph.edges.kinds, strict=True)
    )
    assert piecewise_sums(graph, np.zeros((len(graph.edges.kinds), 2, STATES)), 0.5).log_z == pytest.approx(wanted)


@pytest.mark.parametrize(("loops", "piecewise"), [(0, False), (3, False), (3, True)])
@pytest.mark.parametrize("learned_kinds", [1, 2])
def test_gradients_match_finite_differences(loops, piecewise, learned_kinds):
    rng, graph = np.random.default_rng(0), random_graph(4, loops=loops, strength=0.5)
    features = hash_features([[["any", f"word {variable % 3}"] for variable in range(6)]])
    features = features._replace(values=np.array([1, 0.7] * 6, np.float32))
    ties = rng.integers(-1, 5, graph.tables.shape).astype(np.int32)
    ties[learned_kinds:] = -1
    gold = rng.random(graph.scores.shape) < 0.3
    gold[:, 0] = True
    objective = GraphObjective(graph, features, ties, gold, 0.3, piecewise)
    steps = 0.3 * rng.normal(size=len(objective.scale))
    nudges = 0.02 * np.eye(len(steps))
    numerical = [(objective(steps + nudge)[0] - objective(steps - nudge)[0]) / 0.04 for nudge in nudges]
    np.testing.assert_allclose(objective(steps)[1], numerical, atol=5e-3)


@pytest.mark.parametrize("piecewise", [False, True])
def test_training_lets_a_clear_variable_settle_its_neighbours(piecewise):
    truth = np.repeat(np.arange(30) % STATES, 3)
    features = hash_features([[[f"is {state}"] if place % 3 == 0 else [] for place, state in enumerate(truth)]])
    variables = np.arange(len(truth))
    triangles = connect((variables, variables // 3 * 3 + (variables + 1) % 3, 0))
    graph = FactorGraph(np.zeros((len(truth), STATES), np.float32), triangles, np.zeros((1, STATES, STATES)))
    ties, gold = untied(graph.tables == 0), np.eye(STATES, dtype=bool)[truth]
    weights = fit(graph, features, ties, gold, l2=0.5, iterations=30, piecewise=piecewise)
    assert (propagate(weights.added_to(graph, features)).totals.argmax(axis=1) == truth).all()
