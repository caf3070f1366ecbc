from pathlib import Path

import pytest
from citedb.pipeline.ingest.crawling import is_archive_or_bibliography

from benchmarks.format_samples import SAMPLES
from citedb.errors import InputError
from citedb.formats.detect import detect
from tests.formats.reading import only_entry, read_back

JANE = {"family": "Doe", "given": "Jane"}
PAPER = {
    "type": "article-journal",
    "title": "Cats",
    "author": [JANE],
    "container-title": "Pets",
    "issued": {"date-parts": [[2001, 2]]},
    "volume": "3",
    "page": "5-9",
    "DOI": "10.1000/cat",
}
PREPRINT = dict.fromkeys(("type", "container-title", "volume", "page")) | {"custom": {"arxiv": "0704.0001"}}
YEAR = {"issued": {"date-parts": [[2001]]}}


def harvested(metadata):
    return (
        "<OAI-PMH><responseDate>2020</responseDate><request>x</request><ListRecords><record><header><identifier>oai:a:1"
        f"</identifier></header><metadata>{metadata}</metadata></record><resumptionToken>2</resumptionToken>"
        "</ListRecords></OAI-PMH>"
    )


MODS = (
    '<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo type="translated"><title>Katter</title></titleInfo><titleInfo>'
    '<title>Cats</title></titleInfo><name type="personal"><namePart type="given">Jane</namePart><namePart'
    ' type="family">Doe</namePart><role><roleTerm>Author</roleTerm></role></name><name><namePart>Roe, Rob</namePart>'
    '<role><roleTerm>ths</roleTerm></role></name><relatedItem type="host"><titleInfo><title>Pets</title></titleInfo>'
    '<genre>academic journal</genre></relatedItem><identifier type="doi">10.1000/cat</identifier><part><date>2001-02'
    '</date><detail type="volume"><number>3</number></detail><extent unit="page"><start>5</start><end>9</end></extent>'
    "</part></mods>"
)
DIALECTS = {
    "ebsco": (
        '<records><rec resultID="1"><header shortDbName="eric" uiTerm="EJ123456"><controlInfo><bkinfo/><jinfo><jtl>Pets'
        '</jtl></jinfo><pubinfo><dt year="2001" month="02">Feb2001</dt><vid>3</vid></pubinfo><artinfo><ui type="doi">'
        "10.1000/cat</ui><ppf>5</ppf><ppct>5</ppct><tig><atl>Cats.</atl></tig><aug><au>Doe, Jane</au></aug><su>Felis"
        "</su><keyword>naps</keyword><pubtype>Academic Journal</pubtype>"
        "</artinfo></controlInfo></header></rec></records>",
        {"other-ids": ["eric:EJ123456"], "index-keywords": ["Felis"], "author-keywords": ["naps"]},
    ),
    "word": (
        '<b:Sources xmlns:b="b"><b:Source><b:SourceType>BookSection</b:SourceType><b:Title>Cats</b:Title><b:Year>2001'
        "</b:Year><b:Month>February</b:Month><b:Author><b:Author>"
        "<b:NameList><b:Person><b:Last>Doe</b:Last><b:First>Jane"
        "</b:First></b:Person></b:NameList></b:Author><b:Editor><b:Corporate>Cat Watch</b:Corporate></b:Editor>"
        "</b:Author><b:BookTitle>Pets</b:BookTitle><b:Volume>3</b:Volume><b:Pages>5-9</b:Pages><b:StandardNumber>"
        "doi:10.1000/cat</b:StandardNumber></b:Source></b:Sources>",
        {"type": "chapter", "editor": [{"literal": "Cat Watch"}]},
    ),
    "mods": (f"<modsCollection>{MODS}</modsCollection>", {}),
    "mods-chapter": (MODS.replace("academic journal", "book"), {"type": "chapter"}),
    "oai-mods": (harvested(f"<mets><xmlData>{MODS}</xmlData></mets>"), {"other-ids": ["oai:oai:a:1"]}),
    "oai-datacite": (
        harvested(
            '<resource><identifier identifierType="DOI">10.1000/cat</identifier>'
            "<creators><creator><creatorName>Doe, Jane"
            "</creatorName></creator></creators><titles><title>Cats</title></titles><publicationYear>2001"
            '</publicationYear><resourceType resourceTypeGeneral="JournalArticle"/><relatedItems><relatedItem'
            ' relationType="IsPublishedIn"><creators><creator><creatorName>Roe</creatorName></creator></creators>'
            "<titles><title>Pets</title></titles><volume>3</volume><firstPage>5</firstPage><lastPage>9</lastPage>"
            "</relatedItem></relatedItems></resource>"
        ),
        YEAR,
    ),
    "oai-dim": (
        harvested(
            '<dim><field element="title">Cats</field><field element="contributor" qualifier="author">Doe, Jane</field>'
            '<field element="date" qualifier="issued">2001-02</field><field element="type">Article</field><field'
            ' element="identifier" qualifier="doi">10.1000/cat</field>'
            "<source>Pets; v. 3 n. 1 (2001); 5-9</source></dim>"
        ),
        {"issue": "1"},
    ),
    "oai-arxiv-raw": (
        harvested(
            "<arXivRaw><id>0704.0001</id><version><date>Sat, 3 Feb 2001 10:00:00 GMT</date></version><title>Cats"
            '</title><authors>Jane Doe (1), R. M\\"uller, Jr. and B. Poe ((1) Oslo, Norway)</authors><doi>10.1000/cat'
            "</doi><categories>q-bio cs.DL</categories></arXivRaw>"
        ),
        PREPRINT
        | {
            "author": [JANE, {"family": "Müller", "given": "R.", "suffix": "Jr."}, {"family": "Poe", "given": "B."}],
            "issued": {"date-parts": [[2001, 2, 3]]},
            "index-keywords": ["q-bio", "cs.DL"],
        },
    ),
    "oai-arxiv": (
        harvested(
            "<arXiv><id>0704.0001</id><created>2001-02</created><authors><author><keyname>Doe</keyname><forenames>Jane"
            "</forenames></author></authors><title>Cats</title><doi>10.1000/cat</doi></arXiv>"
        ),
        PREPRINT,
    ),
    "arxiv-atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>'
        "<id>http://arxiv.org/api/x</id><os:totalResults>1"
        "</os:totalResults><entry><id>http://arxiv.org/abs/0704.0001v2</id><published>2001-02</published><title>Cats"
        "</title><author><name>Jane Doe</name></author><arxiv:doi>10.1000/cat</arxiv:doi></entry></feed>",
        PREPRINT,
    ),
    "dblp": (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp><article key="j/D01">'
        "<author>J&ouml;rg Doe 0001</author><title><i>Cats</i>.</title><pages>5-9</pages><year>2001</year><volume>3"
        "</volume><journal>Pets</journal><ee>https://doi.org/10.1000/cat</ee></article></dblp>",
        YEAR | {"author": [{"family": "Doe", "given": "Jörg"}], "other-ids": ["dblp:j/D01"]},
    ),
    "dblp-search": (
        "<result><query>cats</query><completions><c>cats</c></completions>"
        '<hits><hit><info><authors><author pid="1">Jane'
        " Doe</author></authors><title>Cats.</title><venue>Pets</venue><volume>3</volume><pages>5-9</pages><year>2001"
        "</year><type>Journal Articles</type><doi>10.1000/cat</doi></info><url>URL#1</url></hit></hits></result>",
        YEAR,
    ),
    "europe-pmc": (
        "<responseWrapper><hitCount>1</hitCount><resultList><result><doi>10.1000/cat</doi><title>Cats.</title>"
        "<authorList><author><firstName>Jane</firstName><lastName>Doe</lastName>"
        "</author></authorList><journalTitle>Pets"
        "</journalTitle><journalVolume>3</journalVolume><pubYear>2001</pubYear><pageInfo>5-9</pageInfo><pubType>review"
        "</pubType></result></resultList></responseWrapper>",
        YEAR,
    ),
}


