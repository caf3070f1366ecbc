"""Lists of references as evidence: two of one paper, one that nearly names its own paper, and earlier nights."""

from pathlib import Path

import pytest
from citedb.pipeline import api
from sqlalchemy import delete

from citedb.records.display import mention_text
from citedb.store.database import writing
from citedb.store.schema.core import canopy_keys, facts
from tests.pipeline.library import cite, column, paper, write_rows

TITLE = "Salt transport in tidal marshes"
LISTED = [
    (
        "Lindqvist, A., (1999) Development of Coastal Law, , Oxford: Tidewater Press",
        "Lindqvist A., 1999, DEV COASTAL LAW",
    ),
    (
        "Mbeki, T., Roos, P., (2004) Payments for Wetland Services, , Leeds: Fen Trust",
        "Roos P., 2004, PAYMENTS WETLAND SER",
    ),
    ("(2009) Harbour Dredging Accord, , http://example.org/accord", "[Anonymous], 2009, HARBOUR DREDGING ACC"),
    (
        "Okoro, J., Vance, L., Sluice gate planning (2006) Machine Control: Proceedings, pp. 282-293",
        "Okoro J, 2006, LECT NOTES COMPUT SC, V4212, P282",
    ),
    ("Pirro, G., Ash, N., Mapping creeks from the air (2008) Workshop on Remote Mapping", "Pirro G., 2008, TECH REP"),
    (
        "Quaye, E., Tide tables revisited (2011) Journal of Coastal Physics, 25, pp. 77-90",
        "Quaye E, 2011, J COAST PHYS, V25, P77",
    ),
]
ONLY_IN_SCOPUS = "Sato, K., (1987) Eelgrass of the Inland Sea, , Kobe: Harbour Books"
ONLY_IN_WOS = "Weber R., 2013, FISHERIES MANAGEMENT"


def scopus(name="scopus.ris", entries=(*(full for full, _ in LISTED), ONLY_IN_SCOPUS)):
    references = ";\n".join(entries)
    Path(name).write_text(
        f"TY  - JOUR\nTI  - {TITLE}\nAU  - Ferrand, M.\nAU  - Osei, K.\nPY  - 2015\nDO  - 10.1000/salt\n"
        f"T2  - Estuary Reviews\nVL  - 7\nSP  - 12\nN1  - References: {references}\nDB  - Scopus\nER  - \n"
    )
    return name


def wos(name="wos.txt", entries=(*(stub for _, stub in LISTED), ONLY_IN_WOS)):
    references = "\n   ".join(entries)
    Path(name).write_text(
        f"FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Ferrand, M\n   Osei, K\nTI {TITLE}\n"
        f"SO ESTUARY REVIEWS\nCR {references}\nPY 2015\nVL 7\nBP 12\nDI 10.1000/salt\nER\n\nEF\n"
    )
    return name


def cited(db):
    """The texts by which each cited paper is mentioned."""
    papers = {}
    for row in api.sql("SELECT paper_id, text FROM mentions WHERE kind = 'reference'", db):
        papers.setdefault(row["paper_id"], set()).add(row["text"])
    return sorted(map(sorted, papers.values()))


ALIGNED = sorted(map(sorted, [*LISTED, [ONLY_IN_SCOPUS], [ONLY_IN_WOS]]))


@pytest.mark.parametrize("nights", [[(scopus, wos)], [(scopus,), (wos,)], [(wos,), (scopus,)]])
def test_two_lists_of_one_paper_are_one_bibliography(db, nights):
    for exports in nights:
        api.ingest([export() for export in exports], db)
    assert cited(db) == ALIGNED
    assert column(db, "SELECT count(*) FROM citations") == [len(LISTED) + 2]
    api.reprocess("coref", db=db, settings=api.Settings(batch_mentions=3))
    assert cited(db) == ALIGNED
    assert api.check(db) == []


def test_a_name_and_a_year_are_enough_only_between_two_lists_of_one_paper(db):
    api.ingest(write_rows("bare.jsonl", [{"id": str(n), "text": text} for n, text in enumerate(LISTED[4])]), db)
    assert len(cited(db)) == 2


