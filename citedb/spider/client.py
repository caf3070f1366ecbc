"""One request through Scrapy's downloader, under every policy. Redirects are the caller's to follow."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from scrapy import Request, exceptions
from scrapy.http import Response

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard
from citedb.spider.reply import Reply
from citedb.spider.report import Dropped, Reason
from citedb.spider.robots import Robots
from citedb.spider.seeds import Credentials
from citedb.spider.throttle import Throttle

CONNECTIONS = 16


class Client:
    def __init__(
        self,
        download: Callable[[Request], Awaitable[Response]],
        guard: AddressGuard,
        credentials: Credentials,
        settings: SpiderSettings,
    ) -> None:
        self._download = download
        self._settings = settings
        self._throttle = Throttle(settings)
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self.guard = guard
        self.credentials = credentials
        self.robots = Robots(self._get_unasked, self._throttle.slow_down)

    async def get(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        if self._settings.obey_robots:
            await self.robots.check(url)
        return await self._get_unasked(url, headers)

    async def _get_unasked(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        self.guard.check(url)
        return await self._throttle.send(url, partial(self._request, url, headers or {}))

    async def _request(self, url: str, headers: dict[str, str]) -> Reply:
        address, login = self.credentials.added_to(self.credentials.removed_from(url))
        try:
            async with self._connections:
                response = await self._download(Request(address, headers=headers | login))
        except Exception as error:
            # Twisted's failures share no base class, and whatever a server provokes must cost only this URL.
            self.guard.check(url)
            raise self._explained(error) from None
        received = {
            name.decode("latin-1").lower(): values[-1].decode("utf-8", "replace")
            for name, values in response.headers.items()
            if values
        }
        return Reply(url, response.status, response.body, received, length_unknown="partial" in response.flags)

    def _explained(self, error: Exception) -> Dropped:
        match error:
            case exceptions.DownloadTimeoutError():
                cause = f"no whole answer within {self._settings.timeout_seconds:g} s (spider.timeout_seconds)"
                return Dropped(Reason.TIMEOUT, cause)
            case exceptions.DownloadCancelledError() | exceptions.IgnoreRequest():
                return Dropped(Reason.SIZE, f"larger than {self._settings.max_megabytes:g} MB (spider.max_megabytes)")
            case exceptions.CannotResolveHostError():
                return Dropped(Reason.UNREACHABLE, "the host name is not known")
            case exceptions.DownloadConnectionRefusedError():
                return Dropped(Reason.UNREACHABLE, "the connection was refused")
            case exceptions.DecompressionError():
                return Dropped(Reason.CUT_OFF, "the compressed answer is damaged")
            case _ if any(sign in str(error) for sign in ("OpenSSL", "VerificationError", "CertificateError")):
                return Dropped(Reason.UNREACHABLE, "the TLS handshake failed, or the certificate is not valid")
            case exceptions.ResponseDataLossError() | exceptions.DownloadFailedError():
                return Dropped(Reason.CUT_OFF, "the answer was cut off or was not HTTP")
        return Dropped(Reason.UNREACHABLE, f"the connection failed ({type(error).__name__})")
