import re

from tests.spider.site import Answer, Repository, busy, in_turn, page


def records(count):
    return {f"oai:x:{number}": ("2020-01-01", f"Title {number}") for number in range(count)}


def titles(crawl, site):
    return [title.decode() for reply in crawl.files(site).values() for title in re.findall(rb"title>(\w[^<]*)", reply)]


def test_later_harvests_bring_changes_and_withdrawals(site, new_crawler, db):
    crawl = new_crawler("harvest", db)
    repository = Repository(records(4) | {"oai:x:new": ("2020-06-01", "Of the day")})
    site["/oai"] = in_turn(repository, repository, busy(0), repository)
    assert crawl(site.url("/oai"), retries=0).fetched == 3
    assert list(crawl.files(site)) == ["/oai#reply-1", "/oai#reply-2", "/oai#reply-3"]
    first = titles(crawl, site)
    assert first == ["Title 0", "Title 1", "Title 2", "Title 3", "Of the day"]

    repository.today = "2020-06-02"
    repository.records |= {"oai:x:0": ("2020-06-02", None), "oai:x:1": ("2020-06-02", None)}
    crawl(site.url("/oai"))
    assert "from=2020-06-01" in site.paths()[-2]
    assert (titles(crawl, site), crawl.withdrawn()) == (first, ["oai:x:0", "oai:x:1"])

    repository.today = "2020-06-04"
    repository.records |= {"oai:x:0": ("2020-06-03", "Restored")}
    crawl(site.url("/oai"))
    assert (titles(crawl, site), crawl.withdrawn()) == ([*first, "Restored"], ["oai:x:1"])


def test_endpoints_are_recognised_however_their_bare_address_answers(site, crawl):
    for path, bare in (("/refusing", Answer(status=400)), ("/oai-help", Answer(page(text="Help")))):
        site[path] = in_turn(bare, Repository(records(1)))
    site["/chosen"], site["/empty"] = Repository(records(1)), Repository({})
    seeds = "/refusing", "/oai-help", "/empty", "/chosen?verb=ListRecords&set=a:b&journal=7"

    assert crawl(*map(site.url, seeds)).failures == []
    assert list(crawl.files(site)) == ["/chosen?journal=7#reply-1", "/oai-help#reply-1", "/refusing#reply-1"]
    assert "/chosen?journal=7&verb=ListRecords&metadataPrefix=oai_dc&set=a%3Ab" in site.paths()


def test_a_broken_harvest_loses_and_repeats_nothing(site, crawl):
    repository = Repository(records(5))

    def circling(request):
        request.path = "/circle?verb=ListRecords&metadataPrefix=oai_dc"
        Repository(dict.fromkeys("abc", ("2020-01-01", None)))(request)

    site["/circle"] = circling
    site["/oai"] = in_turn(repository, repository, Answer(b"<OAI-PMH><ListRecords><record></record>"))
    causes = [failure.cause for failure in crawl(site.url("/circle"), site.url("/oai")).failures]
    assert causes == ["the resumption tokens run in a circle", "the XML is cut off or damaged"]

    repository.session, repository.today = 1, "2020-06-02"
    site["/oai"] = repository
    assert crawl(site.url("/oai")).failures == []
    assert titles(crawl, site) == [f"Title {number}" for number in range(5)]
