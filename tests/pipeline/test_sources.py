"""What months of exports, edits, copies and renames do to records and lists."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from citedb.pipeline import api

from tests.pipeline.library import cite, citedb, column, paper, write_list, write_rows


def scopus(name, numbers, day=1, brief=False, titles=()):
    """RIS with accession numbers, an export date and, unless `brief`, abstracts and references."""
    records = []
    for number in numbers:
        p = paper(number)
        lines = [
            ("TY", "JOUR"),
            *(("AU", f"{name['family']}, {name['given']}") for name in p["author"]),
            ("TI", dict(titles).get(number, p["title"])),
            ("PY", p["issued"]["date-parts"][0][0]),
            ("T2", p["container-title"]),
            ("VL", p["volume"]),
            ("UR", f"https://www.scopus.com/inward/record.uri?eid=2-s2.0-85{number:09}&md5={day:032}"),
            ("N1", f"Export Date: {day} March 2026; Cited By: {day}"),
            *([] if brief else [("AB", f"Findings {number}."), ("N1", f"References: {cite(500 + number)}")]),
            ("DB", "Scopus"),
        ]
        records.append("".join(f"{tag}  - {value}\n" for tag, value in lines) + "ER  - \n\n")
    return write(name, "".join(records))


def bibtex(name, numbers, key="k{}", **changes):
    entries = []
    for place, number in enumerate(numbers):
        p = paper(number)
        fields = {
            "author": " and ".join(f"{name['family']}, {name['given']}" for name in p["author"]),
            "title": p["title"],
            "journal": p["container-title"],
            "year": p["issued"]["date-parts"][0][0],
            "volume": p["volume"],
        } | ({} if place else changes)
        entries.append(
            f"@article{{{key.format(number)},\n" + "".join(f" {k}={{{v}}},\n" for k, v in fields.items()) + "}\n"
        )
    return write(name, "".join(entries))


def references(name, numbers):
    return write(name, "".join(f"[{place}] {cite(number)}\n" for place, number in enumerate(numbers, 1)))


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def records(db="citedb.db"):
    return column(db, "SELECT id FROM mentions WHERE kind = 'record' AND NOT superseded ORDER BY id")


def citers(db="citedb.db"):
    return {row["list_id"]: row["n"] for row in api.sql("SELECT list_id, count(*) AS n FROM citations GROUP BY 1", db)}


def tally(report):
    return [tuple(row[1:]) for row in report.bibliographies]


def test_rolling_exports_under_one_name_add_up(db):
    reports = [
        api.ingest(scopus("savedrecs.txt", part, day), db) for day, part in enumerate([range(8), range(4, 12), [5, 20]])
    ]
    assert list(map(tally, reports)) == [[("ris", 8, 8, 0, 0, 0)], [("ris", 8, 4, 4, 4, 0)], [("ris", 2, 1, 1, 11, 0)]]
    assert len(records(db)) == 13
    assert column(db, "SELECT max(n_mentions) FROM papers") == [1]
    assert column(db, "SELECT count(*) FROM citations") == [13]
    (stored,) = json.loads(column(db, "SELECT report FROM runs ORDER BY id DESC")[0])["bibliographies"]
    assert (stored["format"], stored["read"], stored["gone"]) == ("ris", 2, 11)
    before = records(db)
    api.reprocess("extract", db=db)
    assert (records(db), api.check(db)) == (before, [])


def test_pruning_hides_what_is_gone_until_it_is_undone_or_comes_back(db):
    api.ingest([scopus("in/a.ris", range(5)), scopus("in/other.ris", [1])], db)
    everything = records(db)
    api.ingest(scopus("in/a.ris", range(3, 5), 2), db)
    assert [remark.reason for remark in api.ingest("in", db, prune=True).pruned] == ["2 hidden by decision 1"]
    assert len(records(db)) == len(column(db, "SELECT cited_id FROM citations")) == 3
    assert api.ingest("in", db, prune=True).pruned == []
    api.ingest(scopus("in/a.ris", [0, 3, 4], 3), db)
    assert len(records(db)) == 4
    api.undo(db=db)
    assert (records(db), api.check(db)) == (everything, [])


def test_a_source_can_be_set_to_prune_and_an_undo_lasts():
    write("night/config.yaml", "sources:\n  - {path: library.bib, prune: true}\n  - other.bib\n")
    settings = api.load_settings(Path("night/config.yaml"))
    for numbers in range(4), range(2):
        bibtex("night/library.bib", numbers)
        bibtex("night/other.bib", [10 + number for number in numbers])
        api.nightly(settings=settings)
    assert len(records()) == 2 + 4
    api.undo()
    api.nightly(settings=settings)
    assert len(records()) == 4 + 4


def test_a_file_that_was_cut_short_prunes_nothing():
    api.ingest(path := bibtex("a.bib", range(4)))
    path.write_text(path.read_text()[:-150])
    assert "could not be read" in api.ingest(path, prune=True).pruned[0].reason
    assert len(records()) == 4


@pytest.mark.parametrize("name", ["scopus.ris", "scopus (1).ris"])
def test_a_new_export_updates_in_place_and_decisions_hold(db, name):
    api.ingest([scopus("scopus.ris", range(3)), write_list("z.jsonl", [1])], db)
    first, second, third = records(db)
    api.remove(f"m{first}", db)
    (apart, _) = reversed(api.split([f"m{second}"], db=db).ids)
    api.ingest(scopus(name, range(3), day=2, titles={2: "A title that its publisher has changed"}), db)
    assert records(db) == [second, third]
    assert api.show(f"m{second}", db)["paper_id"] == apart
    assert api.show(api.show(f"m{third}", db)["paper_id"], db)["title"] == "A title that its publisher has changed"
    assert api.check(db) == []


def test_an_export_with_fewer_fields_takes_nothing_away():
    api.ingest([scopus("full.ris", range(2)), scopus("later.ris", range(3), day=2, brief=True)])
    assert len(records()) == 3
    shown = api.show(api.show(f"m{records()[0]}")["paper_id"])
    assert (shown["record"]["abstract"], shown["n_references"]) == ("Findings 0.", 1)
    assert "Cited By: 2" in shown["record"]["note"]
    assert api.check() == []


def test_an_entry_is_revised_under_its_key():
    api.ingest(bibtex("a.bib", range(2), note="check the year", year=1066))
    before = api.sql("SELECT id, paper_id FROM mentions")
    assert tally(api.ingest(bibtex("a.bib", range(2)))) == [("bibtex", 2, 0, 1, 0, 0)]
    assert tally(api.ingest(bibtex("a.bib", range(2), key="renamed{}"))) == [("bibtex", 2, 0, 2, 0, 0)]
    assert api.sql("SELECT id, paper_id FROM mentions") == before
    assert api.show(1)["record"].keys().isdisjoint({"note"})
    assert api.show(1)["year"] != 1066


@pytest.mark.parametrize("key", ["1", "Wang2020"])
@pytest.mark.parametrize("name", ["a.bib", "b.bib"])
def test_a_key_that_is_used_again_overwrites_nothing(key, name):
    api.ingest(bibtex("a.bib", [0], key))
    api.ingest(bibtex(name, [1], key))
    api.ingest(bibtex(name, [1], key, title=paper(1)["title"] + ", part II", volume=99))
    assert len(records()) == 3


def test_a_row_number_that_is_used_again_overwrites_no_string():
    for part, pages in ("I", "1-20"), ("II", "21-44"), ("II", "21-45"):
        text = f"Thorne, E. (1994). The weirs of the lower Severn, part {part}. Freshwater Review, 12, {pages}."
        api.ingest(write_rows("today.jsonl", [{"id": 1, "text": text}]))
    assert [text[-6:] for text in column("citedb.db", "SELECT text FROM mentions ORDER BY id")] == [" 1-20.", "21-45."]


def test_what_one_file_says_of_an_entry_outlasts_the_edits_of_another():
    api.ingest([bibtex("a.bib", [0], abstract="Weirs are old."), bibtex("b.bib", [0])])
    api.ingest(bibtex("b.bib", range(2)))
    api.reprocess("extract")
    assert (records(), api.show(1)["record"]["abstract"]) == ([1, 2], "Weirs are old.")


def test_entries_without_a_key_are_known_by_what_lasts():
    for day in 1, 2:
        rows = (
            paper(n) | {"note": f"Times cited: {day}", "accessed": {"date-parts": [[2026, 1, day]]}} for n in (0, 0, 1)
        )
        api.ingest(write(f"export-{day}.json", json.dumps(list(rows))))
    assert records() == [1, 2, 3]


def test_a_list_counts_once_through_edits_growth_and_a_restore(db):
    for numbers in range(4), [9, *range(1, 12)], range(20, 23), range(4):
        api.ingest(references("list.txt", dict.fromkeys(numbers)), db)
        assert citers(db) == {1: len(set(numbers))}
    assert column(db, "SELECT id FROM mentions WHERE NOT superseded ORDER BY id") == [1, 2, 3, 4]
    assert api.check(db) == []


def test_a_retouched_entry_keeps_its_mention():
    api.ingest(path := references("list.txt", range(4)))
    api.remove("m2")
    path.write_text(path.read_text().replace(paper(1)["title"], paper(1)["title"].replace("habitats", "habitat")))
    assert tally(api.ingest(path)) == [("list", 4, 0, 1, 0, 0)]
    assert citers() == {1: 3}


def test_a_list_is_followed_through_renames():
    references("in/a.txt", range(6))
    api.ingest("in")
    for old, new, numbers in ("a", "b", range(6)), ("b", "c", range(1, 9)):
        Path(f"in/{old}.txt").unlink()
        references(f"in/{new}.txt", numbers)
        api.ingest("in")
        assert citers() == {1: len(numbers)}
    Path("in/c.txt").rename("in/last year.txt")
    references("in/c.txt", range(20, 23))
    api.ingest("in")
    assert citers() == {1: 8, 2: 3}


def test_a_list_that_is_reached_by_another_path_is_the_same_list():
    api.ingest(references("real/a.txt", range(6)))
    Path("link").symlink_to("real")
    references("real/a.txt", range(7))
    for path in "link", "real":
        api.ingest(path)
        assert citers() == {1: 7}


def test_a_list_that_grows_into_a_paper_cites_once():
    api.ingest(path := references("draft.txt", range(6)))
    path.write_text(f"Weirs of the Severn\n\nEdith Thorne\n\nWeirs are old [1].\n\nReferences\n\n{path.read_text()}")
    api.ingest(path, force_paper=True)
    assert (citers(), api.check()) == ({None: 6}, [])


def test_lists_that_swap_their_names_keep_their_ids():
    api.ingest([references("in/a.txt", range(3)), references("in/b.txt", range(3, 7))])
    references("in/a.txt", range(3, 7))
    references("in/b.txt", range(3))
    assert api.ingest("in").new_mentions == 0
    assert citers() == {1: 3, 2: 4}


def test_another_list_does_not_take_the_place_of_one_that_was_deleted():
    api.ingest(path := references("a.txt", range(8)))
    path.unlink()
    api.ingest(references("b.txt", range(3)))
    assert citers() == {1: 8, 2: 3}


@pytest.mark.parametrize("edited", ["a", "b"])
def test_copies_count_once_while_they_are_the_same(db, edited):
    shutil.copy(references("in/a.txt", range(4)), "in/b.txt")
    for numbers, expected in (range(4), [4]), (range(1, 6), [4, 5]), (range(4), [4]), (range(6), [4, 6]):
        references(f"in/{edited}.txt", numbers)
        api.ingest("in", db)
        assert sorted(citers(db).values()) == expected
    assert api.check(db) == []


def test_named_lists_add_up_and_each_counts_as_it_is_now():
    def feed(**lists):
        return write_rows("feed.jsonl", ({"text": cite(n), "source": name} for name in lists for n in lists[name]))

    api.ingest(feed(a=range(3), b=range(3, 7)))
    api.ingest(feed(b=range(3, 5), c=range(10, 15)))
    assert citers() == {1: 3, 2: 2, 3: 5}
    api.ingest(feed(b=range(3, 5), renamed=range(10, 16)), prune=True)
    assert citers() == {2: 2, 3: 6}


def test_a_record_that_leaves_a_list_stays_uncited():
    for numbers in range(3), range(2):
        api.ingest(write_rows("a.jsonl", ({"id": n, "record": paper(n), "source": "x"} for n in numbers)))
    assert (citers(), len(records())) == ({1: 2}, 3)
    api.ingest(write_rows("a.jsonl", ({"id": n, "record": paper(n), "source": "x"} for n in range(3))))
    assert (citers(), records()) == ({1: 3}, [1, 2, 3])


def test_a_removed_export_stays_away_but_not_another_that_takes_its_name():
    api.ingest(scopus("savedrecs.txt", range(3)))
    api.remove("d1")
    assert "removed" in api.ingest(scopus("savedrecs.txt", range(4), day=2)).set_aside[0].reason
    assert records() == []
    api.ingest(scopus("savedrecs.txt", range(10, 12), day=3))
    assert len(records()) == 2


def test_removing_a_version_spares_earlier_records_and_those_of_other_files():
    api.ingest([scopus("a.ris", range(2)), scopus("b.ris", [3])])
    api.ingest(scopus("a.ris", range(2, 5), day=2))
    api.remove("d3")
    assert len(records()) == 2 + 1
    api.undo()
    api.remove("a.ris")
    assert len(records()) == 1


def test_the_summary_gives_the_entries_of_each_bibliography():
    api.ingest(bibtex("a.bib", range(3)))
    printed = citedb("ingest", bibtex("a.bib", range(2, 4), year=1999)).stdout
    assert "a.bib: bibtex, 2 read, 1 new, 1 updated, 2 gone, 0 refused" in printed
    assert "--prune" in printed


def test_pruning_reaches_a_source_that_a_copy_has_overwritten():
    api.ingest([scopus("in/a.ris", [1, 2]), scopus("in/b.ris", [2, 3])])
    shutil.copy("in/b.ris", "in/a.ris")
    api.ingest("in", prune=True)
    assert set(column("citedb.db", "SELECT record ->> 'title' FROM mentions WHERE kind = 'record'")) == {
        paper(number)["title"] for number in (2, 3)
    }


def test_a_list_that_is_taken_out_of_an_archive_and_edited_counts_once():
    first, other = references("a.txt", range(4)), references("other.txt", [8, 9])
    Path("in").mkdir()
    for members in [first, other], [other]:
        with zipfile.ZipFile("in/pack.zip", "w") as archive:
            for member in members:
                archive.write(member)
        api.ingest("in")
        references("in/a.txt", range(5))
    assert column("citedb.db", "SELECT n_citations FROM papers") == [1] * 7


def test_a_path_names_what_is_there_now():
    api.ingest([references("in/a.txt", [1, 2]), references("in/b.txt", [3, 4, 5])])
    references("in/a.txt", [3, 4, 5])
    references("in/b.txt", [1, 2])
    api.ingest("in")
    api.remove("in/b.txt")
    assert column("citedb.db", "SELECT count(*) FROM papers") == [3]


def test_a_copy_of_a_later_version_is_removed_too():
    api.ingest(references("in/a.txt", range(3)))
    api.remove("in/a.txt")
    api.ingest(references("in/a.txt", range(4)))
    shutil.copy("in/a.txt", "in/b.txt")
    references("in/a.txt", range(5))
    api.ingest("in")
    assert column("citedb.db", "SELECT id FROM papers") == []
