import gzip
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from citedb.errors import CitedbError
from tests.spider.site import Answer, busy, cut_off, endless, in_turn, page, pdf, redirect, sitemap, stall


def test_each_fault_costs_one_url(site, crawl):
    faults = {
        "/stall": (stall, "no whole answer"),
        "/drip": (endless(b"x", pause=0.05), "no whole answer"),
        "/flood": (endless(b"x" * 65536), "larger than 0.1 MB"),
        "/large": (pdf("x" * 200_000), "larger than 0.1 MB"),
        "/bomb": (Answer(gzip.compress(bytes(10**6)), headers={"Content-Encoding": "gzip"}), "larger than 0.1 MB"),
        "/bomb.xml.gz": (gzip.compress(sitemap({}) + b" " * 10**6), "when decompressed"),
        "/not-gzip": (Answer(b"plain text", headers={"Content-Encoding": "gzip"}), "damaged"),
        "/half-gzip": (Answer(gzip.compress(pdf("a"))[:-9], headers={"Content-Encoding": "gzip"}), "cut off"),
        "/brotli": (Answer(b"packed", headers={"Content-Encoding": "br"}), "compressed with br"),
        "/promise": (Answer(headers={"Content-Length": 10**9}), "larger than 0.1 MB"),
        "/headers": (Answer(pdf("a"), headers={"Link": "x" * 300_000}), "headers are larger"),
        "/half": (cut_off(pdf("x" * 1000)), "cut off"),
        "/quiet-half": (cut_off(pdf("x" * 1000), declared=False), "cut off"),
        "/half.xml": (cut_off(sitemap(dict.fromkeys("abcdefghijk")), declared=False), "cut off"),
        "/hang-up": (lambda request: None, "cut off"),
        "/babble": (lambda request: request.wfile.write(b"SSH-2.0\r\n\r\n"), "not HTTP"),
        "/ping": (redirect("/pong"), "do not end"),
        "/pong": (redirect("/ping"), "do not end"),
        "/on": (lambda request: redirect(f"/on?{len(site.requests)}")(request), "do not end"),
        "/gone": (Answer(status=404), "HTTP 404"),
        "/broken": (Answer(pdf("an error page"), status=500), "HTTP 500"),
        "/unasked": (Answer(status=304), "HTTP 304"),
    }
    for path, (route, _) in faults.items():
        site[path] = route
    site["/"] = page(*faults, "flaky.pdf", "busy.pdf", "http://[", "/" + "x" * 3000, "empty")
    site["/flaky.pdf"] = in_turn(cut_off(pdf("flaky")), Answer(status=502), pdf("flaky"))
    site["/busy.pdf"] = in_turn(busy(1), pdf("busy"))
    site["/empty"] = b""

    report = crawl(site.url(), timeout_seconds=1, max_megabytes=0.1)

    assert crawl.files(site) == {"/busy.pdf": pdf("busy"), "/flaky.pdf": pdf("flaky")}
    causes = {url.removeprefix(site.url("")): cause for url, cause, seed in report.failures if not seed}
    assert causes.keys() == faults.keys()
    assert {path: cause for path, cause in causes.items() if faults[path][1] not in cause} == {}
    assert (report.dropped["malformed URL"], sum(report.dropped.values())) == (2, len(faults) + 3)
    assert len(list(crawl.folder.glob("*/*"))) == 2
    first, second = (seen.time for seen in site.requests if seen.path == "/busy.pdf")
    assert second - first >= 1


def test_odd_but_whole_answers_are_taken(site, crawl):
    packed = gzip.compress(pdf("a"))
    answers = {
        "/long-header": Answer(pdf("a"), headers={"Content-Security-Policy": "x" * 21_000}),
        "/many-headers": Answer(pdf("a"), headers={f"X-{number}": "é" for number in range(500)}),
        "/packed": Answer(packed, headers={"Content-Encoding": "GZIP"}),
        "/stray-text": Answer(packed + b"<!-- 0.1 s -->", headers={"Content-Encoding": "gzip"}),
        "/not-packed": Answer(pdf("a"), headers={"Content-Encoding": "utf-8"}),
        "/no-length": Answer(pdf("a"), headers={"Content-Length": None}),
    }
    site.routes |= answers
    assert crawl(*map(site.url, answers)).failures == []
    assert crawl.files(site) == dict.fromkeys(answers, pdf("a"))


def test_a_connection_is_used_again_unless_its_answer_was_left_unread(site, crawl):
    def chunked(body, end=b"0\r\n\r\n"):
        def route(request):
            request.close_connection = not end
            request.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
            request.wfile.write(b"%x\r\n%b\r\n%b" % (len(body), body, end))

        return route

    site["/robots.txt"], site["/a.pdf"], site["/c.pdf"] = chunked(b"#"), chunked(pdf("a")), chunked(pdf("c"))
    site["/b.pdf"], site["/d.pdf"] = chunked(pdf("b" * 200_000)), chunked(pdf("d"), end=b"")
    report = crawl(*(site.url(f"/{name}.pdf") for name in "abcd"), max_megabytes=0.1, retries=0)
    assert crawl.files(site) == {"/a.pdf": pdf("a"), "/c.pdf": pdf("c")}
    assert (report.dropped, site.connections) == ({"cut off": 1, "size limit": 1}, 2)


def test_a_port_that_is_closed_or_speaks_no_tls_is_named_as_such(site, crawl):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        seeds = f"http://127.0.0.1:{closed.getsockname()[1]}/", site.url().replace("http", "https")
        refused, plain = crawl(*seeds, retries=0).failures
    assert "refused" in refused.cause
    assert plain.cause == "the TLS handshake failed"


def test_a_handshake_that_stalls_is_timed_out_and_hung_up_on(crawl):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert crawl(f"https://127.0.0.1:{silent.getsockname()[1]}/", timeout_seconds=0.5).dropped == {"timeout": 1}
        with silent.accept()[0] as connection:
            connection.settimeout(20)
            assert connection.recv(1 << 16)
            assert connection.recv(1) == b""


def test_a_site_that_asks_for_a_long_wait_is_left_alone(site, crawl):
    site["/"] = page("a.pdf", "b.pdf")
    site["/a.pdf"] = site["/b.pdf"] = busy("Fri, 01 Jan 2100 00:00:00 GMT")
    report = crawl(site.url())
    assert "/b.pdf" not in site.paths()
    assert ["max_wait_seconds" in failure.cause for failure in report.failures] == [True, True]


def test_https_needs_a_valid_certificate(new_site, crawl, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=self-signed")
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    certificate = certificate.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem = serialization.Encoding.PEM
    (tmp_path / "site.pem").write_bytes(
        certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem")
    site = new_site(tls=tls)
    site["/a.pdf"] = pdf("a")

    (failure,) = crawl(site.url("/a.pdf")).failures
    assert "certificate" in failure.cause
    assert crawl(site.url("/a.pdf"), verify_certificates=False).fetched == 1

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    (failure,) = crawl(site.url("/a.pdf"), site.url("/a.pdf", "localhost")).failures
    assert (failure.url, "mismatch" in failure.cause) == (site.url("/a.pdf"), True)


def test_a_file_that_cannot_be_saved_stops_the_crawl_and_is_not_recorded(site, crawl):
    site["/a.pdf"] = pdf("a")
    crawl.folder.write_text("in the way")
    with pytest.raises(CitedbError, match="cannot be saved"):
        crawl(site.url("/a.pdf"))
    assert crawl.files(site) == {}
