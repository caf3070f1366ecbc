"""Who may reach the site, and who may curate."""

import hmac
import ipaddress
import re
import socket

from starlette.requests import HTTPConnection

from citedb.settings.web import WebSettings

COOKIE = "citedb_curator"
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([0-9a-z_.-]+))(?::[0-9]{1,5})?")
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
    host = match[1] or match[2].removesuffix(".")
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


def is_token(given: str, settings: WebSettings) -> bool:
    return settings.token is not None and hmac.compare_digest(given.encode(errors="replace"), settings.token.encode())


def pass_for(token: str) -> str:
    """What the cookie holds, so that the browser does not keep the token itself."""
    return hmac.new(token.encode(), COOKIE.encode(), "sha256").hexdigest()


def refusal(request: HTTPConnection, settings: WebSettings) -> str | None:
    """Why this request may not curate; None if it may."""
    if settings.read_only:
        return "this site is read-only"
    if settings.token is None:
        is_local = is_private(settings) and not any(name in request.headers for name in _OF_A_PROXY)
        return None if is_local else "this site is read-only, because other machines can reach it and it has no token"
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    has_pass = hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), pass_for(settings.token).encode())
    if has_pass or (scheme.lower() == "bearer" and is_token(given.strip(), settings)):
        return None
    return "curating needs the site's token: sign in, or send it as `Authorization: Bearer`"
