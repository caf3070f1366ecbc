import os
import random
from pathlib import Path

from citedb.pipeline import api

from tests.pipeline.library import cite, clusters, column, contents, paper, paper_of, write_list, write_rows


def counts(db, paper_id):
    return tuple(api.sql(f"SELECT n_mentions, n_citations FROM papers WHERE id = {paper_id}", db)[0].values())


def test_a_later_citation_joins_its_paper_which_keeps_its_id(db):
    api.ingest(write_list("a.jsonl", range(5)), db)
    before = paper_of(db, "a.jsonl:3")
    report = api.ingest(write_list("b.jsonl", [3, 9], style=1), db)
    assert paper_of(db, "b.jsonl:3") == paper_of(db, "a.jsonl:3") == before
    assert (report.new_mentions, report.new_papers) == (2, 1)
    assert counts(db, before) == (2, 2)
    assert api.check(db) == []


def test_the_same_content_again_changes_nothing(db):
    path = write_list("a.jsonl", range(5))
    api.ingest(path, db)
    before = contents(db)
    assert api.ingest(path, db).documents == {"unchanged": 1}
    assert contents(db) == before
    Path("copy.jsonl").write_bytes(path.read_bytes())
    api.ingest("copy.jsonl", db)
    assert contents(db, but=("runs", "locations")).items() <= before.items()


def test_nights_give_the_clusters_of_one_batch_in_any_order_and_batch_size():
    chance = random.Random(1)
    files = [write_list(f"in/{night}.jsonl", [0, *chance.sample(range(1, 40), 12)], night) for night in range(12)]
    api.ingest("in", "batch.db")
    api.ingest(files, settings=api.Settings(db="parts.db", batch_mentions=7))
    for file in reversed(files):
        api.ingest(file, "nights.db")
    assert clusters("nights.db") == clusters("batch.db") == clusters("parts.db")
    assert max(column("nights.db", "SELECT n_citations FROM papers")) == 12
    assert api.check("nights.db") == api.check("parts.db") == []


def test_a_list_cites_a_paper_once_and_rows_without_a_source_cite_nothing(db):
    rows = [{"id": "a", "text": cite(1), "source": "x"}, {"id": "b", "text": cite(1), "source": "x"}]
    api.ingest(write_rows("a.jsonl", [*rows, {"id": "c", "record": paper(1)}]), db)
    assert counts(db, paper_of(db, "c")) == (3, 1)
    assert column(db, "SELECT kind FROM mentions ORDER BY id") == ["reference", "reference", "record"]


def test_an_edited_file_counts_once_and_keeps_what_it_dropped(db):
    api.ingest(write_list("a.jsonl", range(6)), db)
    kept, dropped = paper_of(db, "a.jsonl:1"), paper_of(db, "a.jsonl:0")
    assert api.ingest(write_list("a.jsonl", range(1, 7)), db).documents == {"changed": 1}
    assert (counts(db, kept), counts(db, dropped)) == ((1, 1), (0, 0))
    assert column(db, "SELECT external_id FROM mentions WHERE superseded") == ["a.jsonl:0"]
    assert column(db, "SELECT status FROM documents ORDER BY id") == ["superseded", "bibliography"]

    api.ingest(write_list("a.jsonl", range(6)), db)
    assert (counts(db, kept), counts(db, dropped)) == ((1, 1), (1, 1))
    assert column(db, "SELECT external_id FROM mentions WHERE superseded") == ["a.jsonl:6"]
    assert api.check(db) == []


def test_a_mended_entry_keeps_its_paper_and_decides_the_record(db):
    wrong = paper(0) | {"title": paper(0)["title"].replace("habitats", "habitatz"), "note": "check this"}
    api.ingest(write_rows("a.jsonl", [{"id": "x", "record": wrong}]), db)
    before = paper_of(db, "x")
    api.ingest(write_rows("a.jsonl", [{"id": "x", "record": paper(0)}]), db)
    assert paper_of(db, "x") == before
    assert api.show(before, db)["record"] == paper(0)
    assert counts(db, before) == (1, 0)


def test_a_change_that_keeps_size_and_date_is_noticed():
    path = write_rows("a.jsonl", [{"id": "x", "text": cite(1)}])
    api.ingest(path)
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns
    os.utime(write_rows("a.jsonl", [{"id": "y", "text": cite(1)}]), ns=times)
    assert api.ingest(path).new_mentions == 1


def test_odd_characters_and_long_values_are_stored(db):
    long = "".join(random.Random(0).choices("abcdefghij", k=20_000))
    rows = [
        {"id": long, "text": "A\x00B. " + cite(1), "source": "\x00" + long},
        {"id": "b\x00", "record": paper(2) | {"title": long, "DOI": f"10.5555/{long}", "publisher": "x\x00y"}},
        {
            "id": "c",
            "record": paper(3)
            | {"container-title": long, "author": [{"family": long, "affiliation": [{"name": long}]}]},
        },
        {"id": "d", "record": paper(4) | {"issued": {"date-parts": [[10**12]]}}},
    ]
    assert api.ingest(write_rows("a.jsonl", rows), db).failed == []
    assert column(db, "SELECT count(*) FROM mentions") == [4]
    assert api.check(db) == []


def test_a_self_citation_stays_one_when_a_night_makes_its_match_surer(db):
    brief = f"{paper(1)['author'][0]['family']} et al. {paper(1)['title']}."
    citer = paper(1) | {"title": "A second look at weirs", "volume": "99", "reference": [{"unstructured": brief}]}
    api.ingest(write_rows("a.jsonl", [citer, {"text": cite(1, 1)}]), db)
    (before,) = api.sql("SELECT confidence, is_self FROM citations WHERE citing_id > 0", db)
    api.ingest(write_list("b.jsonl", [1], style=2), db)
    (after,) = api.sql("SELECT confidence, is_self FROM citations WHERE citing_id > 0", db)
    assert before["confidence"] != after["confidence"]
    assert before["is_self"] and after["is_self"]
