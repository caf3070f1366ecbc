"""Applies the address guard where Twisted turns a host into the addresses that it connects to.

Numeric hosts pass here too, and there is no later look-up that could give another answer.
"""

from contextlib import suppress
from typing import Any

from scrapy.crawler import Crawler

from citedb.spider.addresses import AddressGuard


class GuardedResolver:
    def __init__(self, reactor: Any, guard: AddressGuard) -> None:
        self._reactor = reactor
        self._system = reactor.nameResolver
        self._guard = guard

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: Any) -> "GuardedResolver":
        return cls(reactor, crawler.settings["ADDRESS_GUARD"]())

    def install_on_reactor(self) -> None:
        self._reactor.installNameResolver(self)

    def resolveHostName(self, receiver: Any, hostName: str, portNumber: int = 0, *args: Any, **options: Any) -> Any:
        guarded = _GuardedReceiver(receiver, self._guard, hostName, portNumber)
        return self._system.resolveHostName(guarded, hostName, portNumber, *args, **options)


class _GuardedReceiver:
    def __init__(self, receiver: Any, guard: AddressGuard, host: str, port: int) -> None:
        with suppress(UnicodeError):
            host = host.encode("idna").decode()
        self._receiver, self._guard, self._host, self._port = receiver, guard, host, port
        self._found: dict[str, Any] = {}

    def resolutionBegan(self, resolution: Any) -> None:
        self._receiver.resolutionBegan(resolution)

    def addressResolved(self, address: Any) -> None:
        self._found[address.host] = address

    def resolutionComplete(self) -> None:
        for address in self._guard.permitted(self._host, self._port, list(self._found)):
            self._receiver.addressResolved(self._found[address])
        self._receiver.resolutionComplete()
