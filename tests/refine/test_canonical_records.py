import copy
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.refine.canonical import Witness, canonical_record
from citedb.refine.support import supporters

TITLE = "Interface Agents: Metaphors with Character"
BOOK = "The Art of Human-Computer Interface Design"
FIRST_LAUREL = {
    "type": "chapter",
    "author": [{"family": "Laurel", "given": "B."}],
    "title": TITLE,
    "container-title": BOOK,
    "editor": [{"family": "Smith", "given": "T."}],
    "publisher": "Addison-Wesley",
    "issued": {"date-parts": [[1990]]},
}
SECOND_LAUREL = {
    "type": "chapter",
    "author": [{"family": "Laurel", "given": "Brenda"}],
    "title": TITLE,
    "container-title": "The Art of Human-Computr Interface Design",
    "editor": [{"family": "Smith"}],
    "page": "355-366",
    "issued": {"date-parts": [[1990]]},
}


def cited(*records):
    return [Witness("reference", record) for record in records]


def people(*names):
    return [dict(zip(("family", "given"), name.split(", "), strict=True)) for name in names]


def test_two_citations_make_a_record_better_than_either():
    record = canonical_record(cited(FIRST_LAUREL, SECOND_LAUREL))
    assert record == FIRST_LAUREL | {"author": SECOND_LAUREL["author"], "page": "355-366"}


@pytest.mark.parametrize(
    ("field", "best", "others"),
    [
        ("title", "Learning to rank with partial labels", ["Learning to rank with partail labels"]),
        ("title", "Learning to rank with partial labels", ["LEARNING TO RANK WITH PARTIAL LABELS"] * 2),
        ("title", "Learning to rank with partial labels", ["Learning to rank with par- tial labels"]),
        ("container-title", "Journal of the American Chemical Society", ["J. Am. Chem. Soc."] * 5),
        ("page", "355-366", ["355", "355"]),
        ("issued", {"date-parts": [[1990, 5]]}, [{"date-parts": [[1990]]}, {"date-parts": [[1991, 5, 2]]}]),
        ("DOI", "10.5555/cf.2018.0212", ["10.5555/cf.2018"]),
        ("author", people("Müller, Jörg"), [people("Muller, J.")]),
        ("author", people("Ames, Ruth", "Bell, Ida", "Cole, Max"), [people("Ames, R.")]),
    ],
)
def test_the_best_form_wins(field, best, others):
    assert canonical_record(cited(*({field: value} for value in [*others, best])))[field] == best


def test_lists_that_end_in_et_al_do_not_outvote_a_whole_one():
    cut = {"author": people("Ames, Ruth"), "custom": {"et-al": True, "arxiv": "1502.01689"}, "year-suffix": "b"}
    record = canonical_record(cited(*[cut] * 50, {"author": people("Ames, R.", "Bell, I.")}))
    assert record == {"author": people("Ames, Ruth", "Bell, I."), "custom": {"arxiv": "1502.01689"}}


def test_given_names_are_gathered_from_several_mentions():
    lists = people("Ames, Ruth", "Bell, I."), people("Ames, R.", "Bell, Ida")
    assert canonical_record(cited(*({"author": names} for names in lists)))["author"] == people(
        "Ames, Ruth", "Bell, Ida"
    )


def test_an_imported_record_keeps_every_field_and_gains_the_rest():
    imported = {"title": "INTERFACE AGENTS", "author": people("Laurel, B"), "volume": 7, "shelf": {"row": [3]}}
    record = canonical_record([Witness("record", imported), *cited(*[SECOND_LAUREL] * 20)])
    assert record == SECOND_LAUREL | imported


def test_what_only_one_record_has_is_kept():
    author = {"family": "Laurel", "given": "B.", "affiliation": [{"name": "Interval"}]}
    extras = {"abstract": "On agents.", "keyword": "agents", "funder": [{"name": "NSF"}], "PMID": "1", "x": [1]}
    for kind in ("header", "record"):
        own = Witness(kind, {"title": TITLE, "author": [author], **extras})
        record = canonical_record([own, *[Witness(kind, SECOND_LAUREL)] * 3])
        assert record.items() >= extras.items()
        assert record["author"] == [author | {"given": "Brenda"}]


