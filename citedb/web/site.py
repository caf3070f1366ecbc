"""What every request can reach: the database, the settings, and the work that the pipeline does for the site."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol

from anyio import Semaphore
from fastapi import Depends, Path, Query, Request
from sqlalchemy import Connection, Engine

from citedb.records import Mention
from citedb.settings.root import Settings
from citedb.store.read.details import Details
from citedb.web.remembered import Remembered

LARGEST_ID = 10**18 - 1


class Decided(Protocol):
    @property
    def decision_id(self) -> int: ...
    @property
    def description(self) -> str: ...
    @property
    def ids(self) -> list[int]: ...


@dataclass(frozen=True)
class Services:
    """Handed in, because imports run from the pipeline to here and never back."""

    decide: Callable[..., Decided]
    """Takes merge, split, correct or remove, and then that action's arguments."""
    undo: Callable[[int | None], Decided]
    match: Callable[[Connection, Sequence[str]], list[Details]]
    explain: Callable[[Mention, Mention], Details]
    split_list: Callable[[str], list[str]]


@dataclass
class Site:
    engine: Engine
    settings: Settings
    services: Services
    remembered: Remembered = field(default_factory=Remembered)
    models: Semaphore = field(default_factory=lambda: Semaphore(1))
    reports: Semaphore = field(default_factory=lambda: Semaphore(2))


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _snapshot(site: TheSite) -> Iterator[Connection]:
    with site.engine.connect() as connection:
        yield connection


def _turn(queue: str) -> Any:
    """Dear requests wait here, where they hold no thread and no connection, so that cheap ones pass them."""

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
