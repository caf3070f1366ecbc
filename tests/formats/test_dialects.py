from pathlib import Path

import pytest

from citedb.errors import InputError
from citedb.formats.bibtex_names import bibtex_names
from citedb.formats.cited import packed_references, wos_reference
from citedb.formats.csl import well_formed
from citedb.formats.dates import date_parts
from citedb.formats.funders import funders_of
from citedb.formats.latex import to_text
from tests.formats.reading import only_entry, read_back

DOE = {"family": "Doe", "given": "J."}


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"M{\"u}ller, Erd\H{o}s, \v Simon, Mart\'{\i}n, H{\aa}kan, \L{}ukasz",
            "Müller, Erdős, Šimon, Martín, Håkan, Łukasz",
        ),
        (r"{DNA} \& \emph{RNA}: 5\% --- {\em more}", "DNA & RNA: 5% — more"),
        (r"$\alpha$-decay of CO$_2$ in \LaTeX", "α-decay of CO2 in LaTeX"),
        ("From $5 to $10", "From $5 to $10"),
        (r"\href{http://a.example}{Cats} \url{http://a.example/~b_c}", "Cats http://a.example/~b_c"),
    ],
)
def test_latex(latex, text):
    assert to_text(latex) == text


@pytest.mark.parametrize(
    ("latex", "names"),
    [
        ("J. Doe and Doe, J. and Doe J. and others", [DOE] * 3),
        ("Ludwig van Beethoven", [{"family": "van Beethoven", "given": "Ludwig"}]),
        ("Doe, Jr., J.", [{**DOE, "suffix": "Jr."}]),
        ("{Cats and Dogs, Inc} and J. Doe", [{"literal": "Cats and Dogs, Inc"}, DOE]),
        ("family=Doe, given=J.", [DOE]),
        ("J. Doe, J. Doe, J. Doe", [DOE] * 3),
    ],
)
def test_bibtex_names(latex, names):
    assert bibtex_names(latex) == names


def test_crossref_parentheses_and_comments():
    entries, problems = read_back(
        "% @book{old, title = {Old}}\n@comment{x}\n@inproceedings(a, title = {Cats}, crossref = {P}, month = jun)\n"
        "@proceedings{p, title = {Pets}, year = 2001, doi = {10.1000/p}}"
    )
    assert (len(entries), problems) == (2, [])
    assert entries[0].record == {
        "type": "paper-conference",
        "title": "Cats",
        "container-title": "Pets",
        "issued": {"date-parts": [[2001, 6]]},
    }


def test_macros_cannot_grow_without_end():
    bomb = '@string{m0 = "ha"}\n' + "".join(f"@string{{m{n + 1} = m{n} # m{n} # m{n}}}\n" for n in range(40))
    entries, problems = read_back(bomb + "@misc{a, title = m40}", "bibtex")
    assert problems
    assert len(entries[0].record["title"]) <= 10_000


