"""Gives papers their people, venues, institutions and grants.

A night clusters new authors and names with the stored entities, and sees no decision; those are laid over the result.
What a decision on a paper brings is only attached, to a stored entity or a provisional one, so that undoing it leaves
no trace.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from sqlalchemy import Connection

from citedb.entities.attribution import blocks_read, describe_people, group_authors, other_blocks, part_of
from citedb.entities.bylines import Author, Byline, authors_of, carry_over, names_in
from citedb.entities.cited_namesakes import namesakes_cited
from citedb.entities.doubts import in_doubt
from citedb.entities.institutions.affiliations import institutions_in
from citedb.entities.mentioned import Use, is_address, named_in, uses_in, with_names_in
from citedb.entities.names import NAMINGS
from citedb.entities.profiles import Profiles, profiles_of
from citedb.entities.spellings import Spellings
from citedb.entities.stored import Description, Grouping, Spelling, Stored
from citedb.records import Record
from citedb.store.read import links as read
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write import entities, links
from citedb.store.write.changes import Changes

from ..session import Session

Places: TypeAlias = set[tuple[int, int]]
"""Papers, and positions among their authors."""

_PAPERS_AT_ONCE = 90_000
_AFFILIATIONS_AT_ONCE = 5000
_LONG_BYLINE = 100
_COLLABORATORS_AT_ONCE = 20_000
"""Of the authors beyond a long byline. A few papers with thousands each weigh as much as a whole part of others."""


def parts(connection: Connection, changes: Changes) -> Iterator[tuple[list[int], bool]]:
    """The papers to link, in parts that bound the memory, and whether each is the last."""
    size = max(_PAPERS_AT_ONCE, len(changes.edited))
    long_bylines = read.long_bylines(connection, changes.edited | changes.created, _LONG_BYLINE)
    part: list[int] = []
    collaborators = 0
    for paper in (*sorted(changes.edited), *sorted(changes.created)):
        if len(part) == size or collaborators >= _COLLABORATORS_AT_ONCE:
            yield part, False
            part, collaborators = [], 0
        part.append(paper)
        collaborators += long_bylines.get(paper, 0)
    yield part, True


class Linker:
    def __init__(self, session: Session, connection: Connection, by_decision: bool, first: int = 0) -> None:
        """With `first`, it sees only the entities that it makes itself, whose ids start there."""
        self._session, self._connection, self._by_decision = session, connection, by_decision
        self._visible = range(first, DECIDED_IDS if first else sys.maxsize)
        self.doubted: set[int] = set()
        """The people whose authorships no longer agree with one another."""
        self.grown: set[int] = set()
        """The people who took in other stored people."""
        self.counted: set[int] = set()
        """The new people, who were written with their counts and given nothing since."""

    def link(self, papers: list[int], edges: list[tuple[int, int]]) -> None:
        """A paper that is gone or hidden has no record, and only loses its links."""
        self._link(papers, edges, links.unlink_papers(self._connection, papers))

    def link_afresh(self, papers: Sequence[int], edges: list[tuple[int, int]], places: Places | None) -> None:
        """Whatever links the papers have had. With `places`, only those authors are linked."""
        self._link(papers, edges, {}, places)

    def _link(
        self,
        papers: Sequence[int],
        edges: list[tuple[int, int]],
        pasts: Mapping[int, links.Past],
        places: Places | None = None,
    ) -> None:
        connection = self._connection
        bylines, blocks = self._recall(pasts)
        kept: dict[int, Byline] = {}
        pending: list[Author] = []
        uses: list[tuple[int, Use]] = []

        def newcomers() -> Iterator[tuple[int, Record, Any, list[int]]]:
            for paper, record in read.paper_records(connection, papers):
                authors = authors_of(paper, record, names := names_in(record))
                if places is None:
                    uses.extend((paper, use) for use in uses_in(record))
                else:
                    authors = [author for author in authors if (paper, author.position) in places]
                if paper in bylines:
                    kept[paper], authors = carry_over(authors, bylines[paper], blocks)
                pending.extend(authors)
                yield paper, record, names, [author.position - 1 for author in authors]

        profiles = profiles_of(newcomers())
        self._remember(pasts, kept, {author.paper_id for author in pending})
        links.add_authorships(connection, ((paper, *was) for paper, byline in kept.items() for was in byline))
        people = self._people(pending, profiles, edges)
        rows = ((a.paper_id, a.position, i, a.written, a.identifiers) for a, i in zip(pending, people, strict=True))
        links.add_authorships(connection, rows)
        self._link_names(self._with_institutions(self._with_rival_venues(uses)))

    def _recall(self, pasts: Mapping[int, links.Past]) -> tuple[dict[int, list[Byline]], dict[int, int]]:
        """The bylines that each paper has had, and their people's blocks. Provisional people may have gone since."""
        bylines = {paper: self._bylines(past) for paper, past in pasts.items()}
        people = {was.entity_id for own in bylines.values() for byline in own for was in byline}
        blocks = {person: block for person, (_, block) in read.people_blocks(self._connection, people).items()}
        for own in bylines.values():
            own[:] = ([was for was in byline if was.entity_id in blocks] for byline in own)
        return bylines, blocks

    def _bylines(self, past: links.Past) -> list[Byline]:
        """Latest first, but a decision starts from what the nights gave, and not from another decision."""
        if past.is_decided and self._by_decision:
            return past.former if past.present in past.former else [*past.former, past.present]
        return [past.present, *(byline for byline in past.former if byline != past.present)]

    def _remember(self, pasts: Mapping[int, links.Past], kept: Mapping[int, Byline], extended: set[int]) -> None:
        changed = (paper for paper, past in pasts.items() if paper in extended or kept.get(paper, []) != past.present)
        links.remember_bylines(self._connection, {i: self._bylines(pasts[i]) for i in changed}, self._by_decision)

    def _people(self, authors: list[Author], profiles: Profiles, edges: list[tuple[int, int]]) -> list[int]:
        connection, blocks = self._connection, profiles.blocks.tolist()
        linked = read.author_blocks(connection, {paper for edge in edges for paper in edge})
        linked = [each for each in linked if each[-1] in self._visible]
        cites = list(namesakes_cited(edges, linked, authors, blocks))
        if not authors and not cites:
            return []
        old = read.stored_entities(connection, "block", {*blocks, *blocks_read(authors), *(tie.block for tie in cites)})
        live = read.live_ids(connection, {author.was for author in authors if author.was})
        known = read.holders_of(connection, {identifier for author in authors for identifier in author.identifiers})
        known |= read.people_read_as(connection, profiles.blocks)
        old += read.stored_entities(connection, "id", known.union(live.values()) - {stored.id for stored in old})
        old = self._seen(old)
        authors = [author._replace(was=live[author.was]) if author.was else author for author in authors]
        if self._by_decision:
            alone = describe_people(profiles, np.arange(len(authors)), list(map(part_of, authors)))
            grouping = group_authors([s for s in old if not s.is_provisional], authors, profiles, cites)
            return self._attach("person", grouping, _told_apart(authors), alone.values())
        grouping = group_authors(old, authors, profiles, cites)
        id_of = entities.save_entities(connection, "person", grouping, self._totals(authors, grouping))
        keys = [(key, id_of[i]) for i, each in grouping.descriptions.items() for key in other_blocks(each)]
        entities.add_name_keys(connection, *np.array(keys, np.int64).reshape(-1, 2).T)
        self.grown |= {id_of[cluster] for stored, cluster in grouping.held if id_of[cluster] != stored.id}
        self.counted.update(id_of.values())
        self.counted.difference_update(id_of[cluster] for _, cluster in grouping.held)
        people = [id_of[cluster] for cluster in grouping.clusters]
        self.doubted |= in_doubt(old, authors, people, {stored.id: id_of[c] for stored, c in grouping.held})
        return people

    def _seen(self, stored: list[Stored]) -> list[Stored]:
        return [each for each in stored if each.id in self._visible]

    def _totals(self, authors: Sequence[Author], grouping: Grouping) -> list[Sequence[float]]:
        """Known at once for a new person, which spares writing each a second time."""
        of_paper = read.paper_totals(self._connection, {author.paper_id for author in authors})
        each = np.array([of_paper.get(author.paper_id, (-1, 0)) for author in authors]).reshape(-1, 2)
        counted = each[:, 0] >= 0
        clusters, count = np.array(grouping.clusters, np.int64)[counted], len(grouping.descriptions)
        papers, cited, expected = (np.bincount(clusters, values, count) for values in (None, *each[counted].T))
        return list(zip(papers.tolist(), cited.astype(int).tolist(), expected.round(4).tolist(), strict=True))

    def _with_rival_venues(self, uses: list[tuple[int, Use]]) -> list[tuple[int, Use]]:
        """A paper's record has one name for its journal, where two databases may have given two."""
        rivals = defaultdict(list)
        identified = {paper for paper, use in uses if use.kind == "venue" and use.identifiers}
        for paper, record in read.rival_records(self._connection, identified) if identified else ():
            rivals[paper].append(record)
        return [
            (paper, with_names_in(use, rivals[paper]) if use.kind == "venue" and paper in rivals else use)
            for paper, use in uses
        ]

    def _with_institutions(self, uses: list[tuple[int, Use]]) -> list[tuple[int, Use]]:
        """Puts the institutions that an affiliation names in its place."""
        texts = sorted({use.name for _, use in uses if is_address(use)})
        chunks = (texts[start : start + _AFFILIATIONS_AT_ONCE] for start in range(0, len(texts), _AFFILIATIONS_AT_ONCE))
        tagged = (found for chunk in self._session.workers.map(institutions_in, chunks) for found in chunk)
        inside = dict(zip(texts, tagged, strict=True))
        return [(paper, use) for paper, use in uses if not is_address(use)] + [
            (paper, each) for paper, use in uses if is_address(use) for each in named_in(use, inside[use.name])
        ]

    def _link_names(self, uses: list[tuple[int, Use]]) -> None:
        rows = []
        for kind in NAMINGS:
            own = [(paper, use.position, Spelling._make(use[2:])) for paper, use in uses if use.kind == kind]
            counts = Counter(name for _, _, name in own)
            ids = read.known_names(self._connection, kind, counts) if counts else {}
            if unknown := {name: counts[name] for name in sorted(counts) if name not in ids}:
                entity_of = dict(zip(unknown, self._named_entities(kind, unknown), strict=True))
                ids |= links.add_names(self._connection, kind, entity_of, self._by_decision)
            rows += [(paper, position, ids[name]) for paper, position, name in own]
        links.add_uses(self._connection, rows)

    def _named_entities(self, kind: str, counts: Mapping[Spelling, int]) -> list[int]:
        connection, new = self._connection, Spellings(kind, counts)
        old = self._seen(read.entities_near(connection, kind, list(counts), new.owners, new.keys))
        if self._by_decision:
            grouping = new.group(old)
            alone = (Spellings(kind, {each: 1}).group([]).descriptions.popitem()[1] for each in counts)
            return self._attach(kind, grouping, (each.parts for each in counts), alone)
        grouping = new.group(old + self._seen(read.provisional_entities(connection, kind)))
        id_of = entities.save_entities(connection, kind, grouping)
        ids = [id_of[cluster] for cluster in grouping.clusters]
        entities.add_name_keys(connection, new.keys, new.key_entities(ids))
        return ids

    def _attach(
        self, kind: str, grouping: Grouping, names: Iterable[tuple[object, ...]], alone: Iterable[Description]
    ) -> list[int]:
        """Gives each newcomer the first stored entity of its cluster, or else a provisional one for its name."""
        stored = {cluster: entity.id for entity, cluster in reversed(grouping.held)}
        ids, provisional = [], {}
        for cluster, name, description in zip(grouping.clusters, names, alone, strict=True):
            ids.append(stored.get(cluster) or entities.decided_id(kind, *name))
            if cluster not in stored:
                provisional[ids[-1]] = description
        entities.add_decided(self._connection, kind, provisional)
        return ids


def _told_apart(authors: Iterable[Author]) -> Iterator[tuple[str, int]]:
    """Each name with a number, as two authors of one paper are two people."""
    seen: Counter[tuple[int, str]] = Counter()
    for author in authors:
        seen[author.paper_id, author.written] += 1
        yield author.written, seen[author.paper_id, author.written]
