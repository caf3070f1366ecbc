"""What each database means by its tags and columns."""

from pathlib import Path

import pytest

from citedb.formats.detect import detect
from citedb.formats.source_lines import source_fields
from tests.formats.reading import only_entry, read_back

DOE, ROE = {"family": "Doe", "given": "Jane"}, {"family": "Roe", "given": "Rick"}
ORCID = "0000-0002-1825-0097"
AT_OSLO = {"affiliation": [{"name": "Univ Oslo, Norway"}]}


def ris(kind, *fields):
    return "".join(f"{field[:2]}  - {field[3:]}\n" for field in (f"TY {kind}", "TI Cats", "PY 1990", *fields, "ER "))


def table(cells):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in (cells, cells.values()))


CASES = {
    "zotero proceedings": (
        ris("CONF", "C3 Proc. of Pets", "T2 Pets 90"),
        {"container-title": "Proc. of Pets", "event-title": "Pets 90"},
    ),
    "zotero book": (
        ris("BOOK", "A2 Doe, Jane", "A3 Roe, Rick", "T2 Pet Series"),
        {"editor": [ROE], "collection-editor": [DOE], "collection-title": "Pet Series"},
    ),
    "edited book": (ris("BOOK", "A2 Doe, Jane"), {"editor": [DOE]}),
    "web of science ris": (
        ris("CPAPER", "T2 Pets", "C3 Univ Oslo", "AN WOS:000000000000012", "N1 Times Cited in Web of Science:  7"),
        {"container-title": "Pets", "other-ids": ["wos:000000000000012"], "times-cited": 7},
    ),
    "cochrane": (
        ris(
            "JOUR",
            "AN CN-00000012",
            "C3 PUBMED 123,EMBASE 600000012,CTgov NCT00000012",
            "M3 Journal article",
            "KW *Cats",
            "UR https://www.cochranelibrary.com/central/doi/10.1002/central/CN-00000012/full",
        ),
        {
            "DOI": None,
            "PMID": "123",
            "other-ids": ["cochrane:CN-00000012", "embase:L600000012", "trial:NCT00000012"],
            "publication-types": ["Journal article"],
            "index-keywords": ["Cats"],
        },
    ),
    "cochrane's own doi": (ris("JOUR", "DO 10.1002/central/CN-00000012"), {"DOI": None}),
    "ovid medline": (
        ris(
            "JOUR",
            "DB Ovid MEDLINE(R) <1990>",
            "ID 123",
            "T2 Katzen",
            "JF Mind",
            "T3 Comment in: Mind",
            "A1 Doe, Jane",
            "A2 Cat Group",
            "M2 Doe, Jane. Univ Oslo, Norway. jane@example.org.",
            f"AI Doe, Jane; ORCID: https://orcid.org/{ORCID}",
            "PT Journal Article, Clinical Trial, Review",
        ),
        {
            "container-title": "Mind",
            "original-title": "Katzen",
            "collection-title": None,
            "PMID": "123",
            "author": [DOE | AT_OSLO | {"ORCID": ORCID}, {"literal": "Cat Group"}],
            "publication-types": ["Journal Article", "Clinical Trial", "Review"],
        },
    ),
    "embase": (
        ris(
            "JOUR",
            "U2 L600000012",
            "C5 123",
            "A1 Doe, Jane",
            "A1 Roe, Rick",
            "M1 (Roe R., r@example.org) Univ Oslo, Norway",
        ),
        {"author": [DOE, ROE | AT_OSLO], "PMID": "123", "other-ids": ["embase:L600000012"]},
    ),
    "eric": (
        "OWN - ERIC\nTI  - Cats\nAU  - Doe, Jane, Ed.\nAU  - And Others\nOT  - Pets\nOID - ED123456\nDP  - 1990\n"
        "AID - http://dx.doi.org/10.1000/a\nPT  - Reports - Research\n",
        {"type": "report", "author": [DOE], "DOI": "10.1000/a", "index-keywords": ["Pets"], "custom": {"et-al": True}},
    ),
    "medline": (
        "PMID- 1\nTI  - Cats.\nMH  - Diabetes Mellitus, Type\n      2/*diet\nOT  - pets\n"
        "SI  - ClinicalTrials.gov/NCT00000012\n",
        {
            "index-keywords": ["Diabetes Mellitus, Type 2/diet"],
            "author-keywords": ["pets"],
            "other-ids": ["trial:NCT00000012"],
        },
    ),
    "ovid's own": (
        "<1. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 600000012\nTI  - Cats.\nAU  - Doe J.\nAU  - Roe R.\n"
        "SO  - Mind. 12(3) (pp 1-9), 1990. Date of Publication: 1990.\nIN  - (Roe) Univ Oslo, Norway\n",
        {
            "title": "Cats",
            "container-title": "Mind",
            "page": "1-9",
            "author": [{"family": "Doe", "given": "J."}, {"family": "Roe", "given": "R."} | AT_OSLO],
            "other-ids": ["embase:L600000012"],
        },
    ),
    "cochrane's text": (
        "Record #1 of 1\nID: CN-00000012\nAU: Doe, Jane\nTI: Cats\nSO: Mind\nYR: 1990\nNO: 3\nXR: PUBMED 123\n",
        {"author": [DOE], "container-title": "Mind", "issue": "3", "PMID": "123"},
    ),
    "refworks": (
        "RT Book, Section\nA1 Doe, Jane\nT1 Cats\nAB Of cats.\nUS troops had them.\nT2 Pets\nSP 1\nOP 9\n",
        {"type": "chapter", "abstract": "Of cats. US troops had them.", "container-title": "Pets", "page": "1-9"},
    ),
    "cnki": (
        "RT Journal Article\nSR 1\nA1 王一;李二\nT1 猫\nJF 动物\nYR 1990\nvo 3\nOP 1-9\nK1 猫;狗\nLA 中文;\nDS CNKI\n",
        {"author": [{"family": "王一"}, {"family": "李二"}], "volume": "3", "page": "1-9", "keyword": "猫, 狗"},
    ),
    "cochrane's text of a review": (
        "Record #1 of 1\nID: CD000012\nAU: Doe, Jane\nTI: Cats\nSO: Mind\nVL: 2\nNO: 3\nDOI: 10.1000/a\n",
        {"volume": "2", "issue": "3", "DOI": "10.1000/a"},
    ),
    "entities": (
        ris("JOUR", "AU Mu&#xF1;oz, Jo", "JO R&amp;D &ndash; this&notes &cat;"),
        {"author": [{"family": "Muñoz", "given": "Jo"}], "container-title": "R&D – this&notes &cat;"},
    ),
    "two dois": (ris("JOUR", "DO 10.1000/a\n10.1000/b"), {"DOI": "10.1000/a"}),
    "ebsco without pages": (ris("JOUR", "SP N.PAG", "EP N.PAG"), {"page": None}),
    "virtual health library": (ris("JOUR", "ID mdl-123"), {"PMID": "123"}),
    "all databases, medline": ("PT J\nTI Cats\nPS 1-9\nUT MEDLINE:123\nER\n", {"page": "1-9", "PMID": "123"}),
    "all databases, chinese": ("PT J\nAU Doe Jane\n   Roe Rick\nTI Cats\nUT CSCD:1\nER\n", {"author": [DOE, ROE]}),
    "web of science book": ("PT B\nBA Doe, J\nBF Doe, Jane\nTI Cats\nER\n", {"author": [DOE]}),
    "embase's source": (
        table({"Title": "Cats", "Source": "Mind (1990) 12:3 (1-9). Date of Publication: 1 Mar 1990"}),
        {"container-title": "Mind", "volume": "12", "issue": "3", "page": "1-9", "issued": {"date-parts": [[1990]]}},
    ),
    "lilacs's source": (table({"Title": "Cats", "Source": "Rev. gatos;12(3): 1-9, 1990."}), {"page": "1-9"}),
    "a source that is a name": (
        table({"Title": "Cats", "Source": "Proc. 12th Meeting on Pets, 1990"}),
        {"container-title": "Proc. 12th Meeting on Pets, 1990"},
    ),
    "publish or perish's json": (
        '[{"ecc": 1, "cites": 1, "title": "Cats", "source": "Mind", "volume": 0, "authors": ["Jane Doe"]}]',
        {"container-title": "Mind", "volume": None, "author": [DOE]},
    ),
    "scopus's bibtex with a lone brace": (
        "@ARTICLE{a,\ntitle={{Cats}},\nabstract={Some {5 cats},\nnote={Or 6} cats},\nx={a {b},\nvolume={3},\n}\n",
        {"title": "Cats", "abstract": "Some 5 cats", "note": "Or 6 cats", "volume": "3"},
    ),
    "endnote's table": (table({"Title": "Cats", "Author": "Doe, Jane//Roe, Rick"}), {"author": [DOE, ROE]}),
    "ovid's older embase": (
        "UI  - 1\nAU  - Doe J.  Roe R.\nTI  - Cats.\nSO  - Mind. 12(3)(pp 1-9), 1990.\n",
        {"author": [DOE | {"given": "J."}, ROE | {"given": "R."}], "volume": "12", "issue": "3", "page": "1-9"},
    ),
    "ovid's chapter": (
        "UI  - 1\nAU  - Doe, Jane [Ed]\nTI  - Cats.\nSO  - Roe, Rick [Ed]. (1990). Pets. (pp. 1-9). xii, 90 pp.\n",
        {"author": [DOE], "container-title": "Pets", "page": "1-9"},
    ),
    "ovid ahead of print": ("UI  - 1\nTI  - Cats.\nSO  - Mind.  1990 Mar 12\n", {"issued": {"date-parts": [[1990]]}}),
    "refer": (
        "%A Jane Doe\n%T Cats\n%R TR-12\n%I Pet Lab\n%D 1990\n",
        {"type": "report", "author": [DOE], "number": "TR-12", "DOI": None},
    ),
    "web of science": (
        f"PT J\nAF Doe, Jane\n   Roe, Rick\nTI Cats\nDE big\n   cats; pets\nID DOGS\nOI Roe, R./{ORCID}\nTC 0\nER\n",
        {
            "author": [DOE, ROE | {"ORCID": ORCID}],
            "author-keywords": ["big cats", "pets"],
            "index-keywords": ["DOGS"],
            "times-cited": 0,
        },
    ),
    "pubmed's table": (
        table(
            {
                "PMID": 1,
                "Title": "Cats",
                "Authors": "Doe J, Roe R; Cat Group.",
                "Journal/Book": "Mind",
                "Citation": "Mind. 1990 Feb;12(3):1-9.",
            }
        ),
        {
            "author": [{"family": "Doe", "given": "J"}, {"family": "Roe", "given": "R"}, {"literal": "Cat Group"}],
            "volume": "12",
            "page": "1-9",
        },
    ),
    "openalex's table": (
        table(
            {
                "id": "https://openalex.org/W100",
                "display_name": "Cats",
                "authorships.author.display_name": "Jane Doe|Rick Roe",
                "authorships.author.orcid": f"None|https://orcid.org/{ORCID}",
                "referenced_works": "https://openalex.org/W101|https://openalex.org/W102",
            }
        ),
        {
            "author": [DOE, ROE | {"ORCID": ORCID}],
            "other-ids": ["openalex:W100"],
            "cited-ids": ["openalex:W101", "openalex:W102"],
        },
    ),
    "lens": (
        table(
            {
                "Lens ID": "000-000-000-000-01X",
                "Title": "Cats",
                "References": "000-000-000-000-028; 000-000-000-000-036",
            }
        ),
        {
            "other-ids": ["lens:000-000-000-000-01X"],
            "cited-ids": ["lens:000-000-000-000-028", "lens:000-000-000-000-036"],
        },
    ),
    "scopus with no source title": (
        table({"Title": "Cats", "Year": 1990, "Source title": "", "Cited by": 3, "Source": "Scopus"}),
        {"container-title": None, "times-cited": 3},
    ),
    "scopus with more funding cells": (
        "Title,Source title,Funding Details,Funding Text 1,DOI,EID\n"
        "Cats,Mind,Cat Fund,Thanks,And more,10.1000/a,2-s2.0-1\n",
        {"DOI": "10.1000/a", "other-ids": ["scopus:2-s2.0-1"], "funder": [{"name": "Cat Fund", "award": []}]},
    ),
    "scopus with fewer": (
        "Title,Source title,Funding Details,Funding Text 1,DOI,EID\nCats,Mind,Cat Fund,10.1000/a,2-s2.0-1\n",
        {"DOI": "10.1000/a", "other-ids": ["scopus:2-s2.0-1"]},
    ),
    "clinicaltrials.gov": (
        table({"NCT Number": "NCT00000012", "Study Title": "Cats", "Brief Summary": "Of cats.", "Sponsor": "Pet Lab"}),
        {"title": "Cats", "abstract": "Of cats.", "other-ids": ["trial:NCT00000012"]},
    ),
    "embase, a field to a row": (
        '"SEARCH QUERY","cats"\n"TITLE","Cats"\n"AUTHOR NAMES","Doe, Jane","Roe, Rick"\n'
        '"VOLUME","3"\n"DOI","10.1000/a"\n',
        {"title": "Cats", "author": [DOE, ROE], "volume": "3"},
    ),
    "sciencedirect": (
        ris("JOUR", "JO Mind", "T2 Special issue on pets", "UR https://www.sciencedirect.com/science/article/pii/S1"),
        {"container-title": "Mind"},
    ),
    "ovid's table": (
        table(
            {"VN": "Ovid", "TI": "Cats", "PT": "Article", "AU": "Doe, Jane\nRoe, Rick", "SO": "Mind. 12(3):1-9, 1990."}
        ),
        {"author": [DOE, ROE], "container-title": "Mind", "issued": {"date-parts": [[1990]]}},
    ),
    "pandas": (table({"primary_title": "Cats", "authors": "['Doe, Jane', 'Roe, Rick']"}), {"author": [DOE, ROE]}),
    "compendex": (table({"Title": "Cats", "Author": "Doe, Jane (1); Roe, Rick (1, 2)"}), {"author": [DOE, ROE]}),
    "dimensions": (
        "\"About the data: Exported on Jan 02, 2020. Criteria: 'cats' in full data.\",,\n"
        + table(
            {
                "Publication ID": "pub.1000000012",
                "Title": "Cats",
                "Funding": "We thank the Cat Fund for all its help",
                "Funder": "Cat Fund",
                "Source title/Anthology title": "Mind",
                "Authors": "Doe, Jane; Roe, Rick",
                "Authors (Raw Affiliation)": "Doe, Jane (); Roe, Rick (Univ Oslo, Norway)",
                "Times cited": 3,
            }
        ),
        {
            "author": [DOE, ROE | AT_OSLO],
            "container-title": "Mind",
            "funder": [{"name": "Cat Fund", "award": []}],
            "other-ids": ["dimensions:pub.1000000012"],
        },
    ),
    "ebsco": ('Article Title,ISSN,Publication Date\nCats,="00264423",="1990"\n', {"ISSN": "0026-4423"}),
    "in a markdown fence": ("```csv\ntitle,year\nCats,1990\n```\n", {"title": "Cats"}),
    "a markdown table": ("| title | volume |\n|---|:---:|\n| Cats | 3 |\n", {"title": "Cats", "volume": "3"}),
}


