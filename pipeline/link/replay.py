"""What the decisions on entities amount to: they are replayed, in their order, among the model's merges.

A decision that would have been refused at its turn, because one before it has been undone, lies dormant.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from citedb.entities.stored import Link
from citedb.store.read.decisions import Decision
from citedb.store.read.links import Join
from citedb.store.schema.core import DECIDED_IDS

Nearer: TypeAlias = Callable[[Sequence[Link], Sequence[Link], Sequence[Link]], list[Link]]
"""Those of the third links that are more like the first than like the second."""


@dataclass(eq=False)
class Group:
    """The rows that the public sees as one entity."""

    id: int
    rows: set[int]
    links: set[Link]
    merged_by: int = 0
    naming: Decision | None = None
    removal: Decision | None = None
    is_parted: bool = False
    """Whether the model's description covers links that are another's."""


@dataclass
class EntityReplay:
    live: Mapping[int, int]
    """The model's rows, each with the one that it is merged into by now."""
    nearer: Nearer
    group_of: dict[int, Group] = field(default_factory=dict)
    moved: dict[Link, int] = field(default_factory=dict)
    named: dict[int, set[Link]] = field(default_factory=dict)
    """The links that each split moved by name."""
    effective: list[Decision] = field(default_factory=list)

    def run(self, links: Iterable[Link], joins: Sequence[Join], decisions: Sequence[Decision]) -> None:
        """A split's detail has `keys`, those of the links that it names. Its `ids` are the entity that is split,
        the new one, and any to which a rebuild has given those links since."""
        self.group_of = {row: Group(row, {row}, set()) for row in self.live}
        for link in links:
            self.group_of[link.origin].links.add(link)
        annulled = {join.gone_id for join in joins if join.annuls}
        events: list[Decision | Join] = [*decisions, *joins]
        for event in sorted(events, key=lambda e: e.after_decision if isinstance(e, Join) else e.id):
            if isinstance(event, Join):
                annulled.discard(event.gone_id)
                self._join(event)
            elif annulled.isdisjoint(event.detail["ids"]) and self._obey(event):
                self.effective.append(event)

    def parting(self, a: Group, b: Group) -> Decision | None:
        """The split that keeps two groups apart."""
        splits = (decision for decision in self.effective if decision.action == "split")
        return next((split for split in splits if {self.group_of[i] for i in split.detail["ids"][:2]} == {a, b}), None)

    def _obey(self, decision: Decision) -> bool:
        ids = decision.detail["ids"]
        if "keys" in decision.detail:
            return ids[0] in self.group_of and ids[1] not in self.group_of and self._split(decision)
        if not all(i in self.group_of for i in ids):
            return False
        first, *others = dict.fromkeys(self.group_of[i] for i in ids)
        if decision.action == "correct":
            first.naming = decision
        elif decision.action == "remove":
            first.removal = first.removal or decision
        elif not others:
            return False
        elif decision.action == "merge":
            first.merged_by = decision.id
            for other in others:
                self._unite(first, other)
        return True

    def _split(self, decision: Decision) -> bool:
        detail = decision.detail
        source, born, keys = self.group_of[detail["ids"][0]], detail["ids"][1], set(detail["keys"])
        holders = dict.fromkeys(self.group_of[i] for i in (detail["ids"][0], *detail["ids"][2:]) if i in self.group_of)
        named = {link for holder in holders for link in holder.links if link.key in keys}
        # What was to stay may have been removed since. Only if it has gone with an undone merge is nothing left.
        stays = source.rows & {*detail["staying"]} or source.links - named - _later(source.links, decision)
        if not named or not stays:
            return False
        self.group_of[born], self.named[decision.id] = Group(born, {born}, set()), named
        for holder in holders:
            self._move(named & holder.links, holder, self.group_of[born])
        for holder in holders:
            self._draw(holder, self.group_of[born], decision)
        return True

    def _join(self, join: Join) -> None:
        heir, gone = self.group_of[join.heir_id], self.group_of[join.gone_id]
        if heir is gone:
            return
        if split := self.parting(heir, gone):
            heir.is_parted = gone.is_parted = True
            self._draw(heir, gone, split)
            return
        if bool(heir.removal) != bool(gone.removal) and join.gone_id < DECIDED_IDS:
            # Or removing a stray spelling would in the end remove the entity that it is a spelling of.
            heir.is_parted = gone.is_parted = True
            return
        # An id that a curator chose outlasts the model's choice, and a name that one gave outlasts the model's name.
        survivor, other = (gone, heir) if gone.merged_by > heir.merged_by else (heir, gone)
        survivor.naming = max(filter(None, (heir.naming, gone.naming)), default=None)
        survivor.is_parted |= other.is_parted
        self._unite(survivor, other)

    def _unite(self, survivor: Group, other: Group) -> None:
        survivor.rows |= other.rows
        survivor.links |= other.links
        survivor.removal = survivor.removal or other.removal
        self.group_of.update(dict.fromkeys(other.rows, survivor))

    def _draw(self, source: Group, target: Group, split: Decision) -> None:
        """The model knows the two as one. What it has added since the split goes to the side that it is more like."""
        later = _later(source.links, split)
        own, others = self._by_model_entity(target.links), self._by_model_entity(source.links - later)
        for entity, undecided in self._by_model_entity(later).items():
            if own[entity]:
                drawn = self.nearer(own[entity], others[entity], undecided) if others[entity] else undecided
                self._move(drawn, source, target)

    def _move(self, links: Collection[Link], source: Group, target: Group) -> None:
        source.links.difference_update(links)
        target.links.update(links)
        source.is_parted = target.is_parted = True
        self.moved.update(dict.fromkeys(links, target.id))

    def _by_model_entity(self, links: Iterable[Link]) -> defaultdict[int, list[Link]]:
        grouped = defaultdict(list)
        for link in sorted(links):
            grouped[self.live[link.origin]].append(link)
        return grouped


def _later(links: Iterable[Link], split: Decision) -> set[Link]:
    return {link for link in links if split.detail.get("last_key", DECIDED_IDS) < link.key < DECIDED_IDS}