def test_a_header_beats_a_citation_but_not_many_that_agree():
    header = Witness("header", {"title": "Interface Agents: Metaphors with Character"})
    assert canonical_record([header, *cited({"title": "Interface Agents: Metaphors and Character"})]) == header.record
    reworded = cited({"title": "Interface Agents: Metaphors and Character"}) * 6
    assert canonical_record([header, *reworded]) == header.record
    byline = {"author": [{"family": "Laurel", "given": "B."}, {"family": "Oren", "given": "T."}]}
    assert canonical_record([Witness("header", byline), *cited({"author": byline["author"][::-1]}) * 6]) == byline
    banner = Witness("header", {"title": "Reprinted with the permission of the publisher"})
    assert canonical_record([banner, *cited(*[{"title": TITLE}] * 4)])["title"] == TITLE


def test_a_field_that_one_wrong_parse_invents_is_left_out():
    stray = SECOND_LAUREL | {"publisher": "Interface Design"}
    assert "publisher" not in canonical_record(cited(stray, *[SECOND_LAUREL] * 30))


def test_debris_of_a_few_citations_does_not_gather_on_a_much_cited_paper():
    debris = {"URL": "https://example.org", "edition": "20l0", "issued": {"date-parts": [[1990, 4, 3]]}}
    many = Witness("reference", SECOND_LAUREL, copies=200)
    record = canonical_record([many, *cited(SECOND_LAUREL | debris | {"DOI": "10.5555/1"})])
    assert record == SECOND_LAUREL | {"DOI": "10.5555/1"}


def test_lower_ranked_parses_vote():
    unsure = Witness("reference", {"volume": "13"}, 0.5, [(0.45, {"volume": "31"})])
    assert canonical_record([unsure, Witness("reference", {"volume": "31"}, 0.4)])["volume"] == "31"


SHORT = st.text("abAé .-1", max_size=6)
NAMES = st.lists(
    st.fixed_dictionaries({"family": SHORT}, optional={"given": SHORT, "suffix": SHORT})
    | st.fixed_dictionaries({"literal": SHORT}),
    max_size=3,
)
DATES = st.fixed_dictionaries({"date-parts": st.lists(st.lists(st.integers(1, 3), max_size=2), max_size=1)})
FIELDS = {"title": SHORT, "container-title": SHORT, "volume": SHORT | st.integers(0, 2), "type": SHORT, "x": SHORT}
WITNESSES = st.builds(
    Witness,
    st.sampled_from(["reference", "reference", "header", "record"]),
    st.fixed_dictionaries({}, optional=FIELDS | {"author": NAMES, "issued": DATES}),
    st.floats(0, 1),
    st.just(()),
    st.integers(1, 3),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WITNESSES, min_size=1, max_size=5), st.randoms(use_true_random=True))
def test_order_does_not_matter_and_nothing_is_changed(witnesses, random):
    before = copy.deepcopy(witnesses)
    assert canonical_record(witnesses) == canonical_record(random.sample(witnesses, len(witnesses)))
    assert witnesses == before


def test_supporters_include_shorter_forms_but_not_misspellings():
    paper = canonical_record(cited(FIRST_LAUREL, SECOND_LAUREL))
    found = supporters(paper, [FIRST_LAUREL, SECOND_LAUREL, {"container-title": "Art Hum. Comput.", "page": "355"}])
    assert (found["author"], found["container-title"], found["page"]) == ([0, 1], [0, 2], [1, 2])


def test_supporters_load_without_numpy():
    code = "import sys, citedb.refine.support; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_stubs_vote_on_numbers_but_never_outvote_a_full_title_or_list_of_authors():
    authors = [{"family": "Landell", "given": "N."}, {"family": "Porras", "given": "I."}]
    full = {"title": "Silver bullet or fools' gold?", "author": authors, "volume": "13"}
    stub = {"title": "SILVER BULLET FOOLS", "author": authors[:1], "volume": "31", "custom": {"et-al": True}}
    record = canonical_record([Witness("reference", stub, copies=40, is_stub=True), Witness("reference", full)])
    assert record == full | {"volume": "31"}
