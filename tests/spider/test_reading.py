import gzip
from contextlib import suppress

import pytest
from citedb.pipeline.ingest.crawling import is_archive_or_bibliography
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.spider.content import read_page
from citedb.spider.memory import Kind, Role
from citedb.spider.oai import read_listing
from citedb.spider.reply import Reply, next_hop
from citedb.spider.report import Dropped
from citedb.spider.robots import AGENT, parse_rules, says_nofollow
from citedb.spider.urls import normalised
from tests.spider.site import article, page, sitemap

FEEDS = [
    b"""<rss><channel><link>/home</link><item><link> /a </link><enclosure url="/a.pdf"/></item></channel></rss>""",
    b"""<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/"><item><link>/a</link></item>
    <item><link>/a.pdf</link></item></rdf:RDF>""",
    b"""<feed xmlns="http://www.w3.org/2005/Atom"><link href="/home"/><entry xml:base="/"><link href="a"/><link/>
    <link rel="edit" href="b"/><link rel="related" href="a.pdf"/><updated>2020-01-01</updated></entry></feed>""",
]
SAMPLES = [
    *FEEDS,
    article("A title", "a.pdf", head='<base href="/x/"><meta http-equiv=refresh content="1;url=b">'),
    sitemap({"http://a.example/": "2020-01-01"}),
    gzip.compress(sitemap({"http://a.example/": None})),
    b"<OAI-PMH><ListRecords><record><header><identifier>a</identifier></header>&x;</record></ListRecords></OAI-PMH>",
]
URL_PIECES = [*"/:@[]%?#.\\ \0é\ud800a1;", "..", "%2e", "//", "::1", ":80", ";jsessionid=1", "xn--"]


def read(reply, max_bytes=10**6):
    return read_page(reply, max_bytes, is_archive_or_bibliography)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTP://ada:pw@Lab.Example:80#top", "http://lab.example/"),
        ("https://bücher.example:8443/a b/../é.pdf?q=é", "https://xn--bcher-kva.example:8443/%C3%A9.pdf?q=%C3%A9"),
        ("http://lab.example/a;jsessionid=F00?C=N;O=D", "http://lab.example/a"),
        ("http://lab.example/web/2020/http://a.example//b", "http://lab.example/web/2020/http://a.example//b"),
    ],
)
def test_a_url_has_one_spelling(url, expected):
    assert normalised(url) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(["http://", "http://a.example/"]), st.lists(st.sampled_from(URL_PIECES), max_size=8))
def test_any_url_is_dropped_or_settles(start, pieces):
    try:
        url = normalised(start + "".join(pieces))
    except Dropped:
        return
    assert url.isascii() and url.isprintable()
    assert normalised(url) == url


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(0, 40), st.binary(max_size=6))
def test_a_damaged_answer_is_read_or_dropped(sample, start, length, noise):
    reply = Reply("http://a.example/", 200, sample[:start] + noise + sample[start + length :])
    with suppress(Dropped):
        assert all(isinstance(link.url, str) for link in read(reply).links)
    with suppress(Dropped):
        assert all(record.digest for record in read_listing(reply).records)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_links_are_read_in_any_encoding(encoding):
    reply = Reply("http://a.example/", 200, page("café.pdf").decode().encode(encoding))
    assert [link.url for link in read(reply).links] == ["http://a.example/café.pdf"]


@pytest.mark.parametrize("start", [b"%!PS-Adobe-3.0", b"\x1b%-12345X@PJL\n%!PS", b"\xc5\xd0\xd3\xc6\x20\0\0\0"])
def test_every_form_of_postscript_is_a_document(start):
    assert read(Reply("http://a.example/", 200, start + b"\nshowpage")).ingest


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("feed", "date"), list(zip(FEEDS, ["", "", "2020-01-01"], strict=True)))
def test_feeds_are_sitemaps(feed, date, pack):
    found = read(Reply("http://a.example/feeds/new", 200, pack(feed)))
    assert found.kind is Kind.SITEMAP
    assert found.links == (("http://a.example/a", Role.LINK, date), ("http://a.example/a.pdf", Role.LINK, date))


def test_a_packed_list_of_urls_is_known_wherever_its_head_ends():
    for shift in range(20):
        body = b"\n" * shift + b"https://a.example/\n" * 1000
        assert read(Reply("http://a.example/", 200, gzip.compress(body))).kind is Kind.SITEMAP


@pytest.mark.parametrize(
    ("agent", "binds"),
    [(agent, True) for agent in ("citedb", "CiteDB/0.1", "citedb (+me)", "citedb*", "*", "* # all")]
    + [(agent, False) for agent in ("cite", "c", "db", "citedb-images", "citedb2", "*bot", "", "other # citedb")],
)
def test_a_group_in_robots_txt_binds_by_its_whole_product_token(agent, binds):
    rules = parse_rules(f"User-Agent: {agent}\rUser-agent: other\rDisallow: /".encode())
    assert rules.can_fetch("http://a.example/a", AGENT) != binds


def test_all_groups_for_citedb_count_and_the_general_one_then_does_not():
    groups = {"citedb/1": "/a", "*": "/b", "CITEDB": "/c"}
    rules = parse_rules("".join(f"User-agent: {agent}\nDisallow: {path}\n" for agent, path in groups.items()).encode())
    assert [rules.can_fetch(f"http://a.example{path}", AGENT) for path in groups.values()] == [False, True, False]


@pytest.mark.parametrize(
    ("tag", "nofollow"),
    [
        ("NONE", True),
        ("noindex nofollow", True),
        ("max-snippet:-1,nofollow", True),
        ("unavailable_after: Friday, 25-Jun-30 15:00:00 GMT, nofollow", True),
        ("otherbot: noindex, citedb/0.1: nofollow", True),
        ("index, follow, max-image-preview: none", False),
        ("otherbot: noindex, nofollow", False),
        ("nonesuch", False),
    ],
)
def test_robots_tags(tag, nofollow):
    assert says_nofollow(tag) == nofollow


def test_the_longest_url():
    longest = "http://a.example/".ljust(2000, "a")
    assert normalised(longest) == longest
    with pytest.raises(Dropped, match="longer than 2,000"):
        normalised(longest + "a")


def test_ten_redirects_are_followed():
    urls = [f"http://a.example/{number}" for number in range(12)]
    assert next_hop(urls[:10], urls[10]) == urls[10]
    with pytest.raises(Dropped, match="do not end"):
        next_hop(urls[:11], urls[11])


def test_the_size_of_a_packed_sitemap():
    body = sitemap({"http://a.example/": None})
    reply = Reply("http://a.example/", 200, gzip.compress(body))
    assert len(read(reply, len(body)).links) == 1
    with pytest.raises(Dropped, match="max_megabytes"):
        read(reply, len(body) - 1)
