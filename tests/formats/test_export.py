import re
import shutil
import sys
from pathlib import Path

import networkx
import pytest
from citedb.pipeline import api
from citedb.pipeline.cli.commands.export import export
from citedb.pipeline.tools import exporting

from citedb.errors import CitedbError, UsageError
from citedb.formats.writers import csl_json
from citedb.settings.root import Settings
from tests.pipeline.library import FIXTURES

CITED = {
    "Sleep in cats": ["ROE R, 1990, J DOG RES, V3, P1", "POE E, 1845, RAVEN REV, V7, P77"],
    "=Weight <of> mice & rats": ["ROE R, 1990, J DOG RES, V3, P1", "POE E, 1845, RAVEN REV, V7, P77"],
    "Flight of the bats": ["ROE R, 1990, J DOG RES, V3, P1"],
}


@pytest.fixture(scope="module")
def papers(shared_db, tmp_path_factory):
    source = tmp_path_factory.mktemp("input") / "saved.txt"
    source.write_text(
        "".join(
            f"PT J\nAU {author}, A\nTI {title}\nSO PETS\nC1 Univ Oslo\nCR {chr(10).join(cited)}\nPY {year}\nER\n"
            for (title, cited), author, year in zip(
                CITED.items(), ("Doe", "Li", "Berg"), (2001, 2005, 2009), strict=True
            )
        )
    )
    api.ingest(source, shared_db)
    return shared_db, source


@pytest.mark.parametrize(
    ("graph", "nodes", "weights"), [("citation", 5, [1] * 5), ("cocitation", 2, [2]), ("coupling", 3, [1, 1, 2])]
)
def test_networkx_reads_the_graphs(papers, graph, nodes, weights):
    for name, read in (("a.graphml", networkx.read_graphml), ("a.net", networkx.read_pajek)):
        export(Path(name), graph=graph, db=papers[0])
        found = read(name)
        assert (len(found), sorted(weight for *_, weight in found.edges(data="weight"))) == (nodes, weights)
        assert found.is_directed() == (graph == "citation")


def test_the_function_says_what_it_wrote_and_checks_its_choices(papers):
    settings = Settings(db=papers[0])
    assert exporting.export(settings, Path("a.bib")) == ([Path("a.bib")], 5, None, False)
    assert exporting.export(settings, Path("a.net"), graph="coupling", max_links=1) == ([Path("a.net")], 2, 1, True)
    for wrong in {"format": "word"}, {"graph": "co-citation"}:
        with pytest.raises(UsageError, match="must be one of"):
            exporting.export(settings, Path("a.net"), **wrong)


def test_vosviewer_files_agree(papers):
    export(Path("a"), format="vosviewer", db=papers[0])
    items = [line.split("\t") for line in Path("a.map.txt").read_text().splitlines()[1:]]
    links = [line.split("\t") for line in Path("a.network.txt").read_text().splitlines()]
    assert {item[0] for item in items} == {end for link in links for end in link[:2]}
    assert "&lt;of&gt;" in str(items)
    assert "RAVEN REV, 7, 77" in str(items)


@pytest.mark.parametrize(
    ("choice", "keys"),
    [
        ({"search": "cats"}, ["doe2001"]),
        ({"query": "SELECT title, id FROM papers WHERE year > 2001 ORDER BY year DESC"}, ["berg2009", "li2005"]),
        ({"min_citations": 3}, ["roe1990"]),
    ],
)
def test_a_chosen_paper_keeps_its_key(papers, capsys, choice, keys):
    def exported(**choice):
        export(db=papers[0], **choice)
        return [line for line in capsys.readouterr().out.splitlines() if line.startswith("@")]

    chosen = exported(**choice)
    assert [line.partition("{")[2].partition("-")[0] for line in chosen] == keys
    assert set(chosen) < set(exported())


def test_inputs_and_databases_are_not_overwritten(papers):
    db, source = papers
    Path("link").symlink_to(source)
    before = source.read_bytes()
    for target in (source, Path("link"), *([] if "://" in db else [Path(db), Path(f"{db}-wal")])):
        with pytest.raises(UsageError, match="name another file"):
            export(target, format="ris", db=db)
    assert source.read_bytes() == before


def test_a_failed_export_leaves_the_old_file(papers, monkeypatch):
    Path("out").mkdir()
    Path("out/a.json").write_text("old")
    monkeypatch.setattr(csl_json, "json_text", sys.exit)
    with pytest.raises(SystemExit):
        export(Path("out/a.json"), db=papers[0])
    assert [path.read_text() for path in Path("out").iterdir()] == ["old"]


def test_a_file_that_cannot_be_written_is_named(papers, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(CitedbError, match=r"a\.bib: cannot be written: No space"):
        export(Path("a.bib"), db=papers[0])


def test_ingesting_the_exports_makes_no_new_paper(papers):
    db = papers[0]
    before = api.sql("SELECT id, title, year FROM papers ORDER BY id", db)
    files = [Path(f"a.{suffix}") for suffix in ("bib", "ris", "json", "csv", "jsonl")]
    for file in files:
        export(file, db=db)
    assert [each.read for each in api.ingest(files, db).bibliographies] == [5] * len(files)
    assert api.sql("SELECT id, title, year FROM papers ORDER BY id", db) == before


def test_a_library_comes_back_with_its_keys_and_corrections(db):
    Path("mine.bib").write_text("@book{Cats:01, author={Ann Doe}, title={Cats}, year=2001, groups={Pets}}")
    api.ingest("mine.bib", db)
    api.correct(1, {"title": "All about cats"}, db)
    export(Path("a.bib"), db=db)
    lines = "author = {Ann Doe}", "title = {All about cats}", "year = {2001}", "groups = {Pets}"
    assert Path("a.bib").read_text() == "@book{Cats:01,\n" + "".join(f"  {line},\n" for line in lines) + "}\n\n"


def test_bibtex_links_the_users_pdf_or_else_its_copy():
    pdf = Path(shutil.copy(FIXTURES / "varga-2019.pdf", "a;b.pdf")).absolute()
    content = pdf.read_bytes()
    api.ingest(pdf, "a.db")

    def links():
        export(Path("a.bib"), db="a.db")
        return re.findall(r"file = \{:(.*):PDF\}", Path("a.bib").read_text())

    assert links() == [str(pdf).replace(";", "\\;")]
    pdf.unlink()
    assert [Path(link).read_bytes() for link in links()] == [content]
