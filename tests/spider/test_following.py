import gzip
import io
import zipfile
from itertools import pairwise

from citedb.spider.report import Failure
from tests.spider.site import Answer, article, page, pdf, redirect, sitemap, stall

BIBTEX = b'@article{a, title = {See <a href="x">this</a>}, author = {A. Okafor}, year = 2001}\n'


def zipped(name):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, pdf("zipped"))
    return stream.getvalue()


def test_documents_are_found_everywhere_and_judged_by_content(site, crawl):
    documents = {
        "/download?id=1": pdf("declared as HTML"),
        "/b.ps.gz": gzip.compress(b"%!PS-Adobe-3.0\n"),
        "/c.ps": b"%!PS-Adobe-2.0\n",
        "/all.zip": zipped("a.pdf"),
        "/refs": BIBTEX,
        "/full": pdf("full text"),
        "/paywalled": article("No PDF to be had", "/login.pdf"),
        "/html-only": article("No PDF"),
        "/moved.pdf": pdf("moved"),
        "/refreshed.pdf": pdf("refreshed"),
        "/listed.pdf": pdf("only in a sitemap"),
        "/sub/caf%C3%A9%20x.pdf": pdf("beneath a base"),
    }
    for path, body in documents.items():
        site[path] = body
    site["/"] = page(
        *list(documents)[:5], "paywalled", "html-only#top", "abstract", "old", "refresh", "lying", "logo.png", "a.txt"
    )
    site["/abstract"] = article("With PDF", "/full")
    site["/login.pdf"] = Answer(page(text="Please log in"), "application/pdf")
    site["/old"] = redirect("/moved.pdf")
    site["/refresh"] = page(head="<meta http-equiv=Refresh content=\"0; URL='refreshed.pdf'\">")
    site["/lying"] = Answer(page("café x.pdf", "../slides", head='<base href="/sub/">'), "image/png")
    site["/slides"] = zipped("[Content_Types].xml")
    site["/a.txt"] = b"Office hours are on Monday."
    site["/robots.txt"] = f"Sitemap: {site.url('/index.xml')}".encode()
    site["/index.xml"] = sitemap({site.url("/map.xml.gz"): None}, index=True)
    site["/map.xml.gz"] = gzip.compress(sitemap({site.url("/listed.pdf"): None}))
    progress = []

    report = crawl(site.url(), on_progress=progress.append)

    assert crawl.files(site) == documents
    assert (report.failures, report.dropped) == ([], {"media file": 1, "not a document": 2})
    assert len(site.paths()) == len(set(site.paths()))
    assert progress


def test_robots_txt_is_obeyed_and_requests_are_spaced(site, new_site, crawl):
    site["/robots.txt"] = b"User-agent: *\nDisallow: /\n\nUser-agent: citedb\nDisallow: /private\nCrawl-delay: 0.2\n"
    site["/"] = page("private/a.pdf", "sneak", site.url("/x/../private/c.pdf"), "d.pdf", text="<a rel=nofollow href=e>")
    site["/sneak"] = redirect("/private/b.pdf")
    site["/d.pdf"] = pdf("d")
    plain, forbidden, broken = new_site(), new_site(), new_site()
    plain["/a.pdf"] = pdf("a")
    forbidden["/robots.txt"] = b"\xef\xbb\xbfUser-agent: *\nDisallow: /\n"
    broken["/robots.txt"] = Answer(status=500)

    seeds = site.url(), plain.url("/a.pdf"), forbidden.url(), broken.url()
    report = crawl(*seeds, delay_seconds=0.1, retries=0, contact="me@example.org")

    assert site.paths() == ["/robots.txt", "/", "/sitemap.xml", "/d.pdf", "/sneak"]
    assert plain.paths() == ["/robots.txt", "/a.pdf"]
    assert forbidden.paths() == broken.paths() == ["/robots.txt"]
    for server, pause in ((site, 0.2), (plain, 0.1)):
        assert all(after.time - before.time >= pause for before, after in pairwise(server.requests))
    assert all(seen.headers["user-agent"].startswith("citedb/") for seen in site.requests)
    assert site.requests[0].headers["user-agent"].endswith("(+me@example.org)")
    assert report.dropped == {"nofollow": 1, "robots.txt": 4, "server error": 1}
    assert set(report.failures) == {
        Failure(forbidden.url(), "forbidden by the site's robots.txt", seed=True),
        Failure(broken.url(), "the site's robots.txt cannot be read: HTTP 500 Internal Server Error", seed=True),
    }


