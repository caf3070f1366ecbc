"""Policy: what a download is, judged by its bytes. Servers' declared types are too often wrong."""

import re
from collections.abc import Callable

from citedb.records.signatures import GZIP, is_pdf, is_postscript
from citedb.spider.markup import first_tag
from citedb.spider.memory import Kind, Link, Page
from citedb.spider.reply import Reply, gunzipped
from citedb.spider.report import Dropped, Reason
from citedb.spider.sitemaps import is_sitemap, sitemap_links
from citedb.spider.webpages import read_webpage

_HTML = re.compile(rb"<(!doctype html|html|body|meta|frameset|a\s+[^<>]{0,200}href)\b", re.IGNORECASE)
_HEAD = 8192

IsReadable = Callable[[bytes], bool]
"""Whether the later stages can read a file that is neither PDF, PostScript nor HTML."""


def read_page(reply: Reply, max_bytes: int, is_readable: IsReadable) -> Page:
    if reply.location:
        return Page(reply.url, Kind.REDIRECT, links=(Link(reply.location),))
    body = reply.body
    # Some repositories send the protocol's own errors under an HTTP error.
    if (tag := first_tag(body)) == "oai-pmh":
        return Page(reply.url, Kind.REPOSITORY)
    reply.require_success()
    # The head of a list of URLs may end in the middle of "https://".
    if body.startswith(GZIP) and is_sitemap(gunzipped(body, _HEAD).rstrip(b"htps:/")):
        if len(body := gunzipped(body, max_bytes + 1)) > max_bytes:
            raise Dropped(Reason.SIZE, "larger than spider.max_megabytes when decompressed")
        return Page.of(reply.url, Kind.SITEMAP, body, sitemap_links(reply.url, body))
    if tag == "html":
        return read_webpage(reply)
    # An archive may hold a PDF uncompressed in its first bytes.
    if is_pdf(body) and not body.startswith(b"PK") and body[257:262] != b"ustar":
        if reply.length_unknown and b"%%EOF" not in body[-_HEAD:]:
            raise Dropped(Reason.CUT_OFF, "the PDF was cut off")
        return Page.of(reply.url, Kind.DOCUMENT, body)
    if is_postscript(body):
        return Page.of(reply.url, Kind.DOCUMENT, body)
    if is_sitemap(body):
        return Page.of(reply.url, Kind.SITEMAP, body, sitemap_links(reply.url, body))
    looks_like_html = _HTML.search(body, endpos=_HEAD)
    if not (tag and looks_like_html) and is_readable(body):
        return Page.of(reply.url, Kind.DOCUMENT, body)
    if looks_like_html or (tag and "html" in reply.headers.get("content-type", "")):
        return read_webpage(reply)
    return Page.of(reply.url, Kind.OTHER, body)
