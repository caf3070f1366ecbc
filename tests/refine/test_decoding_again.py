import math

import pytest

from citedb.records.from_spans import to_record
from citedb.refine.attributes import FAMILIES
from citedb.refine.canonical import Witness, canonical_record
from citedb.refine.ics import candidate_parses, parse_features, revise
from citedb.refine.readings import Reading, suspects
from citedb.segment.parser import load_parser

TITLE = "Root depth of urban limes. Cold soils"
CLEAR = [
    f'J. Abara and P. Lind, "{TITLE}," City Forestry, vol. 21, no. 2, pp. 90-104, 2018.',
    f'Abara, J., and Lind, P. 2018. "{TITLE}." City Forestry 21 (2): 90-104.',
    f'Abara, Joy, and Per Lind. "{TITLE}." City Forestry, vol. 21, 2018, pp. 90-104.',
]
MURKY = f"Abara J, Lind P. {TITLE} City Forestry 21, 90 (2018)"
RECORD = {"title": TITLE, "container-title": "City Forestry", "author": [{"family": "Abara"}, {"family": "Lind"}]}


@pytest.fixture(scope="module")
def parser():
    return load_parser(None)


def read(parser, texts):
    parses = parser.parse(texts)
    return [Reading("reference", text, parses.spans(i), parses.record(i), 0.9) for i, text in enumerate(texts)]


def misread(text):
    """As if the title had swallowed the journal."""
    spans = [(0, text.index(". Root"), "author"), (text.index("Root"), text.index(" 21"), "title")]
    return Reading("reference", text, spans, to_record(text, spans), 0.4)


def test_other_citations_mend_a_parse_and_then_nothing_changes(parser):
    paper = [*read(parser, CLEAR), misread(MURKY)]
    assert parser.parse([MURKY]).record(0).get("title") != TITLE
    (revision,) = revise([[], paper], parser)
    assert (revision.paper, revision.member) == (1, 3)
    assert (revision.record["title"], revision.record["container-title"]) == (TITLE, "City Forestry")
    paper[3] = paper[3]._replace(spans=revision.spans, record=revision.record, confidence=revision.confidence)
    assert revise([paper], parser) == []


def test_an_imported_record_mends_a_parse_and_is_left_alone(parser):
    (revision,) = revise([[Reading("record", None, None, RECORD), misread(MURKY)]], parser)
    assert (revision.member, revision.record["title"]) == (1, TITLE)


def test_two_citations_as_printed_make_one_whole_record(parser):
    texts = [
        "Laurel, B. Interface Agents: Metaphors with Character, in The Art of Human-Computer Interface Design, "
        "T. Smith (ed), Addison-Wesley, 1990.",
        "Brenda Laurel. Interface Agents: Metaphors with Character, in Smith, The Art of Human-Computr Interface "
        "Design, 355-366, 1990.",
    ]
    paper = read(parser, texts)
    for revision in revise([paper], parser):
        paper[revision.member] = paper[revision.member]._replace(record=revision.record)
    record = canonical_record([Witness("reference", reading.record) for reading in paper])
    assert record["author"] == [{"family": "Laurel", "given": "Brenda"}]
    assert record["editor"] == [{"family": "Smith", "given": "T."}]
    assert record["container-title"] == "The Art of Human-Computer Interface Design"
    assert (record["page"], record["publisher"]) == ("355-366", "Addison-Wesley")


def test_order_and_company_do_not_matter(parser):
    paper = [*read(parser, CLEAR), misread(MURKY)]
    (alone,) = revise([paper], parser)
    among_others = revise([paper[1:], paper[::-1]], parser)[-1]
    assert (among_others.member, among_others.spans) == (0, alone.spans)
    assert among_others.confidence == pytest.approx(alone.confidence, rel=1e-4)


def test_only_disagreeing_references_are_decoded_again(parser):
    assert suspects(read(parser, CLEAR)) == []
    assert suspects([misread(MURKY)]) == []
    assert suspects([*read(parser, CLEAR), misread(MURKY)]) == [3]


def test_references_without_words_do_no_harm(parser):
    paper = [Reading("reference", text, [], {}, 0.1) for text in ("", "...", "İİİİ ẞ")]
    assert all(revision.member == 2 for revision in revise([[*paper, Reading("record", None, None, RECORD)]], parser))


def test_features_agree_with_a_plain_sum(parser):
    doubts = candidate_parses([[*read(parser, CLEAR[:2]), misread(MURKY), misread(MURKY + ".")]], parser)
    features, offsets = parse_features(doubts)
    assert len(doubts) >= 2
    for doubt, start in zip(doubts, offsets, strict=False):
        for rank, spans in enumerate(doubt.parses):
            expected = [0.0] * 3 * len(FAMILIES)
            for segment in filter(None, map(doubt.segments.get, spans)):
                for column, claim in enumerate(segment.claims, 3 * segment.family):
                    expected[column] += math.log(1 + (doubt.votes.get(claim, 0) - doubt.own.get(claim, 0)) / 0.3)
            assert features[start + rank, :-2] == pytest.approx(expected, abs=1e-9)
