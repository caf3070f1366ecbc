"""Which id each cluster gets, so that ids last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from citedb.store.bulk import among, next_id
from citedb.store.read.members import Member
from citedb.store.schema.core import all_papers, paper_redirects


class Identities(NamedTuple):
    paper_of_cluster: dict[int, int]
    merged: dict[int, tuple[int, int]]
    """Each id that ends, with the paper that takes it over and a mention that went there."""
    revived: set[int]


def assign_ids(connection: Connection, clusters: Iterable[int], members: Sequence[tuple[Member, int]]) -> Identities:
    """`members` are stored mentions, oldest first, each with its new cluster.

    A paper's id goes where most of its mentions go, and where several ids meet, that of the largest paper stays.
    A cluster that inherits none takes back an id that it had before a merge, or else gets one that was never used.
    """
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    first_member: dict[tuple[int, int], int] = {}
    for member, cluster in members:
        votes[member.paper_id][cluster] += 1
        first_member.setdefault((member.paper_id, cluster), member.id)

    p, r = all_papers.c, paper_redirects.c
    paper_of: dict[int, int] = {}
    merged = {}
    for paper in connection.scalars(select(p.id).where(among(p.id, votes)).order_by(p.n_mentions.desc(), p.id)):
        heir = votes[paper].most_common(1)[0][0]
        if paper_of.setdefault(heir, paper) != paper:
            merged[paper] = paper_of[heir], first_member[paper, heir]

    cluster_of = {member.id: cluster for member, cluster in members if cluster not in paper_of}
    revived = set()
    for old_id, mention in connection.execute(
        select(r.old_id, r.mention_id).where(among(r.new_id, votes)).order_by(r.old_id)
    ):
        if mention in cluster_of and paper_of.setdefault(cluster_of[mention], old_id) == old_id:
            revived.add(old_id)

    nameless = [cluster for cluster in clusters if cluster not in paper_of]
    paper_of.update((cluster, paper) for paper, cluster in enumerate(nameless, next_id(connection, p.id, r.old_id)))
    return Identities(paper_of, merged, revived)
