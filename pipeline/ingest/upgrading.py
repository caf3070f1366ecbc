"""The part of an upgrade from format 0004 that needs the models. The first run that writes does it.

In that format decisions shaped the clusters themselves. Here the models get those back, and the decisions are restated
so that, laid on top, they give the same papers under the same ids.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

import numpy as np
import orjson
from sqlalchemy import Connection

from citedb.coref.blocking import block
from citedb.coref.clustering import connected
from citedb.records import State
from citedb.records.mentions import Ids, MentionTable
from citedb.refine.resolve import resolve
from citedb.store.facts import set_fact
from citedb.store.read import documents as stored
from citedb.store.read.decisions import Decision, ids_named, in_force
from citedb.store.read.ids import current_id
from citedb.store.read.mentions import (
    members,
    mentions_with,
    merged_into,
    present_clusters,
    stored_clusters,
)
from citedb.store.schema.entities import KINDS
from citedb.store.write.decisions import restate
from citedb.store.write.documents import replace_holdings
from citedb.store.write.entities import recount_entities
from citedb.store.write.mentions import follow_mentions, merge_clusters, move_mentions, save_overruled

from ..batch import Batch
from ..link.standings import apply_decisions
from ..reading.identity import identify
from ..reading.pairing import Candidate, Pairing
from ..reading.sources import Sources
from ..session import Session
from ..storing.bearing import bearing_on, clusters_named
from ..storing.replay import PaperReplay
from .reprocessing import refine_in_place


def finish_upgrade(session: Session, connection: Connection) -> None:
    session.progress.show("Upgrading the database")
    sources = Sources(connection, [], session.files)
    for source_id in sorted(stored.source_homes(connection)):
        _identify_entries(connection, source_id)
        if present := sources.present_version(source_id):
            sources.mark(source_id, sources.marks_of(present))

    tangled: set[int] = set()
    while True:
        with connection.begin_nested() as attempt:
            clusters = _restate_all(session, connection, tangled)
            if not (more := _with_other_outcome(session, connection, clusters) - tangled):
                break
            attempt.rollback()
        tangled |= more
    if decided := {*clusters, *stored.removed_mentions(connection).values()}:
        refine_in_place(Batch(session, connection).reopen(decided))
    recount_entities(connection, apply_decisions(connection, ids_named(connection, *KINDS)))
    set_fact(connection, "upgrade", None)


def _identify_entries(connection: Connection, source_id: int) -> None:
    """An edit used to give an entry a new mention. The source holds only the latest, so no earlier one comes back."""
    document_of = {holding.mention_id: holding.document_id for holding in stored.holdings_of(connection, source_id)}
    formats = {version.id: version.format or "" for version in stored.versions(connection, source_id)}
    names = {row.id: row.name for row in stored.lists_of(connection, source_id)}
    mentions = mentions_with(connection, "id", document_of).unparsed()
    entries = {}
    for i, key, text, record, list_id in mentions.rows("id", "external_id", "text", "record", "list_id"):
        identity = identify(formats[document_of[i]], key, text, record and orjson.loads(record), names.get(list_id))
        entries[i] = Candidate(i, source_id, key, text, record, identity)
    hidden = sorted(mentions.id[mentions.state == State.SUPERSEDED].tolist(), key=document_of.__getitem__, reverse=True)
    held = [entries[i] for i in mentions.id[mentions.state == State.CURRENT].tolist()]
    for _, of_one_version in groupby(hidden, document_of.get):
        held += Pairing(held, map(entries.__getitem__, of_one_version)).new.values()
    rows = ((source_id, entry.row, document_of[entry.row], *(entry.identity or ())) for entry in held)
    replace_holdings(connection, source_id, list(document_of), rows)


def _restate_all(session: Session, connection: Connection, tangled: set[int]) -> set[int]:
    """Gives the clusters concerned. The `tangled` decisions only hold their papers as they are, so undoing one of
    those shows when its papers are next clustered."""
    old = in_force(connection, "paper")
    merges = [decision for decision in old if decision.action == "merge" and decision.id not in tangled]
    for decision in old:
        is_flat = decision.id in tangled and decision.action in ("merge", "split")
        restate(connection, _as_it_stands(connection, decision) if is_flat else _restated(connection, decision, merges))
    made = in_force(connection, "paper")
    mentions = members(connection, set().union(*clusters_named(connection, made)))
    if len(mentions):
        made = [decision for decision in made if decision.id not in tangled]
        label = resolve(block(mentions), session.settings).paper_of
        _part_merged(connection, mentions, label, merges)
        _join_split(connection, mentions, label, [decision for decision in made if decision.action == "split"])
        _narrow_merges(connection, made)
    return set(mentions.cluster_id.tolist())


def _with_other_outcome(session: Session, connection: Connection, clusters: set[int]) -> set[int]:
    """The decisions that would now move a mention or an id. That takes several which overrule each other."""
    replay = PaperReplay(connection, session.settings, clusters)
    wrong = {i for i, paper in replay.leads().items() if current_id(connection, i) != paper}
    moved = replay.mentions.cluster_id[replay.paper_of != replay.mentions.paper_id].tolist()
    wrong = {*moved, *present_clusters(connection, wrong).values()}
    return {decision.id for decision in bearing_on(connection, wrong, in_force(connection, "paper"))[0]}


def _as_it_stands(connection: Connection, decision: Decision) -> Decision:
    counts = (Counter(mentions_with(connection, "id", side).paper_id.tolist()) for side in decision.sides if side)
    papers = [count.most_common(1)[0][0] for count in counts]
    first, last = (members(connection, [paper]).id.tolist() for paper in (papers[0], papers[-1]))
    if decision.action == "merge":
        return decision._replace(sides=(first, []), detail=decision.detail | {"keeps": papers[0]})
    return decision._replace(
        sides=(first, last) if first != last else ([], []), detail=decision.detail | {"ids": papers}
    )


def _restated(connection: Connection, decision: Decision, merges: Sequence[Decision]) -> Decision:
    """Each side was a few mentions, and meant the paper that has most of them."""
    counts = [Counter(mentions_with(connection, "id", side).paper_id.tolist()) for side in decision.sides]
    papers = [count.most_common(1)[0][0] for count in counts if count]
    named, later = _papers_named([decision]), [merge for merge in merges if merge.id > decision.id]
    sides = decision.sides
    detail: dict[str, object] = {"ids": papers}
    if decision.action == "merge":
        detail = {"keeps": papers[0] if papers[0] in named else min(named & _papers_named(later), default=papers[0])}
    elif decision.action == "correct":
        written = [old for old, now in present_clusters(connection, named).items() if now == papers[0]]
        sides, detail = ([], []), {"ids": written or papers}
    elif decision.action == "remove":
        sides = members(connection, papers).id.tolist(), []
    else:
        own = [members(connection, counts[i].keys() - counts[1 - i].keys(), sides[i]).id.tolist() for i in (0, 1)]
        ids = [_id_before(connection, later, merges, *each) for each in zip(papers, sides, strict=True)]
        sides, detail = (own[0], own[1]), {"ids": ids}
    return decision._replace(sides=sides, detail=decision.detail | detail)


def _id_before(
    connection: Connection, later: Sequence[Decision], merges: Sequence[Decision], paper: int, side: list[int]
) -> int:
    """The id that a side of a split had until one of the `later` merges took it into this paper."""
    ended = [(old, mention) for old, _, mention in merged_into(connection, [paper]) if mention in side]
    named = _papers_named(later)

    def may_have_ended(merge: Decision, old: int, mention: int) -> bool:
        """A merge of papers has their ids in its description, and one of mentions does not."""
        return mention in merge.sides[0] and old in (_papers_named([merge]) or [old])

    first_merges = {old: next((m for m in merges if may_have_ended(m, old, mention)), None) for old, mention in ended}
    unnamed = (old for old, merge in first_merges.items() if merge in later and paper not in named)
    return max([old for old, _ in ended if old in named] or unnamed, default=paper)


def _part_merged(connection: Connection, mentions: MentionTable, label: Ids, merges: Sequence[Decision]) -> None:
    """Each part of a merged paper, as the models' `label` has it, is a cluster again under the id that it had."""
    is_held, named = np.isin(mentions.id, [i for merge in merges for i in merge.sides[0]]), _papers_named(merges)
    for paper, as_stored in stored_clusters(connection, set(mentions.paper_id[is_held].tolist())).items():
        is_own = mentions.paper_id == paper
        is_parting = is_own & np.isin(label, label[is_own & is_held])
        part_of = dict(zip(mentions.id[is_parting].tolist(), label[is_parting].tolist(), strict=True))
        ended = [redirect for redirect in merged_into(connection, [paper]) if redirect[2] in part_of]
        id_of = _ids_of_parts(paper, part_of, ended, named)
        mentions.cluster_id[is_own] = [id_of.get(part, paper) for part in label[is_own]]
        move_mentions(connection, mentions[is_own])
        follow_mentions(connection, [paper], id_of.values())
        sizes = Counter(mentions.cluster_id[is_own].tolist())
        save_overruled(connection, (), {i: as_stored._replace(size=size) for i, size in sizes.items()})


