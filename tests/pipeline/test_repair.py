"""Each kind of damage is found, and mending it gives every public row back."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from copy import copy
from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb.store.address import sqlite_path
from citedb.store.database import reading, writing
from citedb.store.files import kept_path
from tests.conftest import empty_database
from tests.pipeline.library import (
    citedb,
    column,
    contents,
    mention,
    paper,
    paper_of,
    public_rows,
    write_list,
    write_rows,
)
from tests.releases.opening import FORMATS, Old


def of(key, name="paper_id"):
    return f"(SELECT {name} FROM all_mentions WHERE external_id = '{key}' AND state = 0)"


def set_mention(key, values):
    return f"UPDATE all_mentions SET {values} WHERE id = {of(key, 'id')}"


def set_paper(key, values):
    return f"UPDATE all_papers SET {values} WHERE id = {of(key)}"


STRAY = set_mention("b129", f"paper_id = {of('a128')}")
DAMAGE = {
    "DROP INDEX mentions_by_paper": "index mentions_by_paper is missing",
    "DROP INDEX papers_by_work; CREATE INDEX papers_by_work ON all_papers (year)": "index papers_by_work",
    "DROP VIEW coauthors": "view coauthors is missing",
    "DROP VIEW papers CASCADE": "view papers is missing",
    "DROP TABLE search_index": "table search_index is missing",
    "DROP TABLE citations CASCADE": "table citations is missing",
    "DROP TABLE canopy_keys": "table canopy_keys is missing",
    "DELETE FROM search_index WHERE rowid % 3 = 0": "search index lacks",
    "UPDATE search_index SET title = 'stale' WHERE rowid = 20": "search index lacks or has wrong: 1 (20)",
    "INSERT INTO search_index (rowid, title, names, about) VALUES (999, 'ghost', '', '')": "has wrong: 1 (999)",
    f"DELETE FROM canopy_keys WHERE paper_id = {of('a129')}": "without canopy keys: 1",
    "INSERT INTO canopy_keys VALUES (1, 999)": "canopy keys of no paper: 1 (999)",
    "DELETE FROM entity_keys": "entities without keys",
    set_mention("a129", "record = '{\"title\": '"): "damaged parse: 1",
    set_mention("c103", "spans = '[[0, 9999, \"title\"]]'"): "damaged parse: 1",
    set_mention("a101", "spans = 'null', record = '{\"author\": [7]}'"): "damaged parse: 1",
    set_mention("key22", "record = 'torn'"): "damaged record: 1",
    "UPDATE all_mentions SET record = '{\"title\": 7}' WHERE kind = 'record'": "damaged record",
    "UPDATE all_mentions SET record = '[]' WHERE kind = 'header'": "damaged record: 3",
    "UPDATE all_mentions SET record = '' WHERE kind = 'reference' AND spans IS NULL": "damaged record",
    set_mention("a129", "inherited = 'torn'"): "damaged record: 1",
    set_paper("a129", "record = 'torn'"): "papers whose record",
    set_paper("a114", "title = 'Not the corrected title'"): "papers whose record",
    "UPDATE all_papers SET year = 1066": "papers whose record",
    "UPDATE overruled_clusters SET record = 'torn'": "papers whose record",
    f"DELETE FROM all_papers WHERE id = {of('a129')}": "all_mentions.paper_id that lead nowhere",
    f"DELETE FROM all_papers WHERE id IN ({of('a100')}, {of('c103')}, {of('b126')})": "paper_id that lead nowhere",
    "DELETE FROM overruled_clusters": "cluster_id that lead nowhere",
    STRAY: "wrong n_mentions: 2",
    "UPDATE all_mentions SET exemplar = false": "no mention stands for",
    "UPDATE all_papers SET n_citations = 9, n_mentions = 9": "wrong n_citations",
    "UPDATE all_papers SET expected_citations = 9": "wrong expected_citations",
    set_paper("a129", "work_id = 1"): "wrong work_id",
    "DELETE FROM citations WHERE citing_id IS NOT NULL": "that are missing",
    "INSERT INTO citations SELECT * FROM citations": "count twice",
    "UPDATE citations SET cited_id = 999 WHERE cited_id = 20": "no mention makes",
    "UPDATE citations SET is_self = NOT is_self WHERE citing_id IS NOT NULL": "wrong is_self",
    "UPDATE documents SET paper_id = NULL": "not linked to their paper",
    "DELETE FROM paper_redirects WHERE old_id < 1000": "without their redirect",
    "UPDATE paper_redirects SET new_id = 1": "without their redirect",
    "INSERT INTO paper_redirects VALUES (1, 2)": "both a paper and a redirect",
    f"DELETE FROM all_authorships WHERE paper_id = {of('a124')}": "entities with wrong counts",
    f"UPDATE all_authorships SET entity_id = 1 WHERE paper_id = {of('a124')}": "entities with wrong counts",
    f"UPDATE all_authorships SET name = 'Nobody' WHERE paper_id = {of('a124')}": "authorships that their paper lacks",
    "DELETE FROM name_uses": "entities with wrong counts",
    "UPDATE entities SET n_papers = 7": "entities with wrong counts",
    "UPDATE entities SET removed = false, corrected_name = NULL": "entities that do not follow",
    "UPDATE all_mentions SET removed = false": "mentions that do not follow",
    "UPDATE documents SET removed = NOT removed": "documents that do not follow",
    "UPDATE all_papers SET removed = false": "papers that do not follow",
    set_paper("a129", "removed = true"): "papers that do not follow",
}


def curated(db):
    """With decisions of every kind, old and new."""
    old = Old(FORMATS[-1], db)
    # A damaged record is read again, and today's reader gives more of this file than the release's did.
    api.reprocess("extract", ["inbox/savedrecs.txt"], settings=old.settings)
    cited = [{"DOI": f"10.1000/{i}", "article-title": paper(i)["title"]} for i in (301, 302)]
    write_rows("works.json", [paper(300) | {"reference": cited}])
    api.ingest("works.json", settings=old.settings)
    api.split([mention(db, "c126")], settings=old.settings)
    api.split([mention(db, "c127")], settings=old.settings)
    api.undo(settings=old.settings)
    api.correct(paper_of(db, "a123"), {"authors": "Newcomer, Nora", "venue": "Novel Letters"}, settings=old.settings)
    return old


@pytest.fixture(scope="module")
def original(shared_db):
    return curated(shared_db)


@contextmanager
def copied(original, folder):
    """The database alone. Its files are still the original's."""
    with empty_database("sqlite" if sqlite_path(original.db) else "postgresql", folder, original.db) as db:
        library = copy(original)
        library.db, library.settings = db, original.settings.model_copy(update={"db": db})
        yield library


