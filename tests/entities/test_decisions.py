"""Decisions on entities, and what decisions on papers do to them."""

import json
import random
from contextlib import suppress
from itertools import permutations

import pytest
from citedb.pipeline import api
from citedb.pipeline.link import linking

from citedb.errors import UsageError
from citedb.store.database import reading, writing
from citedb.store.read.entities import entity_named
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write.decisions import add_decision
from citedb.store.write.entities import absorb
from tests.entities.test_stored_entities import add, person, venue
from tests.pipeline.library import column, paper, write_rows

VIEWS = {"person": "people", "venue": "venues", "institution": "institutions", "grant": "grants"}
LINKS = "authorships", "paper_venues", "affiliations", "paper_funders", "paper_grants", "entity_redirects"


def state(db):
    queries = [f"SELECT * FROM {view}" for view in (*VIEWS.values(), *LINKS)]
    queries.append("SELECT citing_id, cited_id FROM citations WHERE is_self")
    return {query: sorted((tuple(row.values()) for row in api.sql(query, db)), key=repr) for query in queries}


def model(db):
    columns = "id, merged_into, name, compared_name, qualifier, profile"
    return api.sql(f"SELECT {columns} FROM entities ORDER BY id", db)


def people(db):
    return {row["name"]: row["n_papers"] for row in api.sql("SELECT name, n_papers FROM people", db)}


def three_people(db):
    papers = [add(db, number, family, "Zdenka") for number, family in enumerate(("Quarles", "Obuyanov", "Xhafa"))]
    return [f"person:{person(db, each)}" for each in papers]


def split_in_two(db):
    first, second = (add(db, number, "Quarles", "Zdenka") for number in range(2))
    original = f"person:{person(db, first)}"
    decision = api.split([original], [second], db)
    return original, f"person:{person(db, second)}", second, decision


def test_undoing_the_first_of_two_merges_gives_its_person_back(db):
    a, b, c = three_people(db)
    first = api.merge([a, b], db)
    assert first.description == f"merge {a} “Zdenka Quarles” and {b} “Zdenka Obuyanov”"
    assert json.loads(column(db, "SELECT detail FROM decisions")[0])["named"] == [a, b]
    api.merge([a, c], db)
    api.undo(first.decision_id, db)
    assert people(db) == {"Zdenka Quarles": 2, "Zdenka Obuyanov": 1}


def test_a_decision_keeps_the_id_that_was_typed(db):
    a, b, c = three_people(db)
    first = api.merge([a, b], db)
    api.merge([b, c], db)
    api.correct(b, {"name": "Z. O."}, db)
    assert people(db) == {"Z. O.": 3}
    api.undo(first.decision_id, db)
    assert people(db) == {"Zdenka Quarles": 1, "Z. O.": 2}


def test_the_survivors_name_holds(db):
    a, b, _ = three_people(db)
    api.correct(b, {"name": "A Duplicate"}, db)
    api.merge([a, b], db)
    assert people(db) == {"Zdenka Quarles": 2, "Zdenka Xhafa": 1}


def test_decisions_on_what_was_split_off_lie_dormant_with_the_split(db):
    other = f"person:{person(db, add(db, 5, 'Xhafa', 'Ilir'))}"
    original, born, second, split = split_in_two(db)
    assert person(db, second) >= DECIDED_IDS
    api.correct(born, {"name": "Another"}, db)
    api.merge([other, born], db)
    api.remove(born, db)
    api.undo(split.decision_id, db)
    assert people(db) == {"Zdenka Quarles": 2, "Ilir Xhafa": 1}
    api.split([original], [second], db)
    assert api.show(born, db)["name"] == "Zdenka Quarles"
    assert api.check(db) == []


def test_a_person_who_was_split_off_draws_later_papers(db):
    def add_with(number, coauthor):
        authors = [{"family": "Quarles", "given": "Zdenka"}, {"family": coauthor, "given": "Ilir"}]
        return add(db, number, "", "", author=authors)

    def first_author(paper_id):
        return column(db, f"SELECT person_id FROM authorships WHERE paper_id = {paper_id} AND position = 1")[0]

    first, second = add_with(0, "Xhafa"), add_with(1, "Obuyanov")
    api.split([f"person:{first_author(first)}"], [second], db)
    assert first_author(add_with(2, "Obuyanov")) == first_author(second) >= DECIDED_IDS
    assert first_author(add_with(3, "Xhafa")) == first_author(first) < DECIDED_IDS


