"""What every request can reach: the database, the settings, and the work that the pipeline does for the site."""

from collections.abc import AsyncIterator, Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from anyio import Semaphore
from fastapi import Depends, Path, Query, Request
from sqlalchemy import Connection, Engine

from citedb.records.mentions import MentionTable
from citedb.settings.root import Settings
from citedb.store.read.browsing_lists import edition
from citedb.store.read.details import Details
from citedb.web.access import Curators

LARGEST_ID = 10**18 - 1
_MOST_CACHED = 128
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Services:
    """Handed in, because imports run from the pipeline to here and never back."""

    decide: Callable[..., object]
    """Takes merge, split, correct or remove, and then that action's arguments. Gives the attributes of a `Decision`."""
    undo: Callable[[int | None], object]
    match: Callable[[Connection, Sequence[str]], list[Details]]
    explain: Callable[[MentionTable, MentionTable], Details]
    split_list: Callable[[str], list[str]]


class Site:
    def __init__(self, engine: Engine, settings: Settings, services: Services) -> None:
        self.engine, self.settings, self.services = engine, settings, services
        self.curators = Curators(settings.web)
        self.models, self.reports = Semaphore(1), Semaphore(2)
        self._slot_for: Callable[..., list[Any]] = lru_cache(_MOST_CACHED)(lambda *_: [])

    def cached(self, connection: Connection, function: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """`function(connection, *arguments)`, kept until the database changes. Callers must not change the result."""
        slot: list[_Result] = self._slot_for(edition(connection), function, *arguments)
        if not slot:
            slot.append(function(connection, *arguments))
        return slot[0]


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _snapshot(site: TheSite) -> Iterator[Connection]:
    with site.engine.connect() as connection:
        yield connection


def _turn(queue: str) -> Any:
    """Slow requests wait here, where they hold no thread and no connection, so that quick ones pass them."""

    async def wait(site: TheSite) -> AsyncIterator[None]:
        semaphore: Semaphore = getattr(site, queue)
        async with semaphore:
            yield

    return Depends(wait, scope="function")


Db = Annotated[Connection, Depends(_snapshot, scope="function")]
Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]
Page = Annotated[int, Query(ge=1, le=100_000)]
Words = Annotated[str, Query(max_length=1000, pattern=r"^[^\x00]*$")]
WITH_MODELS = (_turn("models"),)
WITH_REPORTS = (_turn("reports"),)
