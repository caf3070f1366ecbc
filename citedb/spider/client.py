"""One request under every policy. Redirects are the caller's to follow."""

from functools import partial

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard
from citedb.spider.download import Downloader
from citedb.spider.reply import Reply
from citedb.spider.robots import Robots
from citedb.spider.seeds import Credentials, Seed
from citedb.spider.throttle import Throttle


class Client:
    def __init__(self, seeds: list[Seed], settings: SpiderSettings) -> None:
        self._obey_robots = settings.obey_robots
        self._throttle = Throttle(settings)
        self.guard = AddressGuard(seed.url for seed in seeds)
        self.credentials = Credentials(seeds)
        self.downloader = Downloader(self.guard, self.credentials, settings)
        self.robots = Robots(self._get_unasked, self._throttle.slow_down)

    async def get(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        if self._obey_robots:
            await self.robots.check(url)
        return await self._get_unasked(url, headers)

    async def _get_unasked(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        self.guard.check(url)
        return await self._throttle.send(url, partial(self.downloader.get, url, headers or {}))
