import json
import subprocess
import sys
import zipfile

from tests.extract.printed import TITLE, write_homework, write_paper


def citedb(*arguments):
    command = [sys.executable, "-c", "from citedb.pipeline.cli import main; main()", "extract", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_each_file_gets_a_row_in_order_whatever_goes_wrong(tmp_path):
    write_paper(tmp_path / "paper.pdf")
    (tmp_path / "broken.pdf").write_text("not a PDF")
    (tmp_path / "list.txt").write_text(
        "Weber, L. (2015). Tracking small objects at sea. Ocean Science, 11(6), 901-910.\n"
        "———. (2017). Rafts in winter storms. Oecologia, 160(2), 201-215.\n"
    )
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.write(write_homework(tmp_path / "homework.pdf"), "homework.pdf")
        archive.writestr("cut.gz", b"\x1f\x8b")
    output = citedb(
        "paper.pdf", "broken.pdf", "missing.pdf", "more.zip", "list.txt", "--format", "jsonl", "--workers", "2"
    )
    rows = [json.loads(line) for line in output.splitlines()]
    assert [(row["file"], row["status"], row["is_paper"]) for row in rows] == [
        ("paper.pdf", "paper", True),
        ("broken.pdf", "failed", False),
        ("missing.pdf", "failed", False),
        ("more.zip/homework.pdf", "not_paper", False),
        ("more.zip/cut.gz/cut", "failed", False),
        ("list.txt", "list", False),
    ]
    assert all(row["reason"] for row in rows[1:5])
    assert rows[0]["references"][3]["record"]["title"] == "Larval transport in coastal water"
    assert rows[0]["references"][3]["contexts"] == [{"page": 1, "text": "They sink in time [3-5]."}]
    assert rows[5]["references"][1]["record"]["author"] == [{"family": "Weber", "given": "L."}]


def test_the_table_of_a_folder_with_the_filter_overruled(tmp_path):
    write_paper(tmp_path / "a.pdf")
    write_homework(tmp_path / "b.pdf")
    _, _, paper, homework = citedb(".", "--force-paper").splitlines()
    assert all(cell in paper for cell in (TITLE, "Larsen, Rivera, Chen", "2021"))
    assert homework.split()[:2] == ["b.pdf", "paper"]


def test_a_bibliography_file_is_sent_to_ingest(tmp_path):
    (tmp_path / "saved.txt").write_text("PT J\nAU Doe, J\nTI On cats\nCR ROE R, 1990, J DOG RES, V3, P1\nER\n")
    command = [sys.executable, "-c", "from citedb.pipeline.cli import main; main()", "extract", "--format=jsonl"]
    row = json.loads(subprocess.run([*command, "saved.txt"], check=False, capture_output=True).stdout)
    assert (row["status"], "`citedb ingest` reads it" in row["reason"]) == ("failed", True)
