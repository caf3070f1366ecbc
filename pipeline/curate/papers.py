"""Decisions on papers, mentions and documents, in the form that `storing/replay.py` carries out."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection

from citedb.errors import UsageError
from citedb.records import State
from citedb.records.mentions import MentionTable
from citedb.settings.root import Settings
from citedb.store.read import documents
from citedb.store.read.decisions import Decision, in_force
from citedb.store.read.ids import Target, current_id, find, is_id, label_of
from citedb.store.read.mentions import members, mentions_with, next_mention_id, present_clusters
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write.decisions import add_decision

from ..storing.replay import bearing_on, drawn_to
from .fields import corrected_field

Names = Sequence[str | int]


class PaperCuration:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection, self._settings = connection, settings

    def merge(self, names: Names) -> Decision:
        """A mention stands for its paper. Mentions that share a paper already are confirmed to belong together."""
        targets = list(dict.fromkeys(map(self._in_a_paper, names)))
        mentions = sorted(target.id for target in targets if target.kind == "mention")
        if len({target.paper_id for target in targets}) < 2:
            merges = self._earlier("merge", targets)
            if len(mentions) > 1:
                _refuse_repeat([made for made in merges if made.sides[0] == mentions])
            else:
                _refuse_repeat(merges[-1:] if len(set(map(str, names))) > 1 else [])
                raise UsageError("merge needs two different papers" + "; these are one already" * (len(names) > 1))
        ids = [self._own_id(name) for name in names if find(self._connection, name).kind != "mention"]
        return self._decide("merge", " and ".join(map(self._shown, targets)), targets, [mentions], ids=ids)

    def split(self, first: Names, second: Names) -> Decision:
        """The two groups are different papers. With no second group, the first leaves the rest of its paper."""
        groups = [list(map(self._in_a_paper, names)) for names in (first, second)]
        if not first or any(len({target.paper_id for target in group}) > 1 for group in groups):
            raise UsageError("name mentions of one paper, or one paper, on each side")
        named = [sorted({target.id for target in group if target.kind == "mention"}) for group in groups]
        paper = groups[0][0].paper_id
        is_one_paper = not second or groups[1][0].paper_id == paper
        if is_one_paper and not named[0] and named[1]:
            return self.split(second, ())
        if is_one_paper and named[0] and not named[1]:
            return self._split_off(groups[0], [Target("paper", paper or 0, paper)], named[0])
        ids = [[self._own_id(name) for name in names] for names in (first, second)]
        if set(ids[0]) & set(ids[1]) or not second:
            if not named[0] or set(named[0]) & set(named[1]):
                raise UsageError("name the mentions that do not belong, such as m12")
            return self._split_off(groups[0], groups[1], self._fewer(*named))
        if not is_one_paper:
            pair = {paper, groups[1][0].paper_id}
            _refuse_repeat([made for made in self._earlier("split", groups[0]) if self._parted_by(made) == pair])
        sides = [self._mentions_under(own[0]).id.tolist() for own in ids]
        ones, others = (
            [target._replace(id=i) if target.kind == "paper" else target for target, i in zip(*side, strict=True)]
            for side in zip(groups, ids, strict=True)
        )
        return self._decide_split(ones, others, sides, [ids[0][0], ids[1][0]], mutual=True)

    def correct(self, name: str | int, values: Mapping[str, str]) -> Decision:
        """An empty value takes the field away."""
        paper_id = self._in_a_paper(name).paper_id or 0
        paper, fields = Target("paper", paper_id, paper_id), dict(corrected_field(*pair) for pair in values.items())
        if not fields:
            raise UsageError("say what to correct, as in year=1990")
        own = [made for made in self._earlier("correct", [paper]) if self._paper_now(made) == paper_id]
        standing = {field: (value, made) for made in own for field, value in made.detail["fields"].items()}
        if all(field in standing and standing[field][0] == value for field, value in fields.items()):
            _refuse_repeat([standing[field][1] for field in fields])
        text = f"{self._shown(paper)}: {', '.join(f'{field}={value}' for field, value in values.items())}"
        return self._decide("correct", text, [paper], ids=[self._own_id(name)], fields=fields)

    def remove(self, name: str | int) -> Decision:
        """Hides a paper, a mention, or a document with its mentions. Nothing is deleted."""
        target = find(self._connection, name)
        if self._is_hidden(target):
            made = in_force(self._connection, target.kind)
            _refuse_repeat([each for each in made if each.action == "remove" and target.name in each.detail["named"]])
            raise UsageError(f"{target} is left out already")
        if target.kind == "paper":
            own_id = self._own_id(name)
            sides = [self._mentions_under(own_id).id.tolist()] if own_id < DECIDED_IDS else []
            return self._decide("remove", self._shown(target), [target], sides, ids=[own_id])
        if target.kind == "mention":
            return self._decide("remove", self._shown(target), [target], [[target.id]], subject="mention")
        (document,) = documents.documents_by_id(self._connection, [target.id])
        # A path stands for all that has been read from it.
        whole = (
            documents.versions(self._connection, document.source_id)
            if document.source_id and not is_id(str(name))
            else []
        )
        ids = sorted({row.id for row in (document, *whole, *documents.unpacked_from(self._connection, document))})
        return self._decide("remove", self._shown(target), [target], subject="document", documents=ids)

    def _split_off(self, first: list[Target], second: list[Target], leavers: list[int]) -> Decision:
        splits = self._earlier("split", first)
        _refuse_repeat([made for made in splits if made.sides[0] == leavers and len(self._parted_by(made)) > 1])
        paper = mentions_with(self._connection, "paper_id", [first[0].paper_id or 0])
        is_named = np.isin(paper.id, leavers)
        if not ((paper.state != State.REPLACED) & ~paper.removed & ~is_named).any():
            raise UsageError("that is every mention of the paper; name one on each side to part two of them")
        clusters = members(self._connection, set(paper.cluster_id[is_named].tolist()))
        stayers, old_id = np.setdiff1d(clusters.id, leavers).tolist(), int(paper.cluster_id[is_named][0])
        # Whole clusters leave only what a merge has made, and get their id back.
        new_id = DECIDED_IDS + leavers[0] if stayers else old_id
        return self._decide_split(first, second, [leavers, stayers], [new_id, old_id], mutual=False)

    def _fewer(self, first: list[int], second: list[int]) -> list[int]:
        """Of two groups in one cluster, the one that draws fewer of its other mentions, with those that it draws."""
        named = mentions_with(self._connection, "id", first)
        table = members(self._connection, set(named.cluster_id.tolist()), second)
        rows = [np.searchsorted(table.id, side) for side in (first, second)]
        others = np.flatnonzero((table.paper_id == named.paper_id[0]) & ~np.isin(table.id, first + second))
        if len(others):
            first = first + table.id[others[drawn_to(self._settings, table, others, rows[0], rows[1])]].tolist()
            second = second + table.id[others[drawn_to(self._settings, table, others, rows[1], rows[0])]].tolist()
        return sorted(first if len(first) <= len(second) else second)

    def _decide_split(
        self, first: list[Target], second: list[Target], sides: list[list[int]], ids: list[int], mutual: bool
    ) -> Decision:
        text = " from ".join(", ".join(map(self._shown, group)) for group in (first, second))
        return self._decide("split", text, first + second, sides, ids=ids, mutual=mutual)

    def _decide(
        self,
        action: str,
        text: str,
        targets: Sequence[Target],
        sides: Sequence[list[int]] = (),
        subject: str = "paper",
        **detail: object,
    ) -> Decision:
        detail |= {"named": [target.name for target in targets], "watermark": next_mention_id(self._connection) - 1}
        return add_decision(self._connection, action, subject, f"{action} {text}", sides, detail)

    def _in_a_paper(self, name: str | int) -> Target:
        target = find(self._connection, name)
        if self._is_hidden(target):
            raise UsageError(f"{target} has been removed; undo that first")
        if target.paper_id is None:
            raise UsageError(f"{target} is not a paper")
        return Target("paper", target.paper_id, target.paper_id) if target.kind == "document" else target

    def _is_hidden(self, target: Target) -> bool:
        return label_of(self._connection, target).is_hidden

    def _shown(self, target: Target) -> str:
        return f"{target} “{label_of(self._connection, target).text}”"

    def _own_id(self, name: str | int) -> int:
        """The id of the cluster or split that a name stands for, even if another decision has merged that away."""
        target = find(self._connection, name)
        paper = target.paper_id or 0
        if target.kind == "document":
            own = mentions_with(self._connection, "document_id", [target.id])
            return self._own_id(f"m{own.id[(own.kind == 'header') & (own.paper_id == paper)][0]}")
        if target.kind == "mention":
            cluster = int(mentions_with(self._connection, "id", [target.id]).cluster_id[0])
            return cluster if current_id(self._connection, cluster) == paper else paper
        written = int(str(name).strip().lstrip("pP"))
        if written == paper:
            return paper
        if written >= DECIDED_IDS:
            return self._own_id(f"m{written % DECIDED_IDS}")
        return present_clusters(self._connection, [written])[written]

    def _mentions_under(self, own_id: int) -> MentionTable:
        cluster = members(self._connection, [own_id])
        return cluster if len(cluster) else mentions_with(self._connection, "paper_id", [own_id])

    def _earlier(self, action: str, targets: Sequence[Target]) -> list[Decision]:
        mentions = mentions_with(self._connection, "paper_id", {target.paper_id or 0 for target in targets})
        made, _ = bearing_on(self._connection, set(mentions.cluster_id.tolist()), in_force(self._connection, "paper"))
        return [decision for decision in made if decision.action == action]

    def _paper_now(self, correction: Decision) -> int | None:
        """None while it lies dormant."""
        (own_id,) = correction.detail["ids"]
        paper = current_id(self._connection, own_id)
        return None if own_id >= DECIDED_IDS and paper != own_id else paper

    def _parted_by(self, split: Decision) -> set[int | None]:
        return {find(self._connection, name).paper_id for name in split.detail["named"]}


def _refuse_repeat(same: Sequence[Decision]) -> None:
    if same:
        raise UsageError(f"that is already decided, in decision {same[-1].id}: {same[-1].description}")
