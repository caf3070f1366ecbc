from pathlib import Path

from citedb.pipeline import api

from citedb.store.database import reading
from citedb.store.read.originals import originals_of
from tests.pipeline.library import column, paper

WOS = "WOS:000000000000001"


def entry(number, **more):
    record = paper(number)
    author, year = record["author"][0]["family"], str(record["issued"]["date-parts"][0][0])
    return [("TY", "JOUR"), ("TI", record["title"]), ("AU", f"{author}, A."), ("PY", year), *more.items()]


def write_ris(name, *entries):
    Path(name).write_text("".join(f"{tag}  - {value}\n" for each in entries for tag, value in (*each, ("ER", ""))))
    return name


def originals(db, format="ris"):
    with reading(db) as connection:
        found = originals_of(connection, column(db, "SELECT id FROM papers"), format)
    return [[original.fields for original in found[i]] for i in sorted(found)]


def test_the_original_fields_follow_an_entry(db):
    first, second = entry(1, AN=WOS, M3="Article", C3="Früh"), entry(2, ID="key", C1="mine")
    api.ingest([write_ris("a.ris", first, second)], db=db)
    assert originals(db) == [[first], [second]]
    assert originals(db, "bibtex") == []

    # A database's export keeps what it does not give, and a library's entry loses it.
    first, second = entry(1, AN=WOS, M3="Review"), entry(2, ID="key")
    api.ingest([write_ris("a.ris", first, second)], db=db)
    first.append(("C3", "Früh"))
    assert originals(db) == [[first], [second]]
    api.reprocess("extract", db=db)
    assert originals(db) == [[first], [second]]

    fuller = entry(2, ID="key", C1="theirs")
    api.ingest([write_ris("b.ris", fuller)], db=db)
    assert originals(db) == [[first], [fuller, second]]
    api.remove("b.ris", db=db)
    api.ingest([write_ris("a.ris", second)], db=db, prune=True)
    assert originals(db) == [[second]]
    api.undo(2, db=db)
    assert originals(db) == [[first], [second]]
