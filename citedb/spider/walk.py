"""Policy: the order of a crawl, and its depth and page limits.

A site is walked breadth first, in batches whose members do not depend on which answer came first. The same site
therefore gives the same crawl, and a killed one is resumed by walking again over what is remembered.
"""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from citedb.spider.memory import Kind, Link, Page, Role
from citedb.spider.oai import Harvester, answers_identify, is_oai_request
from citedb.spider.report import TRANSIENT, Dropped, Reason
from citedb.spider.scope import Scope, names_a_document
from citedb.spider.urls import normalised, origin_of
from citedb.spider.visitor import Visitor

_WORKERS = 8
"""Documents on other hosts need not wait for the site's own turn."""


async def side_by_side(jobs: Iterable[Coroutine[Any, Any, None]]) -> None:
    """The first to fail stops the others, and its error is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as failed:
        raise failed.exceptions[0] from failed.exceptions[0].__cause__


class Walk:
    """From the seeds on one site."""

    def __init__(self, seeds: list[str], scope: Scope, visitor: Visitor) -> None:
        self.seeds = seeds
        self.visited: set[str] = set()
        self.finished = False
        self._scope = scope
        self._visitor = visitor
        self._tally = visitor.tally
        self._started: set[str] = set(seeds)
        self._waiting: dict[str, tuple[int, str]] = {}
        """The depth and the sitemap date of each URL."""
        self._sitemaps: set[str] = set()
        """Those that robots.txt or an index names, which may be on any host."""

    async def run(self) -> None:
        for seed in self.seeds:
            try:
                await self._open(seed)
            except Dropped as dropped:
                self._tally.drop(seed, dropped, seed=True)
        while batch := self._next_batch():
            queue = iter(batch)
            await side_by_side(self._work(queue) for _ in range(_WORKERS))
        self.finished = True

    def abandon(self, reason: Reason, cause: str) -> None:
        for url in self._waiting:
            self._tally.skip(url, reason)
        self._tally.fail(self.seeds[0], cause)

    async def _open(self, seed: str) -> None:
        page = await self._identify(seed)
        if page.kind is Kind.REPOSITORY:
            self._tally.redirect(seed)
            await Harvester(seed, self._visitor).run()
            return
        await self._take(page, 0)
        if page.kind in (Kind.PAGE, Kind.ARTICLE):
            await self._add_sitemaps(page.url)

    async def _identify(self, seed: str) -> Page:
        """Not every repository answers its bare address in OAI-PMH, as it should."""
        repository = Page(seed, Kind.REPOSITORY)
        if is_oai_request(seed):
            return repository
        try:
            page = await self._visitor.arrive(seed, "", self.visited)
        except Dropped as dropped:
            refused = dropped.reason in (Reason.CLIENT_ERROR, Reason.SERVER_ERROR)
            if refused and await answers_identify(seed, self._visitor.client):
                return repository
            raise
        suspected = page.kind in (Kind.PAGE, Kind.OTHER) and "oai" in seed.lower()
        return repository if suspected and await answers_identify(seed, self._visitor.client) else page

    async def _add_sitemaps(self, url: str) -> None:
        if listed := await self._visitor.client.robots.sitemaps(url):
            self._add((Link(self._visitor.cleaned(sitemap), Role.SITEMAP) for sitemap in listed), 0)
            return
        # Only a guess, so its absence is no failure.
        with suppress(Dropped):
            page = await self._visitor.arrive(f"{origin_of(url)}/sitemap.xml", "", self.visited)
            if page.kind is Kind.SITEMAP:
                await self._take(page, 0, as_sitemap=True)

    def _next_batch(self) -> list[str]:
        """The waiting URLs of least depth, documents first. A URL stays waiting until it has been dealt with."""
        if not self._waiting:
            return []
        room = self._visitor.settings.max_pages - len(self._started)
        if room <= 0:
            self.abandon(Reason.PAGES, f"stopped after {len(self._started)} pages; raise spider.max_pages for the rest")
            return []
        nearest = min(depth for depth, _ in self._waiting.values())
        urls = (url for url, (depth, _) in self._waiting.items() if depth == nearest)
        batch = sorted(urls, key=lambda url: (not names_a_document(url), url))[:room]
        self._started.update(batch)
        return batch

    async def _work(self, queue: Iterator[str]) -> None:
        for url in queue:
            depth, lastmod = self._waiting[url]
            try:
                await self._take(await self._visitor.arrive(url, lastmod, self.visited), depth, url in self._sitemaps)
            except Dropped as dropped:
                self._tally.drop(url, dropped)
                # What lies beneath a page that is down tonight may still be up.
                if dropped.reason in TRANSIENT and (known := self._visitor.memory.recall(url)):
                    self._add(known.links if self._may_lead_on(known, url in self._sitemaps) else (), depth)
            del self._waiting[url]

    def _may_lead_on(self, page: Page, as_sitemap: bool) -> bool:
        return self._scope.is_on_site(page.url) or (as_sitemap and page.kind is Kind.SITEMAP)

    async def _take(self, page: Page, depth: int, as_sitemap: bool = False) -> None:
        if page.kind is Kind.DOCUMENT:
            return
        if not self._may_lead_on(page, as_sitemap):
            raise Dropped(Reason.OFF_SITE, f"leads to {page.url} on another host; give that as a seed to crawl it")
        if page.kind in (Kind.OTHER, Kind.REPOSITORY):
            raise Dropped(Reason.NOT_A_DOCUMENT, "neither a document nor a page with links")
        self._add(page.links, depth)
        found = [await self._fetch_full_text(link.url) for link in page.links if link.role is Role.FULL_TEXT]
        if page.kind is Kind.ARTICLE and page.ingest == any(found):
            self._visitor.memory.remember(replace(page, ingest=not any(found)))

    async def _fetch_full_text(self, url: str) -> bool:
        """It belongs to its page, so no limit of depth or pages parts the two."""
        try:
            return (await self._visitor.arrive(normalised(url), "", self.visited)).kind is Kind.DOCUMENT
        except Dropped as dropped:
            self._tally.drop(url, dropped)
            known = self._visitor.memory.recall(url)
            return known is not None and known.kind is Kind.DOCUMENT

    def _add(self, links: Iterable[Link], parent_depth: int) -> None:
        for url, role, lastmod in links:
            if url in self._started or role is Role.FULL_TEXT:
                continue
            if role is Role.SITEMAP:
                self._sitemaps.add(url)
            depth = parent_depth + (role is not Role.SITEMAP)
            if reason := self._objection(url, role, depth):
                self._tally.skip(url, reason)
            else:
                earlier_depth, earlier_lastmod = self._waiting.get(url, (depth, lastmod))
                self._waiting[url] = min(depth, earlier_depth), max(lastmod, earlier_lastmod)

    def _objection(self, url: str, role: Role, depth: int) -> Reason | None:
        try:
            self._visitor.client.guard.check(normalised(url))
        except Dropped as dropped:
            return dropped.reason
        return self._scope.objection(url, role, depth)
