"""What an HTML page links to, and whether it is an article."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from w3lib.encoding import html_to_unicode

from citedb.spider.markup import Element
from citedb.spider.memory import Link, Role
from citedb.spider.urls import absolute

_FULL_TEXT_TAGS = ("citation_pdf_url", "bepress_citation_pdf_url", "eprints.document_url")
_MAX_FULL_TEXTS = 5
_TARGETS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src", "object": "data"}
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


class Webpage(NamedTuple):
    links: list[Link]
    is_article: bool = False
    wording: str = ""
    """The text and the citation tags, without the scripts and tokens that differ on every visit."""
    refresh: str | None = None


def read_webpage(url: str, body: bytes, content_type: str | None) -> Webpage:
    text = html_to_unicode(content_type, body)[1]
    root = etree.fromstring(text.encode("utf-8", "replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return Webpage([])
    base = next((absolute(url, href) for tag in root.iter("base") if (href := tag.get("href"))), url)
    tags = [(_name_of(tag), tag.get("content", "").strip()) for tag in root.iter("meta")]
    full_texts = dict.fromkeys(value for name, value in tags if name in _FULL_TEXT_TAGS and value)
    nofollow = any(name in ("robots", "citedb") and re.search("(?i)nofollow|none", value) for name, value in tags)
    links = [Link(absolute(base, value), Role.FULL_TEXT) for value in full_texts][:_MAX_FULL_TEXTS]
    links += _links(root, base, nofollow)
    refresh = next((match[1] for name, value in tags if name == "refresh" and (match := _REFRESH.match(value))), None)
    etree.strip_elements(root, "script", "style", etree.Comment, with_tail=False)
    citation = [value for name, value in tags if "citation_" in name]
    return Webpage(
        links,
        is_article=any(name.endswith("citation_title") and value for name, value in tags),
        wording=" ".join([*citation, *etree.tostring(root, method="text", encoding="unicode").split()]),
        refresh=refresh and absolute(base, refresh),
    )


def _name_of(tag: Element) -> str:
    return (tag.get("name") or tag.get("property") or tag.get("http-equiv") or "").strip().lower()


def _links(root: Element, base: str, nofollow: bool) -> Iterator[Link]:
    for element in root.iter(*_TARGETS):
        if target := element.get(_TARGETS[element.tag], "").partition("#")[0].strip():
            unwanted = nofollow or "nofollow" in element.get("rel", "").lower()
            yield Link(absolute(base, target), Role.NOFOLLOW if unwanted else Role.LINK)
