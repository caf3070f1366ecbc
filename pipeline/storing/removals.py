"""What the decisions in force leave out: documents, mentions, and what was pruned from its source."""

from sqlalchemy import Connection

from citedb.store.read import documents
from citedb.store.read.decisions import in_force
from citedb.store.write.documents import mark_removed
from citedb.store.write.mentions import set_mentions


def apply_removals(connection: Connection) -> tuple[set[int], set[int]]:
    """Brings the `removed` flags in line. Gives the clusters in which one changed, and those that have one set."""
    removed, hidden = due_removals(connection)
    mark_removed(connection, removed)
    before = documents.removed_mentions(connection)
    newly = set_mentions(connection, hidden - before.keys(), removed=True)
    back = set_mentions(connection, before.keys() - hidden, removed=False)
    return newly | back, newly | {before[mention] for mention in hidden & before.keys()}


def due_removals(connection: Connection) -> tuple[set[int], set[int]]:
    """The documents, and the mentions."""
    named: dict[str, set[int]] = {"remove": set(), "prune": set()}
    hidden: set[int] = set()
    for decision in in_force(connection, "document", "mention"):
        named[decision.action].update(decision.detail.get("documents", ()))
        hidden.update(decision.sides[0])
    removed = _with_later_versions(connection, named["remove"])
    if left_out := removed | named["prune"]:
        hidden |= documents.only_in(connection, left_out)
    return removed, hidden | documents.cited_by(connection, hidden)


def _with_later_versions(connection: Connection, named: set[int]) -> set[int]:
    """Also the same content, wherever it comes again. An export that shares no entry with the one before it is no
    version of that, although it has taken its name."""
    removed = named | documents.with_same_content(connection, named)
    for source in {row.source_id for row in documents.documents_by_id(connection, removed)} - {None}:
        is_removed = False
        for version in documents.versions(connection, source):
            if is_removed := version.id in removed or (is_removed and bool(version.continues)):
                removed.add(version.id)
    return removed if removed == named else _with_later_versions(connection, removed)
