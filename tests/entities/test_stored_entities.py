import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from tests.pipeline.library import column, paper, paper_of, write_rows

TORONTO = [{"name": "Department of Geology, University of Toronto, Toronto, Canada"}]


def add(db, number, family, given, venue="Journal of Machine Learning Research", **fields):
    record = paper(number) | {
        "author": [{"family": family, "given": given, "affiliation": TORONTO}],
        "container-title": venue,
    }
    api.ingest(write_rows(f"{number}.jsonl", [{"id": str(number), "record": record | fields, "source": "x"}]), db)
    return paper_of(db, str(number))


def person(db, paper_id):
    return next(iter(column(db, f"SELECT person_id FROM authorships WHERE paper_id = {paper_id}")), None)


def venue(db, paper_id):
    return column(db, f"SELECT venue_id FROM paper_venues WHERE paper_id = {paper_id}")[0]


def test_entities_grow_night_by_night_and_keep_their_ids(db):
    first = add(
        db, 1, "Obuyanov", "I.", "JMLR", funder=[{"name": "National Science Foundation", "award": ["IIS-0326249"]}]
    )
    ids = person(db, first), venue(db, first)
    add(db, 2, "Obuyanov", "Ignatius", funder=[{"name": "Natl Sci Fdn", "award": ["0326249"]}])
    add(db, 3, "Obuyanov", "I", "J. Mach. Learn. Res.")
    for view, entity, name in zip(
        ("people", "venues"), ids, ("Ignatius Obuyanov", "Journal of Machine Learning Research"), strict=True
    ):
        assert api.sql(f"SELECT id, name, n_papers, n_citations FROM {view}", db) == [
            {"id": entity, "name": name, "n_papers": 3, "n_citations": 3}
        ]
    bodies = api.sql("SELECT name, country, n_papers FROM institutions ORDER BY n_papers", db)
    assert [tuple(body.values()) for body in bodies] == [
        ("National Science Foundation", "United States", 2),
        ("University of Toronto", "Canada", 3),
    ]
    assert api.sql("SELECT award, n_papers FROM grants", db) == [{"award": "IIS-0326249", "n_papers": 2}]
    assert column(db, "SELECT DISTINCT person_id FROM affiliations") == [ids[0]]
    api.reprocess("segment", db=db)
    assert (person(db, first), venue(db, first)) == ids
    assert api.check(db) == []


def test_merged_people_draw_later_papers_under_both_names_until_undone(db):
    before, after = (
        person(db, add(db, number, family, "Zdenka")) for number, family in enumerate(("Quarles", "Obuyanov"))
    )
    api.merge([f"person:{after}", f"person:{before}"], db)
    later = add(db, 2, "Quarles", "Zdenka")
    assert person(db, later) == api.show(f"person:{before}", db)["id"] == after
    assert api.sql("SELECT name, n_papers FROM people", db) == [{"name": "Zdenka Obuyanov", "n_papers": 3}]
    api.undo(db=db)
    assert person(db, later) == before
    assert api.check(db) == []


def test_split_people_stay_apart_until_undone(db):
    first, second = (add(db, number, "Quarles", "Zdenka") for number in range(2))
    original = person(db, first)
    api.split([f"person:{original}"], [second], db)
    add(db, 2, "Quarles", "Zdenka")
    assert original == person(db, first) != person(db, second)
    api.undo(db=db)
    assert api.sql("SELECT id, n_papers FROM people", db) == [{"id": original, "n_papers": 3}]
    assert api.check(db) == []


def test_venues_can_be_split_corrected_and_removed(db):
    first, second = add(db, 1, "Quarles", "Z."), add(db, 2, "Quarles", "Z.", "J. Mach. Learn. Res.")
    name = f"venue:{venue(db, first)}"
    with pytest.raises(UsageError, match="leave it nothing"):
        api.split([name], [first, second], db)
    api.split([name], [second], db)
    api.correct(name, {"name": "JMLR"}, db)
    api.remove(f"venue:{venue(db, second)}", db)
    add(db, 3, "Quarles", "Z.", "J. Mach. Learn. Res.")
    assert api.sql("SELECT name, n_papers FROM venues", db) == [{"name": "JMLR", "n_papers": 1}]
    for _ in range(3):
        api.undo(db=db)
    assert api.sql("SELECT name, n_papers FROM venues", db) == [
        {"name": "Journal of Machine Learning Research", "n_papers": 3}
    ]
    assert api.check(db) == []


def test_a_paper_counts_once_for_each_of_its_countries(db):
    places = ("University of Toronto, Toronto, Canada", "McGill University, Canada", "University of Oslo, Norway")
    authors = [
        {"family": "Quarles", "given": f"{g}.", "affiliation": [{"name": p}]}
        for g, p in zip("ABC", places, strict=True)
    ]
    add(db, 1, "", "", author=authors)
    add(db, 2, "Obuyanov", "I.")
    rows = [(row["country"], row["code"], row["papers"], row["citations"]) for row in api.report("countries", db)]
    assert rows == [("Canada", "CA", 2, 2), ("Norway", "NO", 1, 1)]
