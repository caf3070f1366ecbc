"""The spider and extraction must agree on which pages describe a publication."""

import pytest

from citedb.extract.html import read_html
from citedb.spider.memory import Kind, Role
from citedb.spider.reply import Reply
from citedb.spider.webpages import read_webpage

AUTHOR = [{"family": "Okafor", "given": "Ada"}]
PAGES = {
    "highwire": (
        """citation_title=Kelp|citation_journal_title=Coastal Ecology|citation_journal_abbrev=Coast. Ecol.
        |citation_issn=1234-5679|citation_issn=2049-3630|DC.title=Kelp - Home|DC.publisher=A host""",
        {
            "type": "article-journal",
            "container-title": "Coastal Ecology",
            "container-title-short": "Coast. Ecol.",
            "ISSN": "1234-5679, 2049-3630",
        },
    ),
    "chapter": (
        "citation_title=Kelp|citation_book_title=Seaweeds|citation_isbn=9780306406157",
        {"type": "chapter", "container-title": "Seaweeds", "ISBN": "9780306406157"},
    ),
    "book": ("citation_title=Kelp|citation_book_title=Kelp", {"type": "book"}),
    "eprints": (
        """eprints.title=Kelp|eprints.creators_name=Okafor, Ada|eprints.date=2019-05|eprints.type=conference_item
        |eprints.event_title=Coasts|eprints.pagerange=5-9|eprints.id_number=TR-7|eprints.document_url=http://a.example/a.pdf
        |eprints.official_url=https://doi.org/10.5555/kelp|DC.title=Kelp|DC.creator=Okafor, Ada|DC.type=Article""",
        {
            "type": "paper-conference",
            "author": AUTHOR,
            "issued": {"date-parts": [[2019, 5]]},
            "container-title": "Coasts",
            "page": "5-9",
            "DOI": "10.5555/kelp",
        },
    ),
    "eprints report": ("eprints.title=Kelp|eprints.type=monograph", {"type": "report"}),
    "dublin core": (
        """DC.title=Kelp|DC.creator=Okafor, Ada|DC.date=2021-01-02|DCTERMS.issued=2019|DC.type=Text|DC.type=Thesis
        |DCTERMS.abstract=It drifts.|DC.identifier=http://a.example/a.pdf""",
        {"type": "thesis", "author": AUTHOR, "issued": {"date-parts": [[2019]]}, "abstract": "It drifts."},
    ),
    "mixed": (
        "citation_journal_title=Oikos|dc.Title=Kelp|dc.Creator=Ada Okafor|dc.Identifier=10.5555/kelp|prism.volume=3",
        {"type": "article-journal", "author": AUTHOR, "container-title": "Oikos", "volume": "3", "DOI": "10.5555/kelp"},
    ),
    "any page of a site": ("dcterms.title=Contact|dcterms.creator=admin|dcterms.date=2020|dcterms.type=Text", None),
    "a journal's home": ("DC.title=Oikos|prism.publicationName=Oikos", None),
}


@pytest.mark.parametrize(("tags", "fields"), PAGES.values(), ids=PAGES)
def test_meta_tags_in_each_vocabulary(tags, fields):
    html = "".join('<meta name="{}" content="{}">'.format(*tag.split("=")) for tag in tags.split("|")) + "<p>Text"
    assert read_html(html)[1] == ({"title": "Kelp"} | fields if fields else {})
    page = read_webpage(Reply("http://a.example/", 200, html.encode()))
    assert page.kind is (Kind.ARTICLE if fields else Kind.PAGE)
    assert list(page.links) == [("http://a.example/a.pdf", Role.FULL_TEXT, "")] * ("a.pdf" in tags)
