"""Gives the authors of new and changed papers their people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from citedb.coref.canopies import Indexes
from citedb.entities import profiles
from citedb.entities.likeness import log_odds, person_model
from citedb.entities.people import cluster_people
from citedb.entities.person_names import Agreement, PersonName, agreement, fullness, name_parts, person_name
from citedb.records import Record, full_name
from citedb.store.bulk import among
from citedb.store.schema.entities import entities
from citedb.store.write import links
from citedb.store.write.entities import Description, Stored, entity_decisions, load_entities, save_entities

_LONGEST_NAME = 300


class _Author(NamedTuple):
    paper_id: int
    position: int
    written: str
    name: PersonName
    was: int | None
    """The person that the same author had before the paper's record changed."""


class Linked(NamedTuple):
    created: set[int]
    extended: set[int]
    """Stored people who were given authorships."""
    grown: set[int]
    """Those of them who took in other stored people."""


class Authors:
    """Collects the authors that need a person, one paper at a time."""

    def __init__(self, before: dict[int, list[links.Authorship]], blocks: dict[int, int]) -> None:
        self.pending: list[_Author] = []
        self.kept: list[tuple[int, int, int, str]] = []
        self._before, self._blocks = before, blocks

    def take(self, paper_id: int, record: Record) -> tuple[int, Record, list[PersonName], list[int]]:
        authors = record.get("author", ())
        names, chosen = [person_name(*name_parts(author)) for author in authors], []
        before = self._before.get(paper_id)
        for place, (author, name) in enumerate(zip(authors, names, strict=True)):
            written = full_name(author)[:_LONGEST_NAME]
            was = self._same_author(before, written, name) if before else None
            if was and was.name == written:
                self.kept.append((paper_id, place + 1, was.entity_id, written))
            elif name.family:
                self.pending.append(_Author(paper_id, place + 1, written, name, was.entity_id if was else None))
                chosen.append(place)
        return paper_id, record, names, chosen

    def _same_author(self, before: list[links.Authorship], written: str, name: PersonName) -> links.Authorship | None:
        block = profiles.block_key(name)
        alike = [was for was in before if was.name == written] or [
            w for w in before if self._blocks[w.entity_id] == block
        ]
        return before.pop(before.index(alike[0])) if alike else None


def link_people(connection: Connection, authors: Authors, new: profiles.Profiles, citing: set[int]) -> Linked:
    """`new` are the profiles of the pending authors."""
    links.add_authorships(connection, authors.kept)
    cites = list(_namesakes_cited(connection, authors.pending, new.blocks.tolist(), citing))
    old = load_entities(connection, among(entities.c.block, {*new.blocks.tolist(), *(block for block, _, _ in cites)}))
    if not old and not authors.pending:
        return Linked(set(), set(), set())
    place_of = {stored.id: place for place, stored in enumerate(old)}
    names = [_stored_name(stored) for stored in old]
    splits = [decision for decision in entity_decisions(connection, "person") if decision.action == "split"]
    rivals = [(place_of[i], split.id) for split in splits for i in split.detail["ids"] if i in place_of]
    everyone = profiles.joined(profiles.from_bytes(names, [s.description.profile or b"" for s in old], rivals), new)

    # An author whose name only became fuller stays with the same person.
    group = np.arange(len(everyone))
    for place, author in enumerate(authors.pending, len(old)):
        if (
            author.was in place_of
            and agreement(names[place_of[author.was]].given, author.name.given)[0] != Agreement.CONFLICT
        ):
            group[place] = place_of[author.was]
    group = np.unique(group, return_inverse=True)[1]
    ends = [[place_of[end] if end > 0 else len(old) - end for end in pair] for _, *pair in cites]
    grouped = profiles.merged(everyone, group) if group[-1] < len(group) - 1 else everyone
    grouped = replace(grouped, origins=np.arange(len(grouped)))
    citations = group[np.array(ends, np.int64).reshape(-1, 2)]
    label = cluster_people(grouped, citations, partial(log_odds, person_model()), settled=len(old))[group]

    touched = np.flatnonzero((np.bincount(label)[label] > 1) | (np.arange(len(label)) >= len(old)))
    clusters = np.unique(label[touched], return_inverse=True)[1]
    written = [*(stored.description.name for stored in old), *(author.written for author in authors.pending)]
    names += (author.name for author in authors.pending)
    descriptions = describe_people(
        profiles.chosen_of(everyone, touched), clusters, [(written[i], names[i]) for i in touched]
    )
    cluster_of = dict(zip(touched.tolist(), clusters.tolist(), strict=True))
    held = [(stored, cluster_of[place]) for place, stored in enumerate(old) if place in cluster_of]
    totals = _totals(connection, authors.pending, clusters[len(clusters) - len(authors.pending) :], len(descriptions))
    id_of = save_entities(connection, "person", descriptions, held, totals)
    rows = ((a.paper_id, a.position, id_of[cluster_of[i]], a.written) for i, a in enumerate(authors.pending, len(old)))
    links.add_authorships(connection, rows)
    extended = {id_of[cluster] for _, cluster in held}
    grown = {id_of[cluster] for stored, cluster in held if id_of[cluster] != stored.id}
    return Linked(set(id_of.values()) - extended, extended, grown)


def _totals(connection: Connection, pending: Sequence[_Author], clusters: Indexes, count: int) -> list[Sequence[float]]:
    """Known at once for a new person, which spares writing each a second time."""
    of_paper = links.paper_totals(connection, {author.paper_id for author in pending})
    each = np.array([of_paper.get(author.paper_id, (-1, 0)) for author in pending]).reshape(-1, 2)
    counted = each[:, 0] >= 0
    papers, cited, expected = (np.bincount(clusters[counted], values, count) for values in (None, *each[counted].T))
    return list(zip(papers.tolist(), cited.astype(int).tolist(), expected.round(4).tolist(), strict=True))


def describe_people(
    parts: profiles.Profiles, clusters: Indexes, names: Sequence[tuple[str, PersonName]]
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


def _in_title_case(written: str) -> str:
    """Web of Science has "PT HARKER". A name of one word may be a body's acronym."""
    if not written.isupper() or " " not in written:
        return written
    first, _, rest = written.partition(" ")
    return f"{first if len(first) <= 3 else first.title()} {rest.title()}"


def _merit(written: str, name: PersonName) -> tuple[object, ...]:
    return fullness(name.given), not written.isupper(), not written.isascii(), len(written)


def _stored_name(stored: Stored) -> PersonName:
    return PersonName(stored.description.compared_name, tuple(stored.description.qualifier.split()))


def _namesakes_cited(
    connection: Connection, pending: Sequence[_Author], blocks: Sequence[int], citing: set[int]
) -> Iterator[tuple[int, int, int]]:
    """A block and two of its authors, of whom one cites the other: a person's id, or minus a pending author's place."""
    edges = links.citations_by(connection, citing)
    concerned = {paper for edge in edges for paper in edge}
    by_paper: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for paper, block, person in sorted(links.author_blocks(connection, concerned)):
        by_paper[paper][block] = person
    for place, author in enumerate(pending if edges else ()):
        if author.paper_id in concerned:
            by_paper[author.paper_id][blocks[place]] = -place
    for source, target in edges:
        for block in by_paper[source].keys() & by_paper[target].keys():
            if by_paper[source][block] != by_paper[target][block]:
                yield block, by_paper[source][block], by_paper[target][block]
