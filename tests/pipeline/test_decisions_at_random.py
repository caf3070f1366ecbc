import random

import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from tests.pipeline.library import clusters, column, write_list


@pytest.mark.parametrize("seed", range(3))
def test_any_history_keeps_the_database_sound_and_every_id_alive(seed):
    """Undoing all the decisions must then give what the files alone give."""
    chance, db, seen = random.Random(seed), "curated.db", set()

    def some(query):
        return chance.choice(column(db, query) or [0])

    def night(name):
        path = write_list(f"{name}.jsonl", chance.sample(range(8), 6), "abcd".index(name))
        for target in db, "plain.db":
            api.ingest(path, target)

    night("a")
    steps = [
        lambda: night(chance.choice("abcd")),
        lambda: night(chance.choice("abcd")),
        lambda: api.merge([some("SELECT id FROM papers") for _ in range(2)], db),
        lambda: api.split([f"m{some('SELECT id FROM mentions')}"], db=db),
        lambda: api.split(*([f"m{some('SELECT id FROM mentions')}"] for _ in range(2)), db),
        lambda: api.correct(some("SELECT id FROM papers"), {"authors": "Quarles, Z."}, db),
        lambda: api.remove(chance.choice("pmd") + str(chance.randrange(1, 5)), db),
        lambda: api.merge([f"person:{some('SELECT id FROM people')}" for _ in range(2)], db),
        lambda: api.split([f"person:{some('SELECT id FROM people')}"], [some("SELECT id FROM papers")], db),
        lambda: api.undo(some("SELECT id FROM decisions WHERE undone_at IS NULL"), db),
        lambda: api.reprocess(chance.choice(["extract", "coref", "refine"]), db=db),
    ]
    for _ in range(25):
        try:
            chance.choice(steps)()
        except UsageError:
            continue
        assert api.check(db) == []
        alive = set(column(db, "SELECT id FROM all_papers UNION SELECT old_id FROM paper_redirects"))
        assert alive >= seen
        seen = alive
    for decision in column(db, "SELECT id FROM decisions WHERE undone_at IS NULL"):
        api.undo(decision, db)
    assert clusters(db) == clusters("plain.db")
    assert api.check(db) == []
