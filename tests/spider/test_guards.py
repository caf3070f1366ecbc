"""Addresses other than the tests' own servers appear only in calls to pure functions."""

import base64

import pytest
from scrapy.settings import Settings

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard, is_public, numeric_address
from citedb.spider.child import scrapy_settings
from citedb.spider.memory import Role
from citedb.spider.report import Reason
from citedb.spider.scope import Scope
from citedb.spider.seeds import shown_url
from tests.spider.site import article, page, pdf, redirect, sitemap

PRIVATE = """127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0x7f000001 127.0.0.1. 0 0.0.0.0 10.1.2.3 172.16.0.1
192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.192 224.0.0.1 255.255.255.255 :: ::1
::ffff:127.0.0.1 ::ffff:a00:1 ::127.0.0.1 fe80::1
fe80::1%eth0 fc00::1 fec0::1 ff02::1 64:ff9b::a00:1 2002:7f00:1::"""
PUBLIC = "11.0.0.1 172.32.0.1 184549377 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1"


@pytest.mark.parametrize("host", PRIVATE.split() + PUBLIC.split())
def test_addresses_are_classified_in_every_spelling(host):
    assert is_public(numeric_address(host)) == (host in PUBLIC.split())


def test_a_name_keeps_private_addresses_only_as_a_seeds_host_and_port():
    guard = AddressGuard(["https://intranet.example/"])
    assert guard.permitted("intranet.example", 443, ["10.0.0.1"]) == ["10.0.0.1"]
    assert guard.permitted("intranet.example", 22, ["10.0.0.1"]) == []
    assert guard.permitted("other.example", 443, ["10.0.0.1", "11.0.0.1"]) == ["11.0.0.1"]


@pytest.mark.parametrize(
    ("url", "objection"),
    [
        ("https://www.lab.example/people", None),
        ("http://other.example/paper.PDF?download=1", None),
        ("http://other.example/pdf/2001.00001v2", None),
        ("http://other.example/", Reason.OFF_SITE),
        ("http://other.example/search?q=a.pdf", Reason.OFF_SITE),
        ("http://lab.example.other.example/", Reason.OFF_SITE),
        ("http://lab.example:8080/", Reason.OFF_SITE),
    ],
)
def test_only_documents_are_fetched_from_other_hosts(url, objection):
    assert Scope(["http://lab.example/"], SpiderSettings()).objection(url, Role.LINK, 1) == objection


def test_nothing_leads_to_another_local_port_or_a_local_file(site, new_site, crawl, tmp_path, monkeypatch):
    other, deflecting = new_site(), new_site()
    monkeypatch.setenv("http_proxy", other.url())
    monkeypatch.delenv("no_proxy", raising=False)
    (tmp_path / "local.pdf").write_bytes(pdf("local"))
    hosts = "127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"
    targets = [other.url(f"/{number}.pdf", host) for number, host in enumerate(hosts)]
    targets += [(tmp_path / "local.pdf").as_uri(), other.url("/a.pdf").replace("http", "ftp"), "data:,%25PDF-1.4"]
    for number, target in enumerate(targets):
        site[f"/redirect{number}"] = redirect(f"{target}?redirect")
        site[f"/refresh{number}"] = page(head=f'<meta http-equiv="refresh" content="0;url={target}?refresh">')
        site[f"/article{number}"] = article("A title", f"{target}?article")
    site["/"] = page(*site.routes, *targets)
    site["/robots.txt"] = f"Sitemap: {other.url('/map.xml')}\nSitemap: /map.xml".encode()
    site["/map.xml"] = sitemap({f"{target}?sitemap": None for target in targets})
    deflecting["/robots.txt"] = redirect(other.url("/robots.txt", "localhost"))
    deflecting["/"] = redirect(other.url())

    report = crawl(site.url(), deflecting.url())

    assert other.connections == 0
    assert all(path.startswith("/article") for path in crawl.files(site))
    assert report.dropped == {"private address": 5 * len(hosts) + 2, "not HTTP": 5 * 3}
    assert [failure.url for failure in report.failures] == [deflecting.url()]


def test_credentials_reach_their_own_site_and_are_neither_shown_nor_stored(site, new_site, crawl, capfd):
    other = new_site()
    other["/"] = page()
    site["/"] = page("a.pdf?api_key=hunter3", "away", "missing")
    site["/a.pdf"], other["/b.pdf"] = pdf("a"), pdf("b")
    site["/away"] = redirect(other.url("/b.pdf?api_key=hunter3"))
    seed = site.url("/?api_key=hunter3", host="ada:hunter%402@127.0.0.1")

    report = crawl(seed, other.url(), site.url("/", host="ada:hunter/4@127.0.0.1"))

    assert {seen.headers["authorization"] for seen in site.requests} == {
        f"Basic {base64.b64encode(b'ada:hunter@2').decode()}"
    }
    assert all(path.endswith("?api_key=hunter3") for path in site.paths())
    assert "/b.pdf" in other.paths()
    assert not any("authorization" in seen.headers for seen in other.requests)
    assert "hunter" not in f"{report}{crawl.state()}{capfd.readouterr()}{other.paths()}"
    assert len(report.failures) == 2


@pytest.mark.parametrize(
    "seed", ["ftp://a:secret@host/", "http://a:sec/ret@host/", "a:secret@host", "http://a:s@c@host"]
)
def test_even_a_malformed_seed_is_shown_without_its_password(seed):
    assert shown_url(seed).split("://")[-1].strip("/") == "host"


def test_scrapy_opens_no_console_and_knows_only_http():
    settings = Settings(scrapy_settings(SpiderSettings(), AddressGuard([])))
    assert not settings.getwithbase("EXTENSIONS")
    assert set(settings.getwithbase("DOWNLOAD_HANDLERS")) == {"http", "https"}
