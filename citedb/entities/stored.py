"""Entities as they are stored, and what clustering makes of them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Identifiers: TypeAlias = tuple[str, ...]
"""Each is "scheme:value", of the schemes orcid, researcherid, scopus, issn, ror and funder."""


class Spelling(NamedTuple):
    """A venue, institution or grant as a record gives it. Two that differ in any part can be different entities."""

    name: str
    qualifier: str
    identifiers: Identifiers = ()
    aliases: tuple[str, ...] = ()
    """Other names that the same record gives it."""

    @property
    def parts(self) -> tuple[str, ...]:
        return self.name, self.qualifier, *self.identifiers, *self.aliases


class Description(NamedTuple):
    name: str
    compared_name: str
    qualifier: str
    block: int | None = None
    profile: bytes | None = None
    identifiers: Identifiers = ()


class Stored(NamedTuple):
    id: int
    n_papers: int
    is_provisional: bool
    """Made by a decision. A later night's entity takes it in, but owes it neither its id nor its description."""
    description: Description


class Grouping(NamedTuple):
    clusters: Sequence[int]
    """Of each newcomer: an author or a name."""
    held: Sequence[tuple[Stored, int]]
    """The stored entities that are in a described cluster, the one whose id should last first."""
    descriptions: dict[int, Description]
    """Of each cluster that changed."""


def by_seniority(held: Sequence[tuple[Stored, int]]) -> list[tuple[Stored, int]]:
    return sorted(held, key=lambda pair: (-pair[0].n_papers, pair[0].id))


class Authorship(NamedTuple):
    position: int
    entity_id: int
    name: str
    identifiers: Identifiers = ()


class Link(NamedTuple):
    """What a split can move: an authorship, or a spelling of a venue, institution or grant."""

    key: int
    """The id of the paper, or of the spelling."""
    position: int
    origin: int
    """The entity that the model chose."""
    name: str
    qualifier: str
    identifiers: Identifiers = ()