def _join_split(connection: Connection, mentions: MentionTable, label: Ids, splits: Sequence[Decision]) -> None:
    """The sides that only a split keeps apart are one cluster again, under the older id. Their papers stay."""
    for split in splits:
        heir, gone = sorted(map(present_clusters(connection, ids := split.detail["ids"]).__getitem__, ids))
        stays, goes = mentions.cluster_id == heir, mentions.cluster_id == gone
        if heir != gone and np.isin(label[stays], label[goes]).any():
            merge_clusters(connection, {gone: (heir, int(mentions.id[goes][0]))})
            mentions.cluster_id[goes] = heir
            move_mentions(connection, mentions[goes])
            follow_mentions(connection, [gone], ())


def _ids_of_parts(
    paper: int, part_of: dict[int, int], ended: Sequence[tuple[int, int, int]], named: set[int]
) -> dict[int, int]:
    """An id that has ended knows one of its mentions. Failing that, ids are in the order of the mentions."""
    parts = list(dict.fromkeys(part_of.values()))
    id_of: dict[int, int] = {}
    for old, _, mention in sorted(ended, key=lambda redirect: redirect[0] not in named):
        if len(id_of) < len(parts) - 1:
            id_of.setdefault(part_of[mention], old)
    spare = [old for old, _, _ in ended if old in named and old not in id_of.values()]
    left = [part for part in parts if part not in id_of]
    return id_of | dict(zip(left, sorted([paper, *spare[: len(left) - 1]]), strict=False))


