"""What a release wrote is all still there, and its decisions still work. `make.py` tells the fixtures' history."""

import re
from pathlib import Path

import pytest
from citedb.pipeline import api
from citedb.pipeline.ingest import upgrading

from tests.pipeline.library import column, mention, paper, paper_of
from tests.releases.make import write_bibtex, write_citer, write_export
from tests.releases.opening import FORMATS, HERE, UNSETTLED, Old


def test_every_released_format_has_a_fixture():
    releases = re.split(r"(?m)^## (?=\d)", (HERE.parents[1] / "CHANGELOG.md").read_text())[1:]
    assert sorted({re.search(r"database format is (\d{4})", notes)[1] for notes in releases}) == FORMATS


@pytest.fixture(params=FORMATS)
def old(request, db):
    return Old(request.param, db)


def wos(*numbers):
    return [f"WOS:{number:015}" for number in numbers]


def test_every_public_row_stays(old):
    assert old.now() == old.rows
    assert column(old.db, "SELECT count(*) FROM runs") == [4]
    api.ingest("inbox/a.jsonl", settings=old.settings)
    rows = old.now()
    assert rows["mentions"] == old.rows["mentions"]
    assert old.now(but=UNSETTLED) == old.settled
    report = api.nightly(settings=old.settings)
    assert [Path(remark.uri).name for remark in report.failed] == ["box.zip!torn.pdf"]
    assert not api.nightly(settings=old.settings).failed
    assert old.now() == rows
    documents = [f"d{i}" for i in column(old.db, "SELECT id FROM documents")]
    api.reprocess("coref", documents, settings=old.settings)
    assert old.now(but=UNSETTLED) == old.settled


def test_entities_keep_their_ids_and_decisions_through_a_rebuild(old):
    def holders():
        rows = api.sql("SELECT paper_id, position, person_id FROM authorships", old.db)
        return {(row["paper_id"], row["position"]): row["person_id"] for row in rows}

    before = holders()
    assert api.status(old.db)["outdated_entities"]
    api.reprocess("link", stale=True, settings=old.settings)
    old.assert_sound()
    after = holders()
    redirects = dict(map(dict.values, api.sql("SELECT old_id, new_id FROM entity_redirects", old.db)))
    for person in set(before.values()):
        own = [after[place] for place in before if before[place] == person]
        assert 2 * own.count(redirects.get(person, person)) >= len(own)
    assert "Ada Corrected" in column(old.db, "SELECT name FROM people")
    assert not {"annals of soil science", "coastal research letters"} & {
        *column(old.db, "SELECT lower(name) FROM venues")
    }


def test_old_merges_and_splits_are_undone_with_their_ids(old):
    db = old.db
    id_of = {number: paper_of(db, "a100") + number - 100 for number in range(100, 130)}
    parted = dict(zip((103, 104, 105, 111), old.papers("c103 b104 b105 c111"), strict=True))

    def assert_papers(keys, *numbers):
        assert old.papers(keys) == [id_of[number] for number in numbers]

    old.undo("merge")
    assert_papers("a100 a101 d101 a102", 100, 101, 101, 100)
    old.undo("merge onto a merge")
    assert_papers("a100 a101 a102", 100, 101, 102)
    old.undo("merge into what stays smaller")
    assert_papers("a117 a118 d118", 117, 118, 118)
    old.undo("merge of a corrected paper")
    assert column(db, "SELECT id FROM papers WHERE year = 1950") == [id_of[116]]
    old.undo("merge before a split")
    assert_papers("a111 b111 a112", 111, 111, 112)
    assert paper_of(db, "c111") == parted[111]

    old.undo("merge after its split")
    assert_papers("a108 b108", 108, 108)
    assert id_of[129] < paper_of(db, "c108") < 1000
    old.undo("merge of what was split off")
    assert_papers("a109 b109 a110", 109, 109, 110)
    assert id_of[129] < paper_of(db, "c109") < 1000
    old.undo("split within the fewer")
    assert paper_of(db, "b125") == paper_of(db, "c125") != paper_of(db, "a125")
    old.undo("split within a split")
    assert paper_of(db, "a113") == paper_of(db, "b113") != paper_of(db, "c113")

    for number in column(
        db, "SELECT id FROM decisions WHERE action = 'split' AND subject = 'paper' AND undone_at IS NULL"
    ):
        api.undo(number, settings=old.settings)
    old.undo("confirmation")
    for number in (*range(100, 120), 125):
        assert_papers(f"a{number} b{number} c{number}", number, number, number)
    for former in parted.values():
        assert api.show(former, db)["id"] in id_of.values()


