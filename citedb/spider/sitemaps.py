"""Sitemaps: XML, indexes of them, and plain lists of URLs."""

import re

from citedb.spider.markup import children, first_tag, parse_xml, text_of
from citedb.spider.memory import Link, Role
from citedb.spider.urls import absolute

_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.+Z-]{1,30})?", re.ASCII)
_URL_LIST = re.compile(rb"(\xef\xbb\xbf)?\s*+(https?://\S++\s*+)++")


def is_sitemap(body: bytes) -> bool:
    return first_tag(body) in ("urlset", "sitemapindex") or bool(_URL_LIST.fullmatch(body))


def sitemap_links(url: str, body: bytes) -> list[Link]:
    if not first_tag(body):
        return [Link(line) for line in body.decode("utf-8-sig", "replace").split()]
    root = parse_xml(body)
    return [
        Link(absolute(url, location), role, lastmod if _DATE.fullmatch(lastmod := text_of(entry, "lastmod")) else "")
        for name, role in (("sitemap", Role.SITEMAP), ("url", Role.LINK))
        for entry in children(root, name)
        if (location := text_of(entry, "loc"))
    ]
