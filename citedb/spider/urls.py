"""One spelling for each URL."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from citedb.spider.report import Dropped, Reason

MAX_LENGTH = 2000
_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_DIRECTORY_ORDER = re.compile(r"C=[NMSD][;&]O=[AD]")


def absolute(base: str, reference: str) -> str:
    """A reference that cannot be resolved stays as it is, to be counted as malformed."""
    try:
        return urljoin(base, reference.strip())
    except ValueError:
        return reference


def normalised(url: str) -> str:
    """ASCII, without user, password, default port or fragment. Raises for all but HTTP and HTTPS."""
    try:
        if (scheme := urlsplit(url).scheme) not in _PORTS:
            raise Dropped(Reason.SCHEME, "only http:// and https:// addresses are fetched")
        parts = urlsplit(safe_url_string(url))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise Dropped(Reason.MALFORMED) from None
    if not _HOST.fullmatch(host) or port == 0:
        raise Dropped(Reason.MALFORMED)
    if len(parts.geturl()) > MAX_LENGTH:
        raise Dropped(Reason.MALFORMED, f"the URL is longer than {MAX_LENGTH:,} characters")
    netloc = (f"[{host}]" if ":" in host else host) + ("" if port in (None, _PORTS[scheme]) else f":{port}")
    # Dot segments would let a path slip past robots.txt.
    path = urlsplit(urljoin("http://host", "/." + _SESSION.sub("", parts.path or "/"))).path
    return urlunsplit((scheme, netloc, path, "" if _DIRECTORY_ORDER.fullmatch(parts.query) else parts.query, ""))


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _PORTS[parts.scheme]


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def site_of(url: str) -> str:
    """The same for HTTP and HTTPS, with and without www."""
    return urlsplit(url).netloc.removeprefix("www.")