def test_biblatex_bbl():
    item = (
        "\\entry{a}{article}{}\n\\name{author}{1}{}{%\n{{hash=1}{%\nfamily={Doe},\nfamilyi={D\\bibinitperiod},\n"
        "given={J.}}}%\n}\n\\list{publisher}{1}{%\n{Paw}%\n}\n\\field{title}{On {C}ats}\n"
        "\\field{pages}{1\\bibrangedash 9}\n\\verb{doi}\n\\verb 10.1000/a_b\n\\endverb\n\\endentry\n"
    )
    expected = {"author": [DOE], "title": "On Cats", "page": "1-9", "DOI": "10.1000/a_b", "publisher": "Paw"}
    assert only_entry(item * 2).record == {"type": "article-journal", **expected}


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Doe J., 1999, J CAT, V1, pE12, DOI [10.1000/a, DOI 10.1000/b]", {"page": "E12", "DOI": "10.1000/a"}),
        ("Doe J., 1999, PHYS REV, VB12, DOI DOI 10.1000/a", {"volume": "B12", "DOI": "10.1000/a", "author": [DOE]}),
        ("[Anonymous], 1999, CAT BOOK", {"title": "CAT BOOK", "author": None}),
        ("1999, VISION RES, P3", {"container-title": "VISION RES", "issued": {"date-parts": [[1999]]}}),
        ("CHU ATW, 1979, J CAT, V1", {"author": [{"family": "CHU", "given": "ATW"}]}),
        ("DOE J, IN PRESS J CAT", {"status": "in press", "container-title": "J CAT", "title": None}),
        ("DOE J, 1972, THESIS U OSLO", {"type": "thesis", "publisher": "U OSLO", "title": None}),
        ("DOE J, 1972, COMMUNICATION THEORY", {"title": "COMMUNICATION THEORY"}),
        ("Doe J., CAT RES IN PRESS", {"status": "in press", "container-title": "CAT RES", "title": None}),
        ("Doe J., 2020, ARXIV200301234", {"custom": {"et-al": True, "arxiv": "2003.01234"}, "title": None}),
        ("Doe J., 2010, U.S. patent, Patent No. [7,100,200 B2, 7100200]", {"number": "7,100,200 B2", "title": None}),
        ("Doe J., 2010, Cat flap, Patent No. US 7100200", {"type": "patent", "title": "Cat flap"}),
        ("[杜杰 Doe Jie], 2020, [猫学报, Cat Journal], V4", {"author": [DOE], "container-title": "Cat Journal"}),
        ("*WHO, CAT REP", {"author": [{"literal": "WHO"}], "title": "CAT REP"}),
    ],
)
def test_web_of_science_references(text, fields):
    record = well_formed(wos_reference(text).record)
    assert {field: record.get(field) for field in fields} == fields


@pytest.mark.parametrize(
    "references",
    [
        [
            "Doe, J., Roe, R., Cats; a review (1999) Mind, 1, pp. 2-3",
            "(2001) Dogs, , Oslo",
            "de Vries, A., Mice: a guide",
        ],
        [
            "Doe J.; Roe R.K., Cats; A review, Mind, 1, (1999)",
            "Dogs, (2001)",
            "Li Y., Mice, pp. 1-2",
            "Wu X., A, (2002)",
        ],
        ["Doe J., Roe R.K., Cats, Mind, 1, pp. 2-3, (1999)", "Dogs, (2001)"],
        ["Doe, J., (1999) Cats, , Roe, R., Ed.; Poe, A., Eds.; Mouse Press: Oslo, Norway", "Li, Y., Mice (2002) Mind"],
    ],
)
def test_scopus_references(references):
    assert [entry.text for entry in packed_references("; ".join(references))] == references


def test_scopus_leaves_out_line_ends_after_what_it_could_not_parse():
    references = [
        "J. Doe, Cats; a review, 1999",
        "Roe, R., (2001) Mind, 1, p. 2",
        "Poe, A.; Li, Y., (2002) Mice",
        "(2003) Dogs",
    ]
    listed = "{}; {};\n{};\n{}".format(*references)
    entry = only_entry(
        f"TY  - JOUR\nTI  - Pets\nPY  - 2004\nN1  - References: {listed}UR  - https://example.org/pets\nER  - \n"
    )
    assert [reference.text for reference in entry.references] == references
    assert entry.record["URL"] == "https://example.org/pets"


@pytest.mark.parametrize("text", ["Cat Fund [A1, B2]", "Cat Fund, CF, (A1, B2)", "Cat Fund, CF: A1, B2"])
def test_funders(text):
    assert [(funder["name"], funder["award"]) for funder in funders_of(text)] == [("Cat Fund", ["A1", "B2"])]


def test_addresses_go_to_the_authors_that_they_name():
    record = only_entry("PT J\nAF Doe, J.\n   Roe, R.\nTI Cats\nC1 [Roe, R.] Univ Oslo, Norway.\nER\n").record
    assert [author.get("affiliation") for author in record["author"]] == [None, [{"name": "Univ Oslo, Norway"}]]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("2001/03/09/", (2001, 3, 9)),
        ("20010309", (2001, 3, 9)),
        ("2001 Mar-Apr", (2001, 3)),
        ("2001-2002", (2001,)),
        ("01/02/2001", (2001,)),
        ("31.01.2001", (2001, 1, 31)),
        ("2,001", (2001,)),
        ("２００１", (2001,)),
        ("n.d.", ()),
    ],
)
def test_dates(text, parts):
    assert date_parts(text) == parts


