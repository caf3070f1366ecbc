import inspect
from pathlib import Path

import numpy as np
import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from tests.pipeline.library import cite, contents, write_list

WRONG = [
    (lambda: api.merge("12"), "merge: `names` should be a valid list"),
    (lambda: api.merge([1, None]), "`names` has an item that should be text or a whole number, not NoneType"),
    (lambda: api.split(["m1"], "citedb.db"), "`second`"),
    (lambda: api.remove(True), "not bool"),
    (lambda: api.remove([1]), "not list"),
    (lambda: api.undo(True), "`decision_id`"),
    (lambda: api.correct(1, "year=1990"), "`values`"),
    (lambda: api.correct(1, {"year": 19.9}), "not float"),
    (lambda: api.reprocess("corefs"), "'coref'"),
    (lambda: api.reprocess("coref", "citedb.db"), "`documents`"),
    (lambda: api.ingest(""), "should be a path"),
    (lambda: api.ingest("a.jsonl", 5), "`db` should be a path"),
    (lambda: api.ingest("a.jsonl", settings="config.yaml"), "`settings`"),
    (lambda: api.ingest("a.jsonl", progress=True), "`progress`"),
    (lambda: api.ingest(), "missing a required argument"),
    (lambda: api.extract(["a\0.pdf"]), "should be a path"),
    (lambda: api.crawl([None]), "`urls`"),
    (lambda: api.parse([None]), "`texts`"),
    (lambda: api.parse("A title", nbest=0), "`nbest`"),
    (lambda: api.search(["soil"]), "`text`"),
    (lambda: api.search("soil", limit=-1), "`limit`"),
    (lambda: api.show(1, limit=10**30), "`limit`"),
    (lambda: api.report("topics", topics=0), "`topics`"),
    (lambda: api.sql("SELECT ?", parameters="a"), "`parameters`"),
    (lambda: api.sql("SELECT ?", parameters=[10**30]), "the query failed"),
    (lambda: api.export("a.bib", min_citations="many"), "`min_citations`"),
]


@pytest.fixture
def filled():
    api.ingest(write_list("a.jsonl", range(4)))


def test_a_wrong_argument_is_refused_and_changes_nothing(filled):
    before = contents("citedb.db", but=())
    for call, message in WRONG:
        with pytest.raises(UsageError, match=message):
            call()
    assert contents("citedb.db", but=()) == before


@pytest.mark.parametrize("name", [name for name in api.__all__ if name.islower()])
def test_every_function_refuses_an_unknown_option(name):
    function = getattr(api, name)
    needed = ["x" for one in inspect.signature(function).parameters.values() if one.default is one.empty]
    with pytest.raises(UsageError, match=f"{name}: .*colour"):
        function(*needed, colour="red")


def test_numbers_paths_and_any_iterable_are_taken(filled):
    api.correct(np.int64(3), {"year": 1990}, Path("citedb.db"))
    assert [paper["id"] for paper in api.search("habitats", years=1990, limit=np.int64(5))] == [3]
    assert api.merge(np.array([1, 2])).ids == [1]
    assert api.sql("SELECT :a AS a", parameters={"a": 1}) == api.sql("SELECT ? AS a", parameters=(1,)) == [{"a": 1}]
    assert len(api.parse(cite(number) for number in range(2))) == 2
    assert api.ingest(Path().glob("*.jsonl")).new_papers == 0
    assert api.show(Path("a.jsonl"))["is"] == "document"
