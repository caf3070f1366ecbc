import json

import pytest

from citedb.errors import InputError
from citedb.formats import window
from tests.formats.reading import only_entry, read_back

ORCID = "0000-0002-1825-0097"
JANE = {"family": "Doe", "given": "Jane"}
PAPER = {"type": "article-journal", "title": "Cats", "container-title": "Pets", "volume": "3", "DOI": "10.1000/cat"}
OPENALEX = {
    "id": "https://openalex.org/W100",
    "doi": "https://doi.org/10.1000/cat",
    "display_name": "<i>Cats</i>",
    "type": "article",
    "publication_year": 2001,
    "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/12", "pmcid": "https://www.ncbi.nlm.nih.gov/pmc/articles/3456"},
    "primary_location": {"source": {"display_name": "Pets", "type": "journal"}},
    "authorships": [
        {
            "author": {"display_name": "Jane Doe", "orcid": f"https://orcid.org/{ORCID}"},
            "institutions": [{"display_name": "Oslo"}],
        }
    ],
    "biblio": {"volume": "3", "issue": None, "first_page": "5", "last_page": "9"},
    "abstract_inverted_index": {"sleep": [1, 4], "Cats": [0], "and": [2], "dogs": [3]},
    "mesh": [{"descriptor_name": "Felis"}, {"descriptor_name": "Felis"}],
    "keywords": [{"display_name": "Naps"}],
    "grants": [{"funder_display_name": "Cat Trust", "award_id": "17"}],
    "cited_by_count": 0,
    "referenced_works": ["https://openalex.org/W200"],
}
DIALECTS = {
    "openalex": (
        {"meta": {"count": 1}, "results": [OPENALEX], "group_by": []},
        {
            "author": [{**JANE, "ORCID": ORCID, "affiliation": [{"name": "Oslo"}]}],
            "page": "5-9",
            "PMID": "12",
            "PMCID": "PMC3456",
            "abstract": "Cats sleep and dogs sleep",
            "index-keywords": ["Felis", "Naps"],
            "funder": [{"name": "Cat Trust", "award": ["17"]}],
            "times-cited": 0,
            "other-ids": ["openalex:W100"],
            "cited-ids": ["openalex:W200"],
        },
    ),
    "semantic-scholar": (
        '{"offset": 0, "data": [{"contexts": [], "citingPaper": {"paperId": "ab", "title": "Cats", "year": 2001,'
        ' "externalIds": {"DOI": "10.1000/cat", "ArXiv": "0704.0001"}, "authors": [{"name": "Jane Doe"}],'
        ' "journal": {"name": "Pets", "volume": "3", "pages": " 5 - 9\\n"}, "publicationTypes": ["JournalArticle",'
        ' "Conference"], "references": [{"paperId": "cd"}, {"paperId": null}]}}]}',
        {"type": "paper-conference", "page": "5-9", "custom": {"arxiv": "0704.0001"}, "cited-ids": ["s2:cd"]},
    ),
    "dblp": (
        '{"result": {"query": "cats", "status": {"@code": "200", "text": "OK"}, "hits": {"@total": "1", "hit":'
        ' [{"@id": "1", "info": {"authors": {"author": {"@pid": "1/2", "text": "Jane Doe 0002"}}, "title": "Cats.",'
        ' "venue": "Pets", "volume": "3", "year": "2001", "type": "Journal Articles", "key": "journals/pets/Doe01",'
        ' "doi": "10.1000/cat", "ee": "https://doi.org/10.1000/cat"}, "url": "URL#1"}]}}}',
        {"other-ids": ["dblp:journals/pets/Doe01"]},
    ),
    "europe-pmc": (
        '{"hitCount": 1, "resultList": {"result": [{"id": "12", "pmid": "12", "doi": "10.1000/cat", "title": "Cats.",'
        ' "authorString": "Doe J, Roe RT.", "journalTitle": "Pets", "journalVolume": "3", "pubYear": "2001",'
        ' "pubType": "journal article", "abstractText": "<h4>Aims</h4>Naps.", "citedByCount": 4}]}}',
        {"author": [{"family": "Doe", "given": "J"}, {"family": "Roe", "given": "RT"}], "abstract": "Aims Naps."},
    ),
    "lens": (
        '{"total": 1, "data": [{"lens_id": "000-000-000-000-001", "title": "Cats", "year_published": 2001,'
        ' "publication_type": "journal article", "authors": [{"first_name": "Jane", "last_name": "Doe"}],'
        ' "external_ids": [{"type": "pmid", "value": "12"}, {"type": "doi", "value": "10.1000/cat"}], "volume": "3",'
        ' "source": {"title": "Pets"}, "references": [{"lens_id": "000-000-000-000-002"}]}]}',
        {"PMID": "12", "cited-ids": ["lens:000-000-000-000-002"]},
    ),
    "datacite": (
        '{"data": {"id": "10.1000/cat", "type": "dois", "attributes": {"doi": "10.1000/cat", "publicationYear": 2001,'
        ' "titles": [{"title": "Cats"}], "creators": [{"name": "Doe, Jane"}, {"name": "Cat Watch", "nameType":'
        ' "Organizational"}], "types": {"resourceTypeGeneral": "Dataset"}, "container": {"title": "Pets", "volume":'
        ' "3"}}}}',
        {"type": "dataset", "author": [JANE, {"literal": "Cat Watch"}]},
    ),
    "zotero": (
        '[{"key": "AB", "meta": {}, "data": {"itemType": "journalArticle", "title": "Cats", "date": "2001",'
        ' "creators": [{"creatorType": "author", "firstName": "Jane", "lastName": "Doe"}, {"creatorType": "editor",'
        ' "name": "WHO"}], "publicationTitle": "Pets", "volume": "3", "DOI": "10.1000/cat", "tags": [{"tag": "a"}]}}]',
        {"editor": [{"literal": "WHO"}], "author-keywords": ["a"]},
    ),
    "scopus": (
        '{"search-results": {"link": [{"@ref": "self"}], "entry": [{"eid": "2-s2.0-1", "dc:title": "Cats",'
        ' "dc:creator": "Doe, Jane", "prism:publicationName": "Pets", "prism:volume": "3", "prism:coverDate": "2001",'
        ' "prism:doi": "10.1000/cat", "citedby-count": "4", "subtypeDescription": "Article"}]}}',
        {"times-cited": 4, "other-ids": ["scopus:2-s2.0-1"]},
    ),
    "pubmed": (
        '{"header": {"type": "esummary"}, "result": {"uids": ["12"], "12": {"uid": "12", "pubdate": "2001", "title":'
        ' "Cats.", "authors": [{"name": "Doe J"}], "volume": "3", "fulljournalname": "Pets", "articleids": [{"idtype":'
        ' "pubmed", "value": "12"}, {"idtype": "doi", "value": "10.1000/cat"}]}}}',
        {"author": [{"family": "Doe", "given": "J"}], "PMID": "12"},
    ),
    "plain": (
        '{"title": "My list", "papers": [{"Title": "Cats", "Authors": "Jane Doe and Rob Roe", "Year": 2001,'
        ' "Journal": "Pets", "Volume": 3, "doi": "10.1000/cat", "stars": 5}]}',
        {"type": None, "author": [JANE, {"family": "Roe", "given": "Rob"}], "stars": 5},
    ),
    "crossref": (
        '{"status": "ok", "message": {"funder": [{"DOI": "10.13039/1", "name": "Cat Trust"}], "DOI": "10.1000/cat",'
        ' "type": "journal-article", "title": ["Cats"], "container-title": ["Pets"], "volume": "3", "score": 1.5,'
        ' "author": [{"given": "Jane", "family": "Doe"}], "issued": {"date-parts": [[2001]]}, "article-number": "e7",'
        ' "is-referenced-by-count": 4}}',
        {"page": "e7", "times-cited": 4, "score": None},
    ),
}


