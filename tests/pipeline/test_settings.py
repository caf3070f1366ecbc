from pathlib import Path

import pytest

from citedb.errors import UsageError
from citedb.settings.loading import fields, load_settings
from citedb.settings.root import Settings
from citedb.settings.template import default_config

SHIPPED = Path(__file__).parents[2] / "config.yaml"


def test_the_shipped_file_holds_every_default_with_a_line_on_it():
    assert SHIPPED.read_text() == default_config()
    assert [key for key, field in fields() if not field.description] == []
    assert load_settings(SHIPPED, ["db=citedb.db"]) == Settings()


def test_each_layer_overrides_the_one_before(monkeypatch):
    Path("config.yaml").write_text("workers: 1\nbatch_mentions: 1\nextract:\n  max_pages: 1\n  max_file_mb: 1\n")
    monkeypatch.setenv("CITEDB_EXTRACT_MAX_PAGES", "2")
    monkeypatch.setenv("CITEDB_WORKERS", "2")
    monkeypatch.setenv("CITEDB_BATCH_MENTIONS", "2")
    settings = load_settings(None, ["workers=3", "batch_mentions=3"], {"workers": 4, "db": None})
    assert (settings.extract.max_file_mb, settings.extract.max_pages, settings.batch_mentions, settings.workers) == (
        1,
        2,
        3,
        4,
    )


def test_paths_are_relative_to_the_file():
    Path("job").mkdir()
    Path("job/night.yaml").write_text("db: a.db\nsources: [pdfs, 'http://localhost/x']\nsegment:\n  model: m.npz\n")
    settings = load_settings(Path("job/night.yaml"))
    assert (settings.db, settings.segment.model) == ("job/a.db", Path("job/m.npz"))
    assert settings.sources == ["job/pdfs", "http://localhost/x"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_as_people_save_it(encoding):
    Path("config.yaml").write_bytes(
        "DB: bibliothèque.db\r\n\r\nExtract:\r\n  max-pages: 7\r\nspider:\r\n".encode(encoding)
    )
    settings = load_settings()
    assert (settings.db, settings.extract.max_pages) == ("bibliothèque.db", 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wokers: 2", "config.yaml: there is no setting wokers; did you mean workers?"),
        ("extract:\n  max_page: 2", "did you mean extract.max_pages?"),
        ("max_file_mb: 2", "did you mean extract.max_file_mb?"),
        ("workers: many", "config.yaml: workers: input should be a valid integer"),
        ("db: [postgresql://ann:hush@localhost/x", "config.yaml, line 1: not valid YAML"),
        ("just words", "expected lines of the form"),
    ],
)
def test_a_mistake_is_named(text, message):
    Path("config.yaml").write_text(text)
    with pytest.raises(UsageError) as refusal:
        load_settings()
    assert message in str(refusal.value)
    assert "hush" not in str(refusal.value)


def test_a_misspelt_variable_is_named(monkeypatch):
    monkeypatch.setenv("CITEDB_WORKER", "2")
    with pytest.raises(UsageError, match="CITEDB_WORKERS"):
        load_settings()
