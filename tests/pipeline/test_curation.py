from pathlib import Path

import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from tests.pipeline.library import biased_pair_model, column, contents, mention, paper, paper_of, write_list

SPLIT_OFF_M5 = 1_000_000_005


@pytest.fixture
def cited(db):
    """Papers 0 to 3, each cited by the lists a, b and c. Their ids are 1 to 4, and m1, m5 and m9 are the first's."""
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


def test_undoing_the_first_of_two_merges_brings_its_paper_back(cited):
    a, b, c = (paper_of(cited, f"a.jsonl:{number}") for number in range(3))
    first = api.merge([a, b], cited)
    api.merge([a, c], cited)
    api.split([mention(cited, "c.jsonl:0")], db=cited)
    api.undo(first.decision_id, cited)
    assert [paper_of(cited, f"{name}.jsonl:1") for name in "abc"] == [b] * 3
    assert paper_of(cited, "a.jsonl:2") == a != paper_of(cited, "c.jsonl:0")


@pytest.mark.parametrize("leavers", ["a", "ab"])
def test_the_named_mentions_leave_and_the_paper_keeps_its_id_and_corrections(cited, leavers):
    own = paper_of(cited, "a.jsonl:0")
    api.correct(own, {"year": "1901"}, cited)
    api.split([mention(cited, f"{name}.jsonl:0") for name in leavers], db=cited)
    assert (paper_of(cited, "c.jsonl:0"), api.show(own, cited)["year"]) == (own, 1901)
    assert api.show(paper_of(cited, "a.jsonl:0"), cited)["year"] == paper(0)["issued"]["date-parts"][0][0]


def test_a_merge_with_a_removed_paper_is_refused(cited):
    api.remove(2, cited)
    for other in 2, "m2":
        with pytest.raises(UsageError, match="has been removed"):
            api.merge([1, other], cited)
    assert sorted(column(cited, "SELECT id FROM papers")) == [1, 3, 4]


def test_a_decision_that_is_sent_twice_is_stored_once(cited):
    attempts = [
        lambda: api.merge([1, 2], cited),
        lambda: api.merge(["m3", "m7"], cited),
        lambda: api.split(["m11"], db=cited),
        lambda: api.split(["m4"], ["m8"], cited),
        lambda: api.split([1], [3], cited),
        lambda: api.correct(1, {"year": "1901"}, cited),
        lambda: api.remove("m5", cited),
        lambda: api.remove(4, cited),
        lambda: api.remove("c.jsonl", cited),
    ]
    for number, attempt in enumerate(attempts, 1):
        attempt()
        with pytest.raises(UsageError, match=f"already decided, in decision {number}:"):
            attempt()


@pytest.mark.parametrize("values", [{"year": "20145"}, {"issued": "2014-13-45"}, {"type": "banana"}])
def test_a_date_or_type_that_does_not_exist_is_refused(values):
    api.ingest(write_list("a.jsonl", [0]))
    with pytest.raises(UsageError, match=r"cannot read|not a CSL type"):
        api.correct(1, values)


@pytest.mark.parametrize("name", ["m5", SPLIT_OFF_M5])
def test_what_was_decided_on_a_split_off_paper_ends_with_the_split(cited, name):
    split = api.split(["m5"], db=cited)
    api.correct(name, {"title": "Another paper"}, cited)
    api.merge([SPLIT_OFF_M5, 2], cited)
    api.undo(split.decision_id, cited)
    assert (api.show(1, cited)["title"], api.show(2, cited)["n_mentions"]) == (paper(0)["title"], 3)
    api.split(["m5"], db=cited)
    assert api.show(SPLIT_OFF_M5, cited)["title"] == paper(0)["title"]


def test_a_split_holds_when_the_splits_before_it_are_undone(cited):
    for groups in [["m1"]], [["m5"]], [["m1"], ["m5"]]:
        api.split(*groups, db=cited)
    api.undo(1, cited)
    api.undo(2, cited)
    assert paper_of(cited, "a.jsonl:0") != paper_of(cited, "b.jsonl:0")


def test_a_mention_can_be_split_off_again_after_a_merge(cited):
    api.split(["m5"], db=cited)
    api.merge([SPLIT_OFF_M5, 2], cited)
    assert api.split(["m5"], ["m2"], cited).ids == [2, SPLIT_OFF_M5]


def test_parting_two_papers_leaves_what_was_split_off_them(cited):
    api.merge([1, 2], cited)
    api.split(["m6"], db=cited)
    api.split([1], [2], cited)
    assert [paper_of(cited, f"{name}.jsonl:1") for name in "abc"] == [2, SPLIT_OFF_M5 + 1, 2]


def test_no_undo_lets_a_removal_spread_through_a_merge(cited):
    split = api.split(["m5"], db=cited)
    api.remove(1, cited)
    api.merge(["m5", 2], cited)
    api.undo(split.decision_id, cited)
    assert sorted(column(cited, "SELECT n_mentions FROM papers")) == [3, 3, 3]


def reprocess_with_bias(db, bias):
    """Gives the number of the models' clusters."""
    model = biased_pair_model(Path.cwd(), bias)
    api.reprocess("coref", db=db, settings=api.load_settings(overrides=[f"coref.model={model}"]))
    assert api.check(db) == []
    return len(set(column(db, "SELECT coalesce(cluster_id, paper_id) FROM all_mentions")))


def test_decisions_hold_when_the_models_join_what_they_had_apart(cited):
    assert reprocess_with_bias(cited, -40) == 12
    a, b, c = ([paper_of(cited, f"{name}.jsonl:{number}") for number in range(4)] for name in "abc")
    api.split([b[0]], [c[0]], cited)
    api.remove(a[1], cited)
    api.remove(c[2], cited)
    assert reprocess_with_bias(cited, 0) == 4
    assert api.show(b[0], cited)["id"] == paper_of(cited, "b.jsonl:0") != paper_of(cited, "c.jsonl:0")
    assert api.show(c[0], cited)["id"] == paper_of(cited, "c.jsonl:0")
    assert set(range(1, 13)) - set(column(cited, "SELECT id FROM mentions")) == {2, 11}
    assert paper_of(cited, "b.jsonl:1") == paper_of(cited, "c.jsonl:1") in (b[1], c[1])


def test_decisions_hold_when_the_models_part_what_they_had_together(cited):
    api.split(["m1"], db=cited)
    api.correct(1, {"year": "1901"}, cited)
    api.remove(3, cited)
    assert reprocess_with_bias(cited, -40) == 12
    assert (paper_of(cited, "a.jsonl:0"), paper_of(cited, "b.jsonl:0")) == (1_000_000_001, 1)
    assert api.show(1, cited)["year"] == 1901
    assert set(range(1, 13)) - set(column(cited, "SELECT id FROM mentions")) == {3, 7, 11}
