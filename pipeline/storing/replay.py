"""What the decisions on papers amount to. They are carried out in order, on the models' clusters, every time.

Splits cut the clusters into *parts*, and merges put parts together as papers. A part has the id of its cluster or of
its split, and a paper that of one of its parts.

What a decision stores never depends on the other decisions, which is why any of them can be undone:

- `ids`: the papers' ids as they were written. A split also has its two `groups` of ids or mentions.
- `clusters` and `sides`: the clusters that those were on that day, and their mentions. A split within one cluster has
  the mentions that leave and those that stay, and a merge the mentions that it names.
- `watermark`: the latest mention of that day.

A decision from before format 0005 has only `ids`, which are then its groups and its clusters too.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection

from citedb.coref.blocking import block
from citedb.coref.exemplars import EXEMPLARS
from citedb.coref.model import load_pair_model
from citedb.records import Record
from citedb.records.mentions import Ids, Marks, MentionTable
from citedb.settings.root import Settings
from citedb.store.read.decisions import Decision, in_force
from citedb.store.read.mentions import members, merged_into, overruled
from citedb.store.schema.core import DECIDED_IDS

from .bearing import bearing_on

Name: TypeAlias = int | str
"""A paper's id, or a mention as in `m12`."""

_CLEARLY_NEARER = 1.0
"""In log-odds."""


def drawn_to(settings: Settings, mentions: MentionTable, rows: Ids, first: Ids, second: Ids) -> Marks:
    """For each of the rows, whether it is clearly more like the first group than like the second."""
    first, second = first[:EXEMPLARS], second[:EXEMPLARS]
    blocked = block(mentions[np.concatenate([rows, first, second])])
    own, other = np.divmod(np.arange(len(rows) * (len(first) + len(second))), len(first) + len(second))
    weights = load_pair_model(settings.coref.model).weights(blocked.profiles, own, other + len(rows))
    weights[blocked.digests[own] == blocked.digests[other + len(rows)]] = np.inf
    to_first, to_second = np.split(weights.reshape(len(rows), -1), [len(first)], axis=1)
    return np.asarray(to_first.max(axis=1) > to_second.max(axis=1) + _CLEARLY_NEARER)


def mentions_among(names: Iterable[Name]) -> list[int]:
    return [int(name[1:]) for name in names if isinstance(name, str)]


def groups_of(split: Decision) -> list[list[Name]]:
    return split.detail.get("groups") or [[i] for i in split.detail["ids"]]


def _clusters(decision: Decision) -> list[int]:
    return list(decision.detail.get("clusters", decision.detail["ids"]))


