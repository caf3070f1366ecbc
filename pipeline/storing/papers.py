"""From clusters to the public papers, citations and ids: a function of the clusters and the decisions in force."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import orjson
from sqlalchemy import Connection

from citedb.records import State
from citedb.records.descriptors import KEYWORD_FIELDS, without
from citedb.records.mentions import Ids, MentionTable, compact_json
from citedb.refine.resolve import canonical_records
from citedb.store.bulk import refresh_statistics
from citedb.store.read import mentions as stored
from citedb.store.schema.core import DECIDED_IDS
from citedb.store.write import edges
from citedb.store.write.changes import Changes
from citedb.store.write.descriptors import describe_papers
from citedb.store.write.mentions import move_mentions, save_overruled
from citedb.store.write.papers import PaperRow, former_splits, save_papers, save_redirects, stored_papers
from citedb.store.write.works import number_works

from ..batch import Batch
from .clusters import Saved
from .removals import apply_removals
from .replay import PaperReplay

_FEW = 1000


def publish(batch: Batch, saved: Saved) -> Changes:
    connection, arrivals = batch.connection, saved.arrivals
    rehidden, with_removed = apply_removals(connection)
    touched = saved.papers.keys() | rehidden | (batch.decided or set())
    replay = PaperReplay(connection, batch.settings, touched, with_removed & touched)
    ruled, mentions, before = replay.clusters, replay.mentions, replay.mentions.paper_id
    mentions.paper_id = replay.paper_of
    is_moved = mentions.paper_id != before
    move_mentions(connection, mentions[is_moved])

    papers = {i: paper for i, paper in saved.papers.items() if i not in ruled} if ruled else saved.papers
    overlaid = _overlaid(batch, saved, replay)
    papers |= overlaid
    ended = stored_papers(connection, {*saved.broken_up, *before.tolist()} - papers.keys())
    regrouped = saved.regrouped | rehidden
    changed = is_moved | np.isin(mentions.cluster_id, list(regrouped))
    changes = Changes(by_decision=batch.decided is not None, new_mentions=len(arrivals))
    changes.regrouped = {*regrouped, *saved.broken_up, *mentions.paper_id[changed].tolist(), *before[is_moved].tolist()}
    changes.regrouped &= papers.keys()
    leads = _leads(connection, saved, replay, changes.regrouped, ended)
    changes.merged = {paper: leads[paper] for paper in ended}
    changes.moved_mentions = _count_moves(saved, mentions, before)
    save_papers(connection, papers, changes)
    save_redirects(connection, leads)
    number_works(connection, saved.in_works | overlaid.keys() | set(changes.merged.values()))

    citing, cited = describe_papers(connection, papers.keys() | ended)
    changes.citing, changes.reached = citing - ended, cited - ended

    changes.is_large = len(arrivals) > _FEW and 10 * len(arrivals) > arrivals.id[0]
    if changes.is_large:
        refresh_statistics(connection, "all_mentions", "all_papers", "identifiers", "cited_ids")
    citers, lists = (set(ids[ids > 0].tolist()) for ids in (arrivals.citing_mention_id, arrivals.list_id))
    edges.rewrite_edges(connection, changes, citers, lists, saved.reweighed)
    changes.recounted |= papers.keys()
    edges.recount(connection, changes.recounted)
    edges.link_documents(connection, set(arrivals.document_id.tolist()), changes.regrouped)
    return changes


def _overlaid(batch: Batch, saved: Saved, replay: PaperReplay) -> dict[int, PaperRow]:
    """The papers that decisions bear on. What the models made of their clusters is put by, for an undo to find."""
    mentions = replay.mentions
    sizes = Counter(mentions.cluster_id.tolist())
    own = {i: PaperRow(False, *found[1:]) for i, found in stored.stored_clusters(batch.connection, sizes).items()}
    own |= {i: saved.papers[i]._replace(removed=False) for i in sizes.keys() & saved.papers.keys()}
    shares: dict[int, Counter[int]] = {}
    for paper, cluster, is_removed in mentions.rows("paper_id", "cluster_id", "removed"):
        shares.setdefault(paper, Counter())[cluster] += not is_removed
    whole = {paper: i for paper, share in shares.items() for i in share if share == {i: sizes[i]}}
    is_current = mentions.state == State.CURRENT
    has_say = is_current & ~mentions.removed & ~np.isin(mentions.paper_id, list(whole))
    records = canonical_records(mentions[has_say], mentions.paper_id[has_say], batch.settings, batch.map)
    shown = set(mentions.paper_id[(mentions.state != State.REPLACED) & ~mentions.removed].tolist()) - replay.removed()

    papers, corrections = {}, replay.corrections()
    for paper, share in shares.items():
        record = records.get(paper, own[min(share)].record)
        if paper in corrections:
            outdated = KEYWORD_FIELDS if "keyword" in corrections[paper] else ()
            fields = without(orjson.loads(record), outdated) | corrections[paper]
            record = compact_json({name: value for name, value in fields.items() if value is not None})
        papers[paper] = PaperRow(paper not in shown, min(own[i].confidence for i in share), record)
    counts = Counter(mentions.cluster_id[is_current].tolist())
    overruled = (i for i in sizes if whole.get(i) != i or papers[i] != own[i])
    save_overruled(batch.connection, sizes, {i: stored.Cluster(counts[i], *own[i][1:]) for i in overruled})
    return papers


def _leads(
    connection: Connection, saved: Saved, replay: PaperReplay, regrouped: set[int], ended: set[int]
) -> Mapping[int, int]:
    """Where each id leads that may lead elsewhere than before."""
    leads = {i: i for i in saved.ids.revived}
    leads |= {old: new for old, new, _ in stored.merged_into(connection, saved.regrouped)}
    # The id that a split gave is made from one of its mentions, and leads to that once the split is undone.
    splits = [i for i in (*ended, *former_splits(connection, regrouped | ended)) if i >= DECIDED_IDS]
    paper_of = dict(stored.mentions_with(connection, "id", [i % DECIDED_IDS for i in splits]).rows("id", "paper_id"))
    return leads | {i: paper_of[i % DECIDED_IDS] for i in splits} | replay.leads()


def _count_moves(saved: Saved, ruled: MentionTable, before: Ids) -> int:
    is_old = ~np.isin(ruled.id, saved.arrivals.id)
    was = dict(zip(ruled.id[is_old].tolist(), before[is_old].tolist(), strict=True)) | saved.left
    now = dict(ruled.rows("id", "paper_id"))
    return sum(now.get(mention) != paper for mention, paper in was.items())
