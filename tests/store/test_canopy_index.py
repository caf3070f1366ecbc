from collections import Counter

import numpy as np

from citedb.store.database import writing
from citedb.store.read.canopies import CROWDED, SHARE_OF_BEST, nearest, postings
from citedb.store.schema.core import canopy_keys
from citedb.store.write.canopies import add_keys


def test_the_nearest_owners_are_those_of_the_obvious_count():
    chance = np.random.default_rng(0)
    items, keys = np.repeat(np.arange(5), 4), chance.integers(60, size=20)
    stored = sorted({(key, chance.integers(40)) for key in chance.choice(keys[3:], 70)})
    sizes, expected = Counter(key for key, _ in stored), set()
    for item in range(5):
        scores = Counter()
        for key in keys[items == item]:
            scores.update({owner: 1 / sizes[key] for its_key, owner in stored if its_key == key})
        best = sorted(scores, key=lambda owner: (-scores[owner], owner))[:2]
        expected.update(owner for owner in best if scores[owner] >= SHARE_OF_BEST * scores[best[0]])
    assert nearest(items, keys, *np.array(stored).T, most=2) == expected


def test_a_crowded_key_is_not_read(db):
    keys, owners = np.repeat([1, 2], [CROWDED, CROWDED + 1]), np.arange(2 * CROWDED + 1)
    with writing(db) as engine, engine.begin() as connection:
        for _ in range(2):
            add_keys(connection, canopy_keys, keys, owners)
        found_keys, found = postings(connection, canopy_keys, np.array([1, 2, 3]))
    assert (set(found_keys), sorted(found)) == ({1}, list(range(CROWDED)))
