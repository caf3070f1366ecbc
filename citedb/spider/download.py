"""One HTTP request, within the limits of size and time, to an address that the guard permits.

This uses httpcore, the layer under httpx, which takes no proxy, cookie or login from anywhere. httpx itself has no
hook at the moment of connecting, inflates answers without a bound, and logs URLs with their credentials.
"""

import asyncio
import socket
import ssl
from contextlib import suppress
from http import HTTPStatus
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import httpcore

from citedb.settings.spider import SpiderSettings
from citedb.spider.addresses import AddressGuard
from citedb.spider.reply import Reply, gunzipped
from citedb.spider.report import Dropped, Reason
from citedb.spider.robots import AGENT
from citedb.spider.seeds import Credentials
from citedb.spider.urls import origin_of

_CONNECTIONS = 16
_IDLE_SECONDS = 4
"""Less than servers commonly keep a connection, so that no request crosses with its closing."""
_SECONDS_BEFORE_NEXT_ADDRESS = 5


class Downloader:
    def __init__(self, guard: AddressGuard, credentials: Credentials, settings: SpiderSettings) -> None:
        self._credentials = credentials
        self._settings = settings
        contact = f" (+{settings.contact})" if settings.contact else ""
        agent = f"{AGENT}/{version('citedb')}{contact}"
        self._headers = {"User-Agent": agent, "Accept": "*/*", "Accept-Encoding": "gzip"}
        tls = httpcore.default_ssl_context()
        if not settings.verify_certificates:
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        # A wait for the pool would count against the download's time, so requests queue here instead.
        self._slots = asyncio.Semaphore(_CONNECTIONS)
        self._pool = httpcore.AsyncConnectionPool(
            tls,
            max_connections=None,
            max_keepalive_connections=_CONNECTIONS,
            keepalive_expiry=_IDLE_SECONDS,
            network_backend=_GuardedNetwork(guard),
        )

    async def aclose(self) -> None:
        await self._pool.aclose()

    async def get(self, url: str, headers: dict[str, str]) -> Reply:
        try:
            async with self._slots, asyncio.timeout(self._settings.timeout_seconds):
                return await self._exchange(url, headers)
        except Dropped:
            raise
        except Exception as error:
            # httpcore lets some errors of TLS and of names through, and whatever a server provokes costs only this URL.
            raise self._explained(error) from None

    async def _exchange(self, url: str, headers: dict[str, str]) -> Reply:
        address, login = self._credentials.added_to(url)
        # Left to itself, httpcore drops a path's ;parameters and the brackets of an IPv6 host.
        sent = {"Host": urlsplit(url).netloc, **self._headers, **headers, **login}
        extras = {"target": address.removeprefix(origin_of(url)).encode(), "trace": _Handshake().watch}
        async with self._pool.stream("GET", origin_of(url), headers=list(sent.items()), extensions=extras) as response:
            fields = [(name.decode().lower(), value.decode(errors="replace")) for name, value in response.headers]
            received, body = dict(fields), bytearray()
            if response.status != 304:
                self._check_size(int(received.get("content-length", 0)))
            async for piece in response.aiter_stream():
                body += piece
                self._check_size(len(body))
        return Reply(
            url,
            response.status,
            self._decoded(bytes(body), received.get("content-encoding", "").lower()),
            received,
            robots_tags=tuple(value for name, value in fields if name == "x-robots-tag"),
        )

    def _decoded(self, body: bytes, coding: str) -> bytes:
        """Names that are no compression at all, such as "utf-8", are common and mean nothing."""
        if body and coding in ("br", "zstd", "deflate", "compress"):
            raise Dropped(Reason.CLIENT_ERROR, f"the answer is compressed with {coding}, though gzip was asked for")
        if coding in ("gzip", "x-gzip"):
            body = gunzipped(body, self._settings.max_bytes + 1)
            self._check_size(len(body))
        return body

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_bytes:
            raise Dropped(Reason.SIZE, f"larger than {self._settings.max_megabytes:g} MB (spider.max_megabytes)")

    def _explained(self, error: Exception) -> Dropped:
        # httpcore's errors hold the error that they stand for.
        inner = error.args[0] if error.args and isinstance(error.args[0], Exception) else error
        if isinstance(error, TimeoutError):
            cause = f"no whole answer within {self._settings.timeout_seconds:g} s (spider.timeout_seconds)"
            return Dropped(Reason.TIMEOUT, cause)
        if isinstance(error, socket.gaierror | UnicodeError):
            return Dropped(Reason.UNREACHABLE, "the host name is not known")
        if isinstance(inner, ssl.SSLCertVerificationError):
            return Dropped(Reason.UNREACHABLE, f"the certificate is not valid: {inner.verify_message}")
        if isinstance(error, httpcore.ConnectError):
            return Dropped(Reason.UNREACHABLE, "the TLS handshake failed")
        if getattr(inner, "error_status_hint", None) == HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE:
            return Dropped(Reason.SIZE, "the answer's headers are larger than 100 kB")
        return Dropped(Reason.CUT_OFF, "the answer was cut off or was not HTTP")


class _Handshake:
    """httpcore leaves the socket open when a request is cancelled during its TLS handshake."""

    _stream: httpcore.AsyncNetworkStream

    async def watch(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            self._stream = details["return_value"]
        elif event == "connection.start_tls.failed":
            await self._stream.aclose()


class _GuardedNetwork(httpcore.AsyncNetworkBackend):
    """Connects to the very addresses that the guard has seen, so no later look-up can give another answer."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self._network = httpcore.AnyIOBackend()

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # IPv4 first: where IPv6 is broken it tends to hang, and where IPv4 is missing it fails at once.
        addresses = [str(address[0]) for *_, address in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
        permitted = self._guard.permitted(host, port, list(dict.fromkeys(addresses)))
        for address in permitted:
            patience = None if address == permitted[-1] else _SECONDS_BEFORE_NEXT_ADDRESS
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, patience)
        raise Dropped(Reason.UNREACHABLE, "the connection was refused, or the host cannot be reached")
