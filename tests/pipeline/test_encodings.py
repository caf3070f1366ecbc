import pytest
from citedb.pipeline import api

from citedb.errors import UsageError

TABLE = "title;author;year\n{} life of cats;{};2001\n"
LIST = "Vlček, P. (2003). The life of dogs. Dog Studies, 12, 34-56.\nDoe, J. (1999). On mice. Mouse News, 1, 2-3.\n"


def authors(db):
    return sorted(row["authors"] for row in api.sql("select authors from papers", db))


def test_refused_files_are_read_on_the_night_that_names_their_encoding_and_are_read_so_again(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "legacy.csv").write_bytes(TABLE.format("The secret", "Vlček, Q.").encode("cp1250"))
    (folder / "legacy.txt").write_bytes(LIST.encode("cp1250"))
    (folder / "unicode.csv").write_bytes(TABLE.format("A short", "Muñoz, E.").encode())
    db = tmp_path / "citedb.db"

    def settings(encoding=None):
        return api.load_settings(values={"sources": [str(folder)], "workers": 1, "extract.encoding": encoding})

    assert ["--encoding" in str(failure) for failure in api.nightly(db, settings=settings()).failed] == [True, True]
    assert not api.nightly(db, settings=settings("windows-1250")).failed
    assert [name in str(authors(db)) for name in ("Muñoz", "Vlèek")] == [True, False]
    assert str(right := authors(db)).count("Vlček") == 2
    assert not api.reprocess("extract", db=db, settings=settings("windows-1251")).failed
    assert authors(db) == right
    api.reprocess("extract", [str(folder / "legacy.csv")], db, encoding="latin1", settings=settings())
    assert [str(authors(db)).count(name) for name in ("Vlček", "Vlèek")] == [1, 1]


def test_an_unknown_encoding_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="klingon is not a known encoding"):
        api.extract(tmp_path, encoding="klingon")
    with pytest.raises(UsageError, match=r"extract\.encoding: klingon is not a known encoding"):
        api.load_settings(overrides=["extract.encoding=klingon"])