def test_repeated_and_stale_decisions_are_refused(db):
    original, born, second, _ = split_in_two(db)
    a, b = (f"person:{person(db, add(db, n, family, 'Ilir'))}" for n, family in ((5, "Xhafa"), (6, "Obuyanov")))
    with pytest.raises(UsageError, match="already decided, in decision 1"):
        api.split([original], [second], db)
    for decide in (
        lambda: api.split([original], [a], db),
        lambda: api.merge([a, b], db),
        lambda: api.correct(a, {"name": "Ilir"}, db),
        lambda: api.remove(born, db),
    ):
        number = decide().decision_id
        with pytest.raises(UsageError, match=f"already decided, in decision {number}"):
            decide()
    with pytest.raises(UsageError, match=f"{born} was removed by decision 5"):
        api.merge([original, born], db)
    api.remove(second, db)
    with pytest.raises(UsageError, match="was removed"):
        api.split([original], [second], db)


def test_what_was_renamed_is_found_by_its_new_name(db):
    first, second = add(db, 1, "Quarles", "Zdenka"), add(db, 2, "Obuyanov", "Ada Byron")
    api.correct(f"venue:{venue(db, first)}", {"name": "The Blue Journal"}, db)
    api.correct(f"person:{person(db, first)}", {"name": "Ada Byron"}, db)
    with reading(db) as connection:
        assert entity_named(connection, "venue", "blue journal") == venue(db, first)
        assert entity_named(connection, "person", "Ada Byron") == person(db, first)
        assert entity_named(connection, "person", "Ada Byron", besides=person(db, first)) == person(db, second)


@pytest.mark.parametrize(
    "decide",
    [
        lambda db, a, b: api.merge([a, b], db),
        lambda db, a, b: api.remove(b, db),
        lambda db, a, b: api.correct(b, {"authors": "Wang, Wen; Newcomer, Nadia", "venue": "Novel Letters"}, db),
        lambda db, a, b: api.correct(b, {"authors": "Wang, W."}, db),
    ],
    ids=["merged", "removed", "corrected", "shortened"],
)
def test_an_undone_decision_on_a_paper_leaves_no_trace_in_entities(db, decide):
    first = add(db, 1, "Wang", "Wen")
    second = add(db, 2, "", "", "Urban Ecosystems", author=[{"family": "Wang", "given": "W."}] * 2)
    before = state(db), model(db)
    decide(db, first, second)
    assert api.check(db) == []
    api.undo(db=db)
    assert (state(db), model(db)) == before


def test_a_night_takes_in_what_a_correction_brought(db):
    first = add(db, 1, "Quarles", "Zdenka")
    api.correct(first, {"authors": "Obuyanov, Ignatius", "venue": "Urban Ecosystems"}, db)
    assert min(person(db, first), venue(db, first)) >= DECIDED_IDS
    api.correct(f"person:{person(db, first)}", {"name": "Iggy"}, db)
    second = add(db, 2, "Obuyanov", "Ignatius", "Urban Ecosystems")
    assert person(db, first) == person(db, second) < DECIDED_IDS
    assert venue(db, first) == venue(db, second) < DECIDED_IDS
    assert people(db) == {"Iggy": 2}
    api.undo(1, db)
    assert people(db) == {"Zdenka Quarles": 1, "Ignatius Obuyanov": 1}
    assert api.check(db) == []


VENUES = (
    "Urban Ecosystems",
    "Urban Ecosyst.",
    "URBAN ECOSYSTEMS",
    "Freshwater Review",
    "Freshw. Rev.",
    "FR",
    "Dune Notes",
)
BODIES = "National Science Foundation", "Natl Sci Fdn", "NSF", "Royal Society"


def night(chance, numbers):
    """Few names and many coauthors, so that later papers bridge people whom earlier nights kept apart."""

    def author():
        family = chance.choice(("Wang", "Wang", "Li", "Zhang", "Quarles"))
        return {"family": family, "given": chance.choice(("Y.", "Y.", "Yan", "Yi"))}

    def record(number):
        funder = {"name": chance.choice(BODIES), "award": [chance.choice(("IIS-0326249", "0326249", "77"))]}
        coauthors = [{"family": name, "given": "K."} for name in chance.sample(("Xhafa", "Osei", "Ueda", "Nagy"), 2)]
        authors = [author(), author(), *coauthors[: chance.randrange(3)]]
        return paper(number) | {"author": authors, "container-title": chance.choice(VENUES), "funder": [funder]}

    return [{"id": str(number), "record": record(number), "source": f"night {numbers[0]}"} for number in numbers]


def random_decision(chance, db):
    kind = chance.choice(("person", "person", "person", "venue", "venue", "institution", "grant"))
    ids = column(db, f"SELECT id FROM entities WHERE kind = '{kind}' ORDER BY id")
    a, b = (f"{kind}:{chance.choice(ids[-6:] if chance.random() < 0.3 else ids)}" for _ in range(2))
    action = chance.choices(("merge", "split", "apart", "correct", "remove"), (4, 6, 3, 2, 1))[0]
    if action == "split":
        own = sorted(each["id"] for each in api.show(a, db, limit=None)["papers"])
        return api.split, [a], chance.sample(own, min(len(own), chance.choice((1, 1, 2))))
    return {
        "merge": (api.merge, [a, b]),
        "apart": (api.split, [a], [b]),
        "correct": (api.correct, a, {"award" if kind == "grant" else "name": f"Name {chance.randrange(3)}"}),
        "remove": (api.remove, a),
    }[action]


