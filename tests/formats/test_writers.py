import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from citedb.formats import writers
from citedb.formats.csl import well_formed
from tests.formats.reading import only_entry, read_back

WRITERS = {
    "bibtex": writers.write_bibtex,
    "ris": writers.write_ris,
    "csl-json": writers.write_csl_json,
    "csv": lambda records, stream: writers.write_csv([(1, 0, record) for record in records], stream),
    "jsonl": lambda records, stream: writers.write_jsonl([(1, 0, record) for record in records], stream),
}
AWKWARD = {
    "type": "article-journal",
    "title": r"=100% of DNA & {more: $5 #1 a_b ~ ^ \input{x} -- é",
    "author": [{"family": "van Doe", "given": "J.", "suffix": "Jr."}, {"literal": "Cats and Dogs"}],
    "container-title": "Mind",
    "issued": {"date-parts": [[2001, 2, 3]]},
    "page": "1-9",
    "DOI": "10.1000/a_b",
}
texts = (
    st.text("ab É,;-{}\\%$@\"'=~&<\n\u202e1", max_size=12) | st.text(max_size=8) | st.sampled_from(["NA", "a and b"])
)
names = st.fixed_dictionaries(
    {}, optional={**dict.fromkeys(("family", "given", "literal", "suffix"), texts), "affiliation": st.lists(texts)}
)
records = st.fixed_dictionaries(
    {"title": texts.map("T{}".format)},
    optional={
        **dict.fromkeys(("container-title", "page", "issue", "DOI", "URL", "note", "keyword", "ISSN", "own"), texts),
        **dict.fromkeys(("author", "editor"), st.lists(names, max_size=2)),
        "type": st.sampled_from(["book", "chapter", "thesis", "report", "article", "song"]),
        "issued": st.lists(st.integers(-5, 2030), max_size=3),
        "funder": st.lists(texts, max_size=1),
    },
).map(well_formed)


def written(format, records):
    stream = io.StringIO()
    WRITERS[format](records, stream)
    return stream.getvalue()


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("format", WRITERS)
@settings(derandomize=True, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck), database=None)
@given(record=records)
def test_reading_an_export_gives_the_record_back(format, record):
    text = written(format, [record])
    assert "\u202e" not in text
    assert only_entry(text, format).record == ({"type": "document"} if format == "csl-json" else {}) | record


@pytest.mark.parametrize("format", ["bibtex", "ris", "csv"])
def test_common_fields_need_no_extra_one(format):
    text = written(format, [AWKWARD])
    assert "fields" not in text
    assert only_entry(text).record == AWKWARD


@pytest.mark.parametrize("format", ["bibtex", "ris", "csv"])
def test_an_edit_wins_over_the_extra_field(format):
    record = well_formed(
        {"title": "Cats", "author": [{"family": "Doe", "affiliation": ["Oslo"], "ORCID": "1"}], "x": 1}
    )
    edited = only_entry(written(format, [record]).replace("Doe", "Roe", 1), format).record
    assert (edited["author"][0]["family"], edited["x"]) == ("Roe", 1)


def test_keys_are_unique_in_any_case():
    entries, _ = read_back(written("bibtex", [{"id": key, "title": "T"} for key in ("a", "A", "a-2", "a", "a}")]))
    assert len({entry.external_id.lower() for entry in entries}) == 5


def test_no_cell_is_a_formula():
    (row,) = csv.DictReader(io.StringIO(written("csv", [AWKWARD])))
    assert row["title"].startswith("'=")


def test_bibtex_and_latex_accept_the_export():
    Path("a.bib").write_text(written("bibtex", [AWKWARD, {**AWKWARD, "own": "{ % @x"}]), encoding="utf-8")
    Path("a.tex").write_text(
        r"\documentclass{article}\begin{document}\nocite{*}\bibliographystyle{plain}\bibliography{a}\end{document}"
    )
    run("latex", "-halt-on-error", "a")
    assert "arning" not in run("bibtex", "a")
    run("latex", "-halt-on-error", "a")
    assert Path("a.bbl").read_text(encoding="utf-8").count(r"\bibitem") == 2


@pytest.mark.parametrize(
    ("format", "dialect"), [("bibtex", "bibtex"), ("bibtex", "biblatex"), ("ris", "ris"), ("csl-json", "csljson")]
)
def test_pandoc_reads_the_export(format, dialect):
    if dialect not in run("pandoc", "--list-input-formats").split():
        pytest.skip(f"this pandoc cannot read {dialect}")
    Path("a").write_text(written(format, [{**AWKWARD, "own": "{ % @x"}]), encoding="utf-8")
    (item,) = json.loads(run("pandoc", "-f", dialect, "-t", "csljson", "a"))
    assert item["title"].startswith("=100% of DNA & ")
    assert (item["DOI"], item["issued"]["date-parts"][0][0]) == ("10.1000/a_b", 2001)