@pytest.mark.parametrize(("text", "more"), DIALECTS.values(), ids=DIALECTS)
def test_a_dialect_gives_its_record(text, more):
    record = only_entry(text).record
    assert {field: record.get(field) for field in PAPER | more} == PAPER | more


@pytest.mark.parametrize(
    "text",
    [
        "<search_results><query>cats</query><study><nct_id>NCT00000001</nct_id><title>Naps</title>"
        "<start_date>February 2001</start_date></study></search_results>",
        "<clinical_study><id_info><nct_id>NCT00000001</nct_id></id_info><brief_title>Naps</brief_title>"
        "<start_date>February 2001</start_date></clinical_study>",
        "<Trials_downloaded_from_ICTRP><Trial><TrialID>NCT00000001\n</TrialID><Public_title>Naps</Public_title>"
        "<Date_registration>2001-02</Date_registration></Trial></Trials_downloaded_from_ICTRP>",
    ],
)
def test_a_trial(text):
    assert only_entry(text).record == {"title": "Naps", "issued": PAPER["issued"], "other-ids": ["trial:NCT00000001"]}


def test_jats_formulas_footnotes_and_dates():
    record = only_entry(
        "<article><front><article-meta><title-group><article-title>Cats at <inline-formula><alternatives><tex-math>"
        r"\documentclass{minimal}\begin{document}$$\alpha=7$$\end{document}</tex-math><mml:math><mml:mi>α</mml:mi>"
        "</mml:math></alternatives></inline-formula> dB<xref>1</xref></article-title></title-group>"
        '<pub-date pub-type="pmc-release"><year>2003</year></pub-date><pub-date pub-type="epub"><year>2000</year>'
        '</pub-date><pub-date pub-type="ppub"><month>2</month>'
        "<year>2001</year></pub-date></article-meta></front></article>"
    ).record
    assert (record["title"], record["issued"]) == ("Cats at α=7 dB", PAPER["issued"])


