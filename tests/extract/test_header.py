import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.extract.document import extract
from citedb.extract.filtering import judge
from citedb.extract.funding import funders_in, read_funders
from citedb.extract.header import read_header
from citedb.extract.plain import text_lines
from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.settings.extract import ExtractSettings
from tests.extract.printed import ABSTRACT, PROSE, TITLE, write_homework, write_paper

BERGEN = {"name": "Department of Biology, University of Bergen, Norway"}
LISBON = {"name": "Institute of Marine Research, Lisbon, Portugal"}


def test_the_header_of_a_pdf(tmp_path):
    assert extract(write_paper(tmp_path / "a.pdf"), ExtractSettings()).header == {
        "title": TITLE,
        "author": [
            {"family": "Larsen", "given": "Ingrid", "affiliation": [BERGEN]},
            {"family": "Rivera", "given": "Tomás", "affiliation": [BERGEN, LISBON]},
            {"family": "Chen", "given": "Mei", "affiliation": [LISBON]},
        ],
        "abstract": ABSTRACT,
        "keyword": "kelp, rafting, larval dispersal",
        "type": "article-journal",
        "container-title": "Journal of Coastal Ecology",
        "volume": "14",
        "issue": "2",
        "page": "55-71",
        "issued": {"date-parts": [[2021]]},
        "DOI": "10.5555/kelp.2021.17",
        "funder": [{"name": "National Science Foundation", "award": ["OCE-1234567"]}],
    }


@pytest.mark.parametrize(
    ("note", "doi", "arxiv"),
    [
        ("See the commentary by Weber, doi:10.5555/other.1", None, None),
        ("DOI of original article: 10.5555/other.1", None, None),
        ("Builds on Okafor et al., arXiv:1502.01689", None, None),
        ("arXiv:2101.00042v2 [q-bio.PE] 4 Jan 2021", None, "2101.00042"),
        ("https://doi.org/10.5555/own.1", "10.5555/own.1", None),
    ],
)
def test_only_the_papers_own_identifiers_are_taken(tmp_path, note, doi, arxiv):
    path = write_paper(tmp_path / "a.pdf", "Its data are at doi:10.5555/cited.2 and arXiv:1111.22222 [1-5].", note)
    header = extract(path, ExtractSettings()).header
    assert (header.get("DOI"), header.get("custom", {}).get("arxiv")) == (doi, arxiv)


def test_unmarked_affiliations_belong_to_the_names_above_them():
    byline = f"Ingrid Larsen\n{BERGEN['name']}\nil@example.org\n\nMei Chen\n{LISBON['name']}"
    header = read_header(
        text_lines(f"Drift of Kelp Rafts\n\n{byline}\n\nAbstract\n{ABSTRACT}\n\n1 Introduction\n{PROSE}")
    )
    assert header["title"] == "Drift of Kelp Rafts"
    assert [author["affiliation"] for author in header["author"]] == [[BERGEN], [LISBON]]


def test_the_filter_says_why_and_can_be_overruled(tmp_path):
    path = write_homework(tmp_path / "a.pdf")
    refused = extract(path, ExtractSettings())
    assert refused.status == "not_paper"
    assert "cites few works" in refused.reason
    assert extract(path, ExtractSettings(), force_paper=True).status == "paper"


def test_the_parts_of_an_affiliation():
    (spans, none) = find_spans(shipped_tagger("affiliations"), [BERGEN["name"], ""])
    parts = {label: BERGEN["name"][start:end] for start, end, label in spans}
    assert parts == {"department": "Department of Biology", "institution": "University of Bergen", "country": "Norway"}
    assert none == []


def test_a_grant_goes_to_its_own_funder():
    text = "Funded by the Wellcome Trust (098051) and by grant R01GM12345 from the National Institutes of Health."
    assert funders_in([text]) == [
        {"name": "Wellcome Trust", "award": ["098051"]},
        {"name": "National Institutes of Health", "award": ["R01GM12345"]},
    ]


@pytest.mark.parametrize(
    ("text", "awards"),
    [
        (
            "Ann is funded by the ANR under grant ANR-12-CAT-0001. Bo is supported by the NSF under grant 1234567. "
            "Cy would like to thank the Avenir scheme (ANR-11-DOG-0002) for its support.",
            {"ANR": ["ANR-12-CAT-0001", "ANR-11-DOG-0002"], "NSF": ["1234567"]},
        ),
        (
            "We acknowledge the support of the NSF through grant CCF-1234567 and of the Wellcome Trust.",
            {"NSF": ["CCF-1234567"]},
        ),
    ],
)
def test_a_grant_does_not_go_to_a_neighbouring_funder(text, awards):
    assert {funder["name"]: funder["award"] for funder in funders_in([text]) if funder["award"]} == awards


PIECES = [
    "Abstract",
    "Keywords:",
    "Ann Lee",
    "1",
    "*",
    "\n",
    "\n\n",
    "\f",
    "\t",
    " ",
    ",",
    "doi:10.5555/a",
    "Funding",
    "ß",
    "中",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join))
def test_any_text_gives_a_record_without_empty_fields(text):
    lines = text_lines(text)
    assert all(read_header(lines).values())
    if len(lines):
        assert all(funder["name"] for funder in read_funders(lines))
        is_paper, reason = judge(lines, [])
        assert is_paper != bool(reason)