@pytest.mark.parametrize(("reply", "more"), DIALECTS.values(), ids=DIALECTS)
def test_a_reply_gives_its_record_however_it_is_laid_out(reply, more, monkeypatch):
    expected = PAPER | {"author": [JANE], "issued": {"date-parts": [[2001]]}} | more
    value = json.loads(reply) if isinstance(reply, str) else reply
    record = only_entry(json.dumps(value)).record
    assert {field: record.get(field) for field in expected} == expected
    monkeypatch.setattr(window, "_STEP", 7)
    pages = json.dumps(value, indent=1, sort_keys=True) * 2, f"{json.dumps(value)}\n" * 2, json.dumps([value] * 2)
    for text in pages:
        entries, problems = read_back(text)
        assert ([entry.record for entry in entries], problems) == ([record] * 2, [])


def test_a_trial():
    study = {
        "identificationModule": {"nctId": "NCT00000001", "briefTitle": "Naps for cats"},
        "statusModule": {"studyFirstPostDateStruct": {"date": "2001-02-03"}},
        "referencesModule": {
            "references": [{"type": "BACKGROUND", "citation": "Doe J. Cats."}, {"type": "DERIVED", "citation": "Later"}]
        },
    }
    entry = only_entry(json.dumps({"studies": [{"protocolSection": study}], "nextPageToken": "x"}))
    assert (entry.record["title"], entry.record["other-ids"]) == ("Naps for cats", ["trial:NCT00000001"])
    assert entry.record["issued"] == {"date-parts": [[2001, 2, 3]]}
    assert [cited.text for cited in entry.references] == ["Doe J. Cats."]


def test_crossref_references_have_a_type():
    cited = [{"journal-title": "Pets"}, {"volume-title": "Pets"}, {"volume-title": "Pets", "article-title": "Cats"}]
    entry = only_entry(json.dumps({"title": "Dogs", "reference": cited}))
    assert [each.record["type"] for each in entry.references] == ["article-journal", "book", "chapter"]


def test_what_follows_a_wrappers_list_is_read_or_reported():
    entries, problems = read_back(
        '{"items": [{"title": "A"}],\n"results": [{"title": "B"}], "later": [{"title": "C"}]}\n[{"title": "D"}]\nEnd.'
    )
    assert [entry.record["title"] for entry in entries] == ["A", "B", "D"]
    assert [(problem.line, problem.cause[:14]) for problem in problems] == [
        (1, "the records un"),
        (4, "this text is n"),
    ]


def test_a_fence_around_json_is_passed_over():
    assert only_entry(f"```json\n[{json.dumps(OPENALEX)}]\n```\n").record["title"] == "Cats"


def test_a_broken_row_of_a_database_spoils_no_other():
    row = json.dumps(OPENALEX)
    entries, problems = read_back(f"{row[:300]}\n{row}\n{row[:-1]}\n{row}\n")
    assert (len(entries), [problem.line for problem in problems]) == (2, [1, 3])


def test_an_attachment_is_no_publication():
    entries, (problem,) = read_back(
        '[{"itemType": "book", "title": "Cats"}, {"itemType": "attachment", "title": "PDF"}]'
    )
    assert (len(entries), problem.cause) == (1, "this is no publication: attachment")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '{"name": "app", "author": "Jo"}',
            'a JSON format that citedb does not read: its records have "name", "author"',
        ),
        ('{"n": 1, "rows": [{"ti": "Cats", "py": 2001}]}', 'its records under "rows" have "ti", "py"'),
        ('{"meta": {"count": 0}, "results": []}', "holds no record"),
    ],
)
def test_other_json_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_back(text)
