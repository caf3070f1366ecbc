"""Every part of a file is in an entry or is reported, also in dialects that no reader was written for."""

import itertools
import random
from pathlib import Path

import pytest

from citedb.errors import InputError
from citedb.formats.detect import detect
from tests.formats.reading import only_entry, read_back

TEXTS = {
    "ris": "TY  - JOUR\nAU  - Doe, Jane\nTI  - {}\nPY  - 1990\nER  - \n\n",
    "bibtex": "@article{{k, author = {{Doe, Jane}},\n  title = {{{}}}, year = 1990}}\n\n",
    "medline": "PMID- 12\nDP  - 1990\nTI  - {}\nFAU - Doe, Jane\n\n",
    "endnote": "%0 Journal Article\n%A Doe, Jane\n%T {}\n%D 1990\n\n",
    "wos": "PT J\nAU Doe, Jane\nTI {}\nPY 1990\nER\n\n",
    "refworks": "RT Journal Article\nA1 Doe, Jane\nT1 {}\nYR 1990\n\n",
    "ovid": "<1>\nVN  - Ovid Technologies\nAU  - Doe, Jane\nTI  - {}\nYR  - 1990\n\n",
}
DOE = [{"family": "Doe", "given": "Jane"}]
REFERENCE = "Roe, R. (1991). On dogs and their ways. Mind, 3, 1-9."


def titles(entries):
    return [entry.record.get("title") for entry in entries]


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(TEXTS, 2)))
def test_formats_that_were_pasted_together_are_all_read(first, second):
    entries, problems = read_back(TEXTS[first].format("A") + TEXTS[second].format("B") + TEXTS[first].format("C"))
    assert (sorted(titles(entries)), problems) == (["A", "B", "C"], [])
    assert all(
        entry.record["author"] == DOE and entry.record["issued"] == {"date-parts": [[1990]]} for entry in entries
    )


def test_a_table_followed_by_tagged_records():
    entries, problems = read_back("title,author\n" + "Cats,J. Doe\n" * 300 + TEXTS["ris"].format("Dogs"))
    assert (titles(entries), problems) == (["Cats"] * 300 + ["Dogs"], [])


def test_a_table_whose_cells_quote_entries():
    entries, problems = read_back("title,author,notes\n" + 'Cats,J. Doe,"Cite as\n@book{k, title = {Dogs}}"\n' * 3)
    assert (titles(entries), problems) == (["Cats"] * 3, [])


def test_lines_keep_their_numbers_in_a_mixed_file():
    text = TEXTS["ris"].format("A") + TEXTS["bibtex"].format("B") + "@book{x, title = {C\n\n"
    assert [problem.line for problem in read_back(text)[1]] == [10]


def test_another_format_after_a_file_that_was_cut_short():
    entries, (problem,) = read_back("TY  - JOUR\nTI  - A\nPY  - 1990\n" + TEXTS["bibtex"].format("B") * 3)
    assert (titles(entries), "no ER line" in problem.cause) == (["A", "B", "B", "B"], True)


def test_a_note_may_quote_another_format():
    entry = only_entry("TY  - JOUR\nTI  - Cats\nN1  - Cite as\n@article{k, title = {Cats}}\nPY  - 1990\nER  - \n")
    assert entry.record["note"] == "Cite as @article{k, title = {Cats}}"


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("pasted", [REFERENCE, "title,author,year\nDogs,R. Roe,1991", "XA: Dogs\nXB: Roe"])
def test_text_outside_every_entry_is_reported_with_its_line(format, place, pasted):
    parts = [TEXTS[format].format("A"), TEXTS[format].format("B")]
    parts.insert(place, pasted + "\n\n")
    text = "".join(parts)
    entries, (problem,) = read_back(text, format)
    assert (titles(entries), entries[0].record["issued"]) == (["A", "B"], {"date-parts": [[1990]]})
    assert problem.line == text[: text.index(pasted)].count("\n") + 1
    assert pasted[:8] in problem.cause


@pytest.mark.parametrize("format", TEXTS)
def test_what_databases_print_around_records_is_no_problem(format):
    between = "Record #2 of 2\nProvider: Cat Press\nLink to the full text: https://a.example/1\n-----\n2.\n"
    text = "My search of March 2020, with all the cats\n\n" + between.join([TEXTS[format].format("A")] * 2)
    entries, problems = read_back(text)
    assert (titles(entries), problems) == (["A", "A"], [])
    assert entries[0].record == entries[1].record


@pytest.mark.parametrize("has_type", [True, False])
@pytest.mark.parametrize("ending", ["ER  - \n", "ER  - \n\n", "\n", ""])
def test_records_are_parted_whatever_the_order_of_their_tags(has_type, ending):
    rng = random.Random(3)
    for _ in range(30):
        fields = [
            "AU  - Doe, Jane\nAU  - Roe, R{}\n",
            "TI  - T{}\n",
            "PY  - 1990\n",
            "VL  - {}\n",
            "KW  - a\nKW  - b\n",
        ]
        fields += ["TY  - JOUR\n"] * has_type
        rng.shuffle(fields)
        entries, problems = read_back("".join("".join(fields).replace("{}", n) + ending for n in "123"))
        found = [(each.record["title"], each.record["volume"], len(each.record["author"])) for each in entries]
        assert (found, problems) == ([(f"T{n}", n, 2) for n in "123"], []), fields


def test_a_record_that_lacks_its_opening_and_the_closing_before_it():
    entries, _ = read_back("TY  - JOUR\nTI  - A\nPY  - 1990\nAU  - Doe, J\nTI  - B\nPY  - 1991\nAU  - Roe, R\nER  - \n")
    assert [(each.record["title"], each.record["author"][0]["family"]) for each in entries] == [
        ("A", "Doe"),
        ("B", "Roe"),
    ]


