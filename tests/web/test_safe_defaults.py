import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import orjson
import pytest
from citedb.pipeline import api
from lxml import html
from sqlalchemy import update

from citedb.store.database import writing
from citedb.store.files import keep, kept_path
from citedb.store.schema.core import all_papers, documents
from citedb.web import deciding
from tests.pipeline.library import cite, citedb, column, contents, paper_of
from tests.web.serving import doubt, served

TOKEN = "sixteen-or-more-characters"
WRITES = [*(f"/api{route.path}" for route in deciding.api.routes), *(route.path for route in deciding.forms.routes)]


def remove(client, **headers):
    return client.post("/api/remove", json={"name": 1}, headers=headers).status_code


def test_the_command_listens_on_loopback_and_stops_quietly(library):
    command = [Path(sys.executable).with_name("citedb"), "serve", "--db", library, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:[0-9]+/", process.stderr.readline())[0]
            assert httpx.get(address, trust_env=False).status_code == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_port_in_use_is_explained(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = citedb("serve", "--db", library, "--port", taken.getsockname()[1], timeout=120)
    assert (result.returncode, "already in use" in result.stderr, "Traceback" in result.stderr) == (1, True, False)


def test_only_its_own_names_are_answered(site, library, tmp_path):
    def answers(client, *hosts):
        return [client.get("/api/reports", headers={"Host": host}).status_code == 200 for host in hosts]

    assert all(answers(site, "localhost:8000", "LOCALHOST", "127.0.0.1", "[::1]:80"))
    strangers = "evil.test", "localhost.evil.test", "127.0.0.1.evil.test", "localhost:80@evil.test", ""
    assert not any(answers(site, *strangers, "192.0.2.1"))
    with served(library, tmp_path, host="0.0.0.0", names=["Papers.test"]) as public:
        assert all(answers(public, "papers.test", "192.0.2.1:8000"))
        assert not any(answers(public, *strangers))


def test_other_sites_pages_cannot_write(site, library):
    before = contents(library)
    senders = [{"Sec-Fetch-Site": sender} for sender in ("cross-site", "same-site")]
    senders += [{"Origin": origin} for origin in ("http://evil.test", "null", "http://127.0.0.1:1")]
    assert {site.post(path, data={"name": 1}, headers=sent).status_code for path in WRITES for sent in senders} == {403}
    assert {site.get(path, params={"name": 1}).status_code for path in WRITES} == {405}
    assert contents(library) == before
    assert remove(site, Origin=str(site.base_url).rstrip("/")) == 200


@pytest.mark.parametrize(
    "web", [{"host": "0.0.0.0"}, {"names": ["papers.test"]}, {"read_only": True}, {"token": TOKEN}], ids=str
)
def test_a_site_that_others_can_reach_is_read_only(library, tmp_path, web):
    with served(library, tmp_path, **web) as client:
        assert {client.post(path).status_code for path in WRITES} == {403}
        assert remove(client) == remove(client, Authorization="Bearer") == 403
        assert not html.fromstring(client.get("/papers/1").text).xpath("//button[not(@type)]")


def test_what_comes_through_a_proxy_cannot_write(site):
    assert remove(site, **{"X-Forwarded-For": "192.0.2.1"}) == 403


def test_the_token_lets_curators_in(library, tmp_path):
    with served(library, tmp_path, host="0.0.0.0", token=TOKEN) as client:
        assert remove(client, Authorization=f"Bearer {TOKEN}x") == 403
        assert remove(client, Authorization=f"Bearer {TOKEN}") == 200
        assert client.post("/sign-in", data={"token": "wröng"}).status_code == 403
        cookie = client.post("/sign-in", data={"token": TOKEN}).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert TOKEN not in cookie
        assert client.post("/api/undo", json={}).status_code == 200
        assert remove(client, Origin="http://evil.test") == 403
        client.post("/sign-out")
        assert remove(client) == 403


@pytest.mark.parametrize("back", ["https://evil.test/", "//evil.test/", "/\\evil.test", "/\t/evil.test"])
def test_a_form_never_leads_to_another_site(site, back):
    remove(site)
    assert site.post("/undo", data={"decision_id": 1, "back": back}).headers["location"] == "/?done=1"


def test_only_files_that_the_database_holds_are_served(site, library, tmp_path):
    stray = keep(tmp_path / "files", b"not in the database")
    for path in ("/static/..%2fapp.py", "/documents/..%2f..%2fpapers.db/file", f"/documents/{stray.name}/file"):
        assert site.get(path).status_code == 404
    assert [site.get(f"/documents/{number}/file").status_code for number in (1, 2, 3, 4, 99)] == [200] * 4 + [404]

    api.remove("d1", library)
    second, third = column(library, "SELECT sha256 FROM documents WHERE id IN (2, 3) ORDER BY id")
    kept_path(tmp_path / "files", second).unlink()
    kept_path(tmp_path / "files", third).unlink()
    kept_path(tmp_path / "files", third).symlink_to(library)
    with writing(library) as engine, engine.begin() as connection:
        connection.execute(update(documents).where(documents.c.id == 4).values(sha256=library))
    assert [site.get(f"/documents/{number}/file").status_code for number in (1, 2, 3, 4)] == [404] * 4


def test_a_stored_web_page_is_a_download(site, library, tmp_path):
    stored = keep(tmp_path / "files", b"<html><script>alert(1)</script>")
    with writing(library) as engine, engine.begin() as connection:
        connection.execute(update(documents).values(sha256=stored.name, uri='http://a.test/x%0d%0a"y.html'))
    headers = site.get("/documents/1/file").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("application/octet-stream", "nosniff")
    assert headers["content-disposition"].startswith("attachment")
    assert headers["content-security-policy"].startswith("sandbox")


def test_markup_shows_as_text(site, library):
    own = site.get(f"/api/papers/{paper_of(library, 'hostile')}").json()
    doubt(library, ("hostile", "record:1"))
    assert "<script>" in own["title"]
    entities = f"/people/{own['people'][0]['id']}", f"/venues/{own['venues'][0]['id']}"
    pages = (
        f"/papers/{own['id']}",
        "/search?q=zebrafish",
        "/review",
        f"/documents/{own['mentions']['rows'][0]['document_id']}",
        *entities,
    )
    responses = [*map(site.get, pages), site.post("/match", data={"text": f"</textarea>{own['title']} {cite(1)}"})]
    for response in responses:
        shown = html.fromstring(response.text)
        assert "<script>document.title" in shown.find("body").text_content(), response.url
        assert not shown.xpath("//script[not(@src)] | //img | //u | //*[starts-with(@href, 'javascript')]")
        assert "script-src 'self';" in response.headers["content-security-policy"]


def test_requests_have_size_limits(site):
    assert site.post("/match", data={"text": "x" * 300_000}).status_code == 413
    assert site.post("/api/match", content=(b"x" * 10_000 for _ in range(27))).status_code == 413
    assert site.get("/search", params={"q": "x" * 9000}).status_code == 414
    assert site.get("/reports/papers?limit=501").status_code == 400
    refused = site.post("/api/match", json={"text": "\n".join(map(cite, range(201)))})
    assert (refused.status_code, "at most 200" in refused.text) == (400, True)


def test_requests_at_the_limits_are_answered(site):
    assert site.get("/?".ljust(8193, "x")).status_code == 200
    assert "at most 8,192" in site.get("/?".ljust(8194, "x")).text
    assert site.get("/search", params={"q": "x" * 1000}).status_code == 200
    assert "at most 1000" in site.get("/search", params={"q": "x" * 1001}).text
    assert site.get("/reports/papers?limit=500").status_code == 200
    body = orjson.dumps({"text": "\n".join(map(cite, range(200)))})
    for size, status in (256_000, 200), (256 * 1024 + 1, 413):
        answer = site.post("/api/match", content=body.ljust(size), headers={"Content-Type": "application/json"})
        assert answer.status_code == status


def test_it_answers_while_a_run_writes(site, library):
    own = paper_of(library, "record:1")
    with writing(library) as engine, engine.begin() as connection:
        connection.execute(update(all_papers).values(title="Half done"))
        for address in ("/", "/search?q=habitats", f"/papers/{own}", "/reports/papers"):
            assert "habitats" in site.get(address).text
        refused = site.post("/remove", data={"name": own})
        assert (refused.status_code, "nothing was changed" in refused.text) == (409, True)
    assert "Half done" in site.get(f"/papers/{own}").text


def test_signing_out_ends_that_cookie_alone(library, tmp_path):
    with served(library, tmp_path, token=TOKEN) as client:
        kept, ended = (client.post("/sign-in", data={"token": TOKEN}).headers["set-cookie"] for _ in range(2))
        client.post("/sign-out")
        assert [remove(client, Cookie=cookie.partition(";")[0]) for cookie in (ended, kept)] == [403, 200]


def test_signing_in_after_a_refusal_leads_back_to_the_page(library, tmp_path):
    with served(library, tmp_path, token=TOKEN) as client:
        refused = client.post(
            "/remove", data={"name": 1}, headers={"Referer": f"{client.base_url}/papers/1?mentions=1"}
        )
        (link,) = set(html.fromstring(refused.text).xpath("//a[starts-with(@href, '/sign-in')]/@href"))
        (form,) = html.fromstring(client.get(link).text).xpath("//form[@action='/sign-in']")
        signed_in = client.post("/sign-in", data=dict(form.form_values()) | {"token": TOKEN})
        assert signed_in.headers["location"] == "/papers/1?mentions=1"
