"""The crawling process: Scrapy, set up to do nothing but download, and the line to the parent."""

import logging
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version
from queue import SimpleQueue
from threading import Thread
from typing import Any, cast

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard
from citedb.spider.client import CONNECTIONS, Client
from citedb.spider.crawl import crawl
from citedb.spider.memory import Memory
from citedb.spider.process import send
from citedb.spider.report import Dropped, Tally
from citedb.spider.resolver import GuardedResolver
from citedb.spider.robots import AGENT
from citedb.spider.seeds import Credentials, parse_seed, shown_url


class Parent:
    """Any method of `Memory` that is called on this runs in the parent."""

    def __init__(self) -> None:
        self._out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._answers: SimpleQueue[Any] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: self.ask((method, arguments))

    def ask(self, message: object) -> Any:
        try:
            send(self._out, message)
        except BrokenPipeError:
            os._exit(1)
        return self.receive()

    def receive(self) -> Any:
        return self._answers.get()

    def _listen(self) -> None:
        try:
            while True:
                self._answers.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)


def scrapy_settings(settings: SpiderSettings, guard: AddressGuard) -> dict[str, Any]:
    """Components are listed, not switched off one by one, so that a later Scrapy cannot add a console or a proxy."""
    middlewares = (
        "downloadtimeout.DownloadTimeoutMiddleware",
        "defaultheaders.DefaultHeadersMiddleware",
        "useragent.UserAgentMiddleware",
        "httpcompression.HttpCompressionMiddleware",
    )
    contact = f" (+{settings.contact})" if settings.contact else ""
    return {
        "EXTENSIONS_BASE": {},
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOADER_MIDDLEWARES_BASE": (
            {f"scrapy.downloadermiddlewares.{name}": order for order, name in enumerate(middlewares)}
        ),
        "DOWNLOAD_HANDLERS_BASE": (
            dict.fromkeys(("http", "https"), "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler")
        ),
        "TWISTED_DNS_RESOLVER": GuardedResolver,
        # Scrapy copies its settings, and a function is copied as itself.
        "ADDRESS_GUARD": lambda: guard,
        "USER_AGENT": f"{AGENT}/{version('citedb')}{contact}",
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*"},
        "DOWNLOAD_TIMEOUT": settings.timeout_seconds,
        "DOWNLOAD_MAXSIZE": max(1, int(settings.max_megabytes * 1e6)),
        "DOWNLOAD_VERIFY_CERTIFICATES": settings.verify_certificates,
        "CONCURRENT_REQUESTS_PER_DOMAIN": CONNECTIONS,
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "LOG_ENABLED": False,
        "LOG_INSTALL_ROOT_HANDLER": False,
    }


def main() -> None:
    # Scrapy's log quotes URLs as they are sent, with their credentials.
    logging.disable()
    parent = Parent()
    texts, settings = parent.receive()
    tally, seeds = Tally(), []
    for text in texts:
        try:
            seeds.append(parse_seed(text))
        except Dropped as dropped:
            tally.drop(shown_url(text), dropped, seed=True)
    urls = [seed.url for seed in seeds]
    guard = AddressGuard(urls)

    class CitedbSpider(Spider):
        name = AGENT

        async def start(self) -> AsyncIterator[Any]:
            client = Client(self.crawler.engine.download_async, guard, Credentials(seeds), settings)
            try:
                yield parent.ask(await crawl(urls, client, cast(Memory, parent), tally, settings))
            except Exception as error:
                parent.ask(f"{type(error).__name__}: {error}")

    process = AsyncCrawlerProcess(scrapy_settings(settings, guard))
    process.crawl(CitedbSpider)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
