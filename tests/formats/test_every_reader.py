import random
from pathlib import Path

import orjson
import pytest

from benchmarks.format_samples import SAMPLES
from citedb.errors import InputError
from citedb.formats import window
from citedb.formats.csl import well_formed
from citedb.formats.detect import detect
from tests.formats.reading import read_back

every_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
PAPER = {
    "title": "Café cats, part 2",
    "author": [{"family": "Müller", "given": "Anna"}, {"family": "Doe", "given": "John"}],
    "container-title": "Cat Studies",
    "issued": {"date-parts": [[2001]]},
    "volume": "12",
    "page": "34-56",
    "DOI": "10.1000/cat.2",
}


@every_sample
def test_content_tells_the_format_and_gives_the_paper(sample):
    entries, problems = read_back(sample.text(3))
    assert (detect(Path("file")), len(entries), problems) == (sample.format, 3, [])
    if sample.format == "bbl":
        assert entries[1].text == "Anna Müller and John Doe. 2001. Café cats, part 2. Cat Studies, 12:34–56."
    else:
        assert {field: entries[1].record.get(field) for field in PAPER} == PAPER
    assert len(entries[1].references) == ("1990" in sample.entry)


@every_sample
def test_the_way_a_file_is_saved_changes_nothing(sample):
    text = sample.text(3)
    saved = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")]
    saved += [text.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n")] + ["\n\n" + text, text.rstrip()]
    for content in saved:
        assert read_back(content) == read_back(text)


@every_sample
def test_entries_may_straddle_what_is_read_at_once(sample, monkeypatch):
    whole = read_back(sample.text(12))
    monkeypatch.setattr(window, "_STEP", 7)
    assert read_back(sample.text(12)) == whole


@every_sample
def test_damage_gives_problems_or_sound_records_and_never_a_crash(sample):
    rng = random.Random(7)
    insertions = [*'{}[]<>"\\,;\n\t@%&#$=\x00\x1b²', "\\ud800", "null", "9" * 30, "&#0;", "ER  - \n", ""]
    for _ in range(120):
        text = sample.text(2)
        for _ in range(rng.randint(1, 5)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(insertions) + text[place + rng.choice((0, 0, 1, 9, 200)) :]
        try:
            entries, _ = read_back(text, sample.format)
        except InputError:
            continue
        for entry in [each for citing in entries for each in (citing, *citing.references)]:
            assert entry.text or entry.record
            assert b"\\u0000" not in orjson.dumps([entry.text, entry.record, entry.external_id, entry.source])
            assert entry.record is None or well_formed(entry.record) == entry.record


@pytest.mark.parametrize(
    ("name", "sound", "broken"),
    [
        ("bibtex", "part 2}", "part 2"),
        ("csl-json", 'part 2"', "part 2"),
        ("jsonl", 'part 2"', "part 2"),
        ("scopus-csv", 'part 2"', "part 2"),
        ("wos-tabs", "part 2", "part\t2\t"),
        ("pubmed-xml", "part 2", "part <i>2"),
        ("endnote-xml", "part 2", "part <i>2"),
        ("jats", "part 2", "part <i>2"),
        ("grobid-tei", "part 2", "part <i>2"),
        ("oai-pmh", "part 2", "part <i>2"),
    ],
)
def test_a_broken_entry_is_reported_by_line_and_the_rest_is_read(name, sound, broken):
    text = SAMPLES[name].text(3)
    entries, (problem,) = read_back(text.replace(sound, broken))
    assert [entry.record["title"][-1] for entry in entries] == ["1", "3"]
    assert 0 <= text[: text.index(sound)].count("\n") + 1 - problem.line <= 2


@pytest.mark.parametrize("name", ["bibtex", "ris", "wos", "csl-json", "jsonl", "scopus-csv", "pubmed-xml", "oai-pmh"])
def test_a_file_cut_short_is_reported(name):
    entries, problems = read_back(SAMPLES[name].text(3)[:-200])
    assert (len(problems), len(entries) >= 2) == (1, True)


@pytest.mark.parametrize(
    ("name", "plain", "typed"), [("ris", "DO  - ", "DO  – "), ("medline", "AB  - ", "AB\xa0 -\xa0")]
)
def test_tags_that_a_word_processor_has_touched(name, plain, typed):
    assert read_back(SAMPLES[name].text(2).replace(plain, typed)) == read_back(SAMPLES[name].text(2))


def test_an_overlong_entry_is_passed_over(monkeypatch):
    monkeypatch.setattr(window, "LARGEST_ENTRY", 2000)
    monkeypatch.setattr(window, "_STEP", 100)
    entries, (problem,) = read_back(SAMPLES["ris"].text(3).replace("part 2", "x" * 9000))
    assert (len(entries), problem.line) == (2, 14)


@pytest.mark.parametrize(
    "text",
    [
        "%PDF-1.4\n@article{a, title = {x}}",
        "<!DOCTYPE html><html><body><article>Cats</article></body></html>",
        "[1] J. Doe. On cats. Mind, 12(3):1-9, 1990.\n[2] R. Roe. On dogs. 1991.\n",
        "Title\nOn cats\n\nAuthor\nJ. Doe\n\nReferences\n",
        "On citing.\n" + "Some prose. " * 400 + "\n@article{a, title = {x}}\n",
        "",
    ],
)
def test_other_files_are_left_to_extraction(text):
    Path("file.txt").write_text(text)
    assert detect(Path("file.txt")) is None


def test_a_file_that_is_not_what_its_name_says_is_refused():
    with pytest.raises(InputError, match="no entry in the format ris"):
        read_back("Please sign in to download this file.", name="saved.ris")
