"""Policy: one request at a time to each site, with a pause after it, and patience when the site asks for it."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from time import monotonic

from citedb.settings.spider import SpiderSettings
from citedb.spider.reply import Reply
from citedb.spider.report import Dropped, Reason
from citedb.spider.urls import site_of

_REQUESTED_RETRIES = 5
"""Repositories pace harvesters with Retry-After, so it is no sign of a fault and has an allowance of its own."""


@dataclass
class _Site:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0
    last_request: float = float("-inf")
    wait: float = 0


class Throttle:
    def __init__(self, settings: SpiderSettings) -> None:
        self._settings = settings
        self._sites: defaultdict[str, _Site] = defaultdict(_Site)

    def slow_down(self, url: str, crawl_delay: float) -> None:
        site = self._sites[site_of(url)]
        site.crawl_delay = max(site.crawl_delay, crawl_delay)

    async def send(self, url: str, request: Callable[[], Awaitable[Reply]]) -> Reply:
        site = self._sites[site_of(url)]
        faults = postponements = 0
        async with site.turn:
            while True:
                await self._pause(site)
                try:
                    reply = await request()
                except Dropped as dropped:
                    # A timeout has had its share of the night already.
                    if dropped.reason not in (Reason.UNREACHABLE, Reason.CUT_OFF) or faults == self._settings.retries:
                        raise
                else:
                    if not reply.is_transient:
                        return reply
                    if (wait := retry_after(reply)) is not None:
                        site.wait = wait
                        if (postponements := postponements + 1) > _REQUESTED_RETRIES:
                            return reply
                        continue
                    if faults == self._settings.retries:
                        return reply
                finally:
                    site.last_request = monotonic()
                faults += 1
                site.wait = min(self._settings.delay_seconds * 2**faults, self._settings.max_wait_seconds)

    async def _pause(self, site: _Site) -> None:
        pause = max(self._settings.delay_seconds, site.crawl_delay, site.wait)
        if pause > max(self._settings.delay_seconds, self._settings.max_wait_seconds):
            asker = "Retry-After" if pause == site.wait else "Crawl-delay"
            cause = f"the site's {asker} asks for a wait of {pause:.0f} s, which is over spider.max_wait_seconds"
            raise Dropped(Reason.SERVER_ERROR, cause)
        await asyncio.sleep(max(0, site.last_request + pause - monotonic()))
        site.wait = 0


def retry_after(reply: Reply) -> float | None:
    """In seconds. A date is read against the server's own clock."""
    if (text := reply.headers.get("retry-after", "").strip()).isdecimal():
        return float(text)
    if moment := reply.date("retry-after"):
        return max(0, (moment - (reply.date("date") or datetime.now(UTC))).total_seconds())
    return None