@pytest.fixture
def library(original, tmp_path):
    with copied(original, tmp_path) as library:
        yield library


@pytest.fixture(scope="module")
def shared(original, tmp_path_factory):
    """Damaged and mended again and again."""
    with copied(original, tmp_path_factory.mktemp("damaged")) as library:
        yield library


def damage(db, statements):
    with writing(db) as engine, engine.begin() as connection:
        for statement in statements.split("; "):
            statement = statement.replace(" CASCADE", "") if sqlite_path(db) else statement.replace("%", "%%")
            connection.exec_driver_sql(statement)


def assert_found_and_mended(library, rows, finding, but=()):
    found, mended = api.check(settings=library.settings), []
    assert finding in "\n".join(found)
    assert api.check(repair=True, on_mended=mended.append, settings=library.settings) == []
    assert mended == found
    with reading(library.db) as connection:
        assert public_rows(connection, but) == rows


@pytest.mark.parametrize("statements", DAMAGE)
def test_damage_is_found_and_mended(shared, statements):
    # The confidence of a cluster whose row is lost is reckoned anew, without its rivals.
    is_lost = statements.startswith(("DELETE FROM all_papers", "DELETE FROM overruled_clusters"))
    # A stray mention is placed by today's pair model, which is not the one that made this database.
    but = ["confidence", "expected", "expected_citations"] if statements == STRAY else ["confidence"] * is_lost
    with reading(shared.db) as connection:
        rows = public_rows(connection, but)
    damage(shared.db, statements)
    assert_found_and_mended(shared, rows, DAMAGE[statements], but)


def test_a_sound_database_is_left_alone(library):
    before = contents(library.db, but=())
    assert api.check(repair=True, on_mended=pytest.fail, settings=library.settings) == []
    assert contents(library.db, but=()) == before


def test_mended_keys_and_index_find_their_papers(library):
    damage(library.db, "DELETE FROM canopy_keys; DELETE FROM entity_keys; DROP TABLE search_index")
    assert api.check(repair=True, settings=library.settings) == []
    api.ingest(write_list("later.jsonl", [129], style=3), settings=library.settings)
    assert paper_of(library.db, "later.jsonl:129") == paper_of(library.db, "a129")
    assert api.search(paper(129)["title"], library.db)[0]["id"] == paper_of(library.db, "a129")


