"""Follows the spellings of venues, institutions and grants through a rebuild. Each keeps its id."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection

from citedb.entities.spellings import Spellings
from citedb.store.read import links as read
from citedb.store.read import rebuilds
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write import rebuilds as write

from .succession import Succession, Votes, most_like, vote


class Respelling:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._old = rebuilds.spellings(connection)
        self._new: dict[int, rebuilds.Spelled] = {}
        self._became: Votes = defaultdict(Counter)
        self._beside: Votes = defaultdict(Counter)
        """For an old spelling that no new one resembles, the new ones of its papers."""
        write.set_spellings_aside(connection)

    def follow(self, before: Mapping[int, set[int]], after: Mapping[int, set[int]]) -> None:
        """By the spellings that each paper used, and uses now."""
        self._new |= rebuilds.spellings(self._connection, set().union(*after.values()) - self._new.keys())
        for paper, used in before.items():
            new = {i: self._new[i] for i in sorted(after.get(paper, ()))}
            same = {each[:2]: i for i, each in new.items()}
            for i in used & self._old.keys():
                kind, spelling = self._old[i][:2]
                of_kind = {j: each.spelling.name for j, each in new.items() if each.kind == kind}
                if successor := same.get((kind, spelling)) or most_like(spelling.name, of_kind):
                    self._became[i][successor] += 1
                elif of_kind:
                    self._beside[i].update(of_kind.keys())

    def _follow_by_model(self, kind: str, live: Mapping[int, int]) -> None:
        """It may know an old spelling for an acronym or a translation of one that its papers have now."""
        ids = [i for i in self._beside if self._old[i].kind == kind]
        counts = dict.fromkeys((self._old[i].spelling for i in ids), 1)
        lost = Spellings(kind, counts)
        near = read.entities_near(self._connection, kind, list(counts), lost.owners, lost.keys)
        grouping = lost.group([each for each in near if each.id in live])
        cluster_of = dict(zip(counts, grouping.clusters, strict=True))
        holding = {stored.id: cluster for stored, cluster in grouping.held}
        for i in ids:
            for j, count in self._beside[i].items():
                if holding.get(live[self._new[j].origin]) == cluster_of[self._old[i].spelling]:
                    self._became[i][j] += count

    def vote(self, votes: Votes, live: Mapping[int, int]) -> None:
        for kind in sorted({self._old[i].kind for i in self._beside}):
            self._follow_by_model(kind, live)
        for i, successors in self._became.items():
            old = self._old[i]
            for successor, count in successors.items():
                votes[old.origin][live[self._new[successor].origin]] += count * vote(old.is_moved)

    def settle(self, heirs: Succession, live: Mapping[int, int]) -> dict[tuple[int, int], int]:
        """Gives the row of each old spelling, by its id and its old row."""
        old, new = self._old, self._new
        old_id = {each[:2]: i for i, each in old.items() if i < DECIDED_IDS}
        same = {i: old_id[each[:2]] for i, each in new.items() if each[:2] in old_id}
        ties = sorted((count, -i, j) for i, successors in self._became.items() for j, count in successors.items())
        forerunner, successor = {j: -i for _, i, j in ties} | same, {-i: j for _, i, j in ties}
        successor |= {i: j for j, i in same.items()}

        def holder(was: int | None, now: int) -> int:
            return heirs.holder(old[was].origin if was else None, live[new[now].origin])

        rows = {i: holder(i, successor[i]) if i in successor else each.origin for i, each in old.items()}
        added = {j: (each.kind, holder(forerunner.get(j), j)) for j, each in new.items() if j not in same}
        write.place_spellings(self._connection, {i: (old[i].kind, row) for i, row in rows.items()} | added, same)
        return {(i, old[i].origin): row for i, row in rows.items()}
