"""The tables of people, venues, institutions and grants, and their public views."""

from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text, text

from citedb.store.schema.core import Id, id_column, metadata
from citedb.store.schema.views import views

KINDS = ("person", "venue", "institution", "grant")


def packed(texts: Sequence[str]) -> str | None:
    """Identifiers or aliases, for the one column that a link has for them."""
    return orjson.dumps(texts).decode() if texts else None


def unpacked(column: str | None) -> tuple[str, ...]:
    return tuple(orjson.loads(column)) if column else ()


def _where_set(name: str, column: str) -> Index:
    is_set = text(f"{column} IS NOT NULL")
    return Index(f"{name}_by_{column}", column, sqlite_where=is_set, postgresql_where=is_set)


entities = Table(
    "entities",
    metadata,
    id_column(),
    Column("kind", Text, nullable=False),
    Column("merged_into", Id),
    Column("public_id", Id, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("n_papers", Integer, nullable=False),
    Column("n_citations", Integer, nullable=False),
    Column("expected_citations", Double, nullable=False),
    Column("name", Text, nullable=False),
    Column("corrected_name", Text),
    Column("compared_name", Text, nullable=False),
    Column("qualifier", Text, nullable=False),
    Column("block", BigInteger),
    Column("profile", LargeBinary),
    Column("corrected_qualifier", Text),
    Column("model_papers", Integer),
    _where_set("entities", "merged_into"),
    _where_set("entities", "corrected_name"),
    Index("entities_by_public_id", "public_id"),
    Index("entities_by_block", "block"),
    # One index that began with `kind` would draw SQLite's planner away from look-ups by id.
    *(
        Index(
            f"{kind}_by_citations", "n_citations", sqlite_where=(own := text(f"kind = '{kind}'")), postgresql_where=own
        )
        for kind in KINDS
    ),
)
"""The model never sees a decision. `merged_into` is its doing and final, and `model_papers` is its count where
decisions bear on `n_papers`. Decisions set only `public_id`, `removed`, the corrected columns and the links' holders.
`qualifier` is a person's given names, an institution's country code or a grant's funder. The row that a split makes has
an empty `compared_name`."""

held_identifiers = Table(
    "held_identifiers",
    metadata,
    Column("entity_id", Id, primary_key=True, autoincrement=False),
    Column("is_decided", Boolean, primary_key=True),
    Column("scheme", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Index("held_identifiers_by_value", "value"),
    sqlite_with_rowid=False,
)
"""The model's own. An entity on which decisions bear, and which so has `model_papers`, shows those `is_decided`."""

country_names = Table(
    "country_names",
    metadata,
    Column("code", Text, primary_key=True),
    Column("country", Text, nullable=False),
    sqlite_with_rowid=False,
)

entity_joins = Table(
    "entity_joins",
    metadata,
    id_column(),
    Column("gone_id", Id, nullable=False),
    Column("heir_id", Id, nullable=False),
    Column("after_decision", Id, nullable=False),
    Column("annuls", Boolean, nullable=False),
    Index("joins_by_gone", "gone_id"),
)
"""The model's merges, in their place among the decisions. One that `annuls` took back a split that 0.1.0 stored."""

all_authorships = Table(
    "all_authorships",
    metadata,
    Column("paper_id", Id, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("entity_id", Id, nullable=False),
    Column("name", Text, nullable=False),
    Column("moved_from", Id),
    Column("identifiers", Text),
    _where_set("all_authorships", "moved_from"),
    Index("authorships_by_entity", "entity_id"),
    sqlite_with_rowid=False,
)
"""`moved_from` is the entity that the model chose, while a split gives the link to another."""

former_bylines = Table(
    "former_bylines",
    metadata,
    Column("paper_id", Id, primary_key=True, autoincrement=False),
    Column("bylines", Text, nullable=False),
    Column("is_decided", Boolean, nullable=False),
)
"""The authorships that a paper had, latest first, and whether a decision gave it its present ones."""

entity_names = Table(
    "entity_names",
    metadata,
    id_column(),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("qualifier", Text, nullable=False),
    Column("entity_id", Id, nullable=False),
    Column("moved_from", Id),
    Column("identifiers", Text),
    Column("aliases", Text),
    _where_set("entity_names", "moved_from"),
    Index("names_by_name", "name", postgresql_using="hash"),
    Index("names_by_entity", "entity_id"),
)
"""Each way in which a venue, institution or grant has been written."""

name_uses = Table(
    "name_uses",
    metadata,
    Column("paper_id", Id, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("name_id", Id, primary_key=True, autoincrement=False),
    Index("uses_by_name", "name_id"),
    sqlite_with_rowid=False,
)
"""`position` is an author's for an affiliation, or -1 if no author has it, and 0 for a venue, funder or grant."""

entity_keys = Table(
    "entity_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("entity_id", Id, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)


def _view(name: str, columns: str) -> Table:
    def typed(column: str) -> Column[Any]:
        is_count = column.endswith("_id") or column in ("id", "position", "n_papers", "n_citations")
        return Column(column, Id if is_count else Double if column == "expected_citations" else Text)

    return Table(name, views, *map(typed, columns.split()))


people = _view("people", "id name n_papers n_citations expected_citations orcid")
venues = _view("venues", "id name n_papers n_citations expected_citations issn")
institutions = _view("institutions", "id name country n_papers n_citations expected_citations country_code ror")
grants = _view("grants", "id funder award n_papers n_citations expected_citations")
authorships = _view("authorships", "paper_id position person_id name")
paper_venues = _view("paper_venues", "paper_id venue_id")
affiliations = _view("affiliations", "paper_id position person_id institution_id country_code")
paper_funders = _view("paper_funders", "paper_id institution_id")
paper_grants = _view("paper_grants", "paper_id grant_id")
entity_identifiers = _view("entity_identifiers", "kind entity_id scheme value")
entity_redirects = _view("entity_redirects", "kind old_id new_id")