def test_pubmed_passes_over_what_an_erratum_withdrew():
    record = only_entry(
        "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>Cats</ArticleTitle>"
        '<ELocationID EIdType="doi" ValidYN="N">10.1000/old</ELocationID><ELocationID EIdType="doi">10.1000/cat'
        '</ELocationID><AuthorList><Author ValidYN="N"><LastName>Do</LastName></Author><Author><LastName>Doe</LastName>'
        "<ForeName>Jane</ForeName></Author></AuthorList><DataBankList><DataBank><DataBankName>ClinicalTrials.gov"
        "</DataBankName><AccessionNumber>NCT00000001</AccessionNumber></DataBank></DataBankList><PublicationType>Review"
        "</PublicationType></Article><DescriptorName>Felis</DescriptorName><Keyword>naps</Keyword></MedlineCitation>"
        '<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/old</ArticleId></ArticleIdList></PubmedData>'
        "</PubmedArticle>"
    ).record
    expected = {
        "DOI": "10.1000/cat",
        "author": [JANE],
        "other-ids": ["trial:NCT00000001"],
        "publication-types": ["Review"],
        "index-keywords": ["Felis"],
        "author-keywords": ["naps"],
    }
    assert {field: record[field] for field in expected} == expected


def test_elements_and_text_outside_the_records_are_reported_once_for_each_kind():
    book = "<book><title>Cats</title></book>\n"
    person = "<www><author>Jane Doe</author></www>\n"
    entries, problems = read_back(f"<dblp>\n{book}{person}<!-- {book} -->{person}<r/>{book}</dblp>\nTY  - JOUR\n")
    assert len(entries) == 2
    assert problems == [
        (3, '<www> is in no record and was not read: "Jane Doe"; nor were 1 more of its kind'),
        (8, 'text is in no record and was not read: "TY - JOUR"'),
    ]


def test_a_second_document_is_read_or_reported():
    first, other = SAMPLES["pubmed-xml"].text(1), SAMPLES["endnote-xml"].text(2)
    entries, (problem,) = read_back(first + first + other)
    assert (len(entries), problem.line, problem.cause[:5]) == (2, 2 * first.count("\n") + 1, "<xml>")


def test_harvested_metadata_of_an_unknown_kind_is_named():
    _, (problem,) = read_back(harvested("<lido><appellationValue>Cats</appellationValue></lido>"))
    assert "<lido>" in problem.cause


def test_other_xml_is_named_and_no_crawl_keeps_it():
    feed = (
        "<rss><channel><title>News</title>" + "<item><title>Cats</title><link>a</link></item>" * 2 + "</channel></rss>"
    )
    with pytest.raises(InputError, match=r"does not read: its root is <rss> and its records have <title>, <link>$"):
        read_back(feed)
    assert not is_archive_or_bibliography(feed.encode())
    assert not is_archive_or_bibliography(b'{"name": "app"}')


@pytest.mark.parametrize(
    "text", ['<?xml version="1.0"?><html><body>Cats</body></html>', "<div><p>Cats</p></div>", "<draft> On cats"]
)
def test_web_pages_and_text_stay_documents(text):
    Path("file").write_text(text)
    assert detect(Path("file")) is None
