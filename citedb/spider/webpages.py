"""What an HTML page links to, and whether it is an article."""

import re
from collections.abc import Iterator

from lxml import etree
from w3lib.encoding import html_to_unicode

from citedb.records.html import citation_tags, parse_html
from citedb.spider.markup import Element
from citedb.spider.memory import Kind, Link, Page, Role
from citedb.spider.reply import Reply
from citedb.spider.robots import AGENT, says_nofollow
from citedb.spider.urls import absolute

_MAX_FULL_TEXTS = 5
_TARGETS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src", "object": "data"}
_REFRESH = re.compile(r"""\s*(?P<seconds>[\d.]+)\s*[;,]\s*(?:url\s*=\s*)?["']?(?P<url>[^"']+)""", re.IGNORECASE)


def read_webpage(reply: Reply) -> Page:
    # Decoded as a browser would, so that links are the same. Extraction has no Content-Type, and goes by the bytes.
    root, tags, _ = parse_html(html_to_unicode(reply.headers.get("content-type"), reply.body)[1])
    if root is None:
        return Page.of(reply.url, Kind.PAGE, b"")
    base = next((absolute(reply.url, href) for tag in root.iter("base") if (href := tag.get("href"))), reply.url)
    citation = citation_tags(tags)
    full_texts = dict.fromkeys(text for name, text in citation if name == "pdf_url")
    robots_tags = [*reply.robots_tags, *(text for name, text in tags if name in ("robots", AGENT))]
    links = [Link(absolute(base, url), Role.FULL_TEXT) for url in full_texts][:_MAX_FULL_TEXTS]
    links += _links(root, base, nofollow=any(map(says_nofollow, robots_tags)))
    kind = Kind.ARTICLE if "title" in dict(citation) else Kind.PAGE
    if refresh := next(filter(None, (_REFRESH.match(text) for name, text in tags if name == "refresh")), None):
        links.append(Link(absolute(base, refresh["url"])))
        if kind is Kind.PAGE and len({link.url for link in links}) == 1:
            return Page(reply.url, Kind.REDIRECT, links=(links[-1],))
    # Scripts and tokens differ on every visit, so only the citation tags and the text tell whether the page changed.
    etree.strip_elements(root, "script", "style", with_tail=False)
    words = etree.tostring(root, method="text", encoding="unicode").split()
    return Page.of(reply.url, kind, " ".join([*(text for _, text in citation), *words]).encode(), links)


def _links(root: Element, base: str, nofollow: bool) -> Iterator[Link]:
    for element in root.iter(*_TARGETS):
        if target := element.get(_TARGETS[element.tag], "").partition("#")[0].strip():
            unwanted = nofollow or "nofollow" in element.get("rel", "").lower()
            yield Link(absolute(base, target), Role.NOFOLLOW if unwanted else Role.LINK)
