"""Policy: a later run fetches only what may have changed."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from citedb.spider.memory import Page
from citedb.spider.reply import Reply

_RESUME_DAYS = 7
_SITEMAP_TRUST_DAYS = 30
"""Some sites never update their sitemap's dates."""
_MAX_VALIDATOR = 500


def days_ago(days: int) -> str:
    return (datetime.now(UTC).date() - timedelta(days)).isoformat()


def needs_request(known: Page, lastmod: str) -> bool:
    if known.unfinished and known.checked_on >= days_ago(_RESUME_DAYS):
        return False
    return not (lastmod and lastmod == known.lastmod and known.checked_on >= days_ago(_SITEMAP_TRUST_DAYS))


def conditions(known: Page | None) -> dict[str, str]:
    headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified} if known else {}
    return {name: value for name, value in headers.items() if value}


def with_validators(page: Page, reply: Reply) -> Page:
    modified, now = reply.date("last-modified"), reply.date("date")
    # A second change within the same second would keep the same date.
    settled = modified is not None and (now is None or modified < now)
    last_modified = _validator(reply, "last-modified") if settled else None
    return replace(page, etag=_validator(reply, "etag"), last_modified=last_modified)


def checked_today(page: Page, lastmod: str) -> Page:
    # A date without a time says nothing until that day is over in every time zone.
    settled = ":" in lastmod or lastmod < days_ago(1)
    return replace(page, lastmod=lastmod if settled else "", checked_on=days_ago(0), unfinished=True)


def _validator(reply: Reply, header: str) -> str | None:
    value = reply.headers.get(header, "")
    return value if 0 < len(value) <= _MAX_VALIDATOR and value.isascii() and value.isprintable() else None
