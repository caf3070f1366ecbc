"""What a crawl did, and why each URL that it left was left."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    MALFORMED = "malformed URL"
    SCHEME = "not HTTP"
    PRIVATE = "private address"
    OFF_SITE = "other host"
    MEDIA = "media file"
    ROBOTS = "robots.txt"
    NOFOLLOW = "nofollow"
    DEPTH = "depth limit"
    PAGES = "page limit"
    TIME = "time limit"
    SIZE = "size limit"
    REDIRECTS = "redirect loop"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    CUT_OFF = "cut off"
    CLIENT_ERROR = "client error"
    SERVER_ERROR = "server error"
    HARVEST = "OAI-PMH error"
    NOT_A_DOCUMENT = "not a document"


TRANSIENT = frozenset({Reason.UNREACHABLE, Reason.TIMEOUT, Reason.CUT_OFF, Reason.SERVER_ERROR})
FAULTS = TRANSIENT | {Reason.SIZE, Reason.REDIRECTS, Reason.CLIENT_ERROR, Reason.HARVEST}
"""These are listed as failures. The other reasons are the crawl's own choice, and fail only a seed."""


class Dropped(Exception):
    """A URL gives nothing. The cause never quotes the request, which may hold credentials."""

    def __init__(self, reason: Reason, cause: str = "") -> None:
        super().__init__(reason, cause)
        self.reason = reason
        self.cause = cause or reason.value


class Failure(NamedTuple):
    url: str
    cause: str
    seed: bool = False
    """A whole source failed or was cut short, not just one link on it."""


@dataclass(frozen=True)
class CrawlReport:
    fetched: int = 0
    """Pages, files and OAI-PMH replies that were new or had changed."""
    unchanged: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """The number of distinct URLs for each reason."""
    failures: list[Failure] = field(default_factory=list)


class Tally:
    """Counts each URL once, however many links lead to it."""

    def __init__(self) -> None:
        self._changed: dict[str, bool] = {}
        self._redirects: set[str] = set()
        self._dropped: dict[str, Reason] = {}
        self._failures: dict[str, Failure] = {}

    def visit(self, url: str, changed: bool) -> None:
        self._changed.setdefault(url, changed)

    def redirect(self, url: str) -> None:
        self._redirects.add(url)

    def skip(self, url: str, reason: Reason) -> None:
        """One link is not followed. Another link to the same URL still may be."""
        self._dropped.setdefault(url, reason)

    def drop(self, url: str, dropped: Dropped, seed: bool = False) -> None:
        self._redirects.discard(url)
        self._changed.pop(url, None)
        self._dropped[url] = dropped.reason
        if seed:
            self.fail(url, dropped.cause)
        elif dropped.reason in FAULTS:
            self._failures.setdefault(url, Failure(url, dropped.cause))

    def fail(self, seed: str, cause: str) -> None:
        self._failures[seed] = Failure(seed, cause, seed=True)

    def so_far(self) -> CrawlReport:
        """Only the counts that are quick to take."""
        fetched = sum(self._changed.values())
        return CrawlReport(fetched, len(self._changed) - fetched)

    def report(self) -> CrawlReport:
        left = self._dropped.keys() - self._changed.keys() - self._redirects
        reasons = Counter(self._dropped[url].value for url in left)
        return replace(self.so_far(), dropped=dict(sorted(reasons.items())), failures=sorted(self._failures.values()))
