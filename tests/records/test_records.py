import re

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.formats.csl import well_formed
from citedb.records.dates import read_date
from citedb.records.from_spans import to_record
from citedb.records.pages import clean_pages
from citedb.records.repeats import inherited_fields
from citedb.segment.labels import LABELS


def record_of(marked):
    """From text such as "{title:On cats}. {date:1990}"."""
    text, spans = "", []
    for plain, label, value in re.findall(r"([^{]*)(?:\{(\w+):([^}]*)\})?", marked):
        text += plain + value
        if label:
            spans.append((len(text) - len(value), len(text), label))
    return to_record(text, spans)


def test_every_label_reaches_its_field():
    record = record_of(
        "[{marker:3}] {author:J. Doe et al.} ({date:1998a}). {title:Do cats sleep}? In {editor:A. Lee} (ed.), "
        "{booktitle:Pets}, {edition:2nd} ed., tr. {translator:B. Kim}, {series:Animals} {volume:12}({issue:3–4}), "
        "pp. {pages:115-32}. {location:Leeds}: {publisher:Harrow}. doi:{identifier:10.5555/cats}. {note:In Dutch}."
    )
    assert record == {
        "type": "chapter",
        "author": [{"family": "Doe", "given": "J."}],
        "editor": [{"family": "Lee", "given": "A."}],
        "translator": [{"family": "Kim", "given": "B."}],
        "title": "Do cats sleep?",
        "container-title": "Pets",
        "collection-title": "Animals",
        "issued": {"date-parts": [[1998]]},
        "year-suffix": "a",
        "volume": "12",
        "issue": "3-4",
        "page": "115-132",
        "edition": "2nd",
        "publisher": "Harrow",
        "publisher-place": "Leeds",
        "DOI": "10.5555/cats",
        "note": "In Dutch",
        "custom": {"et-al": True},
    }
    assert well_formed(record) == record


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{journal:Mind}", {"type": "article-journal"}),
        ("{journal:CoRR} {identifier:abs/1502.01689}", {"type": "article"}),
        ("{booktitle:Proc. of the Workshop on Pets}, {editor:A. Lee}", {"type": "paper-conference"}),
        ("{title:Cats}. {publisher:Harrow}", {"type": "book"}),
        ("{genre:Thèse de doctorat}, {institution:Lyon 2}", {"type": "thesis", "publisher": "Lyon 2"}),
        ("{genre:Tech. Rep. No. CS-92-18}", {"type": "report", "genre": "Tech. Rep", "number": "CS-92-18"}),
        ("{genre:US Patent 3,712,959}", {"type": "patent", "number": "3,712,959"}),
        ("{title:Tides} [{genre:Data set}]. {publisher:Zenodo}", {"type": "dataset"}),
        ("{title:Tides}. {url:https://example.org}", {"type": "webpage"}),
        ("{url:example.org/ tides}", {"type": "webpage", "URL": "example.org/tides"}),
        ("{booktitle:Learning Theory (COLT’06}), 2006", {"container-title": "Learning Theory (COLT’06)"}),
        ("({booktitle:Learning Theory (COLT)}), 2006", {"container-title": "Learning Theory (COLT)"}),
        ("{booktitle:Theory (ALT ’00}, {location:Sydney})", {"container-title": "Theory (ALT ’00)"}),
        ("{title:Tides}", {"type": "document"}),
        ("{journal:Phys. Rev}. {volume:D45}", {"container-title": "Phys. Rev. D", "volume": "45"}),
        ("{journal:Gut} {volume:2002;11}", {"volume": "11", "issued": {"date-parts": [[2002]]}}),
        ("{date:March}, {date:2002}", {"issued": {"date-parts": [[2002, 3]]}}),
        ("{date:in press}", {"status": "in press", "issued": None}),
        ("{volume:1}, {pages:5} ({date:1988}); {volume:2}, {pages:7} ({date:1989})", {"volume": "1", "page": "5"}),
        ("{journal:ibid}. {volume:2}", {"container-title": None}),
        ("{identifier:1502.01689v2}", {"custom": {"arxiv": "1502.01689"}}),
    ],
)
def test_fields_and_types(marked, expected):
    record = record_of(marked)
    assert {key: record.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("115-32", "115-132"),
        ("pp. 1423 – 30", "1423-1430"),
        ("98--101", "98-101"),
        ("341-\n356", "341-356"),
        ("S115-32", "S115-S132"),
        ("249S-250S", "249S-250S"),
        ("285-299.e5", "285-299.e5"),
        ("465e473", "465-473"),
        ("e1004", "e1004"),
        ("052004 (9pp)", "052004"),
        ("052004-1", "052004-1"),
        ("xi–xx", "xi-xx"),
        ("124ff", "124"),
    ],
)
def test_pages(text, pages):
    assert clean_pages(text) == pages


