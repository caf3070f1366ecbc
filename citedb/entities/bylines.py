"""Which authors of a paper keep the person that they had, and which need one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from citedb.entities.person_ids import identifiers_in
from citedb.entities.person_names import PersonName, name_parts, person_name
from citedb.entities.personhood import is_person
from citedb.entities.profiles import block_key
from citedb.entities.stored import Authorship, Identifiers
from citedb.records import Record, full_name

Byline: TypeAlias = list[Authorship]

_LONGEST_NAME = 300


class Author(NamedTuple):
    paper_id: int
    position: int
    written: str
    name: PersonName
    was: int | None
    """The person that the same author had, under another spelling or identifier, before the paper's record changed."""
    identifiers: Identifiers = ()


def names_in(record: Record) -> list[PersonName]:
    return [person_name(*name_parts(author)) for author in record.get("author", ())]


def authors_of(paper_id: int, record: Record, names: Sequence[PersonName]) -> list[Author]:
    """Those who are people."""
    authors = record.get("author", ())
    return [
        Author(paper_id, position, full_name(author)[:_LONGEST_NAME], name, None, identifiers)
        for position, (author, name, identifiers) in enumerate(
            zip(authors, names, identifiers_in(authors), strict=True), 1
        )
        if name.family and is_person(author)
    ]


def carry_over(
    authors: Sequence[Author], bylines: Sequence[Byline], blocks: Mapping[int, int]
) -> tuple[Byline, list[Author]]:
    """The authorships that stay, and the authors that are left. `bylines` are those that the paper has had, latest
    first, and `blocks` are their people's."""
    written = [(author.position, author.written, author.identifiers) for author in authors]
    for byline in bylines:
        if written == [(was.position, was.name, was.identifiers) for was in byline]:
            return byline, []

    # An author is known by the spelling, and else by the block. Lists are reversed, to take from their ends.
    alike: defaultdict[str | int, Byline] = defaultdict(list)
    for had in reversed(bylines[0]):
        alike[had.name].append(had)
        alike[blocks[had.entity_id]].append(had)
    spellings = {had.name for had in bylines[0]}
    for byline in bylines[1:]:
        for had in reversed(byline):
            if had.name not in spellings:
                alike[had.name].append(had)
        spellings.update(had.name for had in byline)
    taken: set[Authorship] = set()

    def take(key: str | int) -> Authorship | None:
        while alike[key]:
            if (had := alike[key].pop()) not in taken:
                taken.add(had)
                return had
        return None

    kept, pending = [], []
    for author in authors:
        if (same := take(author.written)) and same.identifiers == author.identifiers:
            kept.append(same._replace(position=author.position))
        else:
            similar = same or take(block_key(author.name))
            pending.append(author._replace(was=similar.entity_id) if similar else author)
    return kept, pending
