"""Thesaurus files in VOSviewer's form."""

from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from citedb.formats.thesaurus import read_thesaurus
from tests.entities.test_decisions import people, state
from tests.pipeline.library import column, paper, write_rows
from tests.pipeline.test_command_line import run

PAPERS = [
    ("Quarles", "Zdenka A.", "Peat Letters"),
    ("Quarles", "Zoltan", "Peat Letters"),
    ("Öbuyanov", "Zdenka", "Moss Quarterly"),
    ("van der Xhafa", "Ilir", "Dune Notes"),
    ("Osei", "Kofi", "Fen & Bog"),
]
LINES = [
    ("oebuyanov z.", "quarles, za"),
    ("VAN DER XHAFA, I", "xhafaj, ilir"),
    ("osei, kofi", ""),
    ("moss quarterly", "peat lett"),
    ("dune notes", "annals of wet ground"),
    ("fen and bog", "annals of wet ground"),
]


def fill(db, *more):
    records = (
        paper(n) | {"author": [{"family": family, "given": given}], "container-title": venue}
        for n, (family, given, venue) in enumerate([*PAPERS, *more])
    )
    api.ingest(write_rows("papers.jsonl", [{"id": str(n), "record": each} for n, each in enumerate(records)]), db)


def thesaurus(*lines):
    Path("thesaurus.txt").write_text("".join(f"{a}\t{b}\n" for a, b in [("label", "replace by"), *lines]))
    return "thesaurus.txt"


def venues(db):
    return dict(map(dict.values, api.sql("SELECT name, n_papers FROM venues", db)))


def test_an_import_merges_renames_and_removes_once_and_can_be_undone(db):
    fill(db)
    before = state(db)
    assert api.import_thesaurus(thesaurus(*LINES), db, dry_run=True).decisions
    assert state(db) == before
    _, made, unused = api.import_thesaurus("thesaurus.txt", db)
    assert people(db) == {"Zdenka A. Quarles": 2, "Zoltan Quarles": 1, "Ilir Xhafaj": 1}
    assert venues(db) == {"Peat Letters": 3, "Annals of Wet Ground": 2}
    assert not unused
    assert api.import_thesaurus("thesaurus.txt", db) == (len(LINES), [], [])
    assert api.check(db) == []
    api.undo_all(made[0].decision_id, made[-1].decision_id, db)
    assert state(db) == before


def test_an_export_gives_another_database_the_same_entities(db):
    for each in db, "other.db":
        fill(each)
    api.import_thesaurus(thesaurus(*LINES), db)
    api.export_thesaurus("out.txt", db)
    written = Path("out.txt").read_text().splitlines()
    assert written[0] == "label\treplace by"
    assert {"öbuyanov z.\tQuarles, Zdenka A.", "osei, k\t", "moss quarterly\tPeat Letters"} <= set(written)
    assert api.import_thesaurus("out.txt", db)[1:] == ([], [])
    assert not api.import_thesaurus("out.txt", "other.db").unused
    assert (people("other.db"), venues("other.db")) == (people(db), venues(db))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([("peatland", "peat")], "matches nothing"),
        ([("peat lett", "")], "if it is venue:"),
        ([("quarles, z", "")], "write one's id"),
        ([("osei, k", "quarles z.")], "write one's id"),
        ([("osei, k", "person:99")], "no person"),
        ([("osei, k", "quarles, zoltan"), ("osei, kofi", "")], "replaces otherwise"),
        ([("dune notes", "peat letters"), ("peat letters", "dune notes")], "in a circle"),
    ],
)
def test_a_line_that_is_unclear_is_reported_and_decides_nothing(lines, cause):
    fill("citedb.db", ("Quarles", "Zeno", "Peat Letters"))
    status, shown = run("thesaurus", "import", thesaurus(*lines))
    assert status == 3
    assert cause in shown.partition("thesaurus.txt, line 2: ")[2]
    assert not column("citedb.db", "SELECT id FROM decisions")


def test_ids_and_chains_of_replacements_are_followed():
    fill(db := "citedb.db")
    (zoltan,) = column(db, "SELECT id FROM people WHERE name LIKE 'Zoltan%'")
    api.import_thesaurus(thesaurus(("osei k.", f"person:{zoltan}"), ("dune notes", "dn"), ("dn", "peat letters")), db)
    assert (people(db)["Zoltan Quarles"], venues(db)["Peat Letters"]) == (2, 3)


@pytest.mark.parametrize(
    "saved",
    [
        "label\treplace by\r\nöbuyanov, z\tquarles, za\r\n\t\r\n\r\nosei, k\r\n".encode("utf-16"),
        "My list\nID;Label;Replace by;\n1;öbuyanov, z;quarles, za;\n;;;\n2;osei, k;;\n".encode("cp1252"),
        'replace by,label\n"quarles, za","öbuyanov, z"\n,"osei, k"'.encode("utf-8-sig"),
    ],
)
def test_a_file_is_read_as_spreadsheets_save_it(saved):
    fill(db := "citedb.db")
    Path("saved.csv").write_bytes(saved)
    assert not api.import_thesaurus("saved.csv", db).unused
    assert people(db) == {"Zdenka A. Quarles": 2, "Zoltan Quarles": 1, "Ilir van der Xhafa": 1}


def test_commas_that_may_be_separators_and_files_of_other_kinds_are_refused():
    problems = read_thesaurus("label,replace by\nosei, k\nosei,k,osei,kofi\n" + '"osei, k\n",x\n```')
    assert [(line, "quotation mark" in cause) for line, cause in problems] == [(n, True) for n in range(2, 6)]
    fill("citedb.db")
    with pytest.raises(UsageError, match=r"papers\.jsonl: no line names the columns"):
        api.import_thesaurus("papers.jsonl", "citedb.db")
    with pytest.raises(UsageError):
        api.export_thesaurus("citedb.db", "citedb.db")
