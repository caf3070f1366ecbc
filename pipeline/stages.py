"""The whole pipeline, in order.

Ingest runs all of it, and reprocessing starts where it is told to. A curator's decision runs `store` and `link`.
Matching a reference runs from `segment` to `refine`, and so writes nothing.
"""

from citedb.coref import blocking, partition
from citedb.refine import resolve
from citedb.segment import mentions
from citedb.store.write.search import update_index

from .batch import Batch, Stage
from .link.stage import link_entities
from .storing.clusters import save_clusters
from .storing.papers import publish


def read(batch: Batch) -> None:
    """Documents give new mentions, and update or drop stored ones, whose clusters are opened again."""
    batch.take(*batch.intake.next_part())


def segment(batch: Batch) -> None:
    """Each reference string gets its spans and its record."""
    mentions.segment(batch.mentions, batch.settings.segment.model, batch.map, batch.settled_names)


def block(batch: Batch) -> None:
    """Canopy keys say which mentions are worth comparing, and bring in the stored clusters that are near."""
    batch.blocked = blocking.block(batch.mentions, batch.map)
    batch.take_neighbours()


def cluster(batch: Batch) -> None:
    """Pairs are weighed, and correlation clustering parts the mentions. It may show that more stored ones matter."""
    batch.partition = partition.cluster(batch.blocked, batch.settings, batch.map, batch.past())
    if batch.take_related(batch.partition):
        batch.partition = partition.cluster(batch.blocked, batch.settings, batch.map, batch.past())


def refine(batch: Batch) -> None:
    """Each cluster gets a canonical record, by which its doubtful references are decoded again."""
    batch.resolution = resolve.refine(batch.partition or batch.stored_partition(), batch.settings, batch.map)


def store(batch: Batch) -> None:
    """The clusters are written under lasting ids. The decisions in force make papers and citations of them."""
    batch.changes = publish(batch, save_clusters(batch))
    update_index(batch.connection, batch.changes)


def link(batch: Batch) -> None:
    """The papers get their people, venues, institutions and grants."""
    if not batch.session.will_rebuild:
        link_entities(batch.session, batch.connection, batch.changes)


STAGES: list[Stage] = [read, segment, block, cluster, refine, store, link]


def run(batch: Batch, first: Stage = read, last: Stage = link) -> None:
    for stage in STAGES[STAGES.index(first) : STAGES.index(last) + 1]:
        batch.run(stage)
    batch.session.report.count(batch.changes)
    if batch.stale_records:
        run(Batch(batch.session, batch.connection).reopen(batch.stale_records), first=refine)
