"""Which venue a record gives, and what ISSNs decide."""

import pytest
from citedb.pipeline import api

from citedb.entities.spellings import Spellings
from citedb.entities.stored import Spelling
from citedb.entities.venues.serials import venue_in
from tests.entities.test_stored_entities import add, venue
from tests.pipeline.library import paper, write_rows

PRINT, ONLINE, OTHER, OLD = "0000-0019", "2000-0014", "2000-0022", "0000-0027"


def article(name, issn="", **fields):
    return {"type": "article-journal", "title": "On peat", "container-title": name, "ISSN": issn} | fields


def clustered(*records):
    spellings = list(map(venue_in, records))
    counts = dict.fromkeys(spellings, 1)
    cluster = dict(zip(counts, Spellings("venue", counts).group([]).clusters, strict=True))
    return len({cluster[each] for each in spellings})


@pytest.mark.parametrize(
    ("venues", "records"),
    [
        (1, [article("Peat Letters", PRINT), article("Suo Sanomat", f"{PRINT}, {ONLINE}"), article("SUO", ONLINE)]),
        (1, [article("Peat Research Letters", PRINT), article("Peat Res. Lett.", ONLINE)]),
        (2, [article("Peat Letters", PRINT), article("Peat Letters", OLD)]),
        (2, [article("Peat Letters", f"{PRINT}, {ONLINE}"), article("Peat Letters", OTHER), article("Peat Letters")]),
        (1, [article("Peat Letters", issn, DOI="10.5555/x") for issn in (f"{PRINT}, {ONLINE}", OTHER)]),
        (2, [article("Peat in Society", PRINT), article("Peat and Society", ONLINE)]),
        (2, [article("Turba (Madrid)", PRINT), article("Turba (Santiago)", ONLINE)]),
        (2, [article("Peat Letters", "1234-5678"), article("Moss Quarterly", "1234-5678")]),
        (2, [article(name, PRINT, type="paper-conference") for name in ("Peat Models", "Moss Statistics")]),
        (2, [article(name, PRINT) for name in ("3rd Workshop on Peat", "Conference on Moss Statistics")]),
    ],
)
def test_issns_decide_for_journals(venues, records):
    assert clustered(*records) == venues


SERIES = {"collection-title": "Notes in Soil Science", "container-title-short": "NOTES SOIL SCI"}


@pytest.mark.parametrize(
    ("record", "spelling"),
    [
        (article("Peat Models", PRINT, **SERIES), Spelling("Peat Models", "")),
        ({"type": "paper-conference", "collection-title": "Notes in Soil"}, Spelling("Notes in Soil", "")),
        ({"type": "book", "title": "Peat", "collection-title": "Notes in Soil"}, None),
        ({"container-title": "SHORT HIST PEAT", "page": "12"}, None),
        ({"container-title": "SHORT HIST PEAT", "DOI": "10.5555/978-3-16-148410-0"}, None),
        ({"container-title": "PEAT HIST", "volume": "3", "page": "12"}, Spelling("PEAT HIST", "")),
        ({"container-title": "PROC INT C PEAT", "page": "12"}, Spelling("PROC INT C PEAT", "")),
    ],
)
def test_series_and_cited_books(record, spelling):
    assert venue_in(record) == spelling


def test_two_records_of_one_paper_teach_both_names_of_their_journal(db):
    records = (paper(1) | article(name, PRINT, DOI="10.5555/x") for name in ("Peat Letters", "Suo Sanomat"))
    api.ingest(write_rows("two.jsonl", [{"id": str(i), "record": each} for i, each in enumerate(records)]), db)
    later = [add(db, number, "Quarles", "Z.", name) for number, name in enumerate(("Peat Lett.", "SUO SANOMAT"), 2)]
    assert api.sql("SELECT id, issn, n_papers FROM venues", db) == [
        {"id": venue(db, later[0]), "issn": PRINT, "n_papers": 3}
    ]
    assert api.check(db) == []