@pytest.mark.parametrize("again", ["TI  - Katzen", "PY  - 1990", "AB  - One\n\nTwo\n\nPY  - 1990"])
def test_a_translated_title_or_a_repeated_year_starts_no_record(again):
    assert only_entry(f"TY  - JOUR\nTI  - Cats\nPY  - 1990\nAU  - Doe, J\n{again}\nER  - \n").record["title"] == "Cats"


def test_two_titles_in_a_row_with_two_years_in_a_row_are_one_record():
    assert (
        only_entry("TY  - JOUR\nTI  - Cats\nTI  - Katzen\nPY  - 1990\nPY  - 1991\nER  - \n").record["title"] == "Cats"
    )


def test_files_joined_without_a_line_end():
    entries, problems = read_back("\ufeff".join(TEXTS["ris"].format(title).rstrip("\n") for title in "AB"))
    assert (titles(entries), entries[1].record["type"], problems) == (["A", "B"], "article-journal", [])
    entries, problems = read_back("\ufeff".join(f"FN Clarivate\nVR 1.0\n{TEXTS['wos'].format(t)}EF" for t in "AB"))
    assert (titles(entries), problems) == (["A", "B"], [])


def test_a_title_may_hold_tags():
    title = "The ER  - TY  - JOUR problem"
    assert only_entry(TEXTS["ris"].format(title)).record["title"] == " ".join(title.split())


@pytest.mark.parametrize(
    "second", ["\ufeffTitle,Year\nB,1991", '\ufeff"Year","Author","Title"\n1991,Doe,B', "Title;Year\nB;1991"]
)
def test_joined_tables_each_have_their_own_header(second):
    entries, problems = read_back(f"\ufeffTitle,Year\nA,1990\n{second}\n")
    assert [(each.record["title"], each.record["issued"]["date-parts"]) for each in entries] == [
        ("A", [[1990]]),
        ("B", [[1991]]),
    ]
    assert not problems


@pytest.mark.parametrize(
    ("text", "lack", "unread"),
    [
        ("TY  - JOUR\nXT  - On cats\nAU  - Doe, J\nXY  - 1990\nER  - \n", "no title", "XT, XY"),
        ("TY  - JOUR\nTI  - On cats\nXA  - Doe, J\nER  - \n", "nothing but a title", "XA"),
        ("@book{k, titel = {On cats}, author = {Doe, J}}\n", "no title", "titel"),
        ("doi,heading\n10.1000/a,On cats\n", "no title", "heading"),
        ("title,by whom,when\nOn cats,Doe,1990\n", "nothing but a title", "by whom, when"),
    ],
)
def test_records_that_come_out_sparse_name_the_fields_left_unread(text, lack, unread):
    entries, (problem,) = read_back(text, "csv" if text[0].islower() else None)
    assert (len(entries), problem.cause) == (1, f"1 of 1 records have {lack}; these fields were not read: {unread}")


@pytest.mark.parametrize("text", ["doi\n10.1000/a\n", "title\nOn cats\n"])
def test_a_list_of_dois_or_titles_is_what_it_is(text):
    assert only_entry(text, "csv").record


@pytest.mark.parametrize(
    ("record", "named"),
    [
        ("XT On cats\nXA Doe, J\nXY 1990\n\n", "XT, XA, XY"),
        ("Title: On cats\n\nAuthor: Doe, J\n\nYear: 1990\n\n", "Title, Author, Year"),
        ("{Heading}: On cats\n{Author}: Doe, J\n{Year}: 1990\n{Pages}: 1\n\n", "Heading, Author, Year, Pages"),
    ],
)
def test_an_unknown_tagged_format_is_named(record, named):
    with pytest.raises(InputError, match=f"tagged format that citedb does not read: its tags are {named};"):
        read_back(record * 3)


@pytest.mark.parametrize(
    "text", ["Ann: Hello.\nBob: Hello.\nCy: Well.\n" * 9, "WHO (1990). Cats.\nFAO (1991). Dogs.\nOECD. Mice.\n" * 2]
)
def test_dialogue_and_lists_of_bodies_are_not_tags(text):
    Path("file").write_text(text)
    assert detect(Path("file")) is None


def test_pubmeds_abstracts_as_text_are_not_taken_for_one_paper():
    record = "{}. Mind. 1990;1:1-9.\n\nOn cats.\n\nDoe J(1).\n\nCats purr.\n\nDOI: 10.1000/a\nPMID: 12\n\n\n"
    with pytest.raises(InputError, match="its tags are DOI, PMID; export it as RIS or MEDLINE"):
        read_back(record.format(1) + record.format(2))


def test_the_original_has_every_field_in_order():
    entry = only_entry("TY  - JOUR\nXX  - one\ntwo\nDO  - 10.1000/a\nTI  - Cats\nM3  - \nER  - \n")
    assert entry.original == (
        "ris",
        [("TY", "JOUR"), ("XX", "one\ntwo"), ("DO", "10.1000/a"), ("TI", "Cats"), ("M3", "")],
    )
    assert only_entry("Year,Title,Mine,DOI\n1990,Cats,x,\n", "csv").original.fields == [
        ("Year", "1990"),
        ("Title", "Cats"),
        ("Mine", "x"),
        ("DOI", ""),
    ]


def test_fields_after_a_brace_too_many():
    (entry,), (problem,) = read_back("@book{k, title = {Cats}},\n  author = {Doe, J},\n  year = 1990}\n")
    assert (entry.record["title"], problem.line) == ("Cats", 2)
