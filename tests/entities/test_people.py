import random
from collections import Counter
from functools import partial
from itertools import combinations

import numpy as np
import pytest

from citedb.entities import likeness, profiles
from citedb.entities.people import NO_CITES, Cites, cluster_people, pairs_within
from citedb.entities.person_names import Agreement, agreement, name_parts, person_name
from tests.pipeline.library import paper

SCORE = partial(likeness.log_odds, likeness.person_model())


def profiles_for(*records):
    bylines = [[person_name(*name_parts(author)) for author in record["author"]] for record in records]
    return profiles.profiles_of((i, record, bylines[i], [0]) for i, record in enumerate(records))


def by(*names, number=0):
    return paper(number) | {"author": [{"literal": name} for name in names]}


def people(*records, cites=()):
    ends = np.array(cites, np.int64).reshape(-1, 2)
    return cluster_people(profiles_for(*records), Cites(ends, np.full(len(ends), 4.0)), SCORE).tolist()


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("John R.", "J.R.", Agreement.INITIAL),
        ("JR", "John Robert", Agreement.INITIAL),
        ("Jian-Xiang", "Jianxiang", Agreement.FULL),
        ("JOSÉ", "Jose", Agreement.FULL),
        ("Jürgen", "Juergen", Agreement.FULL),
        ("Mike", "Michael", Agreement.INITIAL),
        ("Th.", "Tobias", Agreement.INITIAL),
        ("AMP", "Anna Maria", Agreement.INITIAL),
        ("Mar", "Marta", Agreement.SHORTENED),
        ("A. C.", "A. B. C.", Agreement.SHORTENED),
        ("John", "Jane", Agreement.CONFLICT),
        ("J. R.", "J. T.", Agreement.CONFLICT),
    ],
)
def test_given_names(a, b, verdict):
    assert agreement(person_name("Smith", a).given, person_name("Smith", b).given)[0] == verdict


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ("Xiao-Lan", Agreement.FULL),
        ("X. L.", Agreement.INITIAL),
        ("X. H.", Agreement.CONFLICT),
        ("Xiao", Agreement.SHORTENED),
    ],
)
def test_a_chinese_name_has_an_initial_for_each_syllable(other, verdict):
    assert agreement(person_name("Zhou", "Xiaolan").given, person_name("Zhou", other).given)[0] == verdict


def test_an_initial_never_bridges_two_full_names():
    names = ["John Smith", "Jane Smith", "J. Smith"] * 5
    for seed in range(5):
        random.Random(seed).shuffle(names)
        found = people(*(by(name, "Zdenka Quarles", "Ignatius Obuya") for name in names))
        john, jane = (
            {label for label, name in zip(found, names, strict=True) if name == full}
            for full in ("John Smith", "Jane Smith")
        )
        assert len(john) == len(jane) == 1
        assert john != jane


def test_a_common_name_needs_evidence_and_a_rare_one_does_not():
    ocean = {
        "title": "Thermohaline circulation",
        "container-title": "Oceanography",
        "author": [{"literal": "Wei Wang"}, {"literal": "Ann Oakes"}],
    }
    assert people(by("Wei Wang", "Zdenka Quarles"), ocean) == [0, 1]
    assert people(by("Wei Wang", "Zdenka Quarles"), by("W. Wang", "Zdenka Quarles", number=1)) == [0, 0]
    assert people(by("Ignatius Obuyanov"), by("I. Obuyanov", number=1)) == [0, 0]


def test_citing_a_namesake_is_evidence():
    first, second = (
        by("Mark Taylor", "Zdenka Quarles"),
        {"title": "Thermohaline circulation", "author": [{"literal": "M. Taylor"}, {"literal": "Ann Oakes"}]},
    )
    assert people(first, second) == [0, 1]
    assert people(first, second, cites=[(1, 0)]) == [0, 0]


def test_two_authors_of_one_paper_are_two_people():
    record = by("I. Obuyanov", "I. Obuyanov")
    both = profiles.profiles_of([(1, record, [person_name("Obuyanov", "I.")] * 2, [0, 1])])
    assert cluster_people(both, NO_CITES, SCORE).tolist() == [0, 1]


def test_overlaps_match_the_obvious_sums():
    made = profiles.merged(profiles_for(*map(paper, range(12))), np.arange(12) % 4)
    model = likeness.person_model()
    frequencies = model.frequencies
    first, second = np.array(list(combinations(range(4), 2))).T.copy()
    sums = likeness._overlaps(made.entries, made.offsets, frequencies, first, second, np.ones(6, bool))
    own, gists = likeness._summaries(made.entries, made.offsets, frequencies, model.subjects, model.vectors)
    counts = [
        Counter({int(e) >> 5: int(e) & 31 for e in made.entries[made.offsets[i] : made.offsets[i + 1]]})
        for i in range(4)
    ]

    def obvious(a, b):
        expected = np.zeros(sums.shape[1:])
        for clue in a & b:
            rarity = max(12 - frequencies[clue % len(frequencies)] / 8, 0.5)
            expected[:, clue >> 24] += rarity, rarity**2 * (a[clue] * b[clue]) ** 0.5
        return expected

    np.testing.assert_allclose(sums, [obvious(*pair) for pair in combinations(counts, 2)], rtol=1e-5)
    np.testing.assert_allclose(own, [obvious(each, each) for each in counts], rtol=1e-5)
    vectors = np.sqrt([[each[clue] for clue in model.subjects.tolist()] for each in counts]) @ model.vectors
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(likeness._dots(gists, first, second), (vectors @ vectors.T)[first, second], atol=0.02)


def test_profiles_survive_storage():
    made = profiles_for(*map(paper, range(5)))
    names = [person_name(*name_parts(paper(i)["author"][0])) for i in range(5)]
    read = profiles.from_bytes(names, profiles.to_bytes(made, {2: names[:2]}))
    for field in ("blocks", "facts", "entries", "offsets"):
        np.testing.assert_array_equal(getattr(read, field), getattr(made, field))


def test_pairs_within_groups():
    group = np.random.default_rng(0).integers(5, size=20)
    expected = {(a, b) for a, b in combinations(range(20), 2) if group[a] == group[b]}
    assert set(zip(*pairs_within(group), strict=True)) == expected
