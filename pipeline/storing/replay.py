"""What the decisions on papers amount to. They are carried out in order, on the models' clusters, every time.

A decision holds the `ids` that it named, which are those of clusters or of splits, and so mean the same whatever other
decisions there are. Its `watermark` is the latest mention of its day.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from sqlalchemy import Connection

from citedb.coref.blocking import block
from citedb.coref.clustering import connected
from citedb.coref.exemplars import EXEMPLARS
from citedb.coref.model import load_pair_model
from citedb.records import Record
from citedb.records.mentions import Ids, Marks, MentionTable
from citedb.settings.root import Settings
from citedb.store.read.decisions import Decision
from citedb.store.read.mentions import clusters_of, present_clusters
from citedb.store.schema.core import DECIDED_IDS

_CLEARLY_NEARER = 1.0
"""In log-odds."""


def clusters_named(connection: Connection, decisions: Sequence[Decision]) -> list[set[int]]:
    """For each decision, the clusters that it bears on."""
    ids = [decision.detail.get("ids", ()) for decision in decisions]
    held = [
        {*decision.sides[0], *decision.sides[1], *(i % DECIDED_IDS for i in own if i >= DECIDED_IDS)}
        for decision, own in zip(decisions, ids, strict=True)
    ]
    of_mention = clusters_of(connection, set().union(*held))
    of_id = present_clusters(connection, {i for own in ids for i in own if i < DECIDED_IDS})
    return [
        {*map(of_mention.__getitem__, mentions), *(of_id[i] for i in own if i in of_id)}
        for mentions, own in zip(held, ids, strict=True)
    ]


def bearing_on(
    connection: Connection, clusters: set[int], decisions: Sequence[Decision]
) -> tuple[list[Decision], set[int]]:
    """The decisions that bear on these clusters, directly or through each other, and all that those bear on."""
    named = clusters_named(connection, decisions)
    place = {cluster: number for number, cluster in enumerate(set().union(*named), len(named))}
    ends = np.array([(number, place[cluster]) for number, own in enumerate(named) for cluster in own], np.int64)
    component = connected(len(named) + len(place), *ends.reshape(-1, 2).T.copy()).tolist()
    reached = {component[place[cluster]] for cluster in place.keys() & clusters}
    bearing = [decision for number, decision in enumerate(decisions) if component[number] in reached]
    return bearing, {cluster for cluster, number in place.items() if component[number] in reached}


def drawn_to(settings: Settings, mentions: MentionTable, rows: Ids, first: Ids, second: Ids) -> Marks:
    """For each of the rows, whether it is clearly more like the first group than like the second."""
    first, second = first[:EXEMPLARS], second[:EXEMPLARS]
    blocked = block(mentions[np.concatenate([rows, first, second])])
    own, other = np.divmod(np.arange(len(rows) * (len(first) + len(second))), len(first) + len(second))
    weights = load_pair_model(settings.coref.model).weights(blocked.profiles, own, other + len(rows))
    weights[blocked.digests[own] == blocked.digests[other + len(rows)]] = np.inf
    to_first, to_second = np.split(weights.reshape(len(rows), -1), [len(first)], axis=1)
    return np.asarray(to_first.max(axis=1) > to_second.max(axis=1) + _CLEARLY_NEARER)


class Replay:
    def __init__(
        self, mentions: MentionTable, merged: Sequence[tuple[int, int, int]], drawn_to: Callable[[Ids, Ids, Ids], Marks]
    ) -> None:
        """`mentions` are all those of some clusters, oldest first. `merged` are the ids that those have taken in."""
        self.mentions, self._merged, self._drawn_to = mentions, merged, drawn_to
        self.corrections: dict[int, Record] = {}
        self.removed: set[int] = set()
        self._paper_of = mentions.cluster_id.copy()
        self._next = {i: i for i in self._paper_of.tolist()} | {old: new for old, new, _ in merged}

    def papers_after(self, decisions: Sequence[Decision]) -> Ids:
        """The paper of each mention."""
        # What the models have joined against a decision is parted first, so that every id means what it meant.
        for decision in decisions:
            if decision.detail.get("mutual"):
                self._keep_apart(decision)
            elif decision.action == "remove":
                self._spare_others(decision)
        for decision in decisions:
            papers = {self._find(i) for i in decision.detail["ids"]}
            if decision.action == "merge":
                self._merge(decision, papers)
            elif decision.action == "split" and not decision.detail["mutual"]:
                self._split(decision)
            elif decision.action == "split" and len(papers) == 1:
                self._keep_apart(decision)
        for decision in decisions:
            if decision.action in ("correct", "remove") and (paper := self._find(*decision.detail["ids"])):
                if decision.action == "remove":
                    self.removed.add(paper)
                else:
                    self.corrections.setdefault(paper, {}).update(decision.detail["fields"])
        return self._paper_of

    def leads(self) -> dict[int, int]:
        return {i: self._find(i) for i in self._next}

    def _find(self, paper: int) -> int:
        """0 for the id of a split that is not in force. A decision on that lies dormant."""
        while (following := self._next.get(paper, 0)) != paper:
            paper = following
        return paper

    def _rows(self, mention_ids: Sequence[int]) -> Ids:
        return np.searchsorted(self.mentions.id, np.array(mention_ids, np.int64))

    def _merge(self, decision: Decision, papers: set[int]) -> None:
        """The paper that had the most mentions on that day keeps its id."""
        papers = {*papers, *self._paper_of[self._rows(decision.sides[0])].tolist()} - {0}
        older = self._paper_of[self.mentions.id <= decision.detail["watermark"]]
        kept = self._find(decision.detail.get("keeps", 0))
        ranked = sorted(papers, key=lambda paper: (paper != kept, -np.count_nonzero(older == paper), paper))
        for paper in ranked[1:]:
            self._move(self._paper_of == paper, ranked[0])

    def _split(self, decision: Decision) -> None:
        """The first side leaves. The second is what its clusters had besides."""
        leavers, stayers = map(self._rows, decision.sides)
        (new_id, old_id), cluster_of = decision.detail["ids"], self.mentions.cluster_id
        leaving = self._with_followers(leavers, decision)
        models_agree = len(stayers) > 0 and not np.isin(cluster_of[stayers], cluster_of[leavers]).any()
        if not models_agree:
            # With the merge undone that it cut into, a split may have nothing to leave.
            leaving &= np.isin(self._paper_of, self._paper_of[~leaving])
        if not leaving.any():
            return
        while self._next.get(new_id) == new_id:
            new_id = (new_id // DECIDED_IDS + 1) * DECIDED_IDS + decision.sides[0][0]
        self._move(leaving, new_id)
        if models_agree and self._find(old_id) == new_id and self._paper_of[stayers[0]] < DECIDED_IDS:
            self._move(self._paper_of == self._paper_of[stayers[0]], old_id)

    def _keep_apart(self, decision: Decision) -> None:
        """Each side has an id of its own, and where they have met, the side whose id it is not goes back to it."""
        sides, ids = list(map(self._rows, decision.sides)), decision.detail["ids"]
        for paper in np.intersect1d(self._paper_of[sides[0]], self._paper_of[sides[1]]).tolist():
            if all(map(self._find, ids)):
                leavers, own_id = sides[paper == ids[0]], ids[paper == ids[0]]
                self._move(self._with_followers(leavers[self._paper_of[leavers] == paper], decision), own_id)

    def _spare_others(self, decision: Decision) -> None:
        """A removed paper takes its later citations with it, but no paper that stood beside it on that day."""
        (own_id,), own = decision.detail["ids"], self._rows(decision.sides[0])
        is_other = (self._paper_of == self._find(own_id)) & (self.mentions.id <= decision.detail["watermark"])
        is_other[own] = False
        if not len(own) or not is_other.any():
            return
        if self._find(own_id) != own_id:
            self._move(self._with_followers(own[self._paper_of[own] == self._find(own_id)], decision), own_id)
            return
        others = self.mentions.id[is_other]
        former_ids: Iterable[int] = (old for old, _, mention in self._merged if mention in others)
        other_id = min(former_ids, default=DECIDED_IDS + int(others[0]))
        self._move(self._with_followers(np.flatnonzero(is_other), decision), other_id)

    def _with_followers(self, leavers: Ids, decision: Decision) -> Marks:
        """A mention that came after the decision goes with the side that it is more like."""
        leaving = np.zeros(len(self.mentions), np.bool_)
        leaving[leavers] = True
        is_later, cluster_of = self.mentions.id > decision.detail["watermark"], self.mentions.cluster_id
        for cluster, paper in set(zip(cluster_of[leavers], self._paper_of[leavers], strict=True)):
            here = (cluster_of == cluster) & (self._paper_of == paper)
            going, staying, later = map(np.flatnonzero, (here & leaving, here & ~leaving & ~is_later, here & is_later))
            if len(later):
                leaving[later] = self._drawn_to(later, going, staying) if len(staying) else True
        return leaving

    def _move(self, rows: Marks, target: int) -> None:
        """The id of a paper that is left empty leads to the target."""
        if not rows.any():
            return
        left = set(self._paper_of[rows].tolist())
        self._paper_of[rows] = target
        self._next |= {paper: target for paper in left if not (self._paper_of == paper).any()} | {target: target}
