"""Who may reach the site, and who may curate."""

import hmac
import ipaddress
import re
import secrets
import socket
import time

from starlette.requests import HTTPConnection

from citedb.settings.web import WebSettings

COOKIE = "citedb_curator"
SIGNED_IN_SECONDS = 30 * 24 * 3600
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[0-9a-z_.-]+))(?P<port>:[0-9]{1,5})?")
_OF_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def is_private(settings: WebSettings) -> bool:
    """Whether only this machine is meant to reach the site."""
    return is_loopback(settings.host) and not settings.names


def is_own_host(header: str, settings: WebSettings) -> bool:
    """A stranger's name can be pointed at this machine, which lets that site's pages read ours. An address cannot."""
    match = _HOST.fullmatch(header.lower())
    if match is None:
        return False
    host = match["ipv6"] or match["name"].removesuffix(".")
    if is_loopback(host) or host in map(str.lower, settings.names):
        return True
    own_names = settings.host.lower(), socket.gethostname().lower()
    return not is_loopback(settings.host) and (_address(host) is not None or host in own_names)


def is_from_elsewhere(request: HTTPConnection) -> bool:
    """Whether another site's page made the request. Browsers send one of these headers, and pages cannot forge them."""
    if sender := request.headers.get("sec-fetch-site"):
        return sender not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers.get("host", "").lower()


def own_page(address: str) -> str:
    return address if _OWN_PAGE.fullmatch(address) else "/"


class Curators:
    """A cookie is a random pass that only this server knows, so that signing out can end it."""

    def __init__(self, settings: WebSettings) -> None:
        self._settings = settings
        self._expiry_of: dict[str, float] = {}

    def sign_in(self, token: str) -> str | None:
        """The cookie's value, if this is the token."""
        if not self._is_token(token):
            return None
        cookie = secrets.token_urlsafe()
        self._expiry_of[cookie] = time.time() + SIGNED_IN_SECONDS
        return cookie

    def sign_out(self, request: HTTPConnection) -> None:
        self._expiry_of.pop(request.cookies.get(COOKIE, ""), None)

    def refusal(self, request: HTTPConnection) -> str | None:
        """Why this request may not curate; None if it may."""
        if self._settings.read_only:
            return "this site is read-only"
        if self._settings.token is None:
            if is_private(self._settings) and not any(name in request.headers for name in _OF_A_PROXY):
                return None
            return "this site is read-only, because other machines can reach it and it has no token"
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        is_signed_in = self._expiry_of.get(request.cookies.get(COOKIE, ""), 0) > time.time()
        if is_signed_in or (scheme.lower() == "bearer" and self._is_token(given)):
            return None
        how = "send it as `Authorization: Bearer`" if request.scope["path"].startswith("/api/") else "sign in first"
        return f"curating needs the site's token: {how}"

    def _is_token(self, given: str) -> bool:
        token = self._settings.token
        return token is not None and hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
