"""Policy: robots.txt, as RFC 9309 has it, with Crawl-delay and Sitemap; and the robots tags of pages."""

import asyncio
import re
from collections.abc import Callable

from protego import Protego

from citedb.spider.reply import Get, follow_redirects
from citedb.spider.report import TRANSIENT, Dropped, Reason
from citedb.spider.urls import absolute, origin_of

AGENT = "citedb"
_MAX_BYTES = 512 * 1024
_USER_AGENT = re.compile(r"\s*user[ -]?agent[\s:]+(?P<star>\*?)(?P<token>[\w-]*)", re.IGNORECASE)
_TAG_WORD = re.compile(
    r"""(?<![\w-]) (?:
        (?:max-[\w-]+ | unavailable_after) \s*:\s* [^\s,;]*  # a setting, whose value may be "none"
        | (?P<agent>[a-z][\w-]*+) (?:/[\w.]*+)? \s*+:        # the crawler that the rest is meant for
        | (?P<directive>[a-z][\w-]*)
    )""",
    re.VERBOSE,
)


def says_nofollow(tag: str) -> bool:
    """Whether a robots meta tag or an X-Robots-Tag header asks that of citedb."""
    agent = AGENT
    for word in _TAG_WORD.finditer(tag.lower()):
        agent = word["agent"] or agent
        if agent == AGENT and word["directive"] in ("nofollow", "none"):
            return True
    return False


def parse_rules(body: bytes) -> Protego:
    lines = body[:_MAX_BYTES].decode("utf-8-sig", "replace").splitlines()
    return Protego.parse("\n".join(map(_with_plain_agent, lines)))


def _with_plain_agent(line: str) -> str:
    """A group is ours if its product token is, whatever follows that. Protego would match any start of our name."""
    if not (named := _USER_AGENT.match(line)):
        return line
    agent = named["token"].lower() or named["star"]
    return f"User-agent: {agent if agent in (AGENT, '*') else 'another'}"


class Robots:
    def __init__(self, get: Get, slow_down: Callable[[str, float], None]) -> None:
        self._get = get
        self._slow_down = slow_down
        self._rules: dict[str, asyncio.Task[Protego | Dropped]] = {}

    async def check(self, url: str) -> None:
        rules = await self._rules_for(url)
        if isinstance(rules, Dropped):
            raise Dropped(rules.reason, rules.cause)
        if not rules.can_fetch(url, AGENT):
            raise Dropped(Reason.ROBOTS, "forbidden by the site's robots.txt")
        self._slow_down(url, rules.crawl_delay(AGENT) or 0)

    async def sitemaps(self, url: str) -> list[str]:
        rules = await self._rules_for(url)
        return [] if isinstance(rules, Dropped) else [absolute(origin_of(url), sitemap) for sitemap in rules.sitemaps]

    async def _rules_for(self, url: str) -> Protego | Dropped:
        if (origin := origin_of(url)) not in self._rules:
            self._rules[origin] = asyncio.create_task(self._read(origin))
        return await asyncio.shield(self._rules[origin])

    async def _read(self, origin: str) -> Protego | Dropped:
        """A file that is not there allows everything. One that may be there but cannot be read allows nothing."""
        try:
            reply = await follow_redirects(self._get, f"{origin}/robots.txt")
            reply.require_success()
        except Dropped as dropped:
            if dropped.reason is Reason.UNREACHABLE:
                return dropped
            if dropped.reason in TRANSIENT or dropped.reason is Reason.SIZE:
                return Dropped(dropped.reason, f"the site's robots.txt cannot be read: {dropped.cause}")
            return Protego.parse("")
        return parse_rules(reply.body)
