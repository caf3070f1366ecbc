import shutil
from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb import models
from citedb.errors import UsageError
from citedb.extract.document import extract
from citedb.methods.catalogue import trained
from citedb.methods.material import Material
from citedb.segment.labels import Example
from citedb.segment.parser import Parser, load_parser
from citedb.settings.extract import ExtractSettings
from tests.extract.printed import TITLE, write_paper


def parser_without_venues(folder):
    examples = [Example("Doe, J. On cats.", [(0, 7, "author"), (8, 15, "title")])] * 20
    trained("hmm", load_parser().model, Material(examples)).save(folder / "own.npz")
    return folder / "own.npz"


def test_the_manifest_lists_every_shipped_model():
    listed = {name for names in models.MANIFEST.values() for name in names}
    assert listed - {"labeller"} == {path.stem for path in models.MODELS.glob("*.npz")}


def test_reading_uses_no_model_that_the_manifest_leaves_out(tmp_path, monkeypatch):
    used, shipped = set(), models._shipped
    monkeypatch.setattr(models, "_shipped", lambda name, build: used.add(name) or shipped(name, build))
    extract(write_paper(tmp_path / "a.pdf"), ExtractSettings())
    assert {"references", "filter"} <= used <= set(models.MANIFEST["read"])


@pytest.mark.parametrize(
    ("section", "key", "stages"),
    [
        ("extract", "line_tree", {"read"}),
        ("segment", "model", {"read", "segment", "cluster", "refine"}),
        ("coref", "model", {"cluster"}),
    ],
)
def test_a_setting_changes_the_fingerprints_of_the_stages_that_it_reaches(section, key, stages):
    Path("own.npz").write_text("other weights")
    usual, chosen = api.Settings(), api.Settings(**{section: {key: "own.npz"}})
    changed = {s for s in models.MANIFEST if models.fingerprint([s], usual) != models.fingerprint([s], chosen)}
    assert changed == stages


def test_headers_are_read_with_the_chosen_parser_and_go_stale_with_it(tmp_path):
    def venue():
        return next(row["venue"] for row in api.sql("SELECT title, venue FROM papers") if row["title"] == TITLE)

    paper = write_paper(tmp_path / "a.pdf")
    chosen = api.Settings(segment={"model": parser_without_venues(tmp_path)})
    (row,) = api.extract(paper, settings=chosen)
    assert row["header"]["title"] == TITLE
    assert "container-title" not in row["header"]
    api.ingest(paper)
    assert venue() == "Journal of Coastal Ecology"
    api.reprocess("extract", stale=True, settings=chosen)
    assert venue() is None


def test_a_wrong_parser_file_stops_extraction(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read the parser model .*none\.npz"):
        list(api.extract(write_paper(tmp_path / "a.pdf"), settings=api.Settings(segment={"model": "none.npz"})))


def test_a_model_is_read_once_and_again_when_its_file_changes(tmp_path):
    path = parser_without_venues(tmp_path)
    assert load_parser(path) is load_parser(path)
    assert type(load_parser(path)) is not Parser
    shutil.copy(models.shipped_file("references"), path)
    assert type(load_parser(path)) is Parser
