"""Policy: no connection to an address that is not public, unless to a seed's own host and port."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from citedb.spider.report import Dropped, Reason
from citedb.spider.urls import host_and_port

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Older Pythons call most of the first public. The second is the platform address of Azure's virtual machines.
_PRIVATE_AFTER_ALL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def numeric_address(host: str) -> IPv4Address | IPv6Address | None:
    """Also in the spellings that the system accepts, such as 2130706433, 0x7f.1 and 0177.0.0.1. None for a name."""
    try:
        return ip_address(host if ":" in host else socket.inet_aton(host.removesuffix(".")))
    except (OSError, ValueError):
        return None


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not any(address in n for n in _PRIVATE_AFTER_ALL)
    carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    return is_public(carried) if carried else address.is_global and address in _GLOBAL_UNICAST


class AddressGuard:
    def __init__(self, seeds: Iterable[str]) -> None:
        self._seeds = {host_and_port(seed) for seed in seeds}
        self._refused: set[tuple[str, int]] = set()

    def permitted(self, host: str, port: int, addresses: list[str]) -> list[str]:
        """Those of a name's addresses that may be connected to. Raises if there is none."""
        if (host, port) in self._seeds:
            return addresses
        if public := [text for text in addresses if (address := numeric_address(text)) and is_public(address)]:
            return public
        self._refused.add((host, port))
        raise Dropped(Reason.PRIVATE, f"{host} port {port} is a private address and not a seed's own")

    def check(self, url: str) -> None:
        """Raises if the URL is known to be refused, from its spelling or from an earlier look-up of its name."""
        host, port = host_and_port(url)
        if (host, port) in self._refused or numeric_address(host):
            self.permitted(host, port, [host])
