"""Groups new authors with one another and with stored people, and describes the people that result."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from citedb.crf.arrays import Indexes
from citedb.entities import profiles, unions
from citedb.entities.bylines import Author, names_in
from citedb.entities.cited_namesakes import Tie
from citedb.entities.likeness import log_odds, person_model
from citedb.entities.people import Cites, cluster_people
from citedb.entities.person_names import Agreement, PersonName, agreement, fullness
from citedb.entities.profiles import Profiles, block_key
from citedb.entities.readings import readings_of, readings_with
from citedb.entities.stored import Description, Grouping, Link, Stored, by_seniority
from citedb.entities.unions import Part
from citedb.records import Record

_MOST_OTHER_NAMES = 8
_FEW = 8
_TIE, _TIED_BY_CHANCE = (0.5, 4.0), 10.5
"""A self-citation is worth the second, less the family name's commonness, within the bounds of the first. Not learned,
as the labelled people come without citations."""


def group_authors(old: Sequence[Stored], authors: Sequence[Author], new: Profiles, ties: Sequence[Tie]) -> Grouping:
    """`new` are the authors' profiles."""
    parts, stored_profiles = _restored(old)
    parts += map(part_of, authors)
    if not parts:
        return Grouping([], [], {})
    everyone = profiles.without_shared_emails(profiles.joined(stored_profiles, new) if old else new)
    label = _labels({stored.id: place for place, stored in enumerate(old)}, authors, parts, everyone, ties)

    is_changed = (np.bincount(label)[label] > 1) | (np.arange(len(label)) >= len(old))
    is_changed[[place for place, stored in enumerate(old) if stored.is_provisional]] = False
    changed = np.flatnonzero(is_changed)
    cluster_of = {lowest: cluster for cluster, lowest in enumerate(dict.fromkeys(label[changed].tolist()))}
    clusters = [cluster_of[lowest] for lowest in label[changed].tolist()]
    own = profiles.chosen_of(everyone, changed) if old else everyone
    descriptions = describe_people(own, np.array(clusters, np.int64), [parts[i] for i in changed.tolist()])
    held = [(s, cluster_of[lowest]) for s, lowest in zip(old, label.tolist(), strict=False) if lowest in cluster_of]
    return Grouping(clusters[len(clusters) - len(authors) :], by_seniority(held), descriptions)


def _labels(
    place_of: Mapping[int, int],
    authors: Sequence[Author],
    parts: Sequence[Part],
    everyone: Profiles,
    ties: Sequence[Tie],
) -> Indexes:
    """First by identifiers, then within blocks, and last across them."""
    model, n_old, places = person_model(), len(place_of), np.arange(len(parts))
    pairs = unions.sharing_identifiers(parts)
    known = {later for earlier, later in pairs if earlier < n_old}
    # An author whose name only became fuller stays with the same person.
    for place, author in enumerate(authors, n_old):
        was = place_of.get(author.was or 0)
        if was is not None and place not in known and agreement(parts[was].name.given, author.name.given)[0]:
            pairs.append((was, place))
    group = unions.joined(places, pairs, parts)
    grouped = profiles.merged(everyone, group) if pairs else everyone

    ends = np.array([[place_of[end] if end > 0 else n_old - end for end in tie[1:3]] for tie in ties], np.int64)
    ends = group[ends.reshape(-1, 2)]
    worth = np.clip(_TIED_BY_CHANCE - model.commonness(grouped.families[ends[:, 0]]), *_TIE)
    in_block = grouped.blocks[ends[:, 0]] == grouped.blocks[ends[:, 1]]
    cites = Cites(ends[in_block], (worth * np.array([tie.strength for tie in ties]))[in_block])
    score, is_new = partial(log_odds, model), places >= n_old
    grouped = replace(grouped, origins=np.arange(len(grouped)))
    lowest = cluster_people(grouped, cites, score, np.bincount(group, is_new) > 0)
    label = np.unique(lowest, return_inverse=True)[1][group]
    return unions.joined(label, unions.renamed_pairs(everyone, label, parts, is_new, score), parts)


def part_of(author: Author) -> Part:
    return Part(author.written, author.name, author.identifiers, author.paper_id)


