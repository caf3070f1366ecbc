"""A server's answer to one request, and the redirects that lead from one to the next."""

import gzip
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses
from io import BytesIO

from citedb.spider.report import Dropped, Reason
from citedb.spider.urls import absolute, normalised

MAX_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    """By lower-case name."""
    robots_tags: tuple[str, ...] = ()
    """X-Robots-Tag, which may come once for each crawler."""

    @property
    def length_unknown(self) -> bool:
        """The body ended only because the connection did, so HTTP cannot tell whether it is whole."""
        return self.headers.keys().isdisjoint(("content-length", "transfer-encoding"))

    @property
    def location(self) -> str | None:
        target = self.headers.get("location")
        return absolute(self.url, target) if target and self.status in _REDIRECTS else None

    @property
    def is_transient(self) -> bool:
        return self.status in (408, 429) or self.status >= 500

    def date(self, header: str) -> datetime | None:
        try:
            moment = parsedate_to_datetime(self.headers.get(header, ""))
        except (ValueError, OverflowError):
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def require_success(self) -> None:
        if self.status not in (200, 203):
            reason = Reason.SERVER_ERROR if self.is_transient else Reason.CLIENT_ERROR
            raise Dropped(reason, f"HTTP {self.status} {responses.get(self.status, '')}".strip())


Get = Callable[[str], Awaitable[Reply]]


def gunzipped(body: bytes, limit: int) -> bytes:
    """No more than `limit` bytes are ever unpacked."""
    stream, unpacked = gzip.GzipFile(fileobj=BytesIO(body)), bytearray()
    try:
        while piece := stream.read1(min(limit - len(unpacked), 1 << 16)):
            unpacked += piece
    except (OSError, EOFError, zlib.error) as error:
        # Scripts on servers print stray text after the stream's end.
        if not (unpacked and str(error).startswith("Not a gzipped file")):
            raise Dropped(Reason.CUT_OFF, "the compressed answer is cut off or damaged") from None
    return bytes(unpacked)


def next_hop(trail: list[str], location: str) -> str:
    url = normalised(location)
    if url in trail or len(trail) > MAX_REDIRECTS:
        raise Dropped(Reason.REDIRECTS, "the redirects do not end")
    return url


async def follow_redirects(get: Get, url: str) -> Reply:
    trail = [url]
    while location := (reply := await get(trail[-1])).location:
        trail.append(next_hop(trail, location))
    return reply
