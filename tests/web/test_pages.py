import re
from urllib.parse import urldefrag, urljoin

import pytest
from citedb.pipeline import api
from lxml import html

from citedb.formats.readers import read
from citedb.mining.catalogue import REPORTS
from citedb.store.read import browsing, browsing_lists
from tests.pipeline.library import FIXTURES, cite, column, contents, paper, paper_of, write_rows
from tests.web.serving import fill_with_fixtures, fill_with_lists, served


@pytest.fixture(scope="module")
def client(shared_db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    fill_with_lists(shared_db, folder)
    fill_with_fixtures(shared_db, folder)
    with served(shared_db, folder) as client:
        yield client


def page(client, address, **parameters):
    response = client.get(address, params=parameters or None)
    assert response.status_code == 200, address
    return html.fromstring(response.text)


def found(client, **parameters):
    return client.get("/api/search", params=parameters).json()["rows"]


def famous(client):
    return found(client, q="lafferty conditional random fields")[0]["id"]


def test_every_kind_of_link_leads_somewhere_and_nothing_loads_from_another_host(client):
    waiting, seen = ["/", "/api", f"/papers/{famous(client)}"], set()
    while waiting:
        address = urldefrag(waiting.pop()).url
        kind = re.sub(r"[0-9]+", "0", address) if "?" not in address else address.partition("=")[0]
        if kind in seen or address.startswith("https://doi.org/"):
            continue
        seen.add(kind)
        assert address.startswith("/")
        response = client.get(address)
        assert response.status_code == 200, address
        if response.headers["content-type"].startswith("text/html") and response.text.strip():
            links = html.fromstring(response.text).xpath("//@href | //@src | //@data-panel")
            waiting += (urljoin(address, link) for link in links)
    assert {"/people/0", "/venues/0", "/documents/0/file", "/review", *(f"/reports/{r}" for r in REPORTS)} <= seen


def test_search_filters_as_the_command_does(client, shared_db):
    venue = paper(0)["container-title"]
    for filters in ({}, {"years": "1990-2005"}, {"venue": venue}):
        expected = [row["id"] for row in api.search("habitats", shared_db, **filters)]
        assert expected
        assert [row["id"] for row in found(client, q="habitats", **filters)] == expected


def test_search_by_person_and_for_full_text(client, shared_db):
    person = client.get(f"/api/papers/{famous(client)}").json()["byline"][0]["person_id"]
    assert [row["id"] for row in found(client, person=person)] == [famous(client)]
    with_text = column(shared_db, "SELECT paper_id FROM documents WHERE paper_id IS NOT NULL")
    assert sorted(row["id"] for row in found(client, full_text=True)) == sorted(with_text) != []


def test_pages_of_results_are_sorted_and_hold_each_paper_once(client):
    rows = [row for number in (1, 2) for row in found(client, q="habitats", sort="oldest", page=number)]
    assert len({row["id"] for row in rows}) == len(rows) == 30
    assert [row["year"] for row in rows] == sorted(row["year"] for row in rows)
    assert page(client, "/search", q="habitats").xpath("//a[@rel='next']/@href") == ["/search?q=habitats&page=2"]


def test_a_broad_search_begins_with_the_most_cited_and_loses_none(client, monkeypatch):
    def ids(**parameters):
        return [row["id"] for number in (1, 2) for row in found(client, page=number, **parameters)]

    ranked, most_cited = ids(q="habitats"), ids()[:12]
    monkeypatch.setattr(browsing_lists, "_BROAD", 10)
    monkeypatch.setattr(browsing_lists, "_WELL_KNOWN", 12)
    assert ids(q="habitats") == sorted(ranked, key=lambda own: own not in most_cited)
    assert not client.get("/api/search?q=habitats").json()["total_is_exact"]


def test_a_paper_shows_its_citers_with_their_sentences(client, shared_db):
    own = famous(client)
    shown = page(client, f"/papers/{own}")
    sentences = column(shared_db, f"SELECT text FROM citation_contexts WHERE cited_id = {own}")
    quoted = [quote.text.strip() for quote in shown.xpath("//blockquote")]
    assert sorted(quoted) == sorted(sentences) != []
    assert len(shown.xpath("//*[@id='cited-by']/ol/li")) == api.show(own, shared_db)["n_citations"]
    assert "Lafferty" in shown.xpath("//*[@id='mentions']//li//*[@class='field-author']")[0].text
    assert shown.xpath("//figure//rect")
    assert shown.xpath("//svg[@class='neighbourhood']//a")


def test_papers_that_are_cited_together_are_related(client, shared_db):
    related = client.get(f"/api/papers/{paper_of(shared_db, 'record:0')}").json()["related"]
    expected = {paper_of(shared_db, f"record:{number}"): count for number, count in ((1, 3), (2, 3), (3, 3), (4, 2))}
    assert {row["id"]: row["together"] for row in related} == expected


def test_a_much_cited_paper_lists_the_same_citers(client, monkeypatch):
    def citers():
        return sorted(map(repr, client.get(f"/api/papers/{famous(client)}").json()["cited_by"]["rows"]))

    sorted_by_year = citers()
    monkeypatch.setattr(browsing, "_MOST_SORTED", 0)
    assert citers() == sorted_by_year


def test_zotero_finds_the_record_and_the_pdf(client, shared_db):
    (own,) = column(shared_db, "SELECT paper_id FROM documents WHERE uri LIKE '%varga-2019.pdf'")
    tags = {tag.get("name"): tag.get("content") for tag in page(client, f"/papers/{own}").xpath("//meta")}
    assert tags["citation_title"] == api.show(own, shared_db)["title"]
    assert "citation_author" in tags
    stored = client.get(tags["citation_pdf_url"])
    assert stored.headers["content-type"] == "application/pdf"
    assert stored.content == (FIXTURES / "varga-2019.pdf").read_bytes()


def test_the_bibtex_reads_back_as_the_record(client, shared_db, tmp_path):
    (tmp_path / "a.bib").write_text(client.get(f"/papers/{paper_of(shared_db, 'record:20')}.bib").text)
    (entry,) = read(tmp_path / "a.bib", "bibtex")
    assert paper(20).items() <= entry.record.items()


def test_a_run_shows_its_failures_and_their_reasons(client, shared_db):
    (reason,) = column(shared_db, "SELECT reason FROM documents WHERE status = 'failed'")
    for address in ("/runs", "/documents?status=failed"):
        text = page(client, address).text_content()
        assert "broken.pdf" in text
        assert reason in text


def test_a_report_has_the_rows_of_the_command(client, shared_db):
    rows = client.get("/api/reports/people", params={"limit": 5, "without_self": True}).json()["rows"]
    assert rows == api.report("people", shared_db, limit=5, without_self=True) != []


def test_pasted_references_are_matched_and_not_stored(client, shared_db):
    before = contents(shared_db)
    text = "References\r\n\r\n" + "\r\n".join(cite(number, 3) for number in (2, 500, 17))
    rows = client.post("/api/match", json={"text": text}).json()
    assert [row["paper_id"] for row in rows] == [
        paper_of(shared_db, "record:2"),
        None,
        paper_of(shared_db, "record:17"),
    ]
    assert "3 references, 2 found" in client.post("/match", data={"text": text}).text
    assert contents(shared_db) == before


def test_a_pasted_line_that_looks_like_a_heading_is_not_lost(client):
    for texts in (["Peat and its uses"], [cite(1), "Peat and its uses", cite(2)]):
        assert [row["text"] for row in client.post("/api/match", json={"text": "\n".join(texts)}).json()] == texts


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/papers/999999", 404),
        (f"/papers/{10**30}", 404),
        ("/papers/one", 404),
        ("/people/999999", 404),
        ("/reports/nothing", 404),
        ("/search?person=Nobody", 404),
        ("/search?years=soon", 400),
        ("/search?page=0", 400),
        ("/search?q=%00", 400),
        ("/search?q=%22*+OR+(%ff", 200),
        ("/compare?first=1&second=person:1", 404),
        ("/compare?first=1&second=d1", 400),
        ("/reports/quality?by_work=1", 400),
    ],
)
def test_a_wrong_address_is_explained(client, address, status):
    shown, given = client.get(address), client.get(f"/api{address}")
    assert shown.status_code == given.status_code == status
    assert status == 200 or (given.json()["detail"] and 'role="alert"' in shown.text)


def test_openapi_describes_reading_and_curating(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    assert {"/api/search", "/api/papers/{paper_id}", "/api/match", "/api/merge", "/api/undo"} <= paths.keys()


def test_a_paper_s_page_names_what_its_records_add(library, site):
    added = {"ISSN": "00280836", "other-ids": ["openalex:W1"], "index-keywords": ["<b>Soil"], "times-cited": 12}
    api.ingest(write_rows("added.jsonl", [{"id": "added", "record": paper(0) | added}]), library)
    record = page(site, f"/papers/{paper_of(library, 'added')}").xpath("//dl[@class='record']/dt")
    shown = {name.text: name.getnext().text for name in record}
    expected = {"ISSN": "0028-0836", "OpenAlex": "W1", "Index keywords": "<b>Soil", "Times cited": "12"}
    assert shown.items() >= expected.items()
    assert "Keywords" not in shown