def describe_people(of_parts: Profiles, clusters: Indexes, parts: Sequence[Part]) -> dict[int, Description]:
    whole = profiles.merged(of_parts, clusters)
    members: list[list[int]] = [[] for _ in range(len(whole))]
    for place, cluster in enumerate(clusters.tolist()):
        members[cluster].append(place)
    papers, blocks = of_parts.facts[:, 0].tolist(), of_parts.blocks.tolist()
    other_names: dict[int, list[PersonName]] = {}
    described = []
    for cluster, (own, given, block) in enumerate(zip(members, whole.givens, whole.blocks.tolist(), strict=True)):
        written, (family, _), identifiers, _, others = parts[own[0]]
        if len(own) > 1:
            spellings: Counter[tuple[str, PersonName]] = Counter()
            for place in own:
                spellings[parts[place][:2]] += papers[place]
            family = next(parts[place].name.family for place in own if blocks[place] == block)
            written = _best_spelling(spellings, PersonName(family, given))
            identifiers = tuple(sorted({each for place in own for each in parts[place].identifiers}))
            others = (*(name for _, name in spellings), *(name for place in own for name in parts[place].other_names))
        if others and (elsewhere := [name for name in dict.fromkeys(others) if block_key(name) != block]):
            other_names[cluster] = elsewhere[:_MOST_OTHER_NAMES]
        described.append((_in_title_case(written), family, " ".join(given), block, identifiers))
    return {
        cluster: Description(*each[:4], profile, each[4])
        for cluster, (each, profile) in enumerate(zip(described, profiles.to_bytes(whole, other_names), strict=True))
    }


def _best_spelling(spellings: Counter[tuple[str, PersonName]], whole: PersonName) -> str:
    """The fullest that is no slip. Initials that few of the papers have are passed over."""
    if len(spellings) == 1:
        return next(iter(spellings))[0]
    papers: Counter[PersonName] = Counter()
    for (_, name), count in spellings.items():
        papers[name] += count

    def merit(spelling: tuple[str, PersonName]) -> tuple[object, ...]:
        written, name = spelling
        is_sound = name.block == whole.block and agreement(name.given, whole.given)[0] != Agreement.CONFLICT
        is_double = name.given[:1] == whole.given[:1] and whole.family in name.given[1:]
        is_usual, is_full = _FEW * papers[name] >= papers.total(), any(len(word) > 1 for word in name.given)
        rank = is_sound or (is_double and is_usual), is_full, is_full or is_usual, not written.isupper()
        return *rank, *_merit(written, name), spellings[spelling]

    return max(spellings, key=merit)[0]


def other_blocks(description: Description) -> set[int]:
    """Those in which a person can be read to belong as well."""
    name, others = _name_of(description), profiles.other_names_in(description.profile or b"")
    return {block_key(other) for other, _ in readings_with(name, others)}


def blocks_read(authors: Iterable[Author]) -> set[int]:
    return {block_key(other) for name in {author.name for author in authors} for other, _ in readings_of(name)}


def describe_as_one(people: Sequence[Stored]) -> Description:
    parts, of_parts = _restored(people)
    return describe_people(of_parts, np.zeros(len(people), np.int64), parts)[0]


def fullest_name(links: Sequence[Link], records: Mapping[int, Record], beyond: Description | None = None) -> str | None:
    """None if it says no more than the description that it is to go beyond."""
    names = ((link.name, names_in(records[link.key])[link.position - 1]) for link in links)
    written, name = max(names, key=lambda name: _merit(*name))
    if beyond and fullness(name.given) <= fullness(tuple(beyond.qualifier.split())):
        return None
    return _in_title_case(written)


def authors_nearer_to(
    own: Sequence[Link], others: Sequence[Link], undecided: Sequence[Link], records: Mapping[int, Record]
) -> list[Link]:
    """Those of the undecided authorships that are more like `own` than like `others`."""
    links = (*own, *others, *undecided)
    parts = profiles.profiles_of((k.key, records[k.key], names_in(records[k.key]), [k.position - 1]) for k in links)
    places = np.arange(2, 2 + len(undecided))
    sides = profiles.merged(parts, np.r_[np.repeat([0, 1], [len(own), len(others)]), places])
    near, far = (log_odds(person_model(), sides, np.full(len(places), side), places) for side in (0, 1))
    return [link for link, is_nearer in zip(undecided, near > far, strict=True) if is_nearer]


def _name_of(description: Description) -> PersonName:
    return PersonName(description.compared_name, tuple(description.qualifier.split()))


def _restored(people: Sequence[Stored]) -> tuple[list[Part], Profiles]:
    stored = [each.description.profile or b"" for each in people]
    parts = [
        Part(each.name, _name_of(each), each.identifiers, None, profiles.other_names_in(profile))
        for (*_, each), profile in zip(people, stored, strict=True)
    ]
    return parts, profiles.from_bytes([part.name for part in parts], stored)


def _in_title_case(written: str) -> str:
    """Web of Science has "PT HARKER". A name of one word may be a body's acronym."""
    if not written.isupper() or " " not in written:
        return written
    first, _, rest = written.partition(" ")
    return f"{first if len(first) <= 3 else first.title()} {rest.title()}"


def _merit(written: str, name: PersonName) -> tuple[object, ...]:
    return fullness(name.given), not written.isupper(), not written.isascii(), len(written)