def follow_history(seed, steps, db, reference):
    chance = random.Random(seed)
    history, in_force = [], {}
    for step in range(steps):
        if step % 10 == 0:
            rows = write_rows(f"{seed}-{step}.jsonl", night(chance, range(step, step + 8)))
            history.append((api.ingest, rows))
            api.ingest(rows, db)
        elif in_force and chance.random() < 0.25:
            api.undo(number := chance.choice(list(in_force)), db)
            history[in_force.pop(number)] = None
        else:
            with suppress(UsageError):
                call, *arguments = decision = random_decision(chance, db)
                in_force[call(*arguments, db).decision_id] = len(history)
                history.append(decision)
    for call, *arguments in filter(None, history):
        with suppress(UsageError):
            call(*arguments, reference)
    assert None in history
    assert state(db) == state(reference)
    assert api.check(db) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_state_is_what_the_decisions_in_force_alone_give(db, seed):
    follow_history(seed, 50, db, "reference.db")


def test_a_split_that_the_first_release_stored_holds_and_can_be_undone(db):
    """It made two people of the model's, and noted only their ids."""
    first, second = (person(db, add(db, n, "Quarles", given)) for n, given in enumerate(("Zdenka A.", "Zdenka B.")))
    with writing(db, False) as engine, engine.begin() as connection:
        add_decision(connection, "split", "person", "split", detail={"ids": [first, second], "moved": True})
    api.correct(f"person:{second}", {"name": "Another"}, db)
    assert people(db) == {"Zdenka A. Quarles": 1, "Another": 1}
    api.undo(1, db)
    assert people(db) == {"Zdenka A. Quarles": 2}
    api.correct(f"person:{second}", {"name": "Both"}, db)
    assert people(db) == {"Both": 2}
    assert api.check(db) == []


def test_people_who_are_kept_apart_stay_so_when_the_model_joins_them(db):
    first, second = (person(db, add(db, n, "Quarles", given)) for n, given in enumerate(("Zdenka A.", "Zdenka B.")))
    api.split([f"person:{first}"], [f"person:{second}"], db)
    with writing(db, False) as engine, engine.begin() as connection:
        absorb(connection, second, first)
    add(db, 2, "Quarles", "Zdenka A.")
    assert people(db) == {"Zdenka A. Quarles": 2, "Zdenka B. Quarles": 1}
    api.undo(db=db)
    assert people(db) == {"Zdenka A. Quarles": 3}
    assert api.check(db) == []


def test_long_bylines_are_linked_in_parts(db, monkeypatch):
    monkeypatch.setattr(linking, "_COLLABORATORS_AT_ONCE", 10)
    authors = [{"family": "".join(letters).title(), "given": "K."} for letters in permutations("uxqzi")]
    api.ingest(write_rows("a.jsonl", [{"id": str(n), "record": paper(n) | {"author": authors}} for n in range(3)]), db)
    assert column(db, "SELECT n_papers FROM people") == [3] * len(authors)
    assert api.check(db) == []


def test_reports_take_the_ids_that_decisions_make(db):
    papers = [add(db, n, "", "", author=paper(0)["author"]) for n in range(3)]
    born = api.split([f"person:{person(db, papers[0])}"], papers[:1], db).ids[-1]
    assert api.report("groups", db, person=born)[0]["people"] == 2
    with writing(db, False) as engine, engine.begin() as connection:
        for table, name in ("all_papers", "id"), ("citations", "cited_id"):
            connection.exec_driver_sql(f"UPDATE {table} SET {name} = {DECIDED_IDS} WHERE {name} = {papers[0]}")
    assert {row["id"] for row in api.report("pagerank", db)} == {DECIDED_IDS, *papers[1:]}
    assert api.report("suggest", db, paper=DECIDED_IDS) == []


def test_authors_that_a_later_export_edits_back_get_their_people_back(db):
    add(db, 1, "Wang", "Wen")
    before = person(db, add(db, 2, "Wang", "W.", "Urban Ecosystems"))
    profiles = model(db)
    assert person(db, add(db, 2, "Wong", "W.", "Urban Ecosystems")) != before
    assert person(db, add(db, 2, "Wang", "W.", "Urban Ecosystems")) == before
    assert model(db)[: len(profiles)] == profiles


def test_a_fuller_name_in_a_correction_is_shown_until_undone(db):
    first = add(db, 1, "Obuyanov", "I.")
    before = person(db, first)
    api.correct(first, {"authors": "Obuyanov, Ignatius"}, db)
    assert (person(db, first), people(db)) == (before, {"Ignatius Obuyanov": 1})
    api.undo(db=db)
    assert people(db) == {"I. Obuyanov": 1}
