"""The XML of databases and programs that a table of XPaths can describe. Names have no namespace."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TextIO

from lxml import etree

from citedb.errors import InputError
from citedb.formats.csl import as_list, clean
from citedb.formats.entry import Draft, Outcome
from citedb.formats.fields import standard_numbers
from citedb.formats.json_dialects import DBLP_HIT, DBLP_TYPES, EUROPE_PMC
from citedb.formats.latex import to_text
from citedb.formats.markup import Element, read_elements, root_of, text_in
from citedb.formats.paths import Each, Table, Tree
from citedb.records.patterns import IN_PARENTHESES

_AFFILIATION = re.compile(IN_PARENTHESES)


class XmlDialect(NamedTuple):
    roots: str
    record: str
    table: Table
    types: Mapping[str, str] = {}
    sign: str = ""
    """What the start of the file must hold, where other formats have the same root."""
    envelope: str = ""
    """The elements beside the records that are about the file or the search."""

    def entry_of(self, record: Element) -> Draft:
        return _XML.entry(record, self.table, self.types)


@cache
def _xpath(path: str) -> etree.XPath:
    return etree.XPath(path, smart_strings=False)


def _text(node: Any) -> str:
    return clean(node) if isinstance(node, str) else text_in(node)


_XML = Tree(lambda node, path: as_list(_xpath(path)(node)), _text)


def _if(condition: str, value: str) -> str:
    """XPath 1 has no `if`, but a substring from infinity is empty."""
    return f"substring({value}, 1 div boolean({condition}))"


def _arxiv_byline(record: Element) -> str:
    """`A. Doe (1), R. Roe (2) and P. Poe ((1) Oslo, (2) Bergen)`, in LaTeX."""
    names = _AFFILIATION.sub("", to_text(text_in(record, "authors")))
    return re.sub(r",(?: and )?| and ", ";", re.sub(r",(?= [JS]r\b)", "", names)) + ";"


_ARTICLE, _ISSUE = "header/controlInfo/artinfo", "header/controlInfo/pubinfo"
_BOOK, _JOURNAL = "header/controlInfo/bkinfo", "header/controlInfo/jinfo"
_EBSCO: Table = {
    "key": "header/@uiTerm",
    "type": f"{_ARTICLE}/doctype | {_ARTICLE}/pubtype",
    "publication-types": f"{_ARTICLE}/doctype",
    "sentence": f"{_ARTICLE}/tig/atl; {_BOOK}/btl",
    "author": Each(f"{_ARTICLE}/aug/au; {_BOOK}/aug/au", {"name": "."}),
    "affiliation": f"{_ARTICLE}/aug/affil",
    "issued": f"{_ISSUE}/dt/@year; {_ISSUE}/dt",
    "month": f"{_ISSUE}/dt/@month",
    "day": f"{_ISSUE}/dt/@day",
    "container-title": f"{_JOURNAL}/jtl; {_BOOK}/btl",
    "ISSN": f"{_JOURNAL}/issn | {_JOURNAL}/jid[@type='issn']",
    "ISBN": f"{_BOOK}/isbn",
    "volume": f"{_ISSUE}/vid",
    "issue": f"{_ISSUE}/iid",
    "page": f"{_ARTICLE}/pages; {_ARTICLE}/ppf",
    "last-page": _if(f"{_ARTICLE}[ppf > 0 and ppct > 0 and not(pages)]", f"{_ARTICLE}/ppf + {_ARTICLE}/ppct - 1"),
    "publisher": f"{_ISSUE}/pub; header/controlInfo/dissinfo/dissinst",
    "publisher-place": f"{_ISSUE}/place",
    "DOI": f"{_ARTICLE}/ui[@type='doi']; {_ARTICLE}/ui[starts-with(., '10.')]",
    "PMID": f"{_ARTICLE}/ui[@type='pmid']; header[starts-with(@longDbName, 'MEDLINE')]/@uiTerm",
    "URL": "header/displayInfo/pLink/url",
    "language": "header/controlInfo/language",
    "abstract": f"{_ARTICLE}/ab[1]",
    "author-keywords": f"{_ARTICLE}/keyword",
    "index-keywords": f"{_ARTICLE}/sug/subj[. != 'No terms assigned'] | {_ARTICLE}/su",
    "other-ids:psycinfo": "header[@shortDbName='psyh' or @shortDbName='pdh']/@uiTerm",
    "other-ids:eric": "header[@shortDbName='eric']/@uiTerm",
}
_WORD_NAME: Table = {"family": "Last", "given": "First | Middle", "literal": "self::Corporate"}
_WORD_ROLES = {"author": "Author", "editor": "Editor", "translator": "Translator", "container-author": "BookAuthor"}
_WORD: Table = {
    "key": "Tag",
    "type": "SourceType",
    "title": "Title",
    **{
        role: Each(f"Author/{tag}/NameList/Person | Author/{tag}/Corporate", _WORD_NAME)
        for role, tag in _WORD_ROLES.items()
    },
    "issued": "Year",
    "month": "Month",
    "day": "Day",
    "container-title": "JournalName; PeriodicalTitle; ConferenceName; BookTitle; InternetSiteTitle; PublicationTitle",
    "volume": "Volume",
    "issue": "Issue",
    "page": "Pages",
    "edition": "Edition",
    "genre": "ThesisType",
    "number": "PatentNumber",
    "publisher": "Publisher; Institution; ProductionCompany",
    "publisher-place": "City",
    "ISSN": lambda source: standard_numbers(text_in(source, "StandardNumber")).get("ISSN"),
    "ISBN": lambda source: standard_numbers(text_in(source, "StandardNumber")).get("ISBN"),
    "DOI": "DOI; StandardNumber[contains(., '10.') and contains(., '/')]",
    "URL": "URL",
    "note": "Comments",
}
_WORD_TYPES = {
    "InternetSite": "webpage",
    "DocumentFromInternetSite": "webpage",
    "ArticleInAPeriodical": "article-magazine",
}
_HOST, _OWN_TITLE = "relatedItem[@type='host']", "titleInfo[not(@type)][1]"
_PART, _ORIGIN = f"(part | {_HOST}/part)", f"(originInfo | {_HOST}/originInfo)"
_ROLE = "translate(normalize-space(), 'ACDE', 'acde')"
_AUTHOR_ROLE = f"role/roleTerm[contains(' aut author cre creator dis dissertant ', concat(' ', {_ROLE}, ' '))]"
_MODS_NAME: Table = {
    "name": "namePart[not(@type)]; displayForm",
    "family": "namePart[@type='family']",
    "given": "namePart[@type='given']",
    "literal": "self::*[@type='corporate']/namePart",
    "ORCID": "nameIdentifier[@type='orcid' or @type='ORCID']; @valueURI[contains(., 'orcid.org')]",
    "affiliation": "affiliation",
}
_MODS: Table = {
    "key": "@ID; identifier[@type='citekey']; recordInfo/recordIdentifier",
    "type": _if(f"{_HOST}/genre[. = 'book' or . = 'collection']", "'chapter'") + f"; genre | {_HOST}/genre",
    "title": f"concat({_OWN_TITLE}/nonSort, ' ', {_OWN_TITLE}/title); titleInfo/title",
    "subtitle": f"{_OWN_TITLE}/subTitle",
    "author": Each(f"name[not(@type='conference')][not(role/roleTerm) or {_AUTHOR_ROLE}]", _MODS_NAME),
    "editor": Each(f"(name | {_HOST}/name)[role/roleTerm[{_ROLE} = 'edt' or {_ROLE} = 'editor']]", _MODS_NAME),
    "issued": f"{_ORIGIN}/dateIssued; {_PART}/date; {_ORIGIN}/copyrightDate; {_ORIGIN}/dateCreated",
    "container-title": f"{_HOST}/{_OWN_TITLE}/title; {_HOST}/titleInfo/title",
    "container-title-short": f"{_HOST}/titleInfo[@type='abbreviated']/title",
    "collection-title": ".//relatedItem[@type='series']/titleInfo/title",
    "volume": f"{_PART}/detail[@type='volume']/number",
    "issue": f"{_PART}/detail[@type='issue' or @type='number']/number",
    "page": f"{_PART}/extent/start; {_PART}/extent/list; {_PART}/detail[@type='page']/number",
    "last-page": f"{_PART}/extent/end",
    "edition": f"{_ORIGIN}/edition",
    "publisher": f"{_ORIGIN}/publisher",
    "publisher-place": f"{_ORIGIN}/place/placeTerm[not(@type='code')]",
    "DOI": "identifier[@type='doi' or @type='DOI'][not(@invalid)]",
    "PMID": "identifier[@type='pmid' or @type='pubmed']",
    "arxiv": "identifier[@type='arxiv' or @type='arXiv']",
    "ISSN": f"(. | {_HOST})/identifier[@type='issn'][not(@invalid)]",
    "ISBN": f"(. | {_HOST})/identifier[@type='isbn'][not(@invalid)]",
    "URL": "location/url; identifier[@type='uri']",
    "language": "language/languageTerm",
    "abstract": "abstract[1]",
    "author-keywords": "subject[not(@authority)]/topic",
    "index-keywords": "subject[@authority]/topic",
}
_PUBLISHED_IN = "relatedItems/relatedItem[@relationType='IsPublishedIn']"
_DATACITE: Table = {
    "type": "resourceType/@resourceTypeGeneral | resourceType",
    "title": "titles/title[not(@titleType)]; titles/title",
    "subtitle": "titles/title[@titleType='Subtitle']",
    "author": Each(
        "creators/creator",
        {
            "name": "creatorName",
            "family": "familyName",
            "given": "givenName",
            "literal": "creatorName[@nameType='Organizational']",
            "ORCID": "nameIdentifier[@nameIdentifierScheme='ORCID']",
            "affiliation": Each("affiliation", {"name": ".", "ROR": "@affiliationIdentifier"}),
        },
    ),
    "issued": "publicationYear; dates/date[@dateType='Issued']",
    "container-title": f"{_PUBLISHED_IN}/titles/title; citationTitle",
    "volume": f"{_PUBLISHED_IN}/volume; citationVolume",
    "issue": f"{_PUBLISHED_IN}/issue; citationIssue",
    "page": f"{_PUBLISHED_IN}/firstPage; citationStartPage",
    "last-page": f"{_PUBLISHED_IN}/lastPage; citationEndPage",
    "publisher": "publisher",
    "version": "version",
    "DOI": "identifier[starts-with(., '10.') or @identifierType='DOI']; .//*[@alternateIdentifierType='DOI']",
    "URL": "identifier[@identifierType='URL']",
    "language": "language",
    "abstract": "descriptions/description[@descriptionType='Abstract'][1]; .//description[1]",
    "author-keywords": "subjects/subject",
    "funder": Each(
        "fundingReferences/fundingReference", {"name": "funderName", "award": "awardNumber", "id": "funderIdentifier"}
    ),
}
"""Also OpenAIRE's form of it."""
_ARXIV: Table = {
    "refusal": "self::*[contains(id, '/api/errors')]/summary",
    "title": "title",
    "author": Each(
        "author | authors/author",
        {"name": "name", "family": "keyname", "given": "forenames", "suffix": "suffix", "affiliation": "affiliation"},
    ),
    "byline": _arxiv_byline,
    "issued": "published; created; version/date",
    "DOI": "doi",
    "arxiv": "id",
    "URL": "id[starts-with(., 'http')]",
    "note": "journal_ref; journal-ref",
    "abstract": "summary; abstract",
    "index-keywords": lambda record: [
        term for terms in _XML.find(record, "category/@term | categories/text()") for term in terms.split()
    ],
}
"""For its API's Atom replies, and both of its own formats in OAI-PMH."""
_TRIAL_NUMBER = "nct_id; id_info/nct_id; TrialID"
_TRIAL: Table = {
    "key": _TRIAL_NUMBER,
    "publication-types": "study_type; study_types; Study_type",
    "title": "title; brief_title; Public_title; Scientific_title",
    "issued": "start_date; study_first_posted; Date_registration3; Date_registration",
    "publisher": "sponsors/lead_sponsor/agency; sponsors/lead_sponsor; Primary_sponsor",
    "URL": "url; required_header/url; web_address",
    "abstract": "brief_summary",
    "author-keywords": "keyword",
    "index-keywords": ".//condition | .//mesh_term | Condition",
    "other-ids:trial": _TRIAL_NUMBER,
}
"""For ClinicalTrials.gov's older studies and search results, and the WHO's ICTRP."""
_DBLP_NAME: Table = {"name": ".", "ORCID": "@orcid"}
_DBLP: Table = {
    "key": "@key",
    "type": "name()",
    "sentence": "title",
    "author": Each("author", _DBLP_NAME),
    "editor": Each("editor", _DBLP_NAME),
    "issued": "year",
    "month": "month",
    "container-title": "journal; self::*[not(self::proceedings)]/booktitle",
    "collection-title": "series",
    "volume": "volume",
    "issue": "number",
    "page": "pages",
    "publisher": "publisher; school",
    "ISBN": "isbn",
    "DOI": "ee[contains(., 'doi.org/10.')]",
    "arxiv": "ee[contains(., 'arxiv.org/abs/')]",
    "URL": "ee",
    "other-ids:dblp": "@key",
}
_DBLP_KINDS = "article|inproceedings|proceedings|book|incollection|phdthesis|mastersthesis|data|www"

