import json
from pathlib import Path

import numpy as np
import pytest

from citedb.errors import CitedbError, UsageError
from citedb.extract.document import extract
from citedb.extract.labelling import label_lines, load_labeller
from citedb.extract.lines import Label
from citedb.extract.pdf import read_pdf
from citedb.methods.tree import blocks_of
from citedb.settings.extract import ExtractSettings
from tests.extract.drawn import Text, column, listing, pdf_of, prose, read, references, unwrapped
from tests.methods.test_parsers import rows, run


def labelled_paper(seed):
    """The shipped chain does not expect a table of prose."""
    parts = {
        "header": [Text(150, 60, "Salt Marshes in a Warming Fjord", 16, "Times-Bold")],
        "table": column(70, 110, prose(30, seed=seed)),
        "heading": [Text(70, 500, "References", 12, "Times-Bold")],
        "reference": listing(520, references(6, seed)),
    }
    Path(f"{seed}.pdf").write_bytes(pdf_of([[item for items in parts.values() for item in items]]))
    return {"file": f"{seed}.pdf", "lines": [[item.text, label] for label, items in parts.items() for item in items]}


def write(name, documents):
    Path(name).write_text("".join(json.dumps(document) + "\n" for document in documents))
    return name


def test_gaps_and_sizes_open_blocks():
    page = [*column(70, 100, prose(4)), *column(70, 170, prose(3, seed=1)), *column(70, 206, prose(2, seed=2), 8)]
    assert blocks_of(read(page)).tolist() == [0, 4, 7, 9]


@pytest.mark.parametrize("options", [[], ["--piecewise"]])
def test_a_tree_learns_a_labelling_and_serves_extraction(options):
    tree, unseen = Path("tree.npz").absolute(), write("unseen.jsonl", [labelled_paper(50)])
    said = run(
        "train", write("taught.jsonl", map(labelled_paper, range(12))), "-o", str(tree), "--method", "tree", *options
    )
    assert "line_tree" in said
    before, after = (rows("evaluate", unseen, *chosen)[0] for chosen in ((), ("--set", f"extract.line_tree={tree}")))
    assert 100 - after["score"] < (100 - before["score"]) / 2
    lines = read_pdf(Path("50.pdf"), 10)
    label_lines(lines, labeller=tree)
    assert len(lines.having(Label.TABLE)) > 15
    found = extract(Path("50.pdf"), ExtractSettings(line_tree=tree), force_paper=True)
    assert unwrapped(found.references) == references(6, 50)


def test_plain_text_needs_no_file():
    lines = [[text, "body"] for text in prose(5)] + [["", None], *([text, "reference"] for text in references(4))]
    run("train", write("plain.jsonl", [{"lines": lines}, {"lines": [["One line", "header"]]}]), "-o", "tree.npz")
    assert rows("evaluate", "plain.jsonl", "--set", "extract.line_tree=tree.npz")[0]["labelled"] == 10


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"lines": [["Some words", "prose"]]}, "line 1: .* the labels are header"),
        ({"lines": 3}, 'needs a list of "lines"'),
        ({"lines": []}, "no labelled lines"),
        ({"lines": [["Some words", None]]}, "no labelled lines"),
        ({"file": "missing.pdf", "lines": []}, "line 1: "),
    ],
)
def test_bad_examples_name_their_file_and_cause(row, message):
    with pytest.raises(CitedbError, match=f"bad.jsonl: .*{message}"):
        run("train", write("bad.jsonl", [row]), "-o", "tree.npz")


def test_another_file_is_no_tree():
    Path("notes.npz").write_text("notes")
    np.savez("old.npz", line_labels=["BODY"], keys=np.zeros(0, np.uint32), rows=[], tables=[])
    for name, message in (
        ("old.npz", "of this version"),
        ("notes.npz", "not a line model"),
        ("none.npz", "Cannot read"),
    ):
        with pytest.raises(UsageError, match=message):
            load_labeller(Path(name))
