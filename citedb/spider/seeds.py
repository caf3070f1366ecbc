"""Seeds as users give them. Credentials are taken out here and come back only in the request itself."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes, urlsplit

from citedb.spider.report import Dropped
from citedb.spider.urls import normalised, origin_of

_SECRET_PARAMETER = re.compile(r"(password|passwd|pwd|api[_-]?key|access[_-]?token)=", re.IGNORECASE)


@dataclass(frozen=True)
class Seed:
    url: str
    authorization: str | None = field(default=None, repr=False)
    secret_parameters: tuple[str, ...] = field(default=(), repr=False)


def parse_seed(text: str) -> Seed:
    url = normalised(text.strip())
    secrets = tuple(pair for pair in urlsplit(url).query.split("&") if _SECRET_PARAMETER.match(pair))
    parts = urlsplit(text.strip())
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    authorization = None if parts.username is None else f"Basic {b64encode(login).decode()}"
    return Seed(_without(url, secrets), authorization, secrets)


def shown_url(text: str) -> str:
    """A seed as it may be printed or stored, even if it is malformed."""
    try:
        return parse_seed(text).url
    except Dropped:
        return re.sub(r"(?s)^(\w+://)?.*@", r"\1", text.strip()).partition("?")[0]


class Credentials:
    """Each seed's credentials go to its own origin, or to the same host over HTTPS, and nowhere else."""

    def __init__(self, seeds: Iterable[Seed]) -> None:
        self._seeds = {
            origin: seed
            for seed in seeds
            if seed.authorization or seed.secret_parameters
            for origin in (origin_of(seed.url), origin_of(seed.url).replace("http:", "https:", 1))
        }

    def added_to(self, url: str) -> tuple[str, dict[str, str]]:
        """The URL and the headers to send."""
        url, seed = self.removed_from(url), self._seeds.get(origin_of(url))
        if seed is None:
            return url, {}
        if seed.secret_parameters:
            url += ("&" if "?" in url else "?") + "&".join(seed.secret_parameters)
        return url, {"Authorization": seed.authorization} if seed.authorization else {}

    def removed_from(self, url: str) -> str:
        """Sites repeat a request's parameters in their links and redirects."""
        for seed in self._seeds.values():
            url = _without(url, seed.secret_parameters)
        return url


def _without(url: str, pairs: tuple[str, ...]) -> str:
    address, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair not in pairs)
    return f"{address}?{kept}" if kept else address
