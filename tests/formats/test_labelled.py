"""Text whose fields have names in place of tags."""

from pathlib import Path

import pytest

from citedb.formats.detect import detect
from tests.formats.reading import read_back

FIELDS = {"Title": "Cats", "Authors": "Doe, Jane; Roe, Rick", "Source": "Mind. 12(3):1-9, 1990 Feb."}


@pytest.mark.parametrize(
    ("counter", "field"),
    [
        ("<{}>\n", "{}\n  {}\n"),
        ("RECORD {}\n", "{}\n  {}\n"),
        ("<RECORD {}>\n\n", "{}:{}\n"),
        ("", "{}: {}\n"),
        ("", "{{{}}}: {}\n"),
    ],
)
def test_each_field_stays_with_its_record(counter, field):
    records = [FIELDS, {"DOI": "10.1000/a"} | FIELDS | {"Title": "Dogs"}, FIELDS]
    texts = (counter.format(n) + "".join(map(field.format, each, each.values())) for n, each in enumerate(records, 1))
    entries, problems = read_back("\n".join(texts))
    assert not problems
    assert [(entry.record["title"], entry.record.get("DOI")) for entry in entries] == [
        ("Cats", None),
        ("Dogs", "10.1000/a"),
        ("Cats", None),
    ]
    assert {(len(e.record["author"]), e.record["container-title"], e.record["page"]) for e in entries} == {
        (2, "Mind", "1-9")
    }


def test_a_papers_first_page_is_no_export():
    Path("file").write_text("Title: On cats\nAuthor: Jane Doe\nYear: 1990\n\nCats sleep.\n")
    assert detect(Path("file")) is None
