"""Groups new spellings of venues, institutions or grants with one another and with stored entities."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from citedb.crf.arrays import Indexes, distinct
from citedb.entities.names import NAMINGS, Used, cluster_names, name_keys
from citedb.entities.stored import Description, Grouping, Link, Spelling, Stored, by_seniority
from citedb.entities.titles import without_edition


class Spellings:
    """New spellings with their numbers of uses. Those that reduce to one form are compared once."""

    def __init__(self, kind: str, counts: Mapping[Spelling, int]) -> None:
        self._kind, self.spellings = kind, list(counts)
        self.used: list[Used[Any]] = [(s[:2], NAMINGS[kind].form(*s[:2]), count) for s, count in counts.items()]
        self._forms, self._places = distinct(form for _, form, _ in self.used)
        self.owners, self.keys = name_keys(kind, self._forms)

    def key_entities(self, entities: Sequence[int]) -> Indexes:
        """The entity under each key, from that of each spelling."""
        of_form = np.empty(len(self._forms), np.int64)
        of_form[self._places] = entities
        return of_form[self.owners]

    def group(self, old: Sequence[Stored]) -> Grouping:
        """A stored entity is compared by its fullest name."""
        kind, count = self._kind, len(self._forms)
        compared = [_as_used(kind, stored) for stored in old]
        old_forms = [form for _, form, _ in compared]
        old_owners, old_keys = name_keys(kind, old_forms)
        keys = np.r_[self.owners, count + old_owners], np.r_[self.keys, old_keys]
        uses = np.bincount(self._places, [uses for _, _, uses in self.used]).astype(int).tolist()
        label = cluster_names(kind, self._forms + old_forms, keys, uses + [s.n_papers for s in old]).tolist()

        clusters = [label[place] for place in self._places.tolist()]
        members, held = defaultdict(list), []
        identifiers: defaultdict[int, set[str]] = defaultdict(set)
        for cluster, used, spelling in zip(clusters, self.used, self.spellings, strict=True):
            members[cluster].append(used)
            identifiers[cluster].update(spelling.identifiers)
        for stored, cluster, used in zip(old, label[count:], compared, strict=True):
            if cluster in members:
                held.append((stored, cluster))
                members[cluster] += [] if stored.is_provisional else [used]
                identifiers[cluster].update(() if stored.is_provisional else stored.description.identifiers)
        descriptions = {
            cluster: describe_name(kind, names)._replace(identifiers=tuple(sorted(identifiers[cluster])))
            for cluster, names in members.items()
        }
        return Grouping(clusters, by_seniority(held), descriptions)


def describe_name(kind: str, names: Sequence[Used[Any]]) -> Description:
    (name, qualifier), form, _ = NAMINGS[kind].best(names) if len(names) > 1 else names[0]
    return Description(without_edition(name, form) if kind == "venue" else name, name, qualifier)


def describe_spellings(kind: str, spellings: Sequence[Link]) -> Description:
    names = sorted((link.name, link.qualifier) for link in spellings)
    return describe_name(kind, [(name, NAMINGS[kind].form(*name), 1) for name in names])


def spellings_nearer_to(
    kind: str, own: Sequence[Link], others: Sequence[Link], undecided: Sequence[Link]
) -> list[Link]:
    """Those of the undecided spellings that are more like one of `own` than like any of `others`."""
    naming = NAMINGS[kind]
    form = {link: naming.form(link.name, link.qualifier) for link in (*own, *others, *undecided)}

    def likeness(link: Link, side: Sequence[Link]) -> float:
        return max(naming.weight(form[link], form[other]) for other in side)

    return [link for link in undecided if likeness(link, own) > likeness(link, others)]


def _as_used(kind: str, stored: Stored) -> Used[Any]:
    name = stored.description.compared_name, stored.description.qualifier
    return name, NAMINGS[kind].form(*name), stored.n_papers
