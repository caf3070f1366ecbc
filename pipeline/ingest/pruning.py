"""Hides the entries that their files no longer have. That is a decision like a curator's, and is undone like one."""

from collections.abc import Sequence
from pathlib import PurePath

from citedb.store.read import documents as stored
from citedb.store.read.decisions import in_force, undone_details
from citedb.store.write.decisions import add_decision

from ..report import Remark
from ..session import Session


def prune(session: Session, uris: Sequence[str], unless_undone: bool = False) -> None:
    """With `unless_undone`, a version whose pruning has been undone is left alone."""
    if not uris:
        return
    with session.engine.begin() as connection:
        details = [decision.detail for decision in in_force(connection, "document") if decision.action == "prune"]
        details += undone_details(connection, "prune") if unless_undone else []
        settled, has_pruned = {detail["named"][0] for detail in details}, False
        for document in stored.documents_at(connection, uris) + stored.overwritten_at(connection, uris):
            name = f"d{document.id}"
            if not document.source_id or name in settled:
                continue
            if not (gone := stored.count_gone(connection, document.source_id, document.id)):
                continue
            if stored.has_problems(connection, document.id):
                session.report.pruned.append(Remark(document.uri, "nothing, as some of its entries could not be read"))
                continue
            earlier = [version.id for version in stored.versions(connection, document.source_id)[:-1]]
            text = f"prune document {name} “{PurePath(document.uri).name}”: {gone:,} no longer in the file"
            made = add_decision(connection, "prune", "document", text, detail={"named": [name], "documents": earlier})
            session.report.pruned.append(Remark(document.uri, f"{gone:,} hidden by decision {made.id}"))
            has_pruned = True
        if has_pruned:
            from .. import stages
            from ..batch import Batch

            batch = Batch(session, connection)
            batch.decided = set()
            stages.run(batch, first=stages.store)
