import pytest

from citedb.formats.bibtex_names import bibtex_names
from citedb.formats.cited import packed_references
from tests.formats.reading import only_entry, read_back


def records(text):
    entries, problems = read_back(text, "bibtex")
    assert not problems
    return {entry.external_id: entry.record for entry in entries}


def test_fields_pass_down_two_levels_and_a_year_shuts_out_a_date():
    found = records(
        "@inbook{part, crossref = {two}, title = {Paws}}\n"
        "@book{two, crossref = {all}, title = {Cats}, subtitle = {A guide}, volume = 2, year = 1999}\n"
        "@mvbook{all, author = {Doe, Jane}, title = {Pets}, date = {1990-05}, doi = {10.1000/all}}\n"
    )
    assert found["part"] == {
        "type": "chapter",
        "title": "Paws",
        "author": [{"family": "Doe", "given": "Jane"}],
        "container-title": "Cats: A guide",
        "collection-title": "Pets",
        "volume": "2",
        "issued": {"date-parts": [[1999]]},
    }


def test_shared_data_and_sets_are_no_works():
    found = records(
        "@xdata{town, location = {Oslo}}\n@xdata{house, publisher = {Fjord}, xdata = {town}}\n"
        "@xdata{when, year = 2001}\n@book{a, title = {Cats}, xdata = {house, when}}\n@set{s, entryset = {a}}\n"
    )
    issued = {"date-parts": [[2001]]}
    assert found == {
        "a": {"type": "book", "title": "Cats", "publisher": "Fjord", "publisher-place": "Oslo", "issued": issued}
    }


def test_an_article_takes_its_journal_from_a_periodical_and_circles_end():
    found = records("@article{a, title = {Cats}, crossref = p}\n@periodical{p, title = {Pets}}")
    assert found["a"]["container-title"] == "Pets"
    assert records("@book{a, title = {Cats}, crossref = {a}, xdata = {a}}")["a"]["title"] == "Cats"


@pytest.mark.parametrize(
    ("latex", "families"),
    [("Mei XU and Bo LIU", ["XU", "LIU"]), ("Doe JR", ["Doe"]), ("Doe MA and Roe RT", ["Doe", "Roe"])],
)
def test_capitals_at_the_end_of_a_name(latex, families):
    assert [name["family"] for name in bibtex_names(latex)] == families


def test_scopus():
    entry = only_entry(
        "Scopus\nEXPORT DATE: 1 May 2020\n\n@ARTICLE{Doe2001,\ntitle={Cats},\nart_number={e7},\nnote={cited By 12},\n"
        "url={https://www.scopus.com/inward/record.uri?eid=2-s2.0-123&md5=0},\nauthor_keywords={naps;  paws},\n"
        "keywords={cat;  sleep, Norway},\nfunding_details={Cat TrustCat Trust, CaT, 17, 18},\n"
        "funding_details={Pet FundPet Fund},\nfunding_text\xa01={We thank them.},\ndocument_type={Review},\n}"
    )
    expected = {
        "page": "e7",
        "times-cited": 12,
        "other-ids": ["scopus:2-s2.0-123"],
        "author-keywords": ["naps", "paws"],
        "index-keywords": ["cat", "sleep", "Norway"],
        "publication-types": ["Review"],
        "funder": [{"name": "Cat Trust", "award": ["17", "18"]}, {"name": "Pet Fund", "award": []}],
    }
    assert {field: entry.record[field] for field in expected} == expected
    assert [name for name, _ in entry.original.fields[-3:]] == ["funding_text 1", "document_type", "funding_details"]


def test_web_of_science():
    entry = only_entry(
        "@article{ WOS:000123456700001,\nAuthor = {Doe, Jane and Doe, John and Roe, R.},\nTitle = {Cats},\n"
        "Type = {Article; Early Access},\nEarlyAccessDate = {MAR 2022},\nKeywords = {naps; paws},\n"
        "Keywords-Plus = {SLEEP},\nORCID-Numbers = {Doe, John/0000-0002-1825-0097\n   roe, rita/0000-0001-5109-3700},\n"
        "Cited-References = {{[}No title captured].\n   {[}Anonymous], 1994, {[}No title captured].\n"
        "   Roe R, 1990, {[}No title captured].},\nTimes-Cited = {{0}},\nUnique-ID = {WOS:000123456700001},\n}"
    )
    expected = {
        "issued": {"date-parts": [[2022, 3]]},
        "times-cited": 0,
        "other-ids": ["wos:000123456700001"],
        "author-keywords": ["naps", "paws"],
        "index-keywords": ["SLEEP"],
        "publication-types": ["Article", "Early Access"],
    }
    assert {field: entry.record[field] for field in expected} == expected
    orcids = [name.get("ORCID") for name in entry.record["author"]]
    assert orcids == [
        None,
        "0000-0002-1825-0097",
        "0000-0001-5109-3700",
    ]
    (cited,) = entry.references
    assert (cited.record["author"][0]["family"], "title" in cited.record) == ("Roe", False)


@pytest.mark.parametrize("between", ["; ", "\n"])
def test_a_stand_in_for_a_reference_is_no_reference(between):
    real = "Roe R., Dogs asleep, J. Dog Res., 3, pp. 1-9, (1990)"
    cited = packed_references(between.join(["[No title captured]", real, "[No title captured], (2004)"]))
    assert [entry.text for entry in cited] == [real]
