"""Harvesting an OAI-PMH repository: all of it once, and from then on what has changed."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

from lxml import etree

from citedb.spider.client import Client
from citedb.spider.markup import Element, children, first_tag, parse_xml, text_of
from citedb.spider.memory import Harvest, RecordVersion
from citedb.spider.reply import Reply, follow_redirects
from citedb.spider.report import Dropped, Reason
from citedb.spider.visitor import Visitor

_VERB = re.compile(r"[?&]verb=(Identify|GetRecord|List(Records|Identifiers|Sets|MetadataFormats))(&|$)")
_SELECTION = ("metadataPrefix", "set", "from", "until", "identifier")
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


class Listing(NamedTuple):
    """One reply's part of a list of records."""

    day: str | None
    records: list[RecordVersion]
    token: str | None


def is_oai_request(url: str) -> bool:
    return bool(_VERB.search(url))


async def answers_identify(url: str, client: Client) -> bool:
    try:
        reply = await follow_redirects(client.get, _with(_split(url)[0], {"verb": "Identify"}))
    except Dropped:
        return False
    return first_tag(reply.body) == "oai-pmh"


def read_listing(reply: Reply) -> Listing:
    if first_tag(reply.body) != "oai-pmh":
        reply.require_success()
        raise Dropped(Reason.HARVEST, "the answer is not OAI-PMH")
    root = parse_xml(reply.body)
    day = match[0] if (match := _DAY.match(text_of(root, "responseDate"))) else None
    for error in children(root, "error"):
        if error.get("code") == "noRecordsMatch":
            return Listing(day, [], None)
        raise Dropped(Reason.HARVEST, f"the repository answers {error.get('code', 'with an error')[:40]!a}")
    reply.require_success()
    for listed in (*children(root, "ListRecords"), *children(root, "GetRecord")):
        records = [_version(record, h) for record in children(listed, "record") for h in children(record, "header")]
        return Listing(day, records, text_of(listed, "resumptionToken") or None)
    raise Dropped(Reason.HARVEST, "the answer holds no list of records")


class Harvester:
    def __init__(self, seed: str, visitor: Visitor) -> None:
        self._endpoint, self._selection = _split(seed)
        self._visitor = visitor

    async def run(self) -> None:
        harvest = self._visitor.memory.recall_harvest(self._first_request(since=None))
        try:
            await self._list(harvest)
        except Dropped as dropped:
            saved = self._visitor.memory.recall_harvest(harvest.url)
            # Tokens expire, and repositories say so in many ways. Records that come twice are recognised.
            expired = dropped.reason in (Reason.HARVEST, Reason.CLIENT_ERROR)
            stuck = dropped.reason is Reason.SERVER_ERROR and saved == harvest
            if not (saved.token and (expired or stuck)):
                raise
            await self._list(Harvest(harvest.url, harvest.since))

    async def _list(self, harvest: Harvest) -> None:
        seen: set[int] = set()
        for _ in range(self._visitor.settings.max_pages):
            if harvest.token:
                url = _with(self._endpoint, {"verb": "ListRecords", "resumptionToken": harvest.token})
            else:
                url = self._first_request(harvest.since)
            reply = await follow_redirects(self._visitor.client.get, url)
            day, records, token = read_listing(reply)
            if (step := hash((token, *records))) in seen:
                raise Dropped(Reason.HARVEST, "the resumption tokens run in a circle")
            seen.add(step)
            # What changes during a harvest may be missed by it, so the next one asks from its beginning.
            began = harvest.began if harvest.token else day
            harvest = Harvest(harvest.url, harvest.since, began, token) if token else Harvest(harvest.url, began)
            changed = self._visitor.memory.remember_harvest(harvest, self._endpoint, records, reply.body)
            self._visitor.tally.visit(f"{url}#{len(seen)}", changed)
            if not token:
                return
        raise Dropped(Reason.PAGES, "stopped at spider.max_pages replies; the next run goes on from there")

    def _first_request(self, since: str | None) -> str:
        arguments = {"verb": "ListRecords", "metadataPrefix": "oai_dc"} | self._selection
        if "identifier" in arguments:
            arguments["verb"] = "GetRecord"
        elif since and "until" not in arguments:
            # Every repository must accept days, whatever finer granularity it has.
            arguments["from"] = max(since, arguments.get("from", ""))
        return _with(self._endpoint, arguments)


def _version(record: Element, header: Element) -> RecordVersion:
    digest = hashlib.sha256(etree.tostring(record, with_tail=False)).hexdigest()
    return RecordVersion(text_of(header, "identifier"), digest, header.get("status") == "deleted")


def _split(url: str) -> tuple[str, dict[str, str]]:
    """The endpoint, with any parameters of its own, and the protocol's arguments that select records."""
    address, _, query = url.partition("?")
    arguments = dict(parse_qsl(query))
    own = {name: value for name, value in arguments.items() if name not in (*_SELECTION, "verb", "resumptionToken")}
    return _with(address, own), {name: arguments[name] for name in _SELECTION if name in arguments}


def _with(url: str, arguments: dict[str, str]) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode(arguments, quote_via=quote)}" if arguments else url
