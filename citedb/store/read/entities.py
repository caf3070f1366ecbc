"""Finding a person, venue, institution or grant, and what belongs to it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, exists, func, select

from citedb.records.text import words
from citedb.store.bulk import Query, among
from citedb.store.read.details import BRIEF, Details, rows_of
from citedb.store.read.ids import NotFoundError
from citedb.store.read.links import MODEL_PAPERS
from citedb.store.read.search import papers_with
from citedb.store.schema import entities as e
from citedb.store.schema.views import papers

_REFERENCE = re.compile(rf"({'|'.join(e.KINDS)}):([0-9]{{1,18}})", re.IGNORECASE)
_CHOICES_LISTED = 6
_SETTLED_PAPERS = 3


class Kind(NamedTuple):
    view: Table
    links: tuple[Any, ...]
    """The columns that lead to it, each in a view with a `paper_id`."""


KINDS = {
    "person": Kind(e.people, (e.authorships.c.person_id,)),
    "venue": Kind(e.venues, (e.paper_venues.c.venue_id,)),
    "institution": Kind(e.institutions, (e.affiliations.c.institution_id, e.paper_funders.c.institution_id)),
    "grant": Kind(e.grants, (e.paper_grants.c.grant_id,)),
}


class Entity(NamedTuple):
    kind: str
    id: int

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"


class AmbiguousNameError(NotFoundError):
    def __init__(self, cause: str, choices: dict[Entity, str]) -> None:
        super().__init__(
            cause, "choose one by its id:" + "".join(f"\n  {key}  {name}" for key, name in choices.items())
        )
        self.choices = choices


def is_entity(name: object) -> bool:
    return _REFERENCE.fullmatch(str(name).strip()) is not None


def find_entity(connection: Connection, name: str | int) -> Entity:
    """From a reference such as person:12, following merges."""
    if match := _REFERENCE.fullmatch(str(name).strip()):
        kind, row = match[1].lower(), e.entities.c
        if public := connection.scalar(select(row.public_id).where(row.id == int(match[2]), row.kind == kind)):
            return Entity(kind, public)
    raise NotFoundError(f"there is no {name}")


def shown_name(connection: Connection, entity: Entity) -> str | None:
    """None if it was removed, or has no papers left."""
    view = KINDS[entity.kind].view
    name = view.c.award if entity.kind == "grant" else view.c.name
    return connection.scalars(select(name).where(view.c.id == entity.id)).first()


def entity_named(connection: Connection, kind: str, text: str, besides: int = 0) -> int:
    """A person or venue by id or by words of a name. Of several that fit, one must have most of the papers.
    A name means `besides` only if it fits no other."""
    if text.strip().isdecimal() or is_entity(text):
        return find_entity(connection, f"{kind}:{text.strip().rpartition(':')[2]}").id
    wanted, view = set(words(text)), KINDS[kind].view
    shown: Query = select(view.c.id, view.c.name, view.c.n_papers, view.c.name)

    def fit(query: Query) -> list[tuple[Any, set[str]]]:
        return [(row[:3], found) for row in connection.execute(query) if wanted <= (found := set(words(row[3])))]

    fitting = fit(shown.where(view.c.id.in_(select(e.entities.c.id).where(e.entities.c.corrected_name.is_not(None)))))
    if kind == "person":
        # People are many, so those of the papers with these words come first.
        authors = select(e.authorships.c.person_id).where(e.authorships.c.paper_id.in_(papers_with(connection, text)))
        fitting = fitting + fit(shown.where(view.c.id.in_(authors))) or fit(shown)
    else:
        written = e.entity_names.join(e.entities, e.entities.c.id == e.entity_names.c.entity_id)
        spellings = shown.with_only_columns(*shown.selected_columns[:3], e.entity_names.c.name)
        fitting += fit(spellings.join_from(written, view, view.c.id == e.entities.c.public_id))
    fitting = [(choice, found) for choice, found in fitting if choice[0] != besides] or fitting
    choices = {choice for choice, found in fitting if found == wanted} or {choice for choice, _ in fitting}
    ranked = sorted(choices, key=lambda choice: (-choice[2], choice[0]))
    if not wanted or not ranked:
        raise NotFoundError(f"no {kind} is named {text}")
    if ranked[0][2] < 4 * sum(choice[2] for choice in ranked[1:]):
        listed = {Entity(kind, i): f"{name} (papers: {count:,})" for i, name, count in ranked[:_CHOICES_LISTED]}
        raise AmbiguousNameError(f"{len(ranked):,} fit the name {text}", listed)
    return int(ranked[0][0])


def entity_details(connection: Connection, entity: Entity, limit: int | None) -> Details:
    view, links = KINDS[entity.kind]
    found = rows_of(connection, select(view).where(view.c.id == entity.id))
    if not found:
        raise NotFoundError(f"{entity} was removed, or has no papers left")
    own = select(links[0].table.c.paper_id).where(links[0] == entity.id)
    is_own = papers.c.id.in_(own.union(*(select(link.table.c.paper_id).where(link == entity.id) for link in links[1:])))
    listed = (
        select(*BRIEF).where(is_own, papers.c.n_mentions > 0).order_by((papers.c.n_citations + 0).desc(), papers.c.id)
    )
    written = e.all_authorships if entity.kind == "person" else e.entity_names
    members = select(e.entities.c.id).where(e.entities.c.public_id == entity.id)
    names = select(written.c.name).where(written.c.entity_id.in_(members)).distinct().order_by(written.c.name)
    if entity.kind != "person":
        names = names.where(exists().where(e.name_uses.c.name_id == written.c.id))
    return found[0] | {
        "is": entity.kind,
        "identifiers": shown_identifiers(connection, [entity.id]).get(entity.id, {}),
        "names": list(connection.scalars(names.limit(limit))),
        "papers": rows_of(connection, listed.limit(limit)),
    }


def shown_identifiers(connection: Connection, ids: Iterable[int]) -> dict[int, dict[str, list[str]]]:
    """The values of each entity, by scheme."""
    i = e.entity_identifiers.c
    found: dict[int, dict[str, list[str]]] = {}
    for entity, scheme, value in sorted(
        connection.execute(select(i.entity_id, i.scheme, i.value).where(among(i.entity_id, ids)))
    ):
        found.setdefault(entity, {}).setdefault(scheme, []).append(value)
    return found


def entities_of_paper(connection: Connection, paper_id: int) -> dict[str, list[Details]]:
    """Under the name of each kind's view; people in the order of the authors."""
    found = {}
    for view, links in KINDS.values():
        rows = []
        for link in links:
            query = select(view).join(link.table, link == view.c.id).where(link.table.c.paper_id == paper_id)
            rows += rows_of(connection, query.order_by(link.table.c.get("position", view.c.id), view.c.id))
        found[view.name] = list({row["id"]: row for row in rows}.values())
    return found


def settled_names(connection: Connection, limit: int = 200_000) -> tuple[list[str], list[str]]:
    """The spellings of venues, and the family names, that enough papers bear out to guide the parser."""
    row, names = e.entities.c, e.entity_names.c
    uses = select(func.count()).where(e.name_uses.c.name_id == names.id).scalar_subquery()
    venues = select(names.name).where(names.kind == "venue", uses >= _SETTLED_PAPERS).order_by(names.id)
    people = select(row.compared_name).where(row.kind == "person", row.merged_into.is_(None), row.qualifier != "")
    families = people.where(MODEL_PAPERS >= _SETTLED_PAPERS).order_by(MODEL_PAPERS.desc(), row.id)
    return list(connection.scalars(venues.limit(limit))), list(connection.scalars(families.limit(limit)))
