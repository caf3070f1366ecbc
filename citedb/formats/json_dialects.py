"""The JSON of databases. A path is keys parted by `/`; `a[b='c']` and `a[b]` pick from a list, and `|` unites paths."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from citedb.formats.csl import as_list, text_of
from citedb.formats.paths import Each, Table, Tree
from citedb.records import Fields

_STEP = re.compile(r"(?P<key>[^/\[]+)(?:\[(?P<test>[^=\]]+)(?:='(?P<value>[^']*)')?\])?")


class JsonDialect(NamedTuple):
    signs: str
    """Keys that only its records have. Those joined by `+` count only together."""
    table: Table
    types: Mapping[str, str] = {}


@cache
def _steps(path: str) -> list[list[tuple[str, str, str]]]:
    return [_STEP.findall(each) for each in path.split(" | ")]


def _find(root: object, path: str) -> list[Any]:
    if path.startswith("'"):
        return [path.strip("'")]
    found = []
    for steps in _steps(path):
        nodes: list[Any] = [root]
        for key, test, value in steps:
            if key != ".":
                nodes = [child for node in nodes if isinstance(node, dict) for child in as_list(node.get(key))]
            if test:
                tested = ((node, node.get(test)) for node in nodes if isinstance(node, dict))
                nodes = [node for node, has in tested if (has == value if value else has)]
        found += nodes
    return found


JSON = Tree(_find, text_of)


def _unless_zero(key: str) -> Callable[[Fields], str]:
    return lambda work: text_of(work.get(key) or None)


def _uninverted(work: Fields) -> list[str]:
    """OpenAlex gives an abstract as each word with its places."""
    index = work.get("abstract_inverted_index")
    if not isinstance(index, dict):
        return [text_of(work.get("abstract"))]
    places = ((place, word) for word, each in index.items() for place in as_list(each) if isinstance(place, int))
    return [word for _, word in sorted(places)]


_OPENALEX: Table = {
    "key": "id",
    "type": "primary_location/source[type='conference']/type; type_crossref; primary_location/raw_type; type",
    "publication-types": "type",
    "title": "title; display_name",
    "author": Each(
        "authorships",
        {
            "name": "author/display_name; raw_author_name",
            "ORCID": "author/orcid; raw_orcid",
            "affiliation": "raw_affiliation_strings; raw_affiliation_string; institutions/display_name",
            "organisations": Each(
                "institutions[ror]", {"name": "display_name", "ROR": "ror", "country": "country_code"}
            ),
        },
    ),
    "issued": "publication_date; publication_year",
    "container-title": "primary_location/source/display_name; primary_location/raw_source_name"
    "; host_venue/display_name",
    "ISSN": "primary_location/source/issn; host_venue/issn",
    "publisher": "primary_location/source/host_organization_name; host_venue/publisher",
    "volume": "biblio/volume",
    "issue": "biblio/issue",
    "page": "biblio/first_page",
    "last-page": "biblio/last_page",
    "DOI": "doi; ids/doi",
    "PMID": "ids/pmid",
    "PMCID": "ids/pmcid",
    "URL": "primary_location/landing_page_url",
    "language": "language",
    "abstract": _uninverted,
    "index-keywords": "mesh/descriptor_name | keywords/display_name | keywords/keyword",
    "funder": Each(
        "awards; grants; funders",
        {"name": "funder_display_name; display_name", "award": "funder_award_id; award_id", "ROR": "ror"},
    ),
    "times-cited": "cited_by_count",
    "other-ids:openalex": "id; ids/openalex",
    "other-ids:mag": "ids/mag",
    "cited-ids:openalex": "referenced_works",
}
_S2_PAPER: Table = {
    "type": "publicationVenue[type='conference']/type; publicationTypes; publicationtypes; publicationVenue/type",
    "title": "title",
    "author": Each("authors", {"name": "name", "ORCID": "externalIds/ORCID", "affiliation": "affiliations"}),
    "issued": "publicationDate; publicationdate; year",
    "container-title": "journal/name; publicationVenue/name; venue",
    "ISSN": "publicationVenue/issn",
    "volume": "journal/volume",
    "page": "journal/pages",
    "DOI": "externalIds/DOI; externalids/DOI; doi",
    "PMID": "externalIds/PubMed; externalids/PubMed",
    "PMCID": "externalIds/PubMedCentral; externalids/PubMedCentral",
    "arxiv": "externalIds/ArXiv; externalids/ArXiv; arxivId",
    "other-ids:s2": "paperId; url",
}
_SEMANTIC_SCHOLAR: Table = {
    **_S2_PAPER,
    "key": "paperId; corpusid",
    "publication-types": "publicationTypes; publicationtypes",
    "URL": "url",
    "abstract": "abstract",
    "index-keywords": "fieldsOfStudy",
    "times-cited": "citationCount; citationcount",
    "other-ids:dblp": "externalIds/DBLP; externalids/DBLP",
    "other-ids:mag": "externalIds/MAG; externalids/MAG",
    "cited": Each("references[title]", _S2_PAPER),
    "cited-ids:s2": "references/paperId",
}
_TRIAL, _STATUS = "protocolSection/identificationModule", "protocolSection/statusModule"
_CLINICAL_TRIALS: Table = {
    "key": f"{_TRIAL}/nctId",
    "publication-types": "protocolSection/designModule/studyType",
    "title": f"{_TRIAL}/briefTitle; {_TRIAL}/officialTitle",
    "publisher": "protocolSection/sponsorCollaboratorsModule/leadSponsor/name",
    "issued": f"{_STATUS}/startDateStruct/date; {_STATUS}/studyFirstPostDateStruct/date",
    "abstract": "protocolSection/descriptionModule/briefSummary",
    "author-keywords": "protocolSection/conditionsModule/keywords",
    "index-keywords": "protocolSection/conditionsModule/conditions | derivedSection/conditionBrowseModule/meshes/term"
    " | derivedSection/interventionBrowseModule/meshes/term",
    "other-ids:trial": f"{_TRIAL}/nctId",
    # The other references are papers about the trial.
    "cited": Each("protocolSection/referencesModule/references[type='BACKGROUND']", {"text": "citation"}),
}
DBLP_HIT: Table = {
    "type": "type",
    "sentence": "title",
    "author": Each("authors/author", {"name": "text; ."}),
    "issued": "year",
    "container-title": "venue",
    "volume": "volume",
    "issue": "number",
    "page": "pages",
    "publisher": "publisher",
    "DOI": "doi",
    "URL": "ee",
    "key": "key",
    "other-ids:dblp": "key",
}
DBLP_TYPES = {"Parts in Books or Collections": "chapter", "Books and Theses": "book", "Editorship": "book"}
EUROPE_PMC: Table = {
    "key": "id",
    "type": "pubTypeList/pubType; pubType",
    "publication-types": "pubTypeList/pubType",
    "sentence": "title",
    "author": Each(
        "authorList/author",
        {
            "family": "lastName",
            "given": "firstName; initials",
            "literal": "collectiveName",
            "ORCID": "authorId/value; authorId",
            "affiliation": "authorAffiliationDetailsList/authorAffiliation/affiliation; affiliation",
        },
    ),
    "byline": "authorString",
    "issued": "pubYear",
    "container-title": "journalInfo/journal/title; journalTitle",
    "container-title-short": "journalInfo/journal/isoabbreviation; journalInfo/journal/ISOAbbreviation",
    "ISSN": "journalInfo/journal/issn | journalInfo/journal/essn",
    "volume": "journalInfo/volume; journalVolume",
    "issue": "journalInfo/issue; issue",
    "page": "pageInfo",
    "DOI": "doi",
    "PMID": "pmid",
    "PMCID": "pmcid",
    "language": "language",
    "abstract": "abstractText",
    "author-keywords": "keywordList/keyword",
    "index-keywords": "meshHeadingList/meshHeading/descriptorName",
    "funder": Each("grantsList/grant", {"name": "agency", "award": "grantId"}),
    "times-cited": "citedByCount",
}
_LENS: Table = {
    "key": "lens_id",
    "type": "publication_type",
    "publication-types": "publication_type",
    "title": "title",
    "author": Each(
        "authors",
        {
            "family": "last_name",
            "given": "first_name; initials",
            "literal": "collective_name",
            "ORCID": "ids[type='orcid']/value",
            "affiliation": Each("affiliations", {"name": "name_original; name", "ROR": "ids[type='ror']/value"}),
        },
    ),
    "issued": "date_published; year_published",
    "container-title": "source/title; conference/name",
    "ISSN": "source/issn/value",
    "publisher": "source/publisher",
    "volume": "volume",
    "issue": "issue",
    "page": "start_page",
    "last-page": "end_page",
    "DOI": "external_ids[type='doi']/value",
    "PMID": "external_ids[type='pmid']/value",
    "PMCID": "external_ids[type='pmcid']/value",
    "language": "languages",
    "abstract": "abstract",
    "author-keywords": "keywords",
    "index-keywords": "mesh_terms/mesh_heading",
    "funder": Each("funding", {"name": "org", "award": "funding_id"}),
    "times-cited": "scholarly_citations_count",
    "other-ids:lens": "lens_id",
    "other-ids:openalex": "external_ids[type='openalex']/value",
    "other-ids:mag": "external_ids[type='magid']/value",
    "cited-ids:lens": "references/lens_id",
}
_DATACITE: Table = {
    "key": "doi",
    "type": "types/resourceTypeGeneral | types/resourceType",
    "title": "titles/title",
    "subtitle": "titles[titleType='Subtitle']/title",
    "author": Each(
        "creators",
        {
            "name": "name",
            "family": "familyName",
            "given": "givenName",
            "literal": ".[nameType='Organizational']/name",
            "ORCID": "nameIdentifiers[nameIdentifierScheme='ORCID']/nameIdentifier",
            "affiliation": Each("affiliation", {"name": "name; .", "ROR": "affiliationIdentifier"}),
        },
    ),
    "issued": "publicationYear",
    "container-title": "container/title",
    "volume": "container/volume",
    "issue": "container/issue",
    "page": "container/firstPage",
    "last-page": "container/lastPage",
    "publisher": "publisher",
    "version": "version",
    "DOI": "doi",
    "URL": "url",
    "arxiv": "identifiers[identifierType='arXiv']/identifier",
    "language": "language",
    "abstract": "descriptions[descriptionType='Abstract']/description",
    "author-keywords": "subjects/subject",
    "funder": Each("fundingReferences", {"name": "funderName", "award": "awardNumber", "id": "funderIdentifier"}),
    "times-cited": "citationCount",
}
_ZOTERO_NAME: Table = {"family": "lastName", "given": "firstName", "literal": "name"}
_ZOTERO: Table = {
    "refusal": ".[itemType='attachment']/itemType; .[itemType='note']/itemType; .[itemType='annotation']/itemType",
    "key": "citationKey; key",
    "type": "itemType",
    "title": "title",
    "author": Each("creators[creatorType='author']", _ZOTERO_NAME),
    "editor": Each("creators[creatorType='editor']", _ZOTERO_NAME),
    "issued": "date",
    "container-title": "publicationTitle; proceedingsTitle; bookTitle; conferenceName; websiteTitle",
    "container-title-short": "journalAbbreviation",
    "collection-title": "series",
    "page": "pages",
    "publisher": "publisher; university; institution",
    "publisher-place": "place",
    "URL": "url",
    "arxiv": "archiveID",
    "abstract": "abstractNote",
    "author-keywords": "tags/tag",
    "note": "extra",
    **{field: field for field in ("volume", "issue", "edition", "DOI", "ISSN", "ISBN", "language")},
}
_SCOPUS: Table = {
    "key": "eid",
    "type": "subtypeDescription",
    "publication-types": "subtypeDescription",
    "title": "dc:title",
    "author": Each(
        "author; dc:creator",
        {"family": "surname", "given": "given-name", "ORCID": "orcid", "scopus-id": "authid", "name": "."},
    ),
    "issued": "prism:coverDate",
    "container-title": "prism:publicationName",
    "ISSN": "prism:issn | prism:eIssn",
    "volume": "prism:volume",
    "issue": "prism:issueIdentifier",
    "page": "prism:pageRange; article-number",
    "DOI": "prism:doi",
    "PMID": "pubmed-id",
    "abstract": "dc:description",
    "times-cited": "citedby-count",
    "other-ids:scopus": "eid",
}
_PUBMED_SUMMARY: Table = {
    "key": "uid",
    "type": "'article-journal'",
    "publication-types": "pubtype",
    "sentence": "title",
    "author": Each("authors", {"name": "name", "literal": ".[authtype='CollectiveName']/name"}),
    "issued": "pubdate",
    "container-title": "fulljournalname",
    "container-title-short": "source",
    "ISSN": "issn | essn",
    "volume": "volume",
    "issue": "issue",
    "page": "pages",
    "DOI": "articleids[idtype='doi']/value",
    "PMID": "articleids[idtype='pubmed']/value; articleids[idtype='pmid']/value",
    "PMCID": "articleids[idtype='pmc']/value",
    "language": "lang",
}
_PUBLISH_OR_PERISH: Table = {
    **{field: field.lower() for field in ("title", "type", "publisher", "abstract", "DOI", "ISSN")},
    "issued": _unless_zero("year"),
    "volume": _unless_zero("volume"),
    "issue": _unless_zero("issue"),
    "page": _unless_zero("startpage"),
    "last-page": _unless_zero("endpage"),
    "key": "uid",
    "author": Each("authors", {"name": "."}),
    "container-title": "source",
    "URL": "article_url",
    "times-cited": "cites",
}
_DIALECTS = (
    JsonDialect("ecc+cites", _PUBLISH_OR_PERISH),
    JsonDialect("authorships primary_location abstract_inverted_index referenced_works display_name+doi", _OPENALEX),
    JsonDialect("paperId corpusid", _SEMANTIC_SCHOLAR),
    JsonDialect("protocolSection", _CLINICAL_TRIALS),
    JsonDialect("key+ee key+access+title", DBLP_HIT, DBLP_TYPES),
    JsonDialect("authorString pubYear", EUROPE_PMC),
    JsonDialect("lens_id", _LENS),
    JsonDialect("titles+creators", _DATACITE),
    JsonDialect("itemType", _ZOTERO),
    JsonDialect("dc:title+eid", _SCOPUS),
    JsonDialect("fulljournalname", _PUBMED_SUMMARY),
)
_SIGNS = [(frozenset(sign.split("+")), dialect) for dialect in _DIALECTS for sign in dialect.signs.split()]
_CSL_SIGNS = frozenset(("issued", "container-title", "text", "record"))

CROSSREF: Table = {
    "container-title-short": "short-container-title",
    "page": "article-number",
    "publisher-place": "publisher-location",
    "index-keywords": "subject",
    "times-cited": "is-referenced-by-count",
    "other-ids:trial": "clinical-trial-number/clinical-trial-number",
}
"""What Crossref adds to CSL-JSON."""
PLAIN: Table = {
    "title": "title",
    "author": Each(
        "authors/authors; authors; creators",
        {
            "name": ".; creator; full_name; fullName; display_name",
            "family": "family; last_name; lastName; last; surname",
            "given": "given; first_name; firstName; first",
        },
    ),
    "byline": "byline",
    "issued": "year; publication_year; date; publication_date; publicationdate; published",
    "container-title": "journal; booktitle; venue; publication_title; publicationname",
    "volume": "volume",
    "issue": "issue",
    "page": "pages",
    "DOI": "doi",
    "PMID": "pmid",
    "URL": "url",
    "abstract": "abstract",
    "author-keywords": "keywords",
}
"""The keys that people and scripts choose, in lower case."""


def is_csl(item: Fields) -> bool:
    return not _CSL_SIGNS.isdisjoint(item)


def dialect_of(item: Fields) -> JsonDialect | None:
    return None if is_csl(item) else next((dialect for sign, dialect in _SIGNS if sign <= item.keys()), None)
