"""Which id each cluster gets, so that ids last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from citedb.store.read.mentions import Cluster, merged_into, next_cluster_id


class ClusterIds(NamedTuple):
    of_label: dict[int, int]
    merged: dict[int, tuple[int, int]]
    """Each id that ends, with the cluster that takes it over and a mention that went there."""
    revived: set[int]


def assign_ids(
    connection: Connection, labels: Iterable[int], members: Sequence[tuple[int, int, int]], known: Mapping[int, Cluster]
) -> ClusterIds:
    """`members` are stored mentions: the id, the cluster so far, and the new label of each.

    A cluster's id goes where most of its mentions go, and where several ids meet, that of the largest stays.
    A label that inherits none takes back an id that it had before a merge, or else gets one that was never used.
    """
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    first_member: dict[tuple[int, int], int] = {}
    for mention, cluster, label in members:
        votes[cluster][label] += 1
        first_member.setdefault((cluster, label), mention)

    id_of: dict[int, int] = {}
    merged = {}
    for cluster in sorted(votes, key=lambda cluster: (-known[cluster].size, cluster)):
        heir = votes[cluster].most_common(1)[0][0]
        if id_of.setdefault(heir, cluster) != cluster:
            merged[cluster] = id_of[heir], first_member[cluster, heir]

    label_of = {mention: label for mention, _, label in members if label not in id_of}
    revived = set()
    for old_id, _, mention in merged_into(connection, votes):
        if mention in label_of and id_of.setdefault(label_of[mention], old_id) == old_id:
            revived.add(old_id)

    nameless = [label for label in labels if label not in id_of]
    id_of.update((label, cluster) for cluster, label in enumerate(nameless, next_cluster_id(connection)))
    return ClusterIds(id_of, merged, revived)
