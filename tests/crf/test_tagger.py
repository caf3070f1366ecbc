import numpy as np
import pytest

from citedb.crf.features import KeyIndex, concatenate, hash_features
from citedb.crf.labels import bio_transitions
from citedb.crf.tagger import Tagger
from citedb.crf.training import ChainObjective, train
from training.taggers import allowed_states, save_tagger

LABELS = ["O", "B-pet", "I-pet"]
SENTENCES = ["a black cat sat", "the dog ran", "a black dog sat", "", "the cat ran"]
TAGS = ["O B-pet I-pet O", "O B-pet O", "O B-pet I-pet O", "", "O B-pet O"]


def features_of(sentences):
    features = hash_features([[[word, "length"] for word in sentence.split()] for sentence in sentences])
    values = [(1, len(word) / 5) for word in " ".join(sentences).split()]
    return features._replace(values=np.array(values, np.float32).ravel())


def fit():
    gold = allowed_states(LABELS, [tags.split() for tags in TAGS])
    return train(LABELS, features_of(SENTENCES), gold, transitions=bio_transitions(LABELS), l2=0.05)


def test_a_saved_tagger_tags_new_sentences(tmp_path):
    save_tagger(fit(), tmp_path / "pets.npz", smallest=0.003)
    tagger = Tagger(**np.load(tmp_path / "pets.npz"))
    features = features_of(["the black cat ran", "", "a dog \ud800"])
    assert tagger.tag(features) == [["O", "B-pet", "I-pet", "O"], [], ["O", "B-pet", "O"]]
    assert tagger.marginals(features)[0, 2] == 0


def test_partial_labels_are_resolved_by_the_transitions():
    gold = allowed_states(LABELS, [["O", {"B-pet", "I-pet"}, None]])
    tagger = train(LABELS, features_of(["a cat sat"]), gold, transitions=bio_transitions(LABELS))
    assert tagger.tag(features_of(["a cat"])) == [["O", "B-pet"]]


@pytest.mark.parametrize(("weights", "label"), [([5, 1], "O"), ([1, 5], "B-pet")])
def test_the_heavier_sequence_wins(weights, label):
    tagger = train(LABELS, features_of(["cat", "cat"]), allowed_states(LABELS, [["O"], ["B-pet"]]), weights=weights)
    assert tagger.tag(features_of(["cat"])) == [[label]]


def test_the_objective_has_the_gradient_that_it_reports():
    gold = allowed_states(LABELS, [tags.split() for tags in TAGS])
    features = features_of(SENTENCES)
    known = KeyIndex(np.unique(features.keys))
    objective = ChainObjective(features, known, gold, bio_transitions(LABELS), np.arange(1.0, 6), 0.5)
    point = np.random.default_rng(0).normal(0, 0.5, len(objective.scale))
    differences = [(objective(point + s)[0] - objective(point - s)[0]) / 0.02 for s in np.eye(len(point)) * 0.01]
    assert objective(point)[1] == pytest.approx(differences, abs=5e-3)


def test_batches_join():
    whole = features_of(SENTENCES)
    joined = concatenate([features_of(SENTENCES[:2]), features_of(SENTENCES[2:])])
    assert all(np.array_equal(*pair) for pair in zip(whole, joined, strict=True))


def test_keys_are_found_where_they_are():
    keys = np.random.default_rng(0).permutation(np.arange(0, 2**32, 2**20)).astype(np.uint32)
    index = KeyIndex(keys[:3000])
    assert index.find(keys).tolist() == [*range(3000), *[-1] * (len(keys) - 3000)]