def test_a_site_that_asks_for_a_day_between_requests_is_left(site, crawl):
    site["/robots.txt"] = b"User-agent: *\nCrawl-delay: 86400"
    (failure,) = crawl(site.url()).failures
    assert failure.cause == "the site's Crawl-delay asks for a wait of 86400 s, which is over spider.max_wait_seconds"
    assert site.paths() == ["/robots.txt"]


def test_nofollow_is_read_from_every_robots_header_and_tag(site, crawl):
    site["/"] = page("preview", "header", "tag")
    site["/preview"] = page("wanted", head='<meta name="robots" content="max-image-preview:none">')
    site["/header"] = Answer(page("a"), headers={"X-Robots-Tag": "nofollow", "x-robots-tag": "otherbot: noindex"})
    site["/tag"] = page("b", head='<meta name="CiteDB" content="none">')
    site["/wanted"] = pdf("wanted")
    assert crawl(site.url()).dropped == {"nofollow": 2}
    assert list(crawl.files(site)) == ["/wanted"]


def test_a_sites_sitemaps_may_be_on_another_host_but_its_pages_may_not(site, new_site, crawl, monkeypatch):
    monkeypatch.setattr("citedb.spider.addresses.is_public", lambda address: address.is_loopback)
    other = new_site()
    site["/"], site["/listed"] = page(other.url("/false.pdf")), pdf("listed")
    site["/robots.txt"] = f"Sitemap: {other.url('/index.xml')}\nSitemap: {other.url('/page.xml')}".encode()
    other["/index.xml"] = sitemap({other.url("/map.xml"): None}, index=True)
    other["/map.xml"] = sitemap({site.url("/listed"): None, other.url("/elsewhere"): None})
    other["/page.xml"], other["/false.pdf"] = page(site.url("/unasked")), sitemap({site.url("/unasked"): None})

    report = crawl(site.url())

    assert (list(crawl.files(site)), report.dropped) == (["/listed"], {"other host": 3})
    assert not {"/elsewhere", "/unasked"} & {*site.paths(), *other.paths()}


def test_endless_sites_end_at_the_depth_and_page_limits(site, new_site, crawl):
    site.fallback = lambda request: Answer(page("deeper/"))(request)
    wide = new_site()
    wide["/"] = page(*(f"page{number}" for number in range(9)), "z.pdf")
    wide.fallback = Answer(page())

    report = crawl(site.url(), wide.url(), max_depth=2, max_pages=4)

    assert site.paths()[-1] == "/deeper/deeper/"
    assert wide.paths() == ["/robots.txt", "/", "/sitemap.xml", "/z.pdf", "/page0", "/page1"]
    assert report.dropped == {"depth limit": 1, "page limit": 7}
    assert [(failure.url, failure.seed) for failure in report.failures] == [(wide.url(), True)]


def test_a_crawl_that_runs_out_of_time_goes_on_in_the_next_run(site, crawl):
    site["/"] = page("a.pdf", "b.pdf")
    site["/a.pdf"], site["/b.pdf"] = pdf("a"), stall
    assert crawl(site.url(), max_hours=2 / 3600).dropped == {"time limit": 1}

    site["/b.pdf"] = pdf("b")
    site.forget()
    assert crawl(site.url()).failures == []
    assert site.paths() == ["/robots.txt", "/sitemap.xml", "/b.pdf"]
