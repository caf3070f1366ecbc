import numpy as np
import pytest

from citedb.crf.features import hash_features, key_of
from citedb.methods.conjunctions import Conjunctions
from citedb.methods.induction import induce, pair_gains
from training.taggers import allowed_states

LABELS = ["same", "different"]


def exclusive_or(seed):
    bits = np.random.default_rng(seed).integers(2, size=(40, 8, 3)).tolist()
    tokens = [[[f"a={a}", f"b={b}", f"noise={noise}"] for a, b, noise in sequence] for sequence in bits]
    return tokens, [[LABELS[a ^ b] for a, b, _ in sequence] for sequence in bits]


def test_induction_finds_what_no_single_feature_tells():
    (tokens, labels), (unseen, wanted) = exclusive_or(0), exclusive_or(1)
    for rounds in (0, 1):
        tagger, found = induce(LABELS, hash_features(tokens), allowed_states(LABELS, labels), rounds=rounds)
        assert (tagger.tag(found.added_to(hash_features(unseen))) == wanted) == bool(rounds)


def test_a_gain_is_the_rise_in_likelihood_from_one_more_weight():
    tokens, labels = exclusive_or(0)
    gold = allowed_states(LABELS, labels)
    pairs, gains = pair_gains(hash_features(tokens), gold, np.full(gold.shape, 0.5, np.float32))
    count = sum(token[:2] == ["a=0", "b=0"] for sequence in tokens for token in sequence)
    raised = count * np.log(np.exp(2) / (np.exp(2) + 1) / 0.5) - 2**2 / 2
    lowered = count * np.log(1 / (np.exp(-1.5) + 1) / 0.5) - 1.5**2 / 2
    by_pair = dict(zip(map(frozenset, pairs.tolist()), gains, strict=True))
    assert by_pair[frozenset(map(key_of, ["a=0", "b=0"]))] == pytest.approx(raised + lowered, rel=1e-4)


def test_a_conjunction_holds_once_where_both_its_features_do():
    conjunctions = Conjunctions(
        np.array([[key_of(first), key_of(second)] for first, second in ("ab", "ac")], np.uint32)
    )
    features = hash_features([[["a", "x"], ["b"], ["a", "b", "a"], [], ["c", "b", "a"]]])
    grown = conjunctions.added_to(features._replace(values=np.array([1] * 6 + [2, 1, 1], np.float32)))
    assert np.diff(grown.starts).tolist() == [2, 1, 4, 0, 5]
    assert grown.values[-5:].tolist() == [2, 1, 1, 1, 1]
    assert grown.keys[6] in grown.keys[-2:]
