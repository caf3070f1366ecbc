"""Groups new authors with one another and with stored people, and describes the people that result."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from citedb.crf.arrays import Indexes
from citedb.entities import profiles
from citedb.entities.bylines import Author, names_in
from citedb.entities.likeness import log_odds, person_model
from citedb.entities.people import cluster_people
from citedb.entities.person_names import Agreement, PersonName, agreement, fullness
from citedb.entities.profiles import Profiles
from citedb.entities.stored import Description, Grouping, Link, Stored, by_seniority
from citedb.records import Record


def group_authors(
    old: Sequence[Stored], authors: Sequence[Author], new: Profiles, cites: Sequence[tuple[int, int, int]]
) -> Grouping:
    """`new` are the authors' profiles, and `cites` come from `namesakes_cited`."""
    place_of = {stored.id: place for place, stored in enumerate(old)}
    names, stored_profiles = _restored(old)
    everyone = profiles.joined(stored_profiles, new) if old else new

    # An author whose name only became fuller stays with the same person.
    group = np.arange(len(everyone))
    for place, author in enumerate(authors, len(old)):
        was = place_of.get(author.was or 0)
        if was is not None and agreement(names[was].given, author.name.given)[0] != Agreement.CONFLICT:
            group[place] = was
    group = np.unique(group, return_inverse=True)[1]
    ends = [[place_of[end] if end > 0 else len(old) - end for end in pair] for _, *pair in cites]
    grouped = profiles.merged(everyone, group) if group[-1] < len(group) - 1 else everyone
    grouped = replace(grouped, origins=np.arange(len(grouped)))
    citations = group[np.array(ends, np.int64).reshape(-1, 2)]
    label = cluster_people(grouped, citations, partial(log_odds, person_model()), settled=len(old))[group]

    is_changed = (np.bincount(label)[label] > 1) | (np.arange(len(label)) >= len(old))
    is_changed[[place for place, stored in enumerate(old) if stored.is_provisional]] = False
    changed = np.flatnonzero(is_changed)
    cluster_of = {lowest: cluster for cluster, lowest in enumerate(dict.fromkeys(label[changed].tolist()))}
    clusters = [cluster_of[lowest] for lowest in label[changed].tolist()]
    written = [*(stored.description.name for stored in old), *(author.written for author in authors)]
    names += (author.name for author in authors)
    parts = profiles.chosen_of(everyone, changed) if old else everyone
    descriptions = describe_people(parts, np.array(clusters, np.int64), ((written[i], names[i]) for i in changed))
    held = [(s, cluster_of[lowest]) for s, lowest in zip(old, label.tolist(), strict=False) if lowest in cluster_of]
    return Grouping(clusters[len(clusters) - len(authors) :], by_seniority(held), descriptions)


def namesakes_cited(
    edges: Sequence[tuple[int, int]],
    stored: Iterable[tuple[int, int, int]],
    authors: Sequence[Author],
    blocks: Sequence[int],
) -> Iterator[tuple[int, int, int]]:
    """A block and two of its authors, of whom one cites the other: a person's id, or minus a new author's place.
    `stored` are the paper, block and person of the authorships at the ends of the edges."""
    by_paper: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for paper, block, person in sorted(stored):
        by_paper[paper][block] = person
    concerned = {paper for edge in edges for paper in edge}
    for place, author in enumerate(authors if edges else ()):
        if author.paper_id in concerned:
            by_paper[author.paper_id][blocks[place]] = -place
    for source, target in edges:
        for block in by_paper[source].keys() & by_paper[target].keys():
            if by_paper[source][block] != by_paper[target][block]:
                yield block, by_paper[source][block], by_paper[target][block]


def describe_people(
    parts: Profiles, clusters: Indexes, names: Iterable[tuple[str, PersonName]]
) -> dict[int, Description]:
    """`names` has, for each part, the name as written and as compared."""
    whole = profiles.merged(parts, clusters)
    best: dict[int, tuple[str, PersonName]] = {}
    for cluster, name in zip(clusters.tolist(), names, strict=True):
        if best.setdefault(cluster, name)[0] != name[0] and _merit(*name) > _merit(*best[cluster]):
            best[cluster] = name
    described = zip(whole.givens, whole.blocks.tolist(), profiles.to_bytes(whole), strict=True)
    return {
        cluster: Description(_in_title_case(best[cluster][0]), best[cluster][1].family, " ".join(given), block, profile)
        for cluster, (given, block, profile) in enumerate(described)
    }


def describe_as_one(people: Sequence[Stored]) -> Description:
    names, parts = _restored(people)
    written = (stored.description.name for stored in people)
    return describe_people(parts, np.zeros(len(people), np.int64), zip(written, names, strict=True))[0]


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


def _restored(people: Sequence[Stored]) -> tuple[list[PersonName], Profiles]:
    descriptions = [stored.description for stored in people]
    names = [PersonName(each.compared_name, tuple(each.qualifier.split())) for each in descriptions]
    return names, profiles.from_bytes(names, [each.profile or b"" for each in descriptions])


def _in_title_case(written: str) -> str:
    """Web of Science has "PT HARKER". A name of one word may be a body's acronym."""
    if not written.isupper() or " " not in written:
        return written
    first, _, rest = written.partition(" ")
    return f"{first if len(first) <= 3 else first.title()} {rest.title()}"


def _merit(written: str, name: PersonName) -> tuple[object, ...]:
    return fullness(name.given), not written.isupper(), not written.isascii(), len(written)
