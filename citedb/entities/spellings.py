"""Groups new spellings of venues, institutions or grants with one another and with stored entities."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import orjson

from citedb.crf.arrays import Indexes, distinct, select
from citedb.entities.name_clusters import Named
from citedb.entities.names import NAMINGS, Used, cluster_names, name_keys
from citedb.entities.stored import Description, Grouping, Link, Spelling, Stored, by_seniority
from citedb.entities.venues.names import shown_name

_REMEMBERED = 8


class Spellings:
    """New spellings with their numbers of uses. Those that reduce to one form are compared once."""

    def __init__(self, kind: str, counts: Mapping[Spelling, int]) -> None:
        self._kind, self._counts = kind, counts
        self._form = cache(NAMINGS[kind].form)
        self._forms, places = distinct(form for each in counts for form in self._forms_of(each))
        self._form_keys = owners, keys = name_keys(kind, self._forms)
        at, offsets = select(np.searchsorted(owners, np.arange(len(self._forms) + 1)), places)
        spellings = np.repeat(np.arange(len(counts)), [1 + len(each.aliases) for each in counts])
        self.owners, self.keys = np.repeat(spellings, np.diff(offsets)), keys[at]

    def key_entities(self, entities: Sequence[int]) -> Indexes:
        """The entity under each key, from that of each spelling."""
        return np.array(entities, np.int64)[self.owners]

    def group(self, old: Sequence[Stored]) -> Grouping:
        """A stored entity is compared by its best name, and its other spellings are its aliases."""
        every = [*self._counts.items(), *((_as_spelling(stored.description), stored.n_papers) for stored in old)]
        place = {form: at for at, form in enumerate(self._forms)}
        things = []
        for each, uses in every:
            own, *aliases = (place.setdefault(form, len(place)) for form in self._forms_of(each))
            things.append(Named(own, uses, each.identifiers, tuple(aliases)))
        forms, (owners, keys) = list(place), self._form_keys
        old_owners, old_keys = name_keys(self._kind, forms[len(self._forms) :])
        every_key = np.r_[owners, len(self._forms) + old_owners], np.r_[keys, old_keys]
        label = cluster_names(self._kind, forms, every_key, things).tolist()

        count = len(self._counts)
        members, held = defaultdict(list), []
        for cluster, member in zip(label[:count], every, strict=False):
            members[cluster].append(member)
        for stored, cluster, member in zip(old, label[count:], every[count:], strict=True):
            if cluster in members:
                held.append((stored, cluster))
                members[cluster] += [] if stored.is_provisional else [member]
        descriptions = {cluster: self._describe(own) for cluster, own in members.items()}
        return Grouping(label[:count], by_seniority(held), descriptions)

    def _forms_of(self, spelling: Spelling) -> list[Any]:
        return [self._form(name, spelling.qualifier) for name in (spelling.name, *spelling.aliases)]

    def _describe(self, members: list[tuple[Spelling, int]]) -> Description:
        names: Counter[tuple[str, str]] = Counter()
        for each, uses in members:
            names[each.name, each.qualifier] += uses
        description = describe_name(self._kind, [(name, self._form(*name), uses) for name, uses in names.items()])
        others = {self._form(description.compared_name, description.qualifier): ""}
        for each, _ in sorted(members, key=lambda member: (not member[0].aliases, -member[1])):
            for name in (each.name, *each.aliases):
                others.setdefault(self._form(name, description.qualifier), name)
        aliases = list(others.values())[1 : 1 + _REMEMBERED]
        identifiers = tuple(sorted({identifier for each, _ in members for identifier in each.identifiers}))
        return description._replace(profile=orjson.dumps(aliases) if aliases else None, identifiers=identifiers)


def describe_name(kind: str, names: Sequence[Used[Any]]) -> Description:
    (name, qualifier), form, _ = NAMINGS[kind].best(names) if len(names) > 1 else names[0]
    return Description(shown_name(name, form) if kind == "venue" else name, name, qualifier)


def describe_spellings(kind: str, spellings: Sequence[Link]) -> Description:
    names = sorted((link.name, link.qualifier) for link in spellings)
    return describe_name(kind, [(name, NAMINGS[kind].form(*name), 1) for name in names])


def spellings_nearer_to(
    kind: str, own: Sequence[Link], others: Sequence[Link], undecided: Sequence[Link]
) -> list[Link]:
    """Those of the undecided spellings that are more like one of `own` than like any of `others`."""
    naming = NAMINGS[kind]
    place = {link: at for at, link in enumerate(dict.fromkeys((*own, *others, *undecided)))}
    weigh = naming.weigher([naming.form(link.name, link.qualifier) for link in place])

    def likeness(link: Link, side: Sequence[Link]) -> tuple[bool, float]:
        shares_identifier = any(not set(link.identifiers).isdisjoint(other.identifiers) for other in side)
        return shares_identifier, weigh(np.full(len(side), place[link]), np.array([place[each] for each in side])).max()

    return [link for link in undecided if likeness(link, own) > likeness(link, others)]


def _as_spelling(stored: Description) -> Spelling:
    aliases = tuple(orjson.loads(stored.profile or b"[]"))
    return Spelling(stored.compared_name, stored.qualifier, stored.identifiers, aliases)
