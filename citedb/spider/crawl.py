"""A whole crawl: all sites side by side, within the time limit."""

import asyncio
from collections import defaultdict
from time import monotonic

from citedb.settings.spider import SpiderSettings
from citedb.spider.client import Client
from citedb.spider.memory import Memory
from citedb.spider.report import CrawlReport, Reason, Tally
from citedb.spider.scope import Scope
from citedb.spider.urls import site_of
from citedb.spider.visitor import Visitor
from citedb.spider.walk import Walk

_PROGRESS_SECONDS = 0.5


async def crawl(
    seeds: list[str], client: Client, memory: Memory, tally: Tally, settings: SpiderSettings
) -> CrawlReport:
    by_site = defaultdict(list)
    for seed in sorted(set(seeds)):
        by_site[site_of(seed)].append(seed)
    scope, visitor = Scope(seeds, settings), Visitor(client, memory, tally, settings)
    walks = [Walk(site_seeds, scope, visitor) for site_seeds in by_site.values()]
    reporter = asyncio.create_task(_report_progress(memory, tally))
    try:
        async with asyncio.timeout(settings.max_hours * 3600):
            await asyncio.gather(*(walk.run() for walk in walks))
    except TimeoutError:
        for walk in walks:
            if not walk.finished:
                walk.abandon(Reason.TIME, "stopped at spider.max_hours; the next run goes on from there")
    finally:
        reporter.cancel()
    memory.finish([url for walk in walks if walk.finished for url in walk.visited])
    return tally.report()


async def _report_progress(memory: Memory, tally: Tally) -> None:
    while True:
        start = monotonic()
        memory.progress(tally.report())
        # A report takes longer as the crawl grows, and must stay a small part of the work.
        await asyncio.sleep(max(_PROGRESS_SECONDS, 50 * (monotonic() - start)))
