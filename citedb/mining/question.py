"""What a report is asked, and what it answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, select, true

from citedb.errors import UsageError
from citedb.store.bulk import among
from citedb.store.read.details import BRIEF
from citedb.store.read.entities import entity_named
from citedb.store.read.ids import find
from citedb.store.schema.entities import authorships, paper_venues
from citedb.store.schema.views import papers

_YEARS = re.compile(r"(?P<first>[0-9]{4})?(?:(?P<to>-|–|:|\.\.)(?P<last>[0-9]{4})?)?")


@dataclass(frozen=True)
class Question:
    """The first four choose the papers that are reported on. Citations of them count wherever they come from."""

    first_year: int | None = None
    last_year: int | None = None
    venue_id: int | None = None
    person_id: int | None = None
    paper_id: int | None = None
    """For the reports that are about one paper."""
    limit: int = 20
    without_self: bool = False
    by_work: bool = False
    topics: int = 12

    @property
    def is_narrowed(self) -> bool:
        return any(value is not None for value in (self.first_year, self.last_year, self.venue_id, self.person_id))

    def chosen(self, rows: Any = papers) -> ColumnElement[bool]:
        """The condition on `papers`, or on another table with their id and year."""
        in_venue = select(paper_venues.c.paper_id).where(paper_venues.c.venue_id == self.venue_id)
        by_person = select(authorships.c.paper_id).where(authorships.c.person_id == self.person_id)
        return and_(
            true() if self.first_year is None else rows.c.year >= self.first_year,
            true() if self.last_year is None else rows.c.year <= self.last_year,
            true() if self.venue_id is None else rows.c.id.in_(in_venue),
            true() if self.person_id is None else rows.c.id.in_(by_person),
        )

    def covers(self, paper_id: ColumnElement[Any]) -> ColumnElement[bool]:
        return paper_id.in_(select(papers.c.id).where(self.chosen())) if self.is_narrowed else true()


def question_for(
    connection: Connection,
    years: str | int | None = None,
    venue: str | int | None = None,
    person: str | int | None = None,
    paper: str | int | None = None,
    **options: Any,
) -> Question:
    """From filters as users write them."""
    span = _YEARS.fullmatch(str(years or "-").replace(" ", ""))
    if span is None:
        raise UsageError(f"{years}: write years as 2015, 2010-2020, 2010- or -1999")
    first, last = (int(year) if year else None for year in span.group("first", "last" if span["to"] else "first"))
    if first and last and first > last:
        raise UsageError(f"{years}: the first year is after the last")
    paper_id = find(connection, paper).paper_id if paper else None
    if paper and not paper_id:
        raise UsageError(f"{paper} is not a paper")
    venue_id = entity_named(connection, "venue", str(venue)) if venue else None
    person_id = entity_named(connection, "person", str(person)) if person else None
    return Question(first, last, venue_id, person_id, paper_id, **options)


class TrendChart(NamedTuple):
    """A trend: for each label, its values by year."""

    unit: str
    series: dict[str, dict[int, float]]


class NetworkChart(NamedTuple):
    labels: dict[int, str]
    edges: list[tuple[int, int, float]]
    groups: dict[int, int] | None = None


@dataclass(slots=True)
class Answer:
    columns: Sequence[str]
    rows: list[Sequence[Any]] = field(default_factory=list)
    chart: TrendChart | NetworkChart | None = None

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Named(NamedTuple):
    year: int | None
    authors: str
    title: str

    @property
    def short(self) -> str:
        """As in "Auer 2002"."""
        return f"{self.authors.removesuffix(' et al.').rpartition(' ')[2] or self.title[:20]} {self.year or ''}".strip()


def first_author(authors: str | None) -> str:
    first, more, _ = (authors or "").partition("; ")
    return f"{first} et al." if more else first


def title_or_place(paper: Mapping[Any, Any], separator: str = " ") -> str:
    """A paper whose title no citation gives is named by where it appeared."""
    return paper["title"] or separator.join(filter(None, (paper["venue"], paper["volume"], paper["pages"])))


def names_of(connection: Connection, ids: Iterable[int]) -> dict[int, Named]:
    rows = connection.execute(select(*BRIEF).where(among(papers.c.id, ids))).mappings()
    return {row["id"]: Named(row["year"], first_author(row["authors"]), title_or_place(row)) for row in rows}


def with_names(connection: Connection, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Answer:
    """For rows that begin with a paper's id."""
    names = names_of(connection, (row[0] for row in rows))
    return Answer((*columns, *Named._fields), [(*row, *names[row[0]]) for row in rows])