class PaperReplay:
    def __init__(self, connection: Connection, settings: Settings, touched: set[int], more: Iterable[int] = ()) -> None:
        """Of the `touched` clusters it takes those on which decisions bear or bore, and any `more` in any case."""
        decisions, clusters = bearing_on(connection, touched, in_force(connection, "paper"))
        self.clusters = clusters | overruled(connection, touched) | set(more)
        self.mentions, self._settings = members(connection, self.clusters), settings
        self._merged = merged_into(connection, self.clusters)
        self._part_of, self.paper_of = self.mentions.cluster_id.copy(), self.mentions.cluster_id.copy()
        """Of each mention."""
        self._part: dict[int, int] = {i: i for i in self._part_of.tolist()}
        """The part that each id stands for."""
        self._paper = self._part.copy()
        """The paper of each part."""
        self.carried_out: list[Decision] = []

        # What the models have since done against a decision is taken back, so that every id means what it meant.
        for decision in reversed(decisions):
            if decision.action == "split" and len(_clusters(decision)) == 2:
                self._keep_apart(decision)
            elif decision.action == "remove" and decision.sides[0]:
                self._keep_as_removed(decision)
        for old_id, _, mention in self._merged:
            self._part.setdefault(old_id, self.part(f"m{mention}"))
        for decision in decisions:
            self._carry_out(decision)

    def part(self, name: Name) -> int:
        """0 for the id of a split that is not in force."""
        if isinstance(name, str):
            return int(self._part_of[self._rows(mentions_among([name]))[0]])
        return self._part.get(name, 0)

    def papers(self, names: Iterable[Name]) -> set[int]:
        return {self._paper[self.part(name)] for name in names}

    def leads(self) -> dict[int, int]:
        return {i: self._paper[part] for i, part in self._part.items()}

    def removed(self) -> set[int]:
        return self.papers(made.detail["ids"][0] for made in self.carried_out if made.action == "remove")

    def corrections(self) -> dict[int, Record]:
        fields: dict[int, Record] = {}
        for made in self.carried_out:
            if made.action == "correct":
                (paper,) = self.papers(made.detail["ids"])
                fields.setdefault(paper, {}).update(made.detail["fields"])
        return fields

    def _carry_out(self, decision: Decision) -> None:
        """Unless it would be refused at this point, as an undo has taken an id away or left a paper removed."""
        if not all(map(self.part, decision.detail["ids"])):
            return
        if decision.action == "merge":
            papers = self.papers([*decision.detail["ids"], *(f"m{mention}" for mention in decision.sides[0])])
            if papers & self.removed():
                return
            self._merge(decision, papers)
        elif decision.action == "split":
            (self._cut if len(_clusters(decision)) == 1 else self._separate)(decision)
        self.carried_out.append(decision)

    def _merge(self, decision: Decision, papers: set[int]) -> None:
        """The paper that had the most mentions on that day keeps its id."""
        older = self.paper_of[self.mentions.id <= decision.detail["watermark"]]
        kept = self._paper.get(self.part(decision.detail.get("keeps", 0)))
        self._join(papers, min(papers, key=lambda paper: (paper != kept, -np.count_nonzero(older == paper), paper)))

    def _cut(self, decision: Decision) -> None:
        """A split within what was one cluster."""
        (first, second), (cluster,) = groups_of(decision), _clusters(decision)
        papers, cluster_of = self.papers(first), self.mentions.cluster_id
        leavers, stayers = self._rows(decision.sides[0]), self._rows(mentions_among(second) or decision.sides[1])
        is_in_paper = np.isin(self.paper_of, list(papers))
        leaving = self._with_followers(leavers[is_in_paper[leavers]], decision)
        is_needed = bool(papers & self.papers(second)) if second else (is_in_paper & ~leaving).any()
        # Where the models have come to agree, the sides still keep the ids that the split gave them.
        apart = stayers[~np.isin(cluster_of[stayers], cluster_of[leaving]) & (self._part_of[stayers] < DECIDED_IDS)]
        models_agree = len(apart) > 0 and (self._part_of[leaving] < DECIDED_IDS).all()
        if not (is_needed or models_agree):
            return
        if models_agree and self._is_within(self.part(cluster), leaving):
            self._join({int(self.paper_of[apart[0]])}, *self.papers([cluster]))
        part = self.part(first[0])
        self._take_out(leaving, first[0], part if part >= DECIDED_IDS else 0 if decision.sides[1] else cluster)

    def _separate(self, decision: Decision) -> None:
        """A split of what only a merge can have joined."""
        first, second = groups_of(decision)
        for paper in self.papers(first) & self.papers(second):
            named, others = ([name for name in group if self.papers([name]) == {paper}] for group in (first, second))
            parts = set(map(self.part, named)), set(map(self.part, others))
            if mentions_among(first) and (parts[0] & parts[1] or not mentions_among(second)):
                leaving = self._with_followers(self._rows(mentions_among(named)), decision)
                if ((self.paper_of == paper) & ~leaving).any():
                    self._take_out(leaving, named[0], self.part(named[0]))
            elif not parts[0] & parts[1]:
                leavers = parts[paper in parts[0]]
                leaving = np.isin(self._part_of, list(leavers))
                if 0 < leaving.sum() < (self.paper_of == paper).sum():
                    self.paper_of[leaving] = min(leavers)
                    self._paper |= dict.fromkeys(leavers, min(leavers))

    def _take_out(self, leaving: Marks, first: Name, former_id: int) -> None:
        """Mentions that have had an id of their own get it back, unless that is the paper's."""
        new_id = former_id
        if not former_id or self.papers([former_id]) == {former_id} or not self._is_within(former_id, leaving):
            new_id = DECIDED_IDS + mentions_among([first])[0]
            while new_id in self._part:
                new_id += DECIDED_IDS
        self._move(leaving, new_id)

    def _keep_apart(self, decision: Decision) -> None:
        """Where the two clusters have met, the one whose id it is not goes back to its own."""
        sides, clusters = list(map(self._rows, decision.sides)), _clusters(decision)
        for part in np.intersect1d(self._part_of[sides[0]], self._part_of[sides[1]]).tolist():
            side = int(part == clusters[0])
            self._move(self._with_followers(sides[side][self._part_of[sides[side]] == part], decision), clusters[side])
            if "clusters" not in decision.detail and part not in clusters:
                # Before format 0005 both sides may have come out of a third paper, by an earlier split.
                others = sides[1][self._part_of[sides[1]] == part]
                self._move(self._with_followers(others, decision), clusters[1])
            self._part.setdefault(clusters[1 - side], part)

    def _keep_as_removed(self, decision: Decision) -> None:
        """A removed cluster keeps its mentions and takes later ones, but none that stood beside it on that day."""
        (cluster,), own = _clusters(decision), self._rows(decision.sides[0])
        if len(strays := own[self._part_of[own] != cluster]):
            self._move(self._with_followers(strays, decision), cluster)
        is_other = (self._part_of == cluster) & (self.mentions.id <= decision.detail["watermark"])
        is_other[own] = False
        if others := self.mentions.id[is_other].tolist():
            former_ids = (old for old, _, mention in self._merged if mention in others and self.part(old) != old)
            other_id = min(former_ids, default=DECIDED_IDS + others[0])
            self._move(self._with_followers(np.flatnonzero(is_other), decision), other_id)

    def _with_followers(self, leavers: Ids, decision: Decision) -> Marks:
        """A mention that came after the decision goes with the side that it is more like."""
        leaving = np.zeros(len(self.mentions), np.bool_)
        leaving[leavers] = True
        is_later = self.mentions.id > decision.detail["watermark"]
        for part in set(self._part_of[leavers].tolist()):
            here = self._part_of == part
            going, staying, later = map(np.flatnonzero, (here & leaving, here & ~leaving & ~is_later, here & is_later))
            if len(later) and len(staying):
                later = later[drawn_to(self._settings, self.mentions, later, going, staying)]
            leaving[later] = True
        return leaving

    def _rows(self, mention_ids: Sequence[int]) -> Ids:
        return np.searchsorted(self.mentions.id, np.array(mention_ids, np.int64))

    def _is_within(self, part: int, rows: Marks) -> bool:
        return bool(rows[self._part_of == part].all())

    def _join(self, papers: set[int], kept: int) -> None:
        self.paper_of[np.isin(self.paper_of, list(papers))] = kept
        self._paper |= {part: kept for part, paper in self._paper.items() if paper in papers}

    def _move(self, rows: Marks, target: int) -> None:
        """Into a part that is a paper. The ids of a paper that is left empty lead there."""
        left = set(self.paper_of[rows].tolist())
        self._part_of[rows] = self.paper_of[rows] = self._part[target] = self._paper[target] = target
        if emptied := {paper for paper in left if paper not in self.paper_of}:
            self._part |= {i: target for i, part in self._part.items() if self._paper[part] in emptied}
