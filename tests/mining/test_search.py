import pytest
from citedb.pipeline import api
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.library import paper, write_rows

RECORDS = {
    "erdos": {"title": "On random graphs", "author": [{"family": "Erdős", "given": "Paul"}], "DOI": "10.5555/ab.12"},
    "abstract": {"title": "Sampling methods", "abstract": "We survey random graphs and their studies."},
    "chinese": {"title": "中文文献的引文分析"},
    "operators": {"title": "NEAR misses: AND, OR and NOT"},
}


@pytest.fixture(scope="module")
def find(shared_db, tmp_path_factory):
    rows = ({"id": name, "record": paper(i) | fields} for i, (name, fields) in enumerate(RECORDS.items()))
    api.ingest(write_rows(tmp_path_factory.mktemp("search") / "a.jsonl", rows), shared_db)
    name_of = {fields["title"]: name for name, fields in RECORDS.items()}
    return lambda text, **filters: [name_of[row["title"]] for row in api.search(text, shared_db, **filters)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("random graph", ["erdos", "abstract"]),
        ("ERDOS graphs", ["erdos"]),
        ("érdös", ["erdos"]),
        ("10.5555/AB.12", ["erdos"]),
        ("study", ["abstract"]),
        ("sampl", ["abstract"]),
        ("引文", ["chinese"]),
        ('"NEAR AND (NOT* -or', ["operators"]),
        ("random zebra", []),
        ("", []),
    ],
)
def test_what_is_found_and_in_what_order(find, text, found):
    assert find(text) == found


def test_filters_narrow_a_search(find):
    assert find("random", person="erdos") == ["erdos"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters(), max_size=30))
def test_any_text_is_a_valid_query(find, text):
    assert set(find(f"random {text}")) <= {"erdos", "abstract"}


def test_the_index_follows_corrections_and_removals(db):
    api.ingest(write_rows("a.jsonl", [{"record": paper(1)}]), db)
    api.correct(1, {"title": "Zebras"}, db)
    assert (len(api.search("zebra", db)), api.search("habitats", db)) == (1, [])
    api.remove(1, db)
    assert api.search("zebra", db) == []
