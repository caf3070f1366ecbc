"""Entities that are clustered afresh: all by `reprocess`, or a few people on an ordinary night."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest
from citedb.pipeline import api
from citedb.pipeline.link import linking

from citedb import entities
from citedb.errors import UsageError
from citedb.store.database import writing
from citedb.store.write.entities import absorb, recount_entities
from tests.entities.test_decisions import LINKS, night, people, random_decision, state
from tests.entities.test_stored_entities import add, person, venue
from tests.pipeline.library import column, paper, paper_of, write_rows


def mistake(db, *statements):
    """As an older model might have made."""
    with writing(db, False) as engine, engine.begin() as connection:
        for statement in statements:
            statement(connection) if callable(statement) else connection.exec_driver_sql(statement)
        recount_entities(connection, set(connection.exec_driver_sql("SELECT id FROM entities").scalars()))


def taken_for_one(db, *givens):
    """Papers by namesakes, which all have the first one's person."""
    papers = [add(db, number, "Quarles", given) for number, given in enumerate(givens)]
    one = person(db, papers[0])
    others = f"kind = 'person' AND id <> {one}"
    mistake(db, f"UPDATE all_authorships SET entity_id = {one}", f"DELETE FROM entities WHERE {others}")
    return one, papers


def partition(db):
    """What the entities hold, whatever their ids."""
    groups = defaultdict(set)
    for view in LINKS[:-1]:
        for row in api.sql(f"SELECT * FROM {view}", db):
            entity = next(row[key] for key in reversed(row) if key.endswith("_id"))
            groups[entity].add((view, row["paper_id"], row.get("position")))
    return sorted(sorted(group, key=str) for group in groups.values())


def test_an_id_stays_with_most_of_its_papers(db):
    one, papers = taken_for_one(db, "Zoltan", "Zdenka", "Zdenka")
    report = api.reprocess("link", db=db)
    assert person(db, papers[0]) != person(db, papers[1]) == person(db, papers[2]) == one
    assert people(db) == {"Zdenka Quarles": 2, "Zoltan Quarles": 1}
    assert report.entities[0] == ("person", 2, 1, 0)
    assert api.check(db) == []


def test_a_merged_id_returns_with_its_papers(db):
    first, second = (person(db, add(db, n, "Quarles", given)) for n, given in enumerate(("Zdenka", "Zoltan")))
    mistake(db, lambda connection: absorb(connection, second, first))
    api.reprocess("link", db=db)
    assert dict(map(dict.values, api.sql("SELECT id, name FROM people", db))) == {
        first: "Zdenka Quarles",
        second: "Zoltan Quarles",
    }
    assert api.check(db) == []


def test_a_split_and_what_rests_on_it_last_when_the_model_comes_to_agree(db):
    one, papers = taken_for_one(db, "Zdenka", "Zoltan", "Zoltan")
    split = api.split([f"person:{one}"], papers[1:], db)
    born = person(db, papers[1])
    api.correct(f"person:{born}", {"name": "The Other"}, db)
    api.reprocess("link", db=db)
    assert [person(db, each) for each in papers] == [one, born, born]
    assert people(db) == {"Zdenka Quarles": 1, "The Other": 2}
    assert api.check(db) == []
    api.undo(split.decision_id, db)
    assert people(db) == {"Zdenka Quarles": 1, "Zoltan Quarles": 2}


@pytest.fixture
def two_rows_of_one_venue(db, monkeypatch):
    """An older reader gave the second paper's venue a tail."""
    papers = [add(db, number, "Quarles", "Z.", "Peat Letters") for number in range(2)]
    uses_in = linking.uses_in
    with monkeypatch.context() as patch:
        patch.setattr(linking, "uses_in", lambda r: (u._replace(name=f"{u.name} Mud Bulletin") for u in uses_in(r)))
        papers.append(add(db, 2, "Quarles", "Z.", "Peat Letters"))
    assert venue(db, papers[0]) != venue(db, papers[2])
    return (f"venue:{venue(db, papers[place])}" for place in (0, 2))


def test_the_id_of_a_spelling_that_is_read_otherwise_redirects(db, two_rows_of_one_venue):
    large, small = two_rows_of_one_venue
    api.correct(small, {"name": "Peat"}, db)
    api.reprocess("link", db=db)
    assert api.show(small, db) == api.show(large, db)
    assert api.show(large, db)["names"] == ["Peat Letters"]
    assert api.sql("SELECT name, n_papers FROM venues", db) == [{"name": "Peat", "n_papers": 3}]
    assert api.check(db) == []


def test_a_removal_does_not_spread_to_what_the_removed_is_joined_with(db, two_rows_of_one_venue):
    large, small = two_rows_of_one_venue
    api.remove(small, db)
    api.reprocess("link", db=db)
    assert api.show(large, db)["name"] == "Peat Letters"
    api.undo(db=db)
    assert api.show(small, db)["n_papers"] == 3
    assert api.check(db) == []


