import shutil
import subprocess
import sys
import threading

from citedb.spider.freshness import checked_today, days_ago, needs_request
from citedb.spider.memory import Kind, Page
from tests.spider.site import Answer, Repository, article, in_turn, page, pdf, sitemap


def test_a_later_night_fetches_only_what_changed(site, new_crawler, db):
    crawl = new_crawler("nights", db)
    dates = {site.url("/listed.pdf"): "2020-01-01", site.url("/revised.pdf"): "2020-01-01"}
    site["/sitemap.xml"] = sitemap(dates)
    site["/"] = page("papers", "dated.pdf", "dynamic", "nul\0")
    site["/papers"] = page("a.pdf")
    site["/dated.pdf"] = Answer(pdf("dated"), etag=False, headers={"Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT"})
    site["/dynamic"] = in_turn(*(article("A title", head=f"<script>visit({n})</script>") for n in range(9)))
    for name in ("a", "b", "listed", "revised"):
        site[f"/{name}.pdf"] = pdf(name)
    assert crawl(site.url()).fetched == 8
    state, files = crawl.state(), crawl.files(site)

    site.forget()
    report = crawl(site.url())
    assert (report.fetched, report.unchanged, site.served) == (0, 8, ["/dynamic"])
    assert not {"/listed.pdf", "/revised.pdf"} & set(site.paths())
    assert (len(crawl.state()[0]), crawl.files(site)) == (len(state[0]), files)

    site["/papers"] = page("b.pdf")
    site["/revised.pdf"] = pdf("second version")
    site["/sitemap.xml"] = sitemap(dates | {site.url("/revised.pdf"): "2020-02-02"})
    site.forget()
    crawl(site.url())
    assert sorted(site.served) == ["/b.pdf", "/dynamic", "/papers", "/revised.pdf", "/sitemap.xml"]
    assert crawl.files(site) == files | {"/b.pdf": pdf("b"), "/revised.pdf": pdf("second version")}


def test_a_page_that_is_down_hides_nothing_and_lost_files_come_back(site, crawl):
    site["/"], site["/papers"], site["/a.pdf"] = page("papers"), page("a.pdf"), pdf("a")
    crawl(site.url())
    site["/papers"] = Answer(status=500)
    shutil.rmtree(crawl.folder)
    crawl(site.url())
    assert crawl.files(site) == {"/a.pdf": pdf("a")}


def test_a_sitemap_date_is_trusted_only_once_its_day_is_over_and_not_for_ever():
    def asks_again(lastmod, checked_days_ago=0):
        stored = checked_today(Page("", Kind.PAGE), lastmod).lastmod
        return needs_request(Page("", Kind.PAGE, lastmod=stored, checked_on=days_ago(checked_days_ago)), lastmod)

    assert asks_again(days_ago(0))
    assert not asks_again(f"{days_ago(0)}T00:00:01Z")
    assert not asks_again("2020-01-01")
    assert asks_again("2020-01-01", checked_days_ago=40)


CRAWL = """
import sys, pathlib
from tests.spider.conftest import Crawler
Crawler(sys.argv[1], pathlib.Path(sys.argv[2]))(*sys.argv[3:])
"""


def test_a_killed_crawl_hangs_up_and_resumes_to_the_same_state(site, new_site, new_crawler, pytestconfig):
    repository = Repository({f"oai:x:{n}": ("2020-01-01", f"Title {n}") for n in range(5)})
    archive = new_site()
    archive["/oai"] = repository
    site["/"], site["/one"], site["/two"] = page("one", "a.pdf"), page("two"), article("Two", "b.pdf")
    site["/a.pdf"], site["/b.pdf"] = pdf("a"), pdf("b")
    seeds = site.url(), archive.url("/oai")
    unbroken, killed = new_crawler("unbroken"), new_crawler("killed")
    unbroken(*seeds)
    waiting, hung_up = threading.Semaphore(0), threading.Semaphore(0)

    def hold(request):
        waiting.release()
        request.rfile.read()
        hung_up.release()

    site["/b.pdf"] = in_turn(hold, pdf("b"))
    archive["/oai"] = in_turn(repository, repository, hold, repository)
    command = [sys.executable, "-c", CRAWL, killed.db, killed.folder, *seeds]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath) as process:
        held = waiting.acquire(timeout=60) and waiting.acquire(timeout=60)
        process.kill()
    assert held
    assert hung_up.acquire(timeout=20)
    site.forget()
    archive.forget()

    assert killed(*seeds).failures == []
    assert site.served == ["/b.pdf"]
    assert not any("metadataPrefix" in path for path in archive.paths())
    assert killed.state() == unbroken.state()