def _narrow_merges(connection: Connection, made: Sequence[Decision]) -> None:
    """A merge held on to mentions of all that earlier merges had joined. One of each is enough, and lets those go.
    That one should not be a mention which a later split takes away."""
    node_of: dict[Hashable, int] = {}
    group = np.empty(0, np.int64)

    def join(pairs: Iterable[tuple[Hashable, Hashable]]) -> Ids:
        ends = [[node_of.setdefault(end, len(node_of)) for end in pair] for pair in pairs]
        first, second = np.array(ends, np.int64).reshape(-1, 2).T
        return connected(len(node_of), np.append(np.arange(len(group)), first), np.append(group, second))

    sides_of: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for decision in made:
        for number, side in enumerate(decision.sides if decision.action == "split" else ()):
            for mention in side:
                sides_of[mention].append((decision.id, number))
        if decision.action != "merge":
            continue
        held = list(mentions_with(connection, "id", decision.sides[0]).rows("id", "cluster_id", "paper_id"))
        named = _papers_named([decision])
        ranks = {i: (cluster in named, current_id(connection, cluster) == paper) for i, cluster, paper in held}
        group = join((mention, (cluster, *sides_of[mention])) for mention, cluster, _ in held)
        chosen = sorted({group[node_of[i]]: i for i in sorted(ranks, key=ranks.__getitem__)}.values())
        group = join((chosen[0], mention) for mention in chosen)
        if len(chosen) > 1:
            restate(connection, decision._replace(sides=(chosen, [])))


def _papers_named(decisions: Iterable[Decision]) -> set[int]:
    return {int(name) for decision in decisions for name in decision.detail["named"] if name.isdecimal()}
