"""One invented paper in every format, laid out as the format's usual source writes it."""

from collections.abc import Iterator
from typing import NamedTuple

_ABSTRACT = "We weigh the cats of nine towns, and find that those who sleep longest also weigh most. " * 6
_CITED = "Roe, R., Dogs asleep (1990) J. Dog Res., 3, pp. 1-9"


class Sample(NamedTuple):
    format: str
    head: str
    entry: str
    tail: str = ""
    separator: str = ""

    def parts(self, count: int) -> Iterator[str]:
        yield self.head
        for number in range(1, count + 1):
            entry = self.entry.replace("TITLE", f"Café cats, part {number}").replace("ABSTRACT", _ABSTRACT.strip())
            yield (self.separator if number > 1 else "") + entry.replace("#N", str(number))
        yield self.tail

    def text(self, count: int) -> str:
        return "".join(self.parts(count))


_CSL = (
    '{"id": "k#N", "type": "article-journal", "title": "TITLE", "author": [{"family": "Müller", "given": "Anna"},'
    ' {"family": "Doe", "given": "John"}], "container-title": "Cat Studies", "issued": {"date-parts": [[2001]]},'
    ' "volume": "12", "page": "34-56", "DOI": "10.1000/cat.#N", "abstract": "ABSTRACT"}'
)
SAMPLES = {
    "bibtex": Sample(
        "bibtex",
        '@string{cats = "Cat"}\n',
        '@article{k#N,\n  author = {M{\\"u}ller, Anna and John Doe},\n  title = {TITLE},\n'
        '  journal = cats # " Studies",\n  year = 2001,\n  volume = {12},\n  pages = {34--56},\n'
        "  doi = {10.1000/cat.#N},\n  abstract = {ABSTRACT}\n}\n\n",
    ),
    "bbl": Sample(
        "bbl",
        "\\begin{thebibliography}{9}\n\n",
        '\\bibitem[{M{\\"u}ller and Doe(2001)}]{k#N}\nAnna M{\\"u}ller and John Doe. 2001.\n\\newblock TITLE.\n'
        "\\newblock \\emph{Cat Studies}, 12:34--56.\n\n",
        "\\end{thebibliography}\n",
    ),
    "ris": Sample(
        "ris",
        "",
        "TY  - JOUR\nAU  - Müller, Anna\nAU  - Doe, John\nTI  - TITLE\nT2  - Cat Studies\nPY  - 2001\nVL  - 12\n"
        "SP  - 34\nEP  - 56\nDO  - 10.1000/cat.#N\nAB  - ABSTRACT\nER  - \n\n",
    ),
    "endnote": Sample(
        "endnote",
        "",
        "%0 Journal Article\n%A Müller, Anna\n%A Doe, John\n%T TITLE\n%J Cat Studies\n%D 2001\n%V 12\n%P 34-56\n"
        "%R 10.1000/cat.#N\n%X ABSTRACT\n\n",
    ),
    "csl-json": Sample("csl-json", "[\n", _CSL, "\n]\n", ",\n"),
    "jsonl": Sample("jsonl", "", f'{{"id": #N, "record": {_CSL}}}\n'),
    "medline": Sample(
        "medline",
        "",
        "PMID- #N\nVI  - 12\nDP  - 2001\nTI  - TITLE.\nPG  - 34-56\nLID - 10.1000/cat.#N [doi]\nAB  - ABSTRACT\n"
        "FAU - Müller, Anna\nAU  - Müller A\nFAU - Doe, John\nAU  - Doe J\nJT  - Cat\n      Studies\n\n",
    ),
    "wos": Sample(
        "wos",
        "FN Clarivate Analytics Web of Science\nVR 1.0\n",
        "PT J\nAU Müller, A\n   Doe, J\nAF Müller, Anna\n   Doe, John\nTI TITLE\nSO Cat Studies\nAB ABSTRACT\n"
        "CR ROE R, 1990, J DOG RES, V3, P1\nPY 2001\nVL 12\nBP 34\nEP 56\nDI 10.1000/cat.#N\nER\n\n",
        "EF\n",
    ),
    "wos-tabs": Sample(
        "csv",
        "PT\tAU\tTI\tSO\tAB\tCR\tPY\tVL\tBP\tEP\tDI\n",
        "J\tMüller, Anna; Doe, John\tTITLE\tCat Studies\tABSTRACT\tROE R, 1990, J DOG RES, V3, P1\t2001\t12\t34\t56"
        "\t10.1000/cat.#N\n",
    ),
    "scopus-csv": Sample(
        "csv",
        "Authors,Title,Year,Source title,Volume,Page start,Page end,DOI,Abstract,References,Source\n",
        f'"Müller, Anna; Doe, John","TITLE",2001,Cat Studies,12,34,56,10.1000/cat.#N,"ABSTRACT","{_CITED}",Scopus\n',
    ),
    "pubmed-xml": Sample(
        "pubmed-xml",
        '<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n',
        "<PubmedArticle><MedlineCitation><PMID>#N</PMID><Article><Journal><JournalIssue><Volume>12</Volume><PubDate>"
        "<Year>2001</Year></PubDate></JournalIssue><Title>Cat Studies</Title></Journal>\n<ArticleTitle>TITLE."
        '</ArticleTitle><Pagination><MedlinePgn>34-56</MedlinePgn></Pagination><ELocationID EIdType="doi">'
        "10.1000/cat.#N</ELocationID><Abstract><AbstractText>ABSTRACT</AbstractText></Abstract>\n<AuthorList><Author>"
        "<LastName>Müller</LastName><ForeName>Anna</ForeName></Author><Author><LastName>Doe</LastName><ForeName>John"
        "</ForeName></Author></AuthorList></Article></MedlineCitation></PubmedArticle>\n",
        "</PubmedArticleSet>\n",
    ),
    "endnote-xml": Sample(
        "endnote-xml",
        "<xml><records>\n",
        '<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author>Müller, Anna</author>'
        "<author>Doe, John</author></authors></contributors>\n<titles><title><style>TITLE</style></title>"
        "<secondary-title>Cat Studies</secondary-title></titles><pages>34-56</pages><volume>12</volume><dates><year>"
        "2001</year></dates><electronic-resource-num>10.1000/cat.#N</electronic-resource-num><abstract>ABSTRACT"
        "</abstract></record>\n",
        "</records></xml>\n",
    ),
    "jats": Sample(
        "jats",
        "<pmc-articleset>\n",
        "<article><front><journal-meta><journal-title>Cat Studies</journal-title></journal-meta><article-meta>"
        '<article-id pub-id-type="doi">10.1000/cat.#N</article-id><title-group><article-title>TITLE</article-title>'
        "</title-group>\n<contrib-group><contrib><name><surname>Müller</surname><given-names>Anna</given-names></name>"
        "</contrib><contrib><name><surname>Doe</surname><given-names>John</given-names></name></contrib>"
        "</contrib-group><pub-date><year>2001</year></pub-date><volume>12</volume><fpage>34</fpage><lpage>56</lpage>"
        "<abstract><p>ABSTRACT</p></abstract></article-meta></front>\n"
        f"<back><ref-list><ref><mixed-citation>{_CITED}</mixed-citation></ref></ref-list></back></article>\n",
        "</pmc-articleset>\n",
    ),
    "grobid-tei": Sample(
        "grobid-tei",
        '<listBibl xmlns="http://www.tei-c.org/ns/1.0">\n',
        '<biblStruct xml:id="b#N"><analytic><title level="a">TITLE</title><author><persName><forename>Anna</forename>'
        "<surname>Müller</surname></persName></author><author><persName><forename>John</forename><surname>Doe"
        '</surname></persName></author><idno type="DOI">10.1000/cat.#N</idno></analytic>\n<monogr><title level="j">'
        'Cat Studies</title><imprint><biblScope unit="volume">12</biblScope><biblScope unit="page" from="34" to="56"/>'
        '<date when="2001"/></imprint></monogr></biblStruct>\n',
        "</listBibl>\n",
    ),
    "oai-pmh": Sample(
        "oai-pmh",
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
        "<ListRecords>\n",
        "<record><header><identifier>oai:cats:#N</identifier></header><metadata><dc:dc><dc:title>TITLE</dc:title>\n"
        "<dc:creator>Müller, Anna</dc:creator><dc:creator>Doe, John</dc:creator><dc:date>2009-01-02T10:00:00Z"
        "</dc:date><dc:date>2001</dc:date><dc:source>Cat Studies; Vol. 12 (2001); 34-56</dc:source><dc:identifier>"
        "https://doi.org/10.1000/cat.#N</dc:identifier><dc:description>ABSTRACT</dc:description></dc:dc></metadata>"
        "</record>\n",
        "</ListRecords></OAI-PMH>\n",
    ),
}