@pytest.mark.parametrize(("text", "fields"), CASES.values(), ids=CASES)
def test_dialects(text, fields):
    Path("file").write_text(text)
    record = only_entry(text, detect(Path("file")) or "csv").record
    assert {field: record.get(field) for field in fields} == fields


def test_ovid_has_cited_references_under_the_tag_for_a_number():
    cited = [f"Roe, R. (199{n}). On dogs and their ways. Mind, 3, 1-9" for n in range(3)]
    entry = only_entry(ris("JOUR", "DB APA PsycInfo <1990>", "A2 Roe, R., Roe", *(f"M1 {text}" for text in cited)))
    assert ([each.text for each in entry.references], entry.record.get("editor")) == (cited, None)


def test_a_doi_with_a_semicolon_stays_in_its_reference():
    doi = "10.1002/(SICI)1000-0000(1990)1:4<3::AID-A4>3.0.CO;2-4"
    entry = only_entry(f"PT\tAU\tTI\tCR\nJ\tDoe, J\tCats\tRoe R, 1990, MIND, V1, DOI {doi}; Poe P, 1991, MIND, V2\n")
    assert [each.record.get("DOI") for each in entry.references] == [doi, None]


@pytest.mark.parametrize(
    "line",
    [
        "Mind. 1990 Feb 2;12(3):1-9. doi: 10.1000/a.",
        "Mind. 12(3):1-9, 1990 Feb.",
        "Mind. 12(3) (pp 1-9), 1990. Date of Publication: Feb 1990.",
        "Mind. Vol.12(3), Feb 1990, pp. 1-9.",
        "Mind. v12 n3 p1-9 Feb 1990",
    ],
)
def test_source_lines(line):
    assert source_fields(line) == {
        "container-title": "Mind",
        "issued": "1990",
        "volume": "12",
        "issue": "3",
        "page": "1-9",
    }


def test_the_web_of_sciences_stand_ins_are_no_references():
    entry = only_entry("PT J\nAU Doe, J\nTI Cats\nCR [Anonymous], **NON-TRADITIONAL**\n   Roe R, 1990, MIND, V1\nER\n")
    assert [each.text for each in entry.references] == ["Roe R, 1990, MIND, V1"]


def test_covidences_number_is_not_the_reference_of_a_row_without_a_title():
    entries, problems = read_back("Title,DOI,Ref\nCats,10.1000/a,12\n,10.1000/b,13\n")
    assert ([entry.record["DOI"] for entry in entries], problems) == (["10.1000/a", "10.1000/b"], [])
