"""An export to the format that a record came in gives its fields back."""

import csv
import io

import pytest

from citedb.formats.csl import well_formed
from citedb.formats.writers import Paper
from tests.formats.reading import only_entry, read_back
from tests.formats.test_writers import written

RIS = """TY  - JOUR
T1  - Sleep in cats
A1  - Doe, Ann
JF  - Journal of Pets
JO  - J Pets
Y1  - 2001/03//
SP  - 1
EP  - 9
KW  - naps
N1  - Include
AN  - 77
M3  - Article
C3  - Anything
ZZ  - Two
lines
ID  - 5
ER  - \n
"""
BIBTEX = """@article{Doe:01,
  groups = {Pets},
  title = {Sleep in \\emph{cats}},
  author = {Ann Doe},
  journaltitle = {Journal of Pets},
  date = {2001-03},
  file = {:mine.pdf:PDF},
}

"""
SCOPUS = "TY  - JOUR\nTI  - Cats\nPY  - 2001\nN1  - References: Roe, R., (1990) Dogs, p. 1\nDB  - Scopus\nER  - \n"
AT_MIT = {"family": "Doe", "given": "Ann", "affiliation": ["MIT"]}
TABLE = "Decision,Title,Authors,Year,id,Remark\n-1,Sleep in cats,Doe A.,2001,x7,\n1,Dogs,Roe R.,1990,x8,=Odd\n"


def exported(text, changes=None, others=()):
    entry = only_entry(text)
    originals = [entry.original, *(only_entry(other).original for other in others)]
    return written(entry.original.format, [Paper(well_formed(entry.record | (changes or {})), originals, 1)])


@pytest.mark.parametrize("text", [RIS, BIBTEX])
def test_an_entry_comes_back_as_it_came(text):
    assert exported(text) == text


@pytest.mark.parametrize(
    ("text", "changes", "old", "new"),
    [
        (RIS, {"title": "Sleep in Cats"}, "T1  - Sleep in cats", "TI  - Sleep in Cats"),
        (RIS, {"author": ["Roe, R", "Poe, E"]}, "A1  - Doe, Ann", "AU  - Roe, R\nAU  - Poe, E"),
        (RIS, {"container-title": "Mind"}, "JF  - Journal of Pets", "T2  - Mind"),
        (RIS, {"issued": [2002]}, "Y1  - 2001/03//", "PY  - 2002"),
        (RIS, {"page": "4"}, "SP  - 1\nEP  - 9", "SP  - 4"),
        (RIS, {"page": None}, "SP  - 1\nEP  - 9\n", ""),
        (RIS, {"type": "article-magazine"}, "JOUR", "MGZN"),
        (RIS, {"DOI": "10.1000/a"}, "ER  -", "DO  - 10.1000/a\nER  -"),
        (RIS, {"PMID": "123"}, "ER  -", "AN  - PMID:123\nER  -"),
        (RIS, {"index-keywords": ["Naps", "Article"]}, "ER  -", "KW  - Article\nER  -"),
        (BIBTEX, {"issued": [2002]}, "date = {2001-03}", "year = {2002}"),
        (BIBTEX, {"container-title": "Mind"}, "journaltitle = {Journal of Pets}", "journal = {Mind}"),
        (BIBTEX, {"volume": "3"}, "PDF},\n", "PDF},\n  volume = {3},\n"),
        (BIBTEX, {"author": [AT_MIT]}, "PDF},\n", "PDF},\n  affiliation = {MIT},\n"),
    ],
)  # fmt: skip
def test_the_papers_value_wins_in_that_field_alone(text, changes, old, new):
    assert exported(text, changes) == text.replace(old, new)


def test_a_note_keeps_its_references_when_another_is_added():
    entry = only_entry(exported(SCOPUS, {"note": "Include"}))
    assert "Include" in entry.record["note"]
    assert len(entry.references) == 1


def test_other_originals_add_their_own_fields_but_no_second_title_or_byline():
    other = "TY  - JOUR\nTI  - SLEEP IN CATS\nAU  - DOE, A\nC8  - Mine\nZZ  - Other\nER  - \n"
    assert exported(RIS, others=[other]) == RIS.replace("ER  -", "C8  - Mine\nER  -")


def test_the_venue_follows_a_new_type():
    expected = BIBTEX.replace("@article", "@inproceedings").replace("journaltitle", "booktitle")
    assert exported(BIBTEX, {"type": "paper-conference"}) == expected


def test_the_key_of_a_duplicate_can_still_be_cited():
    text = exported(BIBTEX, others=["@article{naps, title={Sleep in cats}, year=2001, owner={me}}"])
    assert text == BIBTEX.replace("PDF},\n", "PDF},\n  owner = {me},\n  ids = {naps},\n")


def test_names_that_bibtex_would_refuse_are_written_anew():
    text = exported("@book{a, title={Cats}, editor={Doe A., Roe R., Poe E., Low L.}}")
    assert "editor = {Doe, A. and Roe, R. and Poe, E. and Low, L.}" in text


def test_keys_stay_unique_and_links_between_entries_go():
    text = "@inproceedings{a b, title={Cats}, crossref={AB}}\n@proceedings{AB, title={Pets}, year=2001}"
    papers = [Paper(entry.record, [entry.original], 1) for entry in read_back(text)[0]]
    text = written("bibtex", papers)
    assert "crossref" not in text
    entries = read_back(text)[0]
    assert [entry.external_id for entry in entries] == ["ab", "AB-2"]
    assert [entry.record for entry in entries] == [paper.record for paper in papers]


def test_a_tables_columns_follow_citedbs_own_and_survive_another_round():
    def papers(text):
        return [
            Paper(entry.record, [entry.original], place) for place, entry in enumerate(read_back(text, "csv")[0], 1)
        ]

    first, second = papers(TABLE)
    text = written("csv", [first._replace(record=first.record | {"title": "Naps"}), second])
    assert [row[-6:] for row in csv.reader(io.StringIO(text))] == [
        ["Decision", "Title", "Authors", "Year", "id (imported)", "Remark"],
        ["-1", "Naps", "Doe A.", "2001", "x7", ""],
        ["1", "Dogs", "Roe R.", "1990", "x8", "'=Odd"],
    ]
    assert written("csv", papers(text)) == text
