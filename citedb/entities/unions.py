"""Joins that cross blocks: by an identifier, or by another reading of a name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Indexes, Mask
from citedb.entities import profiles
from citedb.entities.people import Scorer, candidates
from citedb.entities.person_names import Agreement, PersonName, agreement
from citedb.entities.profiles import Profiles, block_key, name_clues
from citedb.entities.readings import readings_with
from citedb.entities.stored import Identifiers


class Part(NamedTuple):
    """A new author or a stored person."""

    written: str
    name: PersonName
    identifiers: Identifiers = ()
    paper_id: int | None = None
    other_names: tuple[PersonName, ...] = ()


@dataclass(slots=True)
class _Members:
    labels: list[int] = field(default_factory=list)
    orcids: set[str] = field(default_factory=set)
    papers: set[int] = field(default_factory=set)


def joined(label: Indexes, pairs: Sequence[tuple[int, int]], parts: Sequence[Part]) -> Indexes:
    """Joins each pair of labels in turn, unless that would make one person of two ORCIDs or of two authors of a paper.
    Labels are numbered from 0 without gaps, in the order of their first parts."""
    if not pairs:
        return label
    of_label = {each: _Members([each]) for pair in pairs for each in pair}
    concerned = np.flatnonzero(np.isin(label, list(of_label)))
    for place, own in zip(concerned.tolist(), label[concerned].tolist(), strict=True):
        of_label[own].orcids.update(each for each in parts[place].identifiers if each.startswith("orcid:"))
        if (paper := parts[place].paper_id) is not None:
            of_label[own].papers.add(paper)
    for pair in pairs:
        small, large = sorted((of_label[end] for end in pair), key=lambda members: len(members.labels))
        are_rivals = small.orcids and large.orcids and small.orcids.isdisjoint(large.orcids)
        if small is not large and not are_rivals and small.papers.isdisjoint(large.papers):
            large.labels += small.labels
            large.orcids |= small.orcids
            large.papers |= small.papers
            of_label.update(dict.fromkeys(small.labels, large))
    lowest = np.arange(label.max() + 1)
    for members in {id(members): members for members in of_label.values()}.values():
        lowest[members.labels] = min(members.labels)
    return np.unique(lowest, return_inverse=True)[1][label]


def sharing_identifiers(parts: Sequence[Part]) -> list[tuple[int, int]]:
    """Pairs of places, those with one ORCID first."""
    first: dict[str, int] = {}
    held = [(each, place) for place, part in enumerate(parts) for each in part.identifiers]
    held.sort(key=lambda pair: not pair[0].startswith("orcid:"))
    return [(first[each], place) for each, place in held if first.setdefault(each, place) != place]


def renamed_pairs(
    everyone: Profiles, label: Indexes, parts: Sequence[Part], is_new: Mask, score: Scorer
) -> list[tuple[int, int]]:
    """Pairs of labels, the likeliest first, of whom one has a name that can be read as the other's."""
    people = profiles.merged(everyone, label)
    family_of = dict(zip(everyone.blocks.tolist(), (part.name.family for part in parts), strict=True))
    names = list(map(PersonName, map(family_of.__getitem__, people.blocks.tolist()), people.givens))
    also: defaultdict[int, list[PersonName]] = defaultdict(list)
    for part, own, is_other in zip(
        parts, label.tolist(), (everyone.blocks != people.blocks[label]).tolist(), strict=True
    ):
        if is_other or part.other_names:
            also[own] += part.name, *part.other_names
    read = [
        (own, other, cost)
        for own, name in enumerate(names)
        for other, cost in readings_with(name, also.get(own, ()))
        if block_key(other) in family_of
    ]
    if not read:
        return []
    owners, costs = np.array([own for own, _, _ in read]), np.array([cost for _, _, cost in read])
    readings = profiles.renamed(profiles.chosen_of(people, owners), [other for _, other, _ in read])
    namesakes = np.flatnonzero(np.isin(people.blocks, readings.blocks))
    both = profiles.joined(readings, profiles.chosen_of(people, namesakes))
    reading, second = candidates(both)
    person, is_touched = np.r_[owners, namesakes], np.bincount(label, is_new) > 0
    is_wanted = (
        (reading < len(read)) & (second >= len(read)) & (is_touched[person[reading]] | is_touched[person[second]])
    )
    reading, second = reading[is_wanted], second[is_wanted]
    weights = score(both, reading, second) - costs[reading]

    pairs, matched = [], set()
    taken: defaultdict[int, list[PersonName]] = defaultdict(list)
    for edge in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)].tolist():
        (own, name, _), other = read[reading[edge]], int(person[second[edge]])
        is_bridge = any(agreement(name.given, earlier.given)[0] == Agreement.CONFLICT for earlier in taken[other])
        are_coauthors = profiles.has(people, own, name_clues(names[other])[0])
        if (own, name) not in matched and not is_bridge and not are_coauthors:
            matched.add((own, name))
            taken[other].append(name)
            pairs.append((own, other))
    return pairs