@pytest.mark.parametrize(
    "table",
    [
        "title,author,year\nCats,J. Doe,2001\n",
        "My reading list;;\n;;\nYear;TITLE;Authors\n;;\n2001.0;Cats;Doe, J.\n",
        'sep=;\n Title ;Author;Publication Year\nCats;"Doe J.";2001',
        "Document Title\tAuthors\tDate\nCats\tJ. Doe\t2001\nDocument Title\tAuthors\tDate\n",
    ],
)
def test_tables_as_people_save_them(table):
    assert only_entry(table).record == {"title": "Cats", "author": [DOE], "issued": {"date-parts": [[2001]]}}


@pytest.mark.parametrize("table", ["reference\n{}\n", 'n,Citation\n1,"{}"\n', "{}\n", '"{}"\n'])
def test_a_table_of_strings_is_a_reference_list(table):
    text = "Doe, J., On cats; a review. Mind, 1990"
    entry = only_entry(table.format(text), "csv")
    assert (entry.text, entry.record, entry.source) == (text, None, "")


def test_a_table_of_something_else_is_refused():
    with pytest.raises(InputError, match="no header"):
        read_back("x,y\n1,2\n", "csv")


def test_crossref_reply():
    entry = only_entry(
        '{"message": {"items": [{"type": "journal-article", "title": ["<i>Cats</i>"], "volume": 3, "x": [1],'
        ' "issued": {"date-parts": [[null]]}, "author": [{"name": "WHO"}], "reference": [{"unstructured": "Dogs"}]}]}}'
    )
    assert entry.record == {
        "type": "article-journal",
        "title": "Cats",
        "volume": "3",
        "x": [1],
        "author": [{"literal": "WHO"}],
    }
    assert entry.references[0].text == "Dogs"


def test_json_rows_keep_their_text_and_ids():
    entries, problems = read_back(
        '{"id": 0, "text": " a  b", "source": 1}\n{"id": 1, "text": 5}\n{"text": "\\ud800"}\n'
    )
    assert [(e.external_id, e.text, e.source) for e in entries] == [("0", " a  b", "1"), (None, "\ufffd", None)]
    assert [problem.line for problem in problems] == [2]


def test_xml_expands_no_entity():
    secret = Path("secret.txt")
    secret.write_text("hidden")
    entry = only_entry(
        f'<!DOCTYPE xml [<!ENTITY a SYSTEM "{secret.resolve().as_uri()}"><!ENTITY b "&a;&a;">]>\n<xml><records>'
        "<!-- <record><title>Old</title></record> --><record><title>&a; &b; R&D &eacute;</title></record>"
        "</records></xml>"
    )
    assert entry.record["title"] == "&a; &b; R&D é"


def test_oai_deletions_and_errors():
    deleted = '<record><header status="deleted"><identifier>a</identifier></header></record>'
    assert read_back(f"<OAI-PMH><ListRecords>{deleted}</ListRecords></OAI-PMH>") == ([], [])
    assert read_back('<OAI-PMH><error code="noRecordsMatch"/></OAI-PMH>') == ([], [])
    with pytest.raises(InputError, match="badVerb"):
        read_back('<OAI-PMH><error code="badVerb"/></OAI-PMH>')


def test_references_under_an_empty_header_are_a_list():
    entry = only_entry("<TEI><teiHeader/><text><listBibl><bibl>Doe. Cats. 1990.</bibl></listBibl></text></TEI>")
    assert (entry.text, entry.source) == ("Doe. Cats. 1990.", "1")


def test_a_crossref_reference_whose_title_is_only_in_its_text_is_left_to_the_parser():
    cited = '{"author": "Doe", "journal-title": "Mind", "DOI": "10.1000/a", "unstructured": "Doe. On cats. Mind."}'
    (reference,) = only_entry(f'{{"title": "Dogs", "DOI": "10.1000/b", "reference": [{cited}]}}').references
    assert (reference.text, reference.record) == ("Doe. On cats. Mind. doi:10.1000/a", None)
