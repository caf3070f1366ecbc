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
from citedb.store.read.ids import Target, find, is_id, label_of
from citedb.store.read.mentions import mentions_with, next_mention_id, present_clusters
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write.decisions import add_decision

from ..storing.replay import Name, PaperReplay, drawn_to, groups_of, mentions_among
from .fields import corrected_field
from .repeats import refuse_repeat

Names = Sequence[str | int]
Group = list[Name]

_NAME_MENTIONS = "name the mentions that do not belong, such as m12"


class PaperCuration:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection, self._settings = connection, settings

    def merge(self, names: Names) -> Decision:
        """A mention stands for its paper. Mentions that share a paper already are confirmed to belong together."""
        targets = list(dict.fromkeys(map(self._in_a_paper, names)))
        replay = self._replay(targets)
        meant = {self._meant(name, replay) for name in names}
        mentions, papers = sorted(mentions_among(meant)), replay.papers(meant)
        if len(papers) < 2:
            merges = [made for made in replay.carried_out if made.action == "merge"]
            if len(mentions) > 1:
                refuse_repeat([made for made in merges if made.sides[0] == mentions])
            else:
                refuse_repeat(merges if len(meant) > 1 else [])
                raise UsageError("merge needs two different papers" + "; these are one already" * (len(names) > 1))
        ids = sorted(name for name in meant if isinstance(name, int))
        return self._decide("merge", " and ".join(map(self._shown, targets)), targets, [mentions], ids=ids)

    def split(self, first: Names, second: Names) -> Decision:
        """The two groups are different papers. With no second group, the first leaves the rest of its paper."""
        targets = [list(map(self._in_a_paper, names)) for names in (first, second)]
        if not first or any(len({target.paper_id for target in group}) > 1 for group in targets):
            raise UsageError("name mentions of one paper, or one paper, on each side")
        paper = targets[0][0].paper_id or 0
        targets[1] = targets[1] or [Target("paper", paper, paper)]
        replay = self._replay(targets[0] + targets[1])
        groups = sorted((self._group(names, replay) for names in (first, second)), key=lambda g: not mentions_among(g))
        if not groups[0] or set(groups[0]) & set(groups[1]) or not (groups[1] or mentions_among(groups[0])):
            raise UsageError(_NAME_MENTIONS)
        refuse_repeat(_same_splits(replay, *groups))
        table = replay.mentions
        shown = table.id[(table.paper_id == paper) & (table.state != State.REPLACED) & ~table.removed]
        if targets[1][0].paper_id == paper and np.isin(shown, mentions_among(groups[0])).all():
            raise UsageError("that is every mention of the paper; name one on each side to part two of them")

        groups, sides, clusters = self._sides(table, *groups)
        text = " from ".join(", ".join(map(self._shown, group)) for group in targets)
        ids = [name for group in groups for name in group if isinstance(name, int)]
        made = self._decide("split", text, targets[0] + targets[1], sides, ids=ids, groups=groups, clusters=clusters)
        replay = self._replay(targets[0] + targets[1])
        if replay.papers(groups[0]) & replay.papers(groups[1]):
            raise UsageError(_NAME_MENTIONS)
        return made

    def correct(self, name: str | int, values: Mapping[str, str]) -> Decision:
        """An empty value takes the field away."""
        paper_id = self._in_a_paper(name).paper_id or 0
        paper, fields = Target("paper", paper_id, paper_id), dict(corrected_field(*pair) for pair in values.items())
        if not fields:
            raise UsageError("say what to correct, as in year=1990")
        replay = self._replay([paper])
        own = [m for m in replay.carried_out if m.action == "correct" and paper_id in replay.papers(m.detail["ids"])]
        standing = {field: (value, made) for made in own for field, value in made.detail["fields"].items()}
        if all(field in standing and standing[field][0] == value for field, value in fields.items()):
            refuse_repeat([standing[field][1] for field in fields])
        text = f"{self._shown(paper)}: {', '.join(f'{field}={value}' for field, value in values.items())}"
        meant = self._meant(name, replay)
        own_id = meant if isinstance(meant, int) else replay.part(meant)
        return self._decide("correct", text, [paper], ids=[own_id], fields=fields)

    def remove(self, name: str | int) -> Decision:
        """Hides a paper, a mention, or a document with its mentions. Nothing is deleted."""
        target = find(self._connection, name)
        if self._is_hidden(target):
            made = in_force(self._connection, target.kind)
            refuse_repeat([each for each in made if each.action == "remove" and target.name in each.detail["named"]])
            raise UsageError(f"{target} is left out already")
        if target.kind == "paper":
            replay = self._replay([target])
            ids = [self._meant(name, replay)]
            clusters = self._clusters(replay.mentions, ids)
            sides = [_members(replay.mentions, clusters)]
            return self._decide("remove", self._shown(target), [target], sides, ids=ids, clusters=clusters)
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

    def _sides(
        self, table: MentionTable, first: Group, second: Group
    ) -> tuple[list[Group], list[list[int]], list[int]]:
        """The `groups`, `sides` and `clusters` of a split."""
        own, other = self._clusters(table, first), self._clusters(table, second)
        if not mentions_among(first) or (second and not set(own) & set(other)):
            if not own or not other or own == other:
                return [first, second], [mentions_among(first)], []
            return [first, second], [_members(table, own), _members(table, other)], [own[0], other[0]]
        leavers, stayers = mentions_among(first), mentions_among(second)
        if stayers:
            # The other mentions go with the group that they are more like, and the smaller side leaves.
            rows = [np.searchsorted(table.id, side) for side in (leavers, stayers)]
            rest = np.flatnonzero(np.isin(table.cluster_id, own + other) & ~np.isin(table.id, leavers + stayers))
            for side, (near, far) in zip((leavers, stayers), (rows, rows[::-1]), strict=True) if len(rest) else ():
                side += table.id[rest[drawn_to(self._settings, table, rest, near, far)]].tolist()
            if len(leavers) > len(stayers):
                first, second, leavers, own = second, first, stayers, other
        return [first, second], [leavers, sorted(set(_members(table, own)) - set(leavers))], own[:1]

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
        if target.kind != "document":
            return target
        own = mentions_with(self._connection, "document_id", [target.id])
        header = own.id[(own.kind == "header") & (own.paper_id == target.paper_id)][0]
        return Target("mention", int(header), target.paper_id)

    def _is_hidden(self, target: Target) -> bool:
        return label_of(self._connection, target).is_hidden

    def _shown(self, target: Target) -> str:
        return f"{target} “{label_of(self._connection, target).text}”"

    def _replay(self, targets: Sequence[Target]) -> PaperReplay:
        mentions = mentions_with(self._connection, "paper_id", {target.paper_id or 0 for target in targets})
        clusters = set(mentions.cluster_id.tolist())
        return PaperReplay(self._connection, self._settings, clusters, clusters)

    def _meant(self, name: str | int, replay: PaperReplay) -> Name:
        """An id stays as it was written, even if it redirects. That of an undone split stands for where it leads."""
        target = self._in_a_paper(name)
        if target.kind == "mention":
            return target.name
        written = int(str(name).strip().lstrip("pP"))
        return written if replay.part(written) else replay.part(f"m{written % DECIDED_IDS}")

    def _group(self, names: Names, replay: PaperReplay) -> Group:
        """Mentions in order, or else one paper."""
        meant = [self._meant(name, replay) for name in names]
        return [f"m{mention}" for mention in sorted(set(mentions_among(meant)))] or meant[:1]

    def _clusters(self, table: MentionTable, names: Group) -> list[int]:
        """The id of a split has none."""
        ids = [name for name in names if isinstance(name, int) and name < DECIDED_IDS]
        of_mentions = table.cluster_id[np.isin(table.id, mentions_among(names))].tolist()
        return list(dict.fromkeys([*of_mentions, *present_clusters(self._connection, ids).values()]))


def _members(table: MentionTable, clusters: list[int]) -> list[int]:
    return list(table.id[np.isin(table.cluster_id, clusters)].tolist())


def _same_splits(replay: PaperReplay, first: Group, second: Group) -> list[Decision]:
    """Those that keep these two papers apart, or that took these mentions out with no merge since."""
    same: list[Decision] = []
    pair = replay.papers(first + second)
    for made in replay.carried_out:
        if made.action == "merge" and len(pair) == 1:
            same = []
        elif made.action == "split":
            own, other = groups_of(made)
            parted = replay.papers(own + (other or made.detail["clusters"]))
            if parted == pair if len(pair) > 1 else own == first and not (other or second):
                same.append(made)
    return same
