"""What a crawl remembers between runs. The spider asks for it here, and the store provides it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol


class Kind(StrEnum):
    DOCUMENT = "document"
    ARTICLE = "article"
    PAGE = "page"
    SITEMAP = "sitemap"
    REDIRECT = "redirect"
    REPOSITORY = "repository"
    OTHER = "other"


class Role(StrEnum):
    LINK = "link"
    NOFOLLOW = "nofollow"
    FULL_TEXT = "full text"
    SITEMAP = "sitemap"


class Link(NamedTuple):
    url: str
    role: Role = Role.LINK
    lastmod: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    """What was last found at a URL."""

    url: str
    kind: Kind
    digest: str = ""
    """Equal for two versions that say the same."""
    links: tuple[Link, ...] = ()
    sha256: str | None = None
    """The kept file."""
    ingest: bool = False
    etag: str | None = None
    last_modified: str | None = None
    lastmod: str = ""
    """The date that a sitemap gave when the page was fetched."""
    checked_on: str = ""
    unfinished: bool = False
    """Visited by a crawl that has not reached its end, so the crawl that resumes it need not ask again."""

    @staticmethod
    def of(url: str, kind: Kind, essence: bytes, links: Iterable[Link] = ()) -> "Page":
        return Page(url, kind, hashlib.sha256(essence).hexdigest(), tuple(links), ingest=kind is Kind.DOCUMENT)


class Harvest(NamedTuple):
    url: str
    since: str | None = None
    """The day on which the last complete harvest began, by the repository's clock."""
    began: str | None = None
    token: str | None = None
    """Where the harvest under way goes on."""


class RecordVersion(NamedTuple):
    identifier: str
    digest: str
    deleted: bool


class Memory(Protocol):
    def recall(self, url: str) -> Page | None: ...

    def remember(self, page: Page, content: bytes | None = None) -> Page:
        """Keeps the content, if any, as the page's file."""

    def finish(self, urls: list[str]) -> None:
        """The crawl that visited these has reached its end."""

    def recall_harvest(self, url: str) -> Harvest: ...

    def remember_harvest(self, harvest: Harvest, endpoint: str, records: list[RecordVersion], reply: bytes) -> bool:
        """Saves one step whole, and tells whether any record was new or had changed."""
