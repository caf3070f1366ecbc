"""The stored mentions that turn out to matter once a batch is clustered, as entries of lists of references."""

import numpy as np
from sqlalchemy import Connection

from citedb.coref.relations import Past
from citedb.records.mentions import Ids, MentionTable
from citedb.store.read.mentions import cited_by, exemplars, mentions_with, with_several_records


def related_mentions(connection: Connection, mentions: MentionTable, label: Ids, past: Past) -> MentionTable:
    """Of those that are not in the batch yet. `label` has each mention's place in the partition."""
    stored, is_old = mentions.cluster_id, mentions.cluster_id > 0
    if not is_old.any():
        return MentionTable.of([])
    present = set(stored[is_old].tolist())
    has_new_list = np.isin(mentions.id, mentions.citing_mention_id[~is_old])
    rivals = cited_by(connection, set(stored[is_old & np.isin(label, label[has_new_list])].tolist()))
    unseen = exemplars(connection, {cited for _, _, cited in rivals} - present)

    # An entry whose partner in the other list is out of sight would look unmatched.
    lists = set(mentions.citing_mention_id[is_old & ~np.isin(stored, list(past.settled))].tolist())
    citing = {past.citers.get(i, 0) for i in lists} | set(stored[np.isin(mentions.id, list(lists))].tolist())
    partners = cited_by(connection, with_several_records(connection, citing))

    entries = {i for i, _, _ in rivals} | {i for i, _, cited in partners if cited in present}
    entries |= _between_merging(connection, label[is_old], stored[is_old])
    entries -= {*mentions.id.tolist(), *unseen.id.tolist()}
    return MentionTable.joined([unseen, mentions_with(connection, "id", entries)])


def _between_merging(connection: Connection, label: Ids, stored: Ids) -> set[int]:
    """The entries by which a stored cluster cites another with the same label."""
    labels, clusters = np.unique(np.stack([label, stored]), axis=1)
    is_merging = np.bincount(labels)[labels] > 1
    label_of = dict(zip(clusters[is_merging].tolist(), labels[is_merging].tolist(), strict=True))
    return {i for i, citing, cited in cited_by(connection, label_of) if label_of[citing] == label_of.get(cited)}
