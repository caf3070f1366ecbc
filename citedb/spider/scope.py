"""Policy: which links are followed. The crawl stays on the seeds' sites, but for documents and sitemaps."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from citedb.settings.spider import SpiderSettings
from citedb.spider.memory import Role
from citedb.spider.report import Reason
from citedb.spider.urls import site_of

_DOCUMENT = re.compile(r"\.(pdf|ps|ps\.gz|pdf\.gz|bib|ris|nbib|enw)$|^/pdf(/[^/]+){0,2}$", re.IGNORECASE)
_MEDIA = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|ico|bmp|tiff?|eps|css|js|woff2?|ttf|mp[34]|m4[av]|wav|ogg|avi|mov|mpe?g|webm|mkv|wmv"
    r"|exe|dmg|iso|msi|deb|rpm|jar|whl|pptx?|xlsx?|docx?)$",
    re.IGNORECASE,
)


def names_a_document(url: str) -> bool:
    return bool(_DOCUMENT.search(urlsplit(url).path))


class Scope:
    def __init__(self, seeds: Iterable[str], settings: SpiderSettings) -> None:
        self._sites = {site_of(seed) for seed in seeds}
        self._settings = settings

    def is_on_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    def objection(self, url: str, role: Role, depth: int) -> Reason | None:
        if not names_a_document(url):
            if not self.is_on_site(url) and role is not Role.SITEMAP:
                return Reason.OFF_SITE
            if _MEDIA.search(url.partition("?")[0]):
                return Reason.MEDIA
            if role is Role.NOFOLLOW and self._settings.obey_robots:
                return Reason.NOFOLLOW
        return Reason.DEPTH if depth > self._settings.max_depth else None