def test_only_stale_entities_are_rebuilt_when_asked_so(db, monkeypatch):
    taken_for_one(db, "Zdenka", "Zoltan")
    assert not api.status(db)["outdated_entities"]
    assert not api.reprocess("link", db=db, stale=True).entities
    monkeypatch.setattr(entities, "RULES_VERSION", 0)
    assert api.status(db)["outdated_entities"]
    api.reprocess("extract", db=db, stale=True, dry_run=True)
    assert len(people(db)) == 1
    api.reprocess("extract", db=db, stale=True)
    assert len(people(db)) == 2
    assert not api.status(db)["outdated_entities"]
    with pytest.raises(UsageError, match="takes no documents"):
        api.reprocess("link", ["d1"], db)


def test_a_night_parts_a_person_whose_papers_get_conflicting_names(db):
    def export(*givens):
        coauthors = ([{"family": name, "given": "Ilir"}] for name in ("Xhafa", "Xhafa", "Xhafa", "Osei", "Osei"))
        authors = ([{"family": "Quarles", "given": given}, *own] for given, own in zip(givens, coauthors, strict=True))
        rows = [{"id": str(n), "record": paper(n) | {"author": own}} for n, own in enumerate(authors)]
        api.ingest(write_rows("export.jsonl", rows), db)
        first_author = "SELECT person_id FROM authorships WHERE position = 1 AND paper_id ="
        return [column(db, f"{first_author} {paper_of(db, str(n))}")[0] for n in range(5)]

    (one,) = set(export(*["Z."] * 5))
    *kept, parted, follower = export("Zdenka", "Z.", "Z.", "Zoltan", "Z.")
    assert kept == [one] * 3
    assert one != parted == follower
    assert people(db).items() >= {"Zdenka Quarles": 3, "Zoltan Quarles": 2}.items()
    assert api.check(db) == []


@pytest.mark.parametrize("seed", range(2))
def test_a_rebuild_keeps_decisions_and_is_otherwise_a_fresh_ingest(db, seed):
    chance, made = random.Random(seed), []
    nights = [write_rows(f"{step:02}.jsonl", night(chance, range(step, step + 6))) for step in range(0, 24, 6)]
    for rows in nights:
        api.ingest(rows, db)
        for _ in range(4):
            with suppress(UsageError):
                call, *arguments = random_decision(chance, db)
                made.append(call(*arguments, db).decision_id)
    ids = column(db, "SELECT id FROM entities")
    api.reprocess("link", db=db)
    assert set(column(db, "SELECT id FROM entities")) >= set(ids)
    assert api.check(db) == []
    once = state(db)
    api.reprocess("link", db=db)
    assert state(db) == once

    for decision in made:
        api.undo(decision, db)
    api.ingest(nights, "fresh.db")
    assert partition(db) == partition("fresh.db")
    assert api.check(db) == []


def test_a_repair_rebuilds_entities_whose_merges_or_profiles_are_damaged(db):
    papers = [add(db, n, "Quarles", given) for n, given in enumerate(("Zdenka", "Zoltan"))]
    before = state(db)
    first, second = (person(db, each) for each in papers)
    mistake(db, f"UPDATE entities SET merged_into = {first} WHERE id = {second}", "UPDATE entities SET block = NULL")
    assert api.check(db) == [f"entities with a damaged profile or record of merges: 2 ({first}, {second})"]
    assert api.check(db, repair=True) == []
    assert state(db) == before


def test_a_night_parts_a_person_whose_papers_get_two_orcids(db):
    def export(name, *orcids):
        coauthors = ([{"family": family, "given": "Ilir"}] for family in ("Xhafa", "Xhafa", "Xhafa", "Osei", "Osei"))
        own = ({"family": "Quarles", "given": "Zdenka"} | ({"ORCID": orcid} if orcid else {}) for orcid in orcids)
        authors = ([first, *others] for first, others in zip(own, coauthors, strict=True))
        rows = [{"id": f"{name}{n}", "record": paper(n) | {"author": each}} for n, each in enumerate(authors)]
        api.ingest(write_rows(f"{name}.jsonl", rows), db)
        return api.sql("SELECT id, n_papers, orcid FROM people WHERE name = 'Zdenka Quarles' ORDER BY id", db)

    (one,) = export("first", *[""] * 5)
    orcids = "0000-0002-1825-0097", "0000-0002-1694-233X"
    kept, parted = export("later", orcids[0], "", "", orcids[1], "")
    assert kept == {"id": one["id"], "n_papers": 3, "orcid": orcids[0]}
    assert (parted["n_papers"], parted["orcid"]) == (2, orcids[1])
    assert api.check(db) == []
