from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from citedb.crf.arrays import offsets_of
from citedb.crf.paths import nbest, viterbi
from citedb.crf.sums import expectations, loss

STATES = 3


def random_chain(seed):
    rng = np.random.default_rng(seed)
    offsets = offsets_of([4, 0, 1, 5, 2])
    scores = rng.normal(0, 2, (offsets[-1], STATES)).astype(np.float32)
    transitions = rng.normal(0, 2, (STATES + 1, STATES + 1)).astype(np.float32)
    scores[:, 1:][rng.random((len(scores), STATES - 1)) < 0.2] = -np.inf
    transitions[1, 2] = transitions[STATES, 1] = -np.inf
    return scores, offsets, transitions


def every_path(scores, transitions):
    found = {
        path: sum(scores[t, s] for t, s in enumerate(path))
        + sum(transitions[step] for step in pairwise((STATES, *path, STATES)) if path)
        for path in product(range(STATES), repeat=len(scores))
    }
    return sorted(((score, path) for path, score in found.items() if score > -np.inf), reverse=True)


@pytest.mark.parametrize("seed", range(8))
def test_sums_and_best_paths_match_brute_force(seed):
    scores, offsets, transitions = random_chain(seed)
    sums, paths = expectations(scores, offsets, transitions), nbest(scores, offsets, transitions, 6)
    assert (viterbi(scores, offsets, transitions) == paths.states[0]).all()
    for sequence, (start, end) in enumerate(pairwise(offsets)):
        expected = every_path(scores[start:end], transitions)
        log_z = logsumexp([score for score, _ in expected])
        assert sums.log_z[sequence] == pytest.approx(log_z, abs=1e-4)
        marginals = np.zeros((end - start, STATES))
        for score, path in expected:
            marginals[np.arange(end - start), list(path)] += np.exp(score - log_z)
        assert sums.states[start:end] == pytest.approx(marginals, abs=1e-4)
        assert np.isfinite(paths.scores[:, sequence]).sum() == min(6, len(expected))
        for rank, (score, path) in enumerate(expected[:6]):
            assert tuple(paths.states[rank, start:end]) == path
            assert paths.scores[rank, sequence] == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_gradient_of_partial_weighted_labels_matches_differences(seed):
    scores, offsets, transitions = random_chain(seed)
    allowed = np.random.default_rng(seed).random(scores.shape) < 0.4
    allowed[:, 0] = True
    weights = np.array([1, 3, 0.5, 2, 1])
    found = loss(scores, offsets, transitions, allowed, weights)
    for array, gradient in ((scores, found.scores), (transitions, found.transitions)):
        for place in np.ndindex(array.shape):
            values, original = [], array[place]
            for step in (0.01, -0.01):
                array[place] = original + step
                values.append(loss(scores, offsets, transitions, allowed, weights).value)
            array[place] = original
            assert gradient[place] == pytest.approx((values[0] - values[1]) / 0.02, abs=2e-3)


def test_long_sequences_with_large_scores_stay_finite():
    scores = np.random.default_rng(0).normal(0, 200, (20_000, STATES)).astype(np.float32)
    sums = expectations(scores, offsets_of([len(scores)]), random_chain(0)[2])
    assert np.isfinite(sums.log_z).all()
    assert sums.states.sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_labels_that_need_a_forbidden_transition_are_refused():
    scores, transitions = np.zeros((2, STATES), np.float32), random_chain(0)[2]
    with pytest.raises(ValueError, match="sequence 0"):
        loss(scores, offsets_of([2]), transitions, np.eye(STATES, dtype=bool)[[1, 2]])


@pytest.mark.parametrize("seed", range(4))
def test_a_margin_cuts_the_list_and_a_wide_beam_changes_nothing(seed):
    chain = random_chain(seed)
    exact, cut = nbest(*chain, 20), nbest(*chain, 20, margin=3, beam=25)
    assert cut.scores == pytest.approx(np.where(exact.scores > exact.scores[0] - 3, exact.scores, -np.inf), abs=1e-4)
    assert expectations(*chain, beam=25).states == pytest.approx(expectations(*chain).states, abs=1e-4)
