"""A whole crawl: all sites side by side, within the time limit."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from typing import Any

from citedb.settings.spider import SpiderSettings
from citedb.spider.client import Client
from citedb.spider.content import IsReadable
from citedb.spider.memory import Memory
from citedb.spider.report import CrawlReport, Dropped, Reason, Tally
from citedb.spider.scope import Scope
from citedb.spider.seeds import parse_seed, shown_url
from citedb.spider.urls import site_of
from citedb.spider.visitor import Visitor
from citedb.spider.walk import Walk, side_by_side

_PROGRESS_SECONDS = 0.5


def crawl(
    seed_texts: Sequence[str],
    memory: Memory,
    is_readable: IsReadable,
    settings: SpiderSettings,
    on_progress: Callable[[CrawlReport], None] | None = None,
) -> CrawlReport:
    tally, seeds = Tally(), []
    for text in seed_texts:
        try:
            seeds.append(parse_seed(text))
        except Dropped as dropped:
            tally.drop(shown_url(text), dropped, seed=True)
    if seeds:
        visitor = Visitor(Client(seeds, settings), memory, is_readable, tally, settings)
        _run(_walk_sites({seed.url for seed in seeds}, visitor), lambda: on_progress and on_progress(tally.so_far()))
    return tally.report()


async def _walk_sites(seeds: set[str], visitor: Visitor) -> None:
    by_site = defaultdict(list)
    for seed in sorted(seeds):
        by_site[site_of(seed)].append(seed)
    scope = Scope(seeds, visitor.settings)
    walks = [Walk(site_seeds, scope, visitor) for site_seeds in by_site.values()]
    try:
        async with aclosing(visitor.client.downloader), asyncio.timeout(visitor.settings.max_hours * 3600):
            await side_by_side(walk.run() for walk in walks)
    except TimeoutError:
        for walk in walks:
            if not walk.finished:
                walk.abandon(Reason.TIME, "stopped at spider.max_hours; the next run goes on from there")
    visitor.memory.finish([url for walk in walks if walk.finished for url in walk.visited])


def _run(work: Coroutine[Any, Any, None], show_progress: Callable[[], None]) -> None:
    """On a thread of its own, as the caller's may run an event loop already. No thread outlives the call.

    The loop runs in short spells. Between them the caller's thread shows progress, and can be interrupted.
    """
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    task = runner.get_loop().create_task(work)
    with ThreadPoolExecutor(1) as thread:
        try:
            while not task.done():
                thread.submit(runner.run, asyncio.wait([task], timeout=_PROGRESS_SECONDS)).result()
                show_progress()
        finally:
            thread.submit(runner.close).result()
    task.result()