DIALECTS = (
    XmlDialect("records", "rec", _EBSCO, sign=r"<rec[\s>]"),
    XmlDialect("Sources", "Source", _WORD, _WORD_TYPES, sign="officeDocument/2006/bibliography|SourceType>"),
    XmlDialect("modsCollection mods", "mods", _MODS),
    XmlDialect("resource", "resource", _DATACITE, sign=r"datacite\.org"),
    XmlDialect(
        "feed arXiv arXivRaw",
        "entry|arXiv|arXivRaw",
        _ARXIV,
        sign=r"<id>\s*https?://arxiv\.org/(?:api|abs)/|arxiv\.org/OAI/",
        envelope="id|title|updated|totalResults|startIndex|itemsPerPage",
    ),
    XmlDialect("dblp dblpperson", _DBLP_KINDS, _DBLP, {"proceedings": "book"}, envelope="person|coauthors|homonyms"),
    XmlDialect(
        "result", "info", DBLP_HIT, DBLP_TYPES, sign="<completions", envelope="query|status|time|completions|url"
    ),
    XmlDialect("clinical_study search_results", "clinical_study|study", _TRIAL, sign="<nct_id>", envelope="query"),
    XmlDialect("Trials_downloaded_from_ICTRP", "Trial", _TRIAL),
    XmlDialect("responseWrapper", "result", EUROPE_PMC, envelope=r"version|hitCount|next\w+|request"),
)
_HOME_PAGE = "<www"
"""DBLP's records of people."""


def dialect_of(head: str) -> XmlDialect | None:
    root = root_of(head)
    return next((each for each in DIALECTS if root in each.roots.split() and re.search(each.sign, head)), None)


def read(stream: TextIO) -> Iterator[Outcome]:
    dialect = dialect_of(stream.read(1 << 16))
    if not dialect:
        raise InputError("it is in no XML format that citedb reads")
    stream.seek(0)
    return read_elements(
        stream, dialect.record, dialect.entry_of, dialect.envelope, wanted=lambda text: not text.startswith(_HOME_PAGE)
    )