@pytest.mark.parametrize(
    ("text", "parts", "suffix"),
    [
        ("1998a", (1998,), "a"),
        ("2011 b", (2011,), "b"),
        ("Sept. 16, 1967", (1967, 9, 16), ""),
        ("2017 Feb 1", (2017, 2, 1), ""),
        ("18 de octubre de 2008", (2008, 10, 18), ""),
        ("août 2013", (2013, 8), ""),
        ("2019-11-22", (2019, 11, 22), ""),
        ("3.5.2020", (2020, 5, 3), ""),
        ("2020年 5月 22日", (2020, 5, 22), ""),
        ("1973/74", (1973,), ""),
        ("1984 [1970]", (1984,), ""),
        ("October 94", (1994, 10), ""),
    ],
)
def test_dates(text, parts, suffix):
    assert read_date(text) == (parts, suffix)


@pytest.mark.parametrize("text", ["n.d.", "June 23", "12345"])
def test_a_date_needs_a_year(text):
    assert read_date(text) is None


def whole_records(*marked):
    records = list(map(record_of, marked))
    texts = [re.sub(r"\{\w+:|\}", "", entry) for entry in marked]
    return [own | (taken or {}) for own, taken in zip(records, inherited_fields(texts, lambda _: records), strict=True)]


FIRST = "{author:Doe, J.} {title:Cats}. {journal:Mind} {volume:3}, {pages:1-9} ({date:1990})"
DOE = [{"family": "Doe", "given": "J."}]


@pytest.mark.parametrize("sign", ["———.", "---,", "______.", "—.", "[4] ——,", "Idem,", "Id.,", "Ders.:"])
def test_a_dash_takes_the_previous_authors_down_the_list(sign):
    _, second, third = whole_records(FIRST, sign + " {title:Dogs}", sign + " {title:Mice}")
    assert second == {"type": "document", "title": "Dogs", "author": DOE}
    assert third["author"] == DOE


def test_a_dash_may_add_a_coauthor_or_make_an_editor():
    _, joint = whole_records(FIRST, "{author:———, and A. Lee}. {title:Dogs}")
    assert [name["family"] for name in joint["author"]] == ["Doe", "Lee"]
    assert whole_records(FIRST, "———, ed. {title:Dogs}")[1]["editor"] == DOE


@pytest.mark.parametrize("entry", ["Ibid.", "12 Ibid., p. {pages:4}.", "Ebd., S. {pages:4}", "Id. at {pages:4}."])
def test_ibid_is_the_previous_work(entry):
    first, second = whole_records(FIRST, entry)
    assert second == first


def test_ibid_with_a_volume_is_another_article_in_the_previous_journal():
    second = whole_records(FIRST, "{author:A. Lee}, {journal:ibid}. {volume:4}, {pages:20} ({date:1991})")[1]
    assert (second["container-title"], second["volume"], second["author"][0]["family"]) == ("Mind", "4", "Lee")


@pytest.mark.parametrize(
    "entry",
    [
        "- {author:A. Lee}. {title:Dogs}",
        "{author:A. Lee}, {journal:Gut} {volume:4}, {pages:20} [{note:Erratum ibid. 5, 1}]",
        "{author:Idemoto, K.} {title:Dogs}",
    ],
)
def test_other_entries_take_nothing(entry):
    assert whole_records(FIRST, entry)[1] == record_of(entry)


def test_a_list_without_repeats_is_not_parsed():
    assert inherited_fields(["Doe J. Cats.", "Lee A. Dogs."], parse=None) == [None, None]


PIECES = [
    *"aZé王1 ,.;:-–/()[]&¨´·\n\x00\ud800",
    "10.5555/",
    "http://",
    "et al.",
    " and ",
    "van ",
    "Jr",
    "Ã©",
    "1999",
    "²",
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.tuples(st.lists(st.sampled_from(PIECES), max_size=9), st.sampled_from(LABELS)), max_size=5))
def test_any_spans_give_a_record_without_empty_values(fields):
    text, spans = "", []
    for pieces, label in fields:
        spans.append((len(text), len(text := text + "".join(pieces)), label))
    record = to_record(text, spans)
    assert orjson.loads(orjson.dumps(record)) == record
    assert all(record.values())
    assert all(all(name.values()) for name in record.get("author", ()))
