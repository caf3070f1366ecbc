import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.errors import InputError
from citedb.segment.evaluation import score
from citedb.segment.examples import read_examples
from citedb.segment.labels import Example

TEXT = "Léa Roy. On cats & dogs. In Pet Studies, vol. 12, no. 3, pp. 1-9, 1990."
VALUES = {"author": "Léa Roy", "title": "On cats & dogs", "booktitle": "Pet Studies"}
VALUES |= {"volume": "12", "issue": "3", "pages": "1-9", "date": "1990"}
SPANS = [(TEXT.index(value), TEXT.index(value) + len(value), label) for label, value in VALUES.items()]
FILES = {
    "jsonl": json.dumps({"id": 1, "text": TEXT, "spans": SPANS[::-1]}, ensure_ascii=False) + "\n\n",
    "anystyle": """<?xml version="1.0" encoding="UTF-8"?>
<dataset><sequence>
  <author>Léa Roy.</author> <title>On cats &amp; dogs.</title>
  <container-title>In Pet Studies,</container-title> <volume>vol. 12, no. 3,</volume>
  <pages>pp. 1-9,</pages> <date>1990.</date>
</sequence></dataset>""",
    "tei": """<TEI xmlns="http://www.tei-c.org/ns/1.0"><listBibl><bibl><author>Léa Roy</author>.
  <title level="a">On cats<lb/>&amp; dogs</title>. In <title level="m">Pet Studies</title>, vol.
  <biblScope unit="volume">12</biblScope>, no. <biblScope type="issue">3</biblScope>, pp.
  <biblScope unit="page">1-9</biblScope>, <!-- checked --><date>1990</date>.</bibl></listBibl></TEI>""",
    "cora": "<NEWREFERENCE>0\nroy1990\n<author> Léa Roy. </author> <TITLE> On cats & dogs. </TITLE> <booktitle> In Pet"
    " Studies, </booktitle> <volume> vol. 12, no. 3, </volume> <pages> pp. 1-9, </pages> <date> 1990. </date>\n",
}


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "examples").write_bytes(content.encode(encoding))
    return read_examples(tmp_path / "examples")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_example(tmp_path, name, encoding):
    assert read(tmp_path, FILES[name].replace("\n", "\r\n"), encoding) == [Example(TEXT, SPANS)]


def test_a_whole_book_in_tei_has_a_title(tmp_path):
    assert read(tmp_path, '<bibl><title level="m">Cats</title></bibl>')[0].spans == [(0, 4, "title")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no labelled references"),
        ("J. Doe. On cats.", "no labelled references"),
        ('{"text": "a", "spans": []}\n{"text"', "line 2 is not JSON"),
        ('[{"text": "cats", "spans": []}]', "one JSON array"),
        ('{"text": "cats"}', 'needs a "text" and a list of "spans"'),
        ('{"text": "cats", "spans": [[0, 9, "title"]]}', "within the text"),
        ('{"text": "cats", "spans": [[0, 4, "titel"]]}', "unknown label 'titel'"),
        ('{"text": "cats", "spans": [[0, 4, "title"], [2, 4, "date"]]}', "overlap"),
        ("<dataset><sequence><title>Cats</sequence>", "not well-formed"),
        ("<dataset>\n<sequence><colour>red</colour></sequence></dataset>", "line 2 has the unknown label 'colour'"),
        ("<author> Doe <title> Cats </title>", "<author> without </author>"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_an_entity_never_reads_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("Cats")
    doctype = f'<!DOCTYPE dataset [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="entity &x;"):
        read(tmp_path, f"{doctype}<dataset><sequence><title>&x;</title></sequence></dataset>")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(sorted(FILES.values())),
    st.integers(0, 400),
    st.integers(0, 12),
    st.text('<>/&"[]1 a\n', max_size=4),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, content, at, cut, inserted):
    try:
        examples = read(tmp_path_factory.getbasetemp(), content[:at] + inserted + content[at + cut :])
    except InputError:
        return
    assert all(0 <= start < end <= len(text) for text, spans in examples for start, end, _ in spans)


def test_scores_count_whole_values_and_forgive_cue_words():
    with_cue = [(start - 4, end, label) if label == "pages" else (start, end, label) for start, end, label in SPANS]
    short_title = [(start, end - 5, label) if label == "title" else (start, end, label) for start, end, label in SPANS]
    scores = score([Example(TEXT, SPANS)] * 4, [SPANS, with_cue, short_title, SPANS[1:]])
    assert scores.whole == 50
    assert scores.core == (22, 23, 24)
    assert (scores.fields["title"].f1, scores.fields["author"].precision, scores.fields["author"].recall) == (
        75,
        100,
        75,
    )
