"""Clusters stored links afresh: all of them, or those of people whom later evidence has put in doubt.

The linker makes fresh entities, as it would in an empty database. Those then take over the old ids, and the decisions
are laid over them again.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import Connection

from citedb.entities import linker_name
from citedb.entities.stored import Link
from citedb.store.bulk import refresh_statistics
from citedb.store.facts import set_fact
from citedb.store.read import damage, rebuilds
from citedb.store.read import links as read
from citedb.store.read.decisions import in_force
from citedb.store.read.rebuilds import Signed
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.schema.entities import KINDS
from citedb.store.write import entities
from citedb.store.write import rebuilds as write
from citedb.store.write.changes import Changes
from citedb.store.write.decisions import restate

from ..report import Rebuilt
from ..session import Session
from ..workers.memory import release_freed_memory
from .keys import entity_keys
from .linking import Linker, parts
from .respelling import Respelling
from .standings import apply_decisions, replayed
from .succession import Votes, most_like, succession, vote


def rebuild_entities(session: Session, connection: Connection) -> None:
    """From the papers as they are shown. Their links may be those of earlier records."""
    papers = rebuilds.shown_papers(connection)
    Linker(session, connection, by_decision=False).link(sorted(rebuilds.linked_papers(connection) - papers), [])
    before = rebuilds.shown_entities(connection)
    rebuild = _Rebuild(session, connection, None)
    names = Respelling(connection)
    for part, _ in parts(connection, Changes(created=papers)):
        uses = rebuilds.uses_of(connection, part)
        rebuild.relink(part)
        names.follow(uses, rebuilds.uses_of(connection, part))
        release_freed_memory()
    refresh_statistics(connection)
    rebuild.finish(names)

    apply_decisions(connection, damage.all_entities(connection))
    refresh_statistics(connection)
    entities.mark_self_citations(connection, papers, set())
    entities.recount_entities(connection, damage.all_entities(connection))
    set_fact(connection, "linker", linker_name())
    after = rebuilds.shown_entities(connection)
    session.report.entities = [
        Rebuilt(kind, len(after[kind]), len(after[kind] - before[kind]), len(before[kind] - after[kind]))
        for kind in KINDS
    ]


def regroup_people(session: Session, connection: Connection, people: set[int]) -> set[int]:
    """Among themselves. Gives the rows whose standings and counts are due."""
    rows = set(read.families(connection, set(read.live_ids(connection, people).values())))
    rebuild = _Rebuild(session, connection, rows)
    rebuild.relink(rebuilds.papers_signed_by(connection, rows))
    return rebuild.finish(None)


class _Rebuild:
    def __init__(self, session: Session, connection: Connection, people: set[int] | None) -> None:
        """With `people`, only the authorships of those rows are clustered."""
        self._connection, self._people = connection, people
        self._rows = rebuilds.rows_of(connection, people)
        self._first = rebuilds.next_entity(connection)
        self._linker = Linker(session, connection, by_decision=False, first=self._first)
        self._named = _named_by_splits(connection, KINDS if people is None else ["person"])
        self._signed = array("q")
        """Five numbers for each authorship: paper, position, fresh row, old row or 0, and whether a split moved it."""

    def relink(self, papers: Sequence[int]) -> None:
        connection, people = self._connection, self._people
        before = write.take_links(connection, papers, people)
        places = None if people is None else {(was.paper_id, was.position) for was in before}
        self._linker.link_afresh(papers, read.citations_by(connection, set(papers), set(papers)), places)
        after = [now for now in rebuilds.authorships_of(connection, papers) if self._first <= now.origin < DECIDED_IDS]
        for now, was in _paired(after, before):
            self._signed.extend((*now[:3], *((was.origin, was.origin != was.holder) if was else (0, 0))))

    def finish(self, names: Respelling | None) -> set[int]:
        connection = self._connection
        live = rebuilds.fresh_rows(connection, self._first)
        votes: Votes = defaultdict(Counter)
        for _, _, fresh, was, is_moved in self._authorships():
            if was:
                votes[was][live[fresh]] += vote(bool(is_moved))
        if names:
            names.vote(votes, live)
        heirs = succession(self._rows, {i: own for i, own in votes.items() if i in self._rows})

        holders = names.settle(heirs, live) if names else {}
        watched = {(link.key, link.origin) for links in self._named.values() for link in links}

        def placed() -> Iterator[tuple[int, int, int]]:
            for paper, position, fresh, was, _ in self._authorships():
                yield (holder := heirs.holder(was, live[fresh])), paper, position
                if (paper, was) in watched:
                    holders[paper, was] = holder

        write.place_authorships(connection, placed())
        write.hand_over(connection, {row: heirs.of_fresh.get(fresh, fresh) for row, fresh in live.items()})
        write.redirect(connection, heirs.of_row)
        if names:
            entities.add_name_keys(connection, *entity_keys(damage.spellings(connection, without_keys=True)))
        _let_splits_follow(connection, self._named, holders)
        return {*heirs.of_row, *(set(live.values()) - heirs.of_fresh.keys())}

    def _authorships(self) -> Iterator[tuple[int, ...]]:
        return zip(*[iter(self._signed)] * 5, strict=True)


def _paired(after: Sequence[Signed], before: Iterable[Signed]) -> Iterator[tuple[Signed, Signed | None]]:
    """Each authorship with the one that its paper had for the same author."""
    left = {(was.paper_id, was.position, was.name): was for was in before}
    same = [left.pop((now.paper_id, now.position, now.name), None) for now in after]
    others: defaultdict[int, dict[Signed, str]] = defaultdict(dict)
    for was in left.values():
        others[was.paper_id][was] = was.name
    for now, found in zip(after, same, strict=True):
        if not found and now.paper_id in others and (found := most_like(now.name, others[now.paper_id])):
            del others[now.paper_id][found]
        yield now, found


def _named_by_splits(connection: Connection, kinds: Iterable[str]) -> dict[int, set[Link]]:
    named: dict[int, set[Link]] = {}
    for kind in kinds:
        splits = (each for each in in_force(connection, kind) if "staying" in each.detail)
        if ids := {i for split in splits for i in split.detail["ids"]}:
            named |= replayed(connection, kind, ids)[0].named
    return named


def _let_splits_follow(
    connection: Connection, named: Mapping[int, set[Link]], holders: Mapping[tuple[int, int], int]
) -> None:
    """A split goes on to name the rows that have taken its links."""
    for split in in_force(connection, *KINDS) if named else ():
        left = ((link.origin, holders.get((link.key, link.origin), link.origin)) for link in named.get(split.id, ()))
        if takers := {now for was, now in left if now != was} - {*split.detail["ids"]}:
            restate(connection, split._replace(detail=split.detail | {"ids": split.detail["ids"] + sorted(takers)}))
