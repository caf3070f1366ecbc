"""Addresses other than the tests' own servers appear only in calls to pure functions."""

import base64
import logging
import socket

import pytest

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard, is_public, numeric_address
from citedb.spider.memory import Role
from citedb.spider.report import Dropped, Reason
from citedb.spider.scope import Scope
from citedb.spider.seeds import shown_url
from tests.spider.site import Answer, article, page, pdf, redirect, sitemap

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
    with pytest.raises(Dropped, match="private address"):
        guard.permitted("intranet.example", 22, ["10.0.0.1"])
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


def test_credentials_reach_their_own_site_and_are_neither_shown_nor_stored(site, new_site, crawl, capfd, caplog):
    caplog.set_level(logging.INFO)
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
    assert "hunter" not in f"{report}{crawl.state()}{capfd.readouterr()}{caplog.text}{other.paths()}"
    assert len(report.failures) == 2


@pytest.mark.parametrize(
    "seed", ["ftp://a:secret@host/", "http://a:sec/ret@host/", "a:secret@host", "http://a:s@c@host"]
)
def test_even_a_malformed_seed_is_shown_without_its_password(seed):
    assert shown_url(seed).split("://")[-1].strip("/") == "host"


def test_a_name_is_looked_up_once_for_a_connection_and_judged_by_that_answer(site, new_site, crawl, monkeypatch):
    other, asked, look_up = new_site(), [], socket.getaddrinfo

    def loopback_names(host, *arguments, **options):
        asked.append(host)
        if host == "unknown.test":
            raise socket.gaierror
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_names)
    site["/"] = page(other.url("/a.pdf", "inside.test"), site.url("/b.pdf", "unknown.test"))

    report = crawl(site.url(host="seed.test"), retries=0)

    assert (other.connections, report.dropped) == (0, {"private address": 1, "unreachable": 1})
    assert [failure.cause for failure in report.failures] == ["the host name is not known"]
    assert sorted(asked) == ["inside.test", *["seed.test"] * site.connections, "unknown.test"]
    assert {seen.headers["host"] for seen in site.requests} == {f"seed.test:{site.server_port}"}


def test_a_request_carries_its_whole_path_and_no_cookie_or_login_of_the_user(site, crawl, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ada password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site["/"] = Answer(page("a.pdf;version=2?b=%2F"), headers={"Set-Cookie": "visit=1"})
    crawl(site.url())
    assert site.paths()[-1] == "/a.pdf;version=2?b=%2F"
    assert site.requests[-1].headers.keys() == {"host", "user-agent", "accept", "accept-encoding"}
