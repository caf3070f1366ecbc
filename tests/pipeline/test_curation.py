import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from tests.pipeline.library import column, contents, mention, paper, paper_of, write_list


@pytest.fixture
def cited(db):
    """Papers 0 to 3, each cited by the lists a, b and c."""
    api.ingest([write_list(f"{name}.jsonl", range(4), style) for style, name in enumerate("abc")], db)
    return db


def reprocess_and_check(db):
    for stage in ("extract", "refine"):
        api.reprocess(stage, db=db)
    assert api.check(db) == []


def test_a_merge_redirects_draws_later_citations_of_either_side_and_can_be_undone(cited):
    first, second = paper_of(cited, "a.jsonl:0"), paper_of(cited, "a.jsonl:1")
    assert api.merge([first, second], cited).ids == [first]
    assert api.show(second, cited)["id"] == first
    assert api.sql("SELECT old_id, new_id FROM paper_redirects", cited) == [{"old_id": second, "new_id": first}]
    assert api.show(first, cited)["n_citations"] == 3

    api.ingest(write_list("d.jsonl", [0, 1, 7], 3), cited)
    reprocess_and_check(cited)
    assert paper_of(cited, "d.jsonl:0") == paper_of(cited, "d.jsonl:1") == first
    assert paper_of(cited, "d.jsonl:7") not in (first, second)

    api.undo(db=cited)
    assert (paper_of(cited, "d.jsonl:0"), paper_of(cited, "d.jsonl:1")) == (first, second)
    assert column(cited, "SELECT old_id FROM paper_redirects") == []
    assert api.check(cited) == []


def test_a_third_mention_never_rejoins_a_pair_that_was_split(cited):
    api.split([mention(cited, "a.jsonl:0")], [mention(cited, "b.jsonl:0")], cited)
    api.ingest([write_list(f"{name}.jsonl", [0], style) for style, name in enumerate("defghijklmnop")], cited)
    assert paper_of(cited, "a.jsonl:0") != paper_of(cited, "b.jsonl:0")
    reprocess_and_check(cited)
    assert paper_of(cited, "a.jsonl:0") != paper_of(cited, "b.jsonl:0")


def test_the_id_stays_with_the_many_when_the_first_mention_is_split_off(cited):
    before = paper_of(cited, "a.jsonl:0")
    api.split([mention(cited, "a.jsonl:0")], db=cited)
    stray = paper_of(cited, "a.jsonl:0")
    assert paper_of(cited, "b.jsonl:0") == paper_of(cited, "c.jsonl:0") == before != stray
    api.undo(db=cited)
    assert api.show(stray, cited)["id"] == before == paper_of(cited, "a.jsonl:0")


def test_the_later_of_two_conflicting_decisions_holds(cited):
    first, second = mention(cited, "a.jsonl:0"), mention(cited, "a.jsonl:1")
    for _ in range(2):
        api.merge([first, second], cited)
        assert paper_of(cited, "a.jsonl:0") == paper_of(cited, "a.jsonl:1")
        api.split([first], [second], cited)
        assert paper_of(cited, "a.jsonl:0") != paper_of(cited, "a.jsonl:1")
    assert api.check(cited) == []


def test_a_correction_outlives_new_mentions_and_reprocessing(cited):
    target = paper_of(cited, "a.jsonl:2")
    api.correct(target, {"year": "1901", "Authors": "Curie, Marie; van Dyck, A.", "volume": ""}, cited)
    api.ingest(write_list("d.jsonl", [2], 3), cited)
    reprocess_and_check(cited)
    shown = api.show(target, cited)
    assert (shown["year"], shown["authors"], shown["volume"]) == (1901, "Marie Curie; A. van Dyck", None)
    api.undo(db=cited)
    assert api.show(target, cited)["volume"] == paper(2)["volume"]


def test_a_removed_paper_stays_away_when_it_is_cited_again(cited):
    target = paper_of(cited, "a.jsonl:2")
    api.remove(target, cited)
    api.ingest(write_list("d.jsonl", [2], 3), cited)
    reprocess_and_check(cited)
    for query in ("id FROM papers", "paper_id FROM mentions", "cited_id FROM citations"):
        assert target not in column(cited, f"SELECT {query}")
    api.undo(db=cited)
    assert api.show(target, cited)["n_citations"] == 4


def test_a_removed_document_stays_away_when_it_is_edited(cited):
    api.remove("a.jsonl", cited)
    api.ingest(write_list("a.jsonl", range(5)), cited)
    reprocess_and_check(cited)
    assert column(cited, "SELECT n_citations FROM papers") == [2] * 4
    api.undo(db=cited)
    assert sorted(column(cited, "SELECT n_citations FROM papers")) == [1, 3, 3, 3, 3]


def test_a_removed_mention_stops_counting(cited):
    api.remove(mention(cited, "a.jsonl:1"), cited)
    shown = api.show(paper_of(cited, "b.jsonl:1"), cited)
    assert (shown["n_mentions"], shown["n_citations"], len(shown["mentions"])) == (2, 2, 2)


def test_a_refused_decision_leaves_no_trace(cited):
    before = contents(cited)
    for attempt, cause in (
        (lambda: api.merge([1, 1], cited), "one already"),
        (lambda: api.merge([1, 999], cited), "no paper 999"),
        (lambda: api.split([1], db=cited), "name the mentions"),
        (lambda: api.correct(1, {"colour": "red"}, cited), "no such field"),
        (lambda: api.correct(1, {"year": "soon"}, cited), "cannot read"),
        (lambda: api.undo(db=cited), "nothing to undo"),
    ):
        with pytest.raises(UsageError, match=cause):
            attempt()
    assert contents(cited) == before