def test_a_night_without_new_evidence_parts_no_paper(db):
    api.ingest([scopus(), wos()], db)
    rows = [{"id": str(n), "text": f"{full}."} for n, (full, _) in enumerate(LISTED)]
    api.ingest(write_rows("later.jsonl", rows), db)
    assert [[text for text in texts if not text.endswith(".")] for texts in cited(db)] == ALIGNED


def test_entries_whose_partners_are_out_of_sight_are_not_paired(db):
    """Two much-cited works of one author and year, each with only a few of its mentions at hand on a later night."""
    works = {"Salt Marsh Management": "SALT MARSH MANAGEMEN", "Herring Trade History": "HERRING TRADE HIST"}
    full = [f"Roos, P., (2007) {title}, , Leeds: Fen Trust" for title in works]
    stubs = [f"Roos P., 2007, {source}" for source in works.values()]
    crowd = [f"{full[0]}. Reprint {n}" for n in range(12)] + [stubs[1]] * 12
    rows = [{"id": str(n), "text": text} for n, text in enumerate(crowd)]
    api.ingest([wos(entries=stubs), write_rows("crowd.jsonl", rows)], db)
    api.ingest(scopus(entries=[full[0], ONLY_IN_SCOPUS]), db)
    api.ingest(write_rows("later.jsonl", [{"id": str(n), "text": text} for n, text in enumerate(full)]), db)
    api.reprocess("coref", db=db, settings=api.Settings(batch_mentions=5))
    assert column(db, "SELECT count(*) FROM papers WHERE year = 2007") == [2]


EARLIER = f"M. Ferrand and K. Osei. {TITLE}. In Proceedings of the Marsh Workshop, pages {{}}, 2014."


def test_a_paper_stays_apart_from_the_version_that_it_cites_on_later_nights_too(db):
    record = {"title": TITLE, "author": [{"family": "Ferrand", "given": "M."}, {"family": "Osei", "given": "K."}]}
    others = [{"id": str(n), "text": f"{EARLIER.format('5-9')} {'Reprint ' * n}"} for n in range(12)]
    Path("own.ris").write_text(
        f"TY  - JOUR\nTI  - {TITLE}\nAU  - Ferrand, M.\nAU  - Osei, K.\nPY  - 2014\nDB  - Scopus\n"
        f"N1  - References: Ferrand, M., Osei, K., {TITLE} (2014) Marsh Workshop;\n{ONLY_IN_SCOPUS}\nER  - \n"
    )
    api.ingest(write_rows("bare.jsonl", [{"id": "r", "record": record}, *others]), "alone.db")
    assert column("alone.db", "SELECT count(*) FROM papers") == [1]

    api.ingest(["own.ris", write_rows("a.jsonl", others)], db)
    api.ingest(write_rows("b.jsonl", [{"id": "new", "text": EARLIER.format("5-10")}]), db)
    assert column(db, "SELECT n_mentions FROM papers ORDER BY 1") == [1, 1, 14]


def test_two_entries_of_one_list_are_two_papers_unless_they_are_surely_one(db):
    alike = ["Ferrand M., 2007, SALT MARSH MANAGEMEN", "Ferrand M., 2007, SALT MARSH MONITORIN"]
    repeated = [
        "Quaye E, 2011, J COAST PHYS, V25, P77, DOI 10.1000/q",
        "Quaye E., 2011, J COASTAL PHYS, V25, P77, DOI 10.1000/q",
    ]
    api.ingest(wos(entries=alike + repeated), db)
    assert cited(db) == sorted([[alike[0]], [alike[1]], sorted(repeated)])


def test_a_stub_is_shown_as_it_was_exported(db):
    api.ingest(wos(entries=[ONLY_IN_WOS]), db)
    assert mention_text(api.show("m2", db)) == ONLY_IN_WOS


def test_keys_of_an_earlier_version_are_made_again(db):
    api.ingest(write_rows("a.jsonl", [{"id": "a", "record": paper(1)}]), db)
    with writing(db, False) as engine, engine.begin() as connection:
        connection.execute(delete(canopy_keys))
        connection.execute(delete(facts).where(facts.c.name == "keys"))
    api.ingest(write_rows("b.jsonl", [{"id": "b", "text": cite(1)}]), db)
    assert column(db, "SELECT n_mentions FROM papers") == [2]
