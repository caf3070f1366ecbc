import gzip
import shutil
import zipfile
from pathlib import Path

import pytest
from citedb.pipeline import api
from reportlab.pdfgen.canvas import Canvas

from tests.demo.content import PAPERS
from tests.demo.typeset import typeset
from tests.pipeline.library import FIXTURES, cite, citedb, column, contents, write_list


@pytest.fixture
def demo(db):
    api.ingest(FIXTURES, db)
    return db


def titled(db, start):
    (found,) = column(db, f"SELECT id FROM papers WHERE lower(title) LIKE '{start}%'")
    return api.show(found, db)


def test_pdfs_and_lists_become_one_citation_graph(demo):
    linked = api.sql("SELECT title, authors FROM documents JOIN papers ON papers.id = paper_id", demo)
    assert {(row["title"], row["authors"]) for row in linked} == {
        (paper.title, paper.byline.replace(" and ", "; ").replace(", ", "; ")) for paper in PAPERS
    }
    assert column(demo, "SELECT status FROM documents WHERE uri LIKE '%invoice.pdf'") == ["not_paper"]

    cited = titled(demo, "conditional random fields")
    assert (cited["n_citations"], len(cited["cited_by"]), cited["year"]) == (5, 3, 2001)
    contexts = column(demo, f"SELECT text FROM citation_contexts WHERE cited_id = {cited['id']}")
    assert len(contexts) == 3
    assert all("onditional random field" in text for text in contexts)

    own = titled(demo, "segmenting parish registers")
    assert sorted(mention["kind"] for mention in own["mentions"]) == ["header", "reference", "reference"]
    assert (own["n_citations"], own["n_references"]) == (2, 8)
    assert titled(demo, "a mathematical theory of communication")["n_mentions"] == 2
    assert api.check(demo) == []


def test_two_damaged_citations_make_one_record_better_than_either():
    api.ingest(FIXTURES.glob("*.txt"))
    record = titled("citedb.db", "interface agents")["record"]
    assert record["author"] == [{"family": "Laurel", "given": "Brenda"}]
    assert record["container-title"] == "The Art of Human-Computer Interface Design"
    assert (record["page"], record["publisher"]) == ("355-366", "Addison-Wesley")
    assert record["editor"] == [{"family": "Smith", "given": "T."}]


def test_reprocessing_needs_no_original_and_keeps_the_ids(db):
    api.ingest(shutil.copytree(FIXTURES, "in"), db)
    shutil.rmtree("in")
    before = api.sql("SELECT id, paper_id FROM mentions ORDER BY id", db)
    for stage in ("extract", "segment", "coref", "refine"):
        report = api.reprocess(stage, db=db)
        assert (report.new_mentions, report.new_papers, report.merged_papers) == (0, 0, 0)
        assert [Path(remark.uri).name for remark in report.failed] == (["invoice.pdf"] if stage == "extract" else [])
    assert api.sql("SELECT id, paper_id FROM mentions ORDER BY id", db) == before
    assert api.check(db) == []


def test_a_dry_run_reports_what_the_real_one_does_and_changes_nothing(db):
    paper = FIXTURES / PAPERS[0].file
    api.ingest(
        [paper, write_list("a.jsonl", range(3))], db, settings=api.load_settings(None, ["extract.max_seconds=1e-4"])
    )
    before = contents(db, but=())
    planned = api.reprocess("extract", db=db, failed=True, dry_run=True)
    assert contents(db, but=()) == before
    assert planned.new_mentions == api.reprocess("extract", db=db, failed=True).new_mentions == 9
    assert api.show(str(paper), db)["status"] == "paper"


def test_a_user_can_overrule_the_filter_for_good():
    api.ingest(FIXTURES / "invoice.pdf")
    api.ingest(FIXTURES / "invoice.pdf", force_paper=True)
    api.reprocess("extract")
    assert api.sql("SELECT status, paper_id FROM documents") == [{"status": "paper", "paper_id": 1}]


def test_bad_files_are_named_with_their_reasons_and_the_rest_goes_on():
    folder = Path("in")
    write_list(folder / "good.jsonl", range(2)).open("a").write("{broken\n")
    (folder / "empty.pdf").touch()
    (folder / "empty-too.txt").touch()
    (folder / "cut.pdf").write_bytes((FIXTURES / PAPERS[0].file).read_bytes()[:300])
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    locked = Canvas(str(folder / "locked.pdf"), encrypt="secret")
    locked.drawString(100, 100, "text")
    locked.save()
    before = {path: path.read_bytes() for path in folder.iterdir()}

    run = citedb("ingest", folder, "missing.pdf")
    assert (run.returncode, "Traceback" in run.stderr) == (3, False)
    failed = api.sql("SELECT uri, reason FROM documents WHERE status = 'failed'")
    assert {Path(row["uri"]).name for row in failed} == {path.name for path in before} - {"good.jsonl"}
    for row in failed:
        assert f"{row['uri']}: {row['reason']}" in run.stdout
    assert "good.jsonl, line 3: " in run.stdout
    assert "missing.pdf: no such file" in run.stdout
    assert api.status()["mentions"] == 2
    assert before == {path: path.read_bytes() for path in folder.iterdir()}

    (folder / "empty-too.txt").write_text(cite(5))
    assert api.ingest(folder).documents == {"new": 1, "unchanged": 1, "failed": 4}
    assert api.status()["documents"] == 6


def test_archives_are_opened_and_their_files_known_by_content():
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write(write_list("a.jsonl", range(3)))
        archive.writestr("papers/one.pdf.gz", gzip.compress((FIXTURES / PAPERS[0].file).read_bytes()))
    assert api.ingest("all.zip").new_mentions == 12
    assert api.ingest(["all.zip", "a.jsonl", FIXTURES / PAPERS[0].file]).documents == {"unchanged": 3}


def test_a_database_inside_the_folder_is_not_ingested():
    write_list("a.jsonl", range(3))
    for _ in range(2):
        assert api.ingest(".").failed == []
    assert api.status()["documents"] == 1


def test_dashes_take_the_authors_above_also_after_reprocessing():
    first = "Thorne, Edith. 1994. The Weirs of the Lower Severn. Bristol: Avon Press."
    Path("list.txt").write_text(f"{first}\n———. 1999. Eel Traps and Their Makers. Bristol: Avon Press.\n")
    api.ingest("list.txt")
    api.reprocess("segment")
    assert column("citedb.db", "SELECT authors FROM papers") == ["Edith Thorne"] * 2


def test_a_paper_printed_in_a_series_joins_the_citations_of_its_meeting():
    paper = PAPERS[0]
    typeset(paper, "own.pdf", head="Proceedings of Machine Learning Research vol 35:1-17, 2019")
    meeting = "In Proceedings of the 12th Conference on Digital Archives, pages 807-823, 2019."
    Path("list.txt").write_text(f"I. Varga and T. Renner. {paper.title}. {meeting}\n")
    api.ingest(["own.pdf", "list.txt"])
    found = titled("citedb.db", "segmenting parish")
    assert (found["n_mentions"], found["pages"]) == (2, "807-823")
    assert found["record"]["collection-title"] == "Proceedings of Machine Learning Research"
