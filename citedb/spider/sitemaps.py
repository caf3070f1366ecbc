"""Sitemaps: XML, indexes of them, RSS and Atom feeds, and plain lists of URLs."""

import re
from collections.abc import Iterator

from citedb.spider.markup import Element, children, first_tag, parse_xml, text_of
from citedb.spider.memory import Link, Role
from citedb.spider.urls import absolute

_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.+Z-]{1,30})?", re.ASCII)
_URL_LIST = re.compile(rb"(\xef\xbb\xbf)?\s*+(https?://\S++\s*+)++")
_RSS_1 = b"http://purl.org/rss/1.0/"


def is_sitemap(body: bytes) -> bool:
    tag = first_tag(body)
    is_feed = tag in ("rss", "feed") or (tag == "rdf" and _RSS_1 in body)
    return is_feed or tag in ("urlset", "sitemapindex") or bool(_URL_LIST.fullmatch(body))


def sitemap_links(url: str, body: bytes) -> list[Link]:
    if not first_tag(body):
        return [Link(line) for line in body.decode("utf-8-sig", "replace").split()]
    return [
        Link(absolute(url, location), role, date if _DATE.fullmatch(date) else "")
        for location, role, date in _entries(parse_xml(body))
        if location.strip()
    ]


def _entries(root: Element) -> Iterator[Link]:
    for name, role in (("sitemap", Role.SITEMAP), ("url", Role.LINK)):
        for entry in children(root, name):
            yield Link(text_of(entry, "loc"), role, text_of(entry, "lastmod"))
    # RSS has only the date of publication, which does not tell of changes.
    for entry in root.iter("{*}item", "{*}entry"):
        for link in (*children(entry, "link"), *children(entry, "enclosure")):
            if link.get("rel", "alternate") in ("alternate", "enclosure", "related"):
                target = link.get("href") or link.get("url") or link.text
                yield Link(absolute(link.base or "", target) if target else "", lastmod=text_of(entry, "updated"))
