import json

import pytest

from citedb.entities.mentioned import uses_in
from citedb.formats.funders import funders_of
from tests.formats.reading import only_entry

ROR, FUNDER = "https://ror.org/0abcdef12", "https://doi.org/10.13039/501100009999"
OPENALEX = {
    "id": "https://openalex.org/W1",
    "title": "Cats",
    "authorships": [
        {
            "author": {"display_name": "Jane Doe"},
            "raw_affiliation_strings": ["Cat Lab, Oslo"],
            "institutions": [{"display_name": "Cat Institute", "ror": ROR, "country_code": "NO"}],
        }
    ],
}
CROSSREF = {
    "type": "journal-article",
    "title": ["Cats"],
    "author": [{"family": "Doe", "affiliation": [{"name": "Cat Institute", "id": [{"id": ROR, "id-type": "ROR"}]}]}],
    "funder": [{"name": "Cat Fund", "DOI": "10.13039/501100009999"}],
}
DATACITE = {
    "doi": "10.1000/cat",
    "titles": [{"title": "Cats"}],
    "publicationYear": 2001,
    "creators": [{"name": "Doe, Jane", "affiliation": [{"name": "Cat Institute", "affiliationIdentifier": ROR}]}],
    "fundingReferences": [{"funderName": "Cat Fund", "funderIdentifier": FUNDER}],
}
DATACITE_XML = f"""<resource xmlns="http://datacite.org/schema/kernel-4"><titles><title>Cats</title></titles>
<creators><creator><creatorName>Doe, Jane</creatorName>
<affiliation affiliationIdentifier="{ROR}">Cat Institute</affiliation></creator></creators>
<fundingReferences><fundingReference><funderName>Cat Fund</funderName><funderIdentifier>{FUNDER}</funderIdentifier>
</fundingReference></fundingReferences></resource>"""
JATS = f"""<article><front><article-meta><title-group><article-title>Cats</article-title></title-group>
<contrib-group><contrib><name><surname>Doe</surname></name><aff><institution-wrap><institution-id>{ROR}</institution-id>
<institution>Cat Institute</institution></institution-wrap></aff></contrib></contrib-group>
<funding-group><award-group><funding-source><institution-wrap><institution-id>{FUNDER}</institution-id>
<institution>Cat Fund</institution></institution-wrap></funding-source></award-group></funding-group>
</article-meta></front></article>"""
PUBMED = f"""<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>Cats</ArticleTitle>
<AuthorList><Author><LastName>Doe</LastName><AffiliationInfo><Affiliation>Cat Institute.</Affiliation>
<Identifier Source="ROR">{ROR}</Identifier></AffiliationInfo></Author></AuthorList>
</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""


@pytest.mark.parametrize("given", [OPENALEX, CROSSREF, DATACITE, DATACITE_XML, JATS, PUBMED], ids=range(6))
def test_the_ids_of_institutions_and_funders_are_read(given):
    text = given if isinstance(given, str) else json.dumps(given)
    expected = {"Cat Institute": ("ror:0abcdef12",)} | (
        {"Cat Fund": ("funder:501100009999",)} if "Fund" in text else {}
    )
    assert {use.name: use.identifiers for use in uses_in(only_entry(text).record)} == expected


@pytest.mark.parametrize(
    "text",
    [
        "PT J\nAU Doe, J\nTI Cats\nC3 Cat Institute; University of\n   Oslo\nPY 2001\nER\n",
        "TY  - JOUR\nTI  - Cats\nC3  - Cat Institute\nC3  - University of Oslo\nAN  - WOS:000000000000001\nER  -\n",
        "@article{a, Title = {Cats}, Affiliations = {Cat Institute; University of\n Oslo}, Unique-ID = {WOS:1}}",
    ],
)
def test_the_web_of_science_lists_organisations(text):
    assert only_entry(text).record["organisations"] == [{"name": "Cat Institute"}, {"name": "University of Oslo"}]


@pytest.mark.parametrize(
    ("text", "name", "awards"),
    [
        ("Ministry of Cats, Dogs and Mice [12, 34]", "Ministry of Cats, Dogs and Mice", ["12", "34"]),
        ("CRCCat Research Council (CRC) [12]", "Cat Research Council (CRC)", ["12"]),
        ("Feline Council (CRC)Pet AgencyCat Research Council (CRC)", "Cat Research Council (CRC)", []),
        ("Cat TrustCat Trust", "Cat Trust", []),
        ("Cat Trust [12] Funding Source: UKRI", "Cat Trust", ["12"]),
        ("MacGregor McCat Foundation", "MacGregor McCat Foundation", []),
        ("PurrWorks Research Fund", "PurrWorks Research Fund", []),
    ],
)
def test_a_funder_of_the_web_of_science_has_one_name(text, name, awards):
    assert funders_of(text) == [{"name": name, "award": awards}]