def test_lost_mentions_are_read_again(library):
    papers = "SELECT title || ' ' || n_mentions || ' ' || n_citations FROM papers ORDER BY 1"
    before = column(library.db, papers)
    damage(library.db, "DELETE FROM all_mentions WHERE external_id IN ('b129', 'key25', 'WOS:000000000000009')")
    assert api.check(settings=library.settings)
    assert api.check(repair=True, settings=library.settings) == []
    assert set(column(library.db, papers)) == set(before)


@pytest.mark.parametrize("shared_db", ["sqlite"], indirect=True)
@pytest.mark.parametrize("name", ["mentions_by_document", "citations_by_cited", "search_index_data"])
def test_a_corrupt_index_in_the_file_is_built_again(library, name):
    rows = library.now(but=())
    with closing(sqlite3.connect(library.db)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with Path(library.db).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert_found_and_mended(library, rows, "the file is damaged")


@pytest.mark.parametrize("shared_db", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("statements", "finding"),
    [
        ("DELETE FROM search_index_data WHERE id > 10", "table search_index"),
        ("DROP VIEW venues; CREATE VIEW venues AS SELECT 1", "view venues is missing or altered"),
        (set_mention("key22", "record = CAST(x'7bff' AS TEXT)"), "damaged record: 1"),
    ],
)
def test_what_only_sqlite_can_suffer(library, statements, finding):
    rows = library.now(but=())
    damage(library.db, statements)
    assert_found_and_mended(library, rows, finding)


def test_copies_are_mended_from_wherever_their_content_is(db):
    library = curated(db)

    def copy_of(name):
        sha256, *_ = column(library.db, f"SELECT sha256 FROM documents WHERE uri LIKE '%{name}' ORDER BY id DESC")
        return kept_path(library.settings.files, sha256)

    rows = library.now(but=())
    shutil.copy("inbox/okafor-2021.pdf", "elsewhere.pdf")
    api.ingest("elsewhere.pdf", settings=library.settings)
    Path("inbox/okafor-2021.pdf").unlink()
    copy_of("okafor-2021.pdf").unlink()
    copy_of("varga-2019.pdf").write_bytes(b"")
    copy_of("library.bib").write_bytes(copy_of("library.bib").read_bytes().swapcase())
    assert_found_and_mended(library, rows, "box.zip!varga-2019.pdf: its copy is damaged")

    copy_of("library.bib").unlink()
    Path("inbox/library.bib").write_text("@article{other, title = {Another}}")
    damage(library.db, set_mention("key23", "record = 'torn'") + "; DELETE FROM citations")
    left = api.check(repair=True, settings=library.settings)
    assert [fault.rpartition("/inbox/")[2].partition(":")[0] for fault in left] == [
        "library.bib",
        "mentions with a damaged record",
    ]
    assert column(library.db, "SELECT record FROM mentions WHERE external_id = 'key23'") == ["torn"]


@pytest.mark.parametrize(
    ("statements", "finding"),
    [
        ("DROP TABLE decisions", "table decisions is missing"),
        ("DROP TABLE all_mentions CASCADE", "table all_mentions is missing"),
        ("UPDATE decisions SET detail = 'torn' WHERE id = 1", "decisions that cannot be read: 1 (1)"),
        ("DELETE FROM documents", "document_id that lead nowhere"),
        ("ALTER TABLE doubts RENAME COLUMN first_id TO other", "cannot be checked"),
    ],
)
def test_what_cannot_be_derived_is_reported(library, statements, finding):
    damage(library.db, statements)
    assert finding in "\n".join(api.check(settings=library.settings))
    assert finding in "\n".join(api.check(repair=True, settings=library.settings))


def test_the_command_says_what_it_mended_and_what_it_could_not():
    api.ingest(write_list("a.jsonl", range(3)))
    damage("citedb.db", "DROP TABLE runs; DROP INDEX papers_by_doi")
    shutil.rmtree("citedb.db.files")
    Path("a.jsonl").unlink()
    checked, repaired = citedb("check"), citedb("check", "--repair")
    assert (checked.returncode, repaired.returncode, checked.stderr + repaired.stderr) == (1, 1, "")
    assert "Mended: the index papers_by_doi is missing" in repaired.stdout
    assert f"Not mended: {Path('a.jsonl').absolute()}: its copy is missing" in repaired.stdout
