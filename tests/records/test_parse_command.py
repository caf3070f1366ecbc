import json
import subprocess
import sys

import pytest
from citedb.pipeline.cli.parse_input import read_batches
from citedb.pipeline.cli.parse_output import print_results
from citedb.pipeline.tools.parsing import parse_batches, parse_rows

from citedb.errors import InputError
from citedb.formats import readers
from citedb.settings.root import Settings

COMMAND = [sys.executable, "-c", "from citedb.pipeline.cli import main; main()", "parse"]
BOOK = "Müller, Anne. The Ferries of the North. Hull: Quayside Books, 2001."
SEQUEL = "———. The Ferries of the South. Hull: Quayside Books, 2004."


def results(tmp_path, data, name="references.txt", nbest=1):
    (path := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row for rows in parse_batches(read_batches(path, Settings()), nbest) for row in rows]


def test_a_row_has_offsets_into_the_text_as_given():
    (row,) = parse_rows(["J. M¨uller. Eﬃcient ferries. Transport Letters, 5(1):1-9, 2009."])
    assert list(row) == ["id", "text", "spans", "record", "confidence", "field_confidence", "alternatives"]
    assert {label: row["text"][start:end] for start, end, label in row["spans"]}["title"] == "Eﬃcient ferries"
    assert row["record"]["title"] == "Efficient ferries"


def test_alternatives_are_the_runners_up():
    (row,) = parse_rows([BOOK], nbest=3)
    second, third = row["alternatives"]
    assert second["probability"] >= third["probability"]
    assert row["spans"] != second["spans"] != third["spans"]


def test_a_dash_looks_back_within_its_own_source_only():
    other = "Lee, Bo. Salt Roads. Leeds: Harrow Press, 1999."
    given = [("a", BOOK), ("b", other), ("a", SEQUEL), (None, SEQUEL)]
    rows = list(parse_rows({"text": text, "source": source} for source, text in given))
    assert rows[2]["record"]["author"] == rows[0]["record"]["author"]
    assert "author" not in rows[3]["record"]


def test_a_dash_looks_back_across_batches():
    batches = [[{"id": 1, "text": text, "source": ""}] for text in (BOOK, SEQUEL)]
    (first,), (second,) = parse_batches(batches)
    assert second["record"]["author"] == first["record"]["author"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    rows = results(tmp_path, newline.join([BOOK, "", SEQUEL]).encode(encoding))
    assert [(row["id"], row["text"]) for row in rows] == [(1, BOOK), (3, SEQUEL)]


def test_bad_rows_are_reported_in_place(tmp_path):
    lines = [
        json.dumps({"id": 7, "text": BOOK}),
        "{broken",
        json.dumps({"id": "a"}),
        json.dumps({"id": "b", "text": 5}),
        json.dumps({"id": "c", "text": " "}),
        json.dumps({"id": "d", "text": "x" * 60_000}),
        json.dumps({"id": "e", "text": "x" * 3_000_000}),
        "[1]",
        json.dumps({"id": "f", "text": BOOK + "\ud800"}),
    ]
    rows = results(tmp_path, "\n".join(lines), "rows.jsonl")
    assert [row["id"] for row in rows] == [7, 2, "a", "b", "c", "d", 7, 8, "f"]
    assert ["error" in row for row in rows] == [False, *[True] * 7, False]
    assert "line 2: not valid JSON" in rows[1]["error"]


def test_binary_lines_do_not_stop_the_rest(tmp_path):
    rows = results(tmp_path, BOOK.encode() + b"\n\x00\x01\xff\x1b[2J\n" + BOOK.encode())
    assert rows[0]["record"] == rows[2]["record"]
    assert rows[1]["confidence"] < 0.5


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [("paper.pdf", "%PDF-1.4\n", "citedb extract"), ("works.bib", "@book{a,\n title={Cats}}", "citedb ingest")],
)
def test_other_files_are_sent_to_the_right_command(tmp_path, name, data, advice):
    with pytest.raises(InputError, match=f"{name}.*{advice}"):
        results(tmp_path, data, name)


@pytest.mark.parametrize("format", ["csl-json", "bibtex", "ris"])
def test_exports_read_back(tmp_path, capsys, format):
    print_results([list(parse_rows([BOOK, "", SEQUEL]))], format)
    printed = capsys.readouterr()
    (path := tmp_path / "export").write_text(printed.out, encoding="utf-8")
    titles = [entry.record["title"] for entry in readers.read(path, format)]
    assert titles == ["The Ferries of the North", "The Ferries of the South"]
    assert "row 2 is left out" in printed.err


def test_the_table_cannot_steer_a_terminal(capsys):
    print_results([list(parse_rows([BOOK + "\x1b[2J"], nbest=2))], "table")
    table = capsys.readouterr().out
    assert "  author            Müller, Anne\n" in table
    assert "reading 2" in table
    assert "\x1b" not in table


def test_a_pipe_is_answered_line_by_line_and_may_be_closed():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:
        process.stdin.write(f"{BOOK}\n".encode())
        assert json.loads(process.stdout.readline())["text"] == BOOK
        process.stdout.close()
        process.stdin.write(f"{SEQUEL}\n".encode())
        process.stdin.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_the_longest_text_and_line(tmp_path):
    texts = [json.dumps({"text": BOOK.ljust(length, "x")}) for length in (50_000, 50_001)]
    padded = [json.dumps({"text": BOOK}).ljust(length) for length in (1 << 20, (1 << 20) + 1)]
    rows = results(tmp_path, "\n".join(texts + padded), "rows.jsonl")
    assert [row.get("error") for row in rows] == [
        None,
        "the text is longer than 50,000 characters",
        None,
        "line 4: longer than 1,048,576 characters",
    ]
    assert len(rows[1]["text"]) == 200


@pytest.mark.parametrize(("others", "is_followed"), [(1999, True), (2000, False)])
def test_a_dash_looks_back_in_the_sources_seen_last(others, is_followed):
    between = [{"text": "Cats.", "source": number} for number in range(others)]
    first, *_, last = parse_rows([{"text": BOOK, "source": "a"}, *between, {"text": SEQUEL, "source": "a"}])
    assert (last["record"].get("author") == first["record"]["author"]) == is_followed
