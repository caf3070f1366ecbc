"""The likely duplicates that `review` asks about."""

import json

import pytest
from citedb.pipeline import api

from citedb.entities.resemblance import like_people, like_titles
from citedb.store.database import writing
from citedb.store.write.entities import hold_identifiers
from tests.pipeline.library import column, paper, write_rows
from tests.pipeline.test_command_line import run

NAMES = {
    "Quarles": ("Zdenka Obuyanov", 3),
    "Xhafa": ("Z. Obuyanow", 2),
    "Osei": ("Ilir Marchetti", 2),
    "Ueda": ("Ilir Marcheti", 1),
}


def fill_with_duplicates(db):
    """People whom no model would join, renamed to look alike. Each pair shares a coauthor."""
    rows = []
    for place, (family, (_, count)) in enumerate(NAMES.items()):
        authors = [
            {"family": family, "given": "Wilhelmina"},
            {"family": ("Nagy", "Fontaine")[place // 2], "given": "Kofi"},
        ]
        rows += (
            {"id": f"{family}{n}", "record": paper(100 + 10 * place + n) | {"author": authors}} for n in range(count)
        )
    api.ingest(write_rows("duplicates.jsonl", rows), db)
    ids = [column(db, f"SELECT id FROM people WHERE name = 'Wilhelmina {family}'")[0] for family in NAMES]
    for person, (name, _) in zip(ids, NAMES.values(), strict=True):
        api.correct(f"person:{person}", {"name": name}, db)
    return ids


def offered(db):
    return [(pair["first"]["id"], pair["second"]["id"]) for pair in api.duplicates("people", db)]


@pytest.mark.parametrize(
    ("alike", "first", "second", "reason"),
    [
        (like_people, "Ada Grönqvist", "A. Groenqvist", "family names agree"),
        (like_people, "Ana Quarles-Osei", "A. Quarles", "part of the other"),
        (like_people, "Xhafa Ilir", "Ilir Xhafa", "another order"),
        (like_people, "Ada Quarles", "Ida Quarles", None),
        (like_people, "Ada Quarles", "Anton Quarles", None),
        (like_titles, "Annals of Peat and Moss Research", "APMR", "acronym"),
        (like_titles, "Annals of Peat Research", "Ann. Peat Res.", "same words"),
        (like_titles, "Annals of Peat Research", "Annals of Peat Research, Oslo", "the start"),
        (like_titles, "Annals of Peat Research", "Dune Notes", None),
    ],
)
def test_names_resemble(alike, first, second, reason):
    found = [pair.reason for pair in alike({1: first, 2: second})]
    assert reason in found[0] if reason else not found


def test_the_pair_that_affects_most_comes_first_with_its_evidence(db):
    a, b, c, d = fill_with_duplicates(db)
    assert offered(db) == [(a, b), (c, d)]
    first = api.duplicates("entities", db, limit=1)[0]
    assert (first["kind"], first["affected"]) == ("person", 2)
    assert "both write with Kofi Nagy" in first["evidence"]


def test_pairs_with_different_identifiers_are_not_offered(db):
    a, b, c, d = fill_with_duplicates(db)
    with writing(db, False) as engine, engine.begin() as connection:
        held = {a: ["orcid:0000-0001"], b: ["orcid:0000-0002"], c: ["orcid:0000-0003"], d: ["scopus:4"]}
        hold_identifiers(connection, held, is_decided=True)
    assert offered(db) == [(c, d)]


def test_answers_are_remembered_until_undone():
    a, b, c, d = fill_with_duplicates(db := "citedb.db")
    listed = [json.loads(line) for line in run("review", "people", "--format", "jsonl")[1].splitlines()]
    assert [row["second"] for row in listed] == [f"person:{b}", f"person:{d}"]
    _, shown = run("review", "people", typed="n\ny\n")
    assert "both write with Kofi Nagy" in shown
    assert api.show(f"person:{d}", db)["id"] == c
    api.reprocess("link", db=db)
    assert "Nothing is in doubt" in run("review", "people")[1]
    run("undo", "5-6")
    assert offered(db) == [(a, b), (c, d)]
