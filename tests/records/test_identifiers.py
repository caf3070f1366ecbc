import pytest

from citedb.records.identifiers import find_identifiers


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("doi:10.5555/abc.12.", "10.5555/abc.12"),
        ("(https://doi.org/10.5555/abc.12)", "10.5555/abc.12"),
        ("doi:10.5555/S0140-6736(11)60001-2.", "10.5555/S0140-6736(11)60001-2"),
        (
            "10.5555/(SICI)1097-0258(1998)17:8<857::AID-X>3.0.CO;2-E",
            "10.5555/(SICI)1097-0258(1998)17:8<857::AID-X>3.0.CO;2-E",
        ),
        ("doi: 10.\n5555/abc.12", "10.5555/abc.12"),
        ("doi: 10.5555/\nabc.12", "10.5555/abc.12"),
        ("doi: 10.5555/j.\nabc.2011.09.\n004", "10.5555/j.abc.2011.09.004"),
        ("doi: 10.5555/abc-2015-\n03-1", "10.5555/abc-2015-03-1"),
        ("doi: 10.5555/abc\n.2011.4", "10.5555/abc.2011.4"),
        ("doi: 10.5555/abc.20\n11.4", "10.5555/abc.2011.4"),
        ("https://doi.\norg/10.5555/abc", "10.5555/abc"),
        ("https://dx.doi.org/10.5555%2Fabc", "10.5555/abc"),
        ("doi:10.5555/abc.12. Epub 2011 Jan 5.", "10.5555/abc.12"),
        ("doi:10.5555/abc.12. 2015.", "10.5555/abc.12"),
        ("doi:10.5555/abc.12 (2015).", "10.5555/abc.12"),
        ("doi:10.5555/abc.12(2015).", "10.5555/abc.12"),
        ("doi:10.5555/abc.12.\nThis paper shows", "10.5555/abc.12"),
        ("doi:10.5555/abc.12\n14", "10.5555/abc.12"),
        ("doi:10.5555/abc.12. 3, 7", "10.5555/abc.12"),
        ("10.5555/abc.12[doi]", "10.5555/abc.12"),
        ("doi:10.5555/abc.12. URLhttps://doi.org/10.5555/abc.12", "10.5555/abc.12"),
        ("77-9.doi:10.5555/abc.12.[PubMed]", "10.5555/abc.12"),
    ],
)
def test_a_doi_is_found_whole_and_alone(text, doi):
    assert find_identifiers(text) == {"DOI": doi}


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("From https://example.org/a/b.html.", "https://example.org/a/b.html"),
        ("<http://example.org/a_(b)>, 2019", "http://example.org/a_(b)"),
        ("https://example.org/a(2016).", "https://example.org/a"),
        ("www.example.org, 2019", "www.example.org"),
        ("http://www.example.\ncom/bow-\nline.html", "http://www.example.com/bow-line.html"),
        ("https://example.org/tools/\ntides", "https://example.org/tools/tides"),
        ("https://example.org/kno\nts/index.html", "https://example.org/knots/index.html"),
        ("https: //example.org/ a.html", "https://example.org/a.html"),
        ("https://example.org/a/ (accessed 3 May 2020)", "https://example.org/a/"),
        ("https://example.org/a/\nAccessed 3 May 2020", "https://example.org/a/"),
        ("https://example.org/a.Accessed 3 May 2020", "https://example.org/a"),
        ("https://example.org/a/ on 3 May 2020", "https://example.org/a/"),
    ],
)
def test_a_url_is_found_whole_and_alone(text, url):
    assert find_identifiers(text) == {"URL": url}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("arXiv:1502.01689v2 [hep-ph]", {"custom": {"arxiv": "1502.01689"}}),
        ("arXiv preprint arXiv:1502.\n01689", {"custom": {"arxiv": "1502.01689"}}),
        ("CoRR abs/1502.01689", {"custom": {"arxiv": "1502.01689"}}),
        ("[hep-\nth/9802109]", {"custom": {"arxiv": "hep-th/9802109"}}),
        ("math.AG/0512023", {"custom": {"arxiv": "math/0512023"}}),
        ("doi:10.5555/a1PMID:12345678", {"DOI": "10.5555/a1", "PMID": "12345678"}),
        ("PubMed PMID: 123; PMCID: PMC4043395.", {"PMID": "123", "PMCID": "PMC4043395"}),
        ("ISBN 978-0-19-\n852663-6. 2004.", {"ISBN": "9780198526636"}),
        ("ISBN-10: 0-8044-2957-X, 1999", {"ISBN": "080442957X"}),
        ("ISSN 0976–044x", {"ISSN": "0976-044X"}),
        ("Caching for the www. IEEE Bulletin 3/4", {}),
        ("Nature 10, 1502.01689 and 3/4 of 10.5", {}),
    ],
)
def test_other_identifiers(text, expected):
    assert find_identifiers(text) == expected