def test_old_corrections_and_removals_are_undone(old):
    def gain(label, query):
        before = set(column(old.db, query))
        old.undo(label)
        return set(column(old.db, query)) - before

    assert gain("correction", "SELECT title FROM papers") == {paper(114)["title"]}
    assert gain("correction of a record", "SELECT -id FROM papers WHERE year <> 1960") == {-paper_of(old.db, "key22")}
    keys = "SELECT external_id FROM mentions"
    assert gain("removal of a paper", keys) == {"a120", "b120", "c120", "d120"}
    assert gain("removal of a mention", keys) == {"b121"}
    assert len(gain("removal of a record", "SELECT id FROM mentions")) == 2
    assert gain("removal of a bibliography", keys) == {f"key{number}" for number in range(50, 55)}
    assert len(gain("removal of a PDF", "SELECT id FROM mentions WHERE kind = 'header'")) == 1
    assert gain("removal of a venue", "SELECT lower(name) FROM venues") == {"annals of soil science"}
    assert gain("merge of venues", "SELECT lower(name) FROM venues") == {"coastal research letters"}
    assert len(gain("merge of people", "SELECT id FROM people")) == 1
    assert len(gain("name of a person", "SELECT id || name FROM people")) == 1
    assert len(gain("split of a person", "SELECT old_id FROM entity_redirects WHERE kind = 'person'")) == 1
    assert gain("people kept apart", "SELECT person_id FROM authorships") == set()


def test_new_exports_update_in_place_and_old_decisions_hold(old):
    db, before = old.db, old.counting()
    ids = [mention(db, key) for key in (*wos(8), "key22", "key23", "key40", "c103")]
    write_export(range(6, 14), day=4)
    write_bibtex("inbox/library.bib", range(20, 29), {22: f"{paper(22)['title']} revisited"})
    write_bibtex("inbox/unwanted.bib", range(50, 56))
    write_citer("c", range(100, 131), style=2)
    api.nightly(settings=old.settings)
    assert old.counting() == sorted([*before, *wos(13)])
    assert [mention(db, key) for key in (*wos(8), "key22", "key23", "key40", "c103")] == ids
    assert column(db, "SELECT year FROM papers WHERE title LIKE '%revisited'") == [1960]
    assert paper_of(db, "c103") != paper_of(db, "a103")
    assert paper_of(db, "c101") == paper_of(db, "a100")
    assert api.check(settings=old.settings) == []


def test_reading_again_brings_back_the_records_that_were_hidden(old):
    db, before = old.db, old.counting()
    hidden = "SELECT id FROM mentions WHERE superseded"
    last, cited, was_hidden = (
        column(db, "SELECT max(id) FROM mentions"),
        column(db, "SELECT count(*) FROM citations"),
        column(db, hidden),
    )
    assert api.status(db)["outdated_documents"]
    api.reprocess("extract", stale=True, settings=old.settings)
    assert api.status(db)["outdated_documents"] == 0
    assert sorted(column(db, "SELECT 'WOS:' || value FROM identifiers WHERE scheme = 'wos'")) == sorted(
        column(db, "SELECT external_id FROM mentions WHERE external_id LIKE 'WOS:%' AND NOT superseded")
    )
    assert old.counting() == sorted([*before, *wos(1, 2, 3, 4), "key29", "key45"])
    assert column(db, "SELECT max(id) FROM mentions") == last
    assert column(db, "SELECT count(*) - 4 FROM citations") == cited
    assert set(column(db, hidden)) < set(was_hidden)
    assert api.check(settings=old.settings) == []

    api.ingest("inbox", prune=True, settings=old.settings)
    assert old.counting() == before
    assert api.check(settings=old.settings) == []


def test_decisions_taken_for_tangled_keep_their_papers_and_can_be_undone(old, monkeypatch):
    monkeypatch.setattr(upgrading, "_with_other_outcome", lambda *_: set(old.decisions.values()))
    api.ingest("inbox/a.jsonl", settings=old.settings)
    assert old.now(but=UNSETTLED) == old.settled
    old.undo("one-sided split")
    api.reprocess("coref", settings=old.settings)
    assert paper_of(old.db, "c103") == paper_of(old.db, "a103")
    assert paper_of(old.db, "a104") != paper_of(old.db, "b104")
    assert paper_of(old.db, "a101") == paper_of(old.db, "a100")
