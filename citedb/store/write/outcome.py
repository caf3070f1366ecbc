"""Writing what a pass of resolution concluded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select, update

from citedb.refine.resolution import Resolution
from citedb.store.bulk import among, insert_rows, refresh_statistics, storable, update_rows
from citedb.store.canopy_index import add_keys
from citedb.store.read.members import Member
from citedb.store.schema.core import State, all_mentions, all_papers, canopy_keys, doubts, paper_redirects
from citedb.store.write import edges
from citedb.store.write.changes import Changes
from citedb.store.write.identity import Identities, assign_ids
from citedb.store.write.incoming import NewMention
from citedb.store.write.papers import save_papers
from citedb.store.write.works import link_versions

_RESOLVED = ("paper_id", "exemplar", "confidence", "parse_confidence", "spans", "record")
_READ = (
    "id",
    "document_id",
    "citing_mention_id",
    "list_id",
    "state",
    "removed",
    "kind",
    "external_id",
    "text",
    "inherited",
)
_FEW = 1000
_m = all_mentions.c


class Outcome(NamedTuple):
    """The resolution numbers the new mentions first and the stored ones after them."""

    new: Sequence[NewMention]
    old: Sequence[Member]
    reopened: set[int]
    resolution: Resolution
    parse_confidence: NDArray[np.float64]
    affected: NDArray[np.bool_]
    """The mentions whose clusters are to be written. The others were loaded only for comparison."""
    exemplar: NDArray[np.bool_]
    keys: tuple[NDArray[np.int64], NDArray[np.int64]]
    """The numbers of the affected exemplars, and their canopy keys."""
    compared: bool
    """False if the clusters were given, so that nothing was learned about versions and doubtful pairs."""


def save_outcome(connection: Connection, outcome: Outcome) -> Changes:
    resolution, first_old = outcome.resolution, len(outcome.new)
    clusters = resolution.paper_of.tolist()
    old = {i: member for i, member in enumerate(outcome.old, first_old) if outcome.affected[i]}
    written = dict.fromkeys(resolution.paper_of[outcome.affected].tolist())
    identities = assign_ids(connection, written, [(member, clusters[i]) for i, member in old.items()])
    paper_of_cluster = {clusters[i]: member.paper_id for i, member in enumerate(outcome.old, first_old)}
    paper_of_cluster |= identities.paper_of_cluster
    paper_of = [paper_of_cluster[cluster] for cluster in clusters]

    changes = Changes(merged={gone: heir for gone, (heir, _) in identities.merged.items()})
    moves = [(member.paper_id, paper_of[i]) for i, member in old.items() if member.paper_id != paper_of[i]]
    changes.moved_mentions = len(moves)
    changes.regrouped = (outcome.reopened | {paper for move in moves for paper in move}) - changes.merged.keys()
    _save_mentions(connection, outcome, old, paper_of, changes.merged)
    _save_redirects(connection, identities, changes.regrouped)

    confidences = resolution.paper_confidence.round(4).tolist()
    papers = {paper_of_cluster[c]: (resolution.paper_records[c], confidences[c]) for c in written}
    _keep_records_of_large_papers(connection, outcome, old.values(), paper_of, papers, changes)
    shown = {
        *paper_of[:first_old],
        *(paper_of[i] for i, m in old.items() if m.state != State.REPLACED and not m.removed),
    }
    save_papers(connection, papers, papers.keys() - shown, changes)

    mention_numbers, keys = outcome.keys
    add_keys(connection, canopy_keys, keys, np.array(paper_of)[mention_numbers])
    changes.is_large = first_old > _FEW and 10 * first_old > outcome.new[0].id
    if changes.is_large:
        refresh_statistics(connection, all_mentions, all_papers)

    citers = {new.citing_mention_id for new in outcome.new if new.citing_mention_id is not None}
    edges.rewrite_edges(connection, changes, citers, {new.list_id for new in outcome.new if new.list_id is not None})
    changes.recounted |= papers.keys()
    edges.recount(connection, changes.recounted)
    edges.link_documents(connection, {new.document_id for new in outcome.new}, changes.regrouped)
    if outcome.compared:
        versions = [
            (paper_of_cluster[a], paper_of_cluster[b]) for a, b in resolution.versions if a in written or b in written
        ]
        gone = changes.merged.keys()
        link_versions(connection, versions, papers.keys() | gone, {*paper_of, *gone}, changes.merged)
        _save_doubts(connection, outcome)
    return changes


def _keep_records_of_large_papers(
    connection: Connection,
    outcome: Outcome,
    loaded: Iterable[Member],
    paper_of: list[int],
    papers: dict[int, tuple[bytes, float]],
    changes: Changes,
) -> None:
    """A few exemplars must not outvote the mentions that were not loaded. Such a paper's record is made again from
    all of them when their number doubles, which costs a constant for each, or when something weightier happens."""
    seen, p = Counter(member.paper_id for member in loaded if member.counts), all_papers.c
    added = Counter(paper_of[: len(outcome.new)]) if seen else Counter()
    trusted = {paper for paper, new in zip(paper_of, outcome.new, strict=False) if new.sighting.kind != "reference"}
    stored = select(p.id, p.n_mentions, p.record).where(among(p.id, seen.keys() - outcome.reopened))
    for paper, size, record in connection.execute(stored):
        if size > seen[paper]:
            if paper in papers:
                papers[paper] = record.encode(), papers[paper][1]
            has_doubled = (size + added[paper]).bit_length() > size.bit_length()
            if has_doubled or paper in trusted or paper in changes.regrouped or paper in changes.merged:
                changes.outgrown.add(changes.merged.get(paper, paper))


def _decoded(data: bytes | str | None) -> str | None:
    return data.decode() if isinstance(data, bytes) else data


def _save_mentions(
    connection: Connection, outcome: Outcome, old: dict[int, Member], paper_of: list[int], merged: dict[int, int]
) -> None:
    resolution = outcome.resolution
    exemplar, confidence = outcome.exemplar.tolist(), resolution.mention_confidence.round(4).tolist()
    parse_confidence = outcome.parse_confidence.round(4).tolist()

    def resolved(i: int, as_read: bytes | str | None) -> tuple[Any, ...]:
        spans = None if as_read else _decoded(resolution.spans[i]) or "[]"
        record = _decoded(as_read or resolution.mention_records[i])
        return paper_of[i], exemplar[i], confidence[i], parse_confidence[i], spans, record

    def additions() -> Iterator[tuple[Any, ...]]:
        for i, (*ids, sighting) in enumerate(outcome.new):
            read = sighting.kind, storable(sighting.external_id), storable(sighting.text), _decoded(sighting.inherited)
            yield *ids, 0, False, *read, *resolved(i, sighting.record)

    def edits() -> Iterator[tuple[Any, ...]]:
        for i, member in old.items():
            values = resolved(i, member.sighting.record)
            if member.paper_id in merged or values != tuple(getattr(member, name) for name in _RESOLVED):
                yield *values, member.id

    # The mentions that were not loaded go where their paper's id went.
    for gone, heir in merged.items():
        connection.execute(update(all_mentions).where(_m.paper_id == gone).values(paper_id=heir))
    update_rows(connection, all_mentions, _RESOLVED, edits())
    insert_rows(connection, all_mentions, (*_READ, *_RESOLVED), additions())


def _save_redirects(connection: Connection, identities: Identities, regrouped: set[int]) -> None:
    r = paper_redirects.c
    connection.execute(delete(paper_redirects).where(among(r.old_id, identities.revived)))
    current = select(_m.paper_id).where(_m.id == r.mention_id).scalar_subquery()
    stale = among(r.new_id, regrouped | identities.merged.keys())
    connection.execute(update(paper_redirects).where(stale).values(new_id=current))
    rows = ((gone, heir, mention) for gone, (heir, mention) in identities.merged.items())
    insert_rows(connection, paper_redirects, ("old_id", "new_id", "mention_id"), rows)


def _save_doubts(connection: Connection, outcome: Outcome) -> None:
    ids = [*(new.id for new in outcome.new), *(member.id for member in outcome.old)]
    loaded = {member.id: bool(outcome.affected[i]) for i, member in enumerate(outcome.old, len(outcome.new))}
    stored = connection.execute(select(doubts.c.first_id, doubts.c.second_id).where(among(doubts.c.first_id, loaded)))
    for first, second in stored.all():
        if second in loaded and (loaded[first] or loaded[second]):
            connection.execute(delete(doubts).where(doubts.c.first_id == first, doubts.c.second_id == second))
    pairs = {
        (min(ids[a], ids[b]), max(ids[a], ids[b])): round(float(probability), 4)
        for a, b, probability in outcome.resolution.doubtful
        if outcome.affected[a] or outcome.affected[b]
    }
    insert_rows(connection, doubts, ("first_id", "second_id", "probability"), ((*pair, p) for pair, p in pairs.items()))
