"""What is at a URL now, from the site or from memory. No URL is requested twice in a run."""

import asyncio
from collections import defaultdict
from dataclasses import replace

from citedb.settings.spider import SpiderSettings
from citedb.spider import freshness
from citedb.spider.client import Client
from citedb.spider.content import IsReadable, read_page
from citedb.spider.memory import Kind, Link, Memory, Page
from citedb.spider.reply import next_hop
from citedb.spider.report import Dropped, Reason, Tally
from citedb.spider.urls import MAX_LENGTH, normalised


class Visitor:
    def __init__(
        self, client: Client, memory: Memory, is_readable: IsReadable, tally: Tally, settings: SpiderSettings
    ) -> None:
        self.client = client
        self.memory = memory
        self.tally = tally
        self.settings = settings
        self._is_readable = is_readable
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._outcomes: dict[str, tuple[Reason, str] | None] = {}

    async def arrive(self, url: str, lastmod: str, visited: set[str]) -> Page:
        """The page at the end of the redirects. Every URL on the way is added to `visited`."""
        trail = [url]
        while True:
            visited.add(trail[-1])
            page = await self._visit(trail[-1], lastmod)
            if page.kind is not Kind.REDIRECT:
                return page
            trail.append(next_hop(trail, page.links[0].url))

    def cleaned(self, url: str) -> str:
        """A link's target as it is stored. One that will be dropped is only made short and printable."""
        try:
            return self.client.credentials.removed_from(normalised(url))
        except Dropped:
            return ascii(self.client.credentials.removed_from(url))[1:-1][: MAX_LENGTH + 1]

    async def _visit(self, url: str, lastmod: str) -> Page:
        async with self._turns[url]:
            if outcome := self._outcomes.get(url):
                raise Dropped(*outcome)
            known = self.memory.recall(url)
            if known and url in self._outcomes:
                return known
            try:
                if known and not freshness.needs_request(known, lastmod):
                    page = known
                else:
                    page = await self._request(url, known, lastmod)
            except Dropped as dropped:
                self._outcomes[url] = dropped.reason, dropped.cause
                raise
            self._outcomes[url] = None
            if page.kind in (Kind.REDIRECT, Kind.REPOSITORY):
                self.tally.redirect(url)
            else:
                self.tally.visit(url, not known or (known.digest, known.links) != (page.digest, page.links))
            return page

    async def _request(self, url: str, known: Page | None, lastmod: str) -> Page:
        reply = await self.client.get(url, freshness.conditions(known))
        if known and reply.status == 304:
            return self.memory.remember(freshness.checked_today(known, lastmod))
        page = read_page(reply, self.settings.max_bytes, self._is_readable)
        links = dict.fromkeys(Link(self.cleaned(link.url), link.role, link.lastmod) for link in page.links)
        page = freshness.checked_today(freshness.with_validators(replace(page, links=tuple(links)), reply), lastmod)
        if known and (known.kind, known.digest) == (page.kind, page.digest):
            return self.memory.remember(replace(page, sha256=known.sha256, ingest=known.ingest))
        return self.memory.remember(page, reply.body if page.kind in (Kind.DOCUMENT, Kind.ARTICLE) else None)
