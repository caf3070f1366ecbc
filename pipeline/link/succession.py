"""Which old id each entity gets after links have been clustered afresh, and which old link each new one stands for."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias, TypeVar

from rapidfuzz import fuzz, process, utils

from citedb.store.read.rebuilds import Row
from citedb.store.schema.core import DECIDED_IDS

Votes: TypeAlias = defaultdict[int, Counter[int]]
"""For each old row, how many of its papers went to each fresh entity."""

_Key = TypeVar("_Key")
_ALIKE = 60


class Succession(NamedTuple):
    of_fresh: dict[int, int]
    """The old id that a fresh entity takes. One that is not here is new."""
    of_row: dict[int, int]
    """The entity that each old row is now, or is merged into."""

    def holder(self, was: int | None, fresh: int) -> int:
        """A link stays with its row if it can, since decisions name rows."""
        heir = self.of_fresh.get(fresh, fresh)
        return was if was and self.of_row.get(was) == heir else heir


def vote(is_moved: bool) -> int:
    """A link that a split gave away only breaks ties: an id stays with the papers that the curator left it."""
    return 1 if is_moved else 1 << 20


def succession(rows: Mapping[int, Row], votes: Mapping[int, Counter[int]]) -> Succession:
    """An id goes where most of its papers go, and where several meet, the one that brings most stays.

    A merged id goes with its own links, and returns only if those are an entity that inherits no other.
    """
    pooled: Votes = defaultdict(Counter)
    for i, own in votes.items():
        live = rows[i].live_id
        pooled[i].update(own)
        if i != live and rows[i].public_id == rows[live].public_id:
            pooled[live].update(own)
    goals = {i: min(own, key=lambda fresh: (-own[fresh], fresh)) for i, own in pooled.items()}

    of_fresh: dict[int, int] = {}
    for i in sorted(goals, key=lambda i: (i != rows[i].live_id, -pooled[i][goals[i]], i)):
        if i < DECIDED_IDS:
            of_fresh.setdefault(goals[i], i)
    of_row = {i: of_fresh.get(goal, goal) for i, goal in goals.items()}
    idle = {i: of_row.get(row.live_id, row.live_id) for i, row in rows.items() if i not in of_row}
    return Succession(of_fresh, of_row | idle)


def most_like(name: str, names: Mapping[_Key, str]) -> _Key | None:
    """What a name has become, now that its paper's record is read otherwise. None if it is gone."""
    found = process.extractOne(
        name, names, scorer=fuzz.token_set_ratio, processor=utils.default_process, score_cutoff=_ALIKE
    )
    return found[2] if found else None
