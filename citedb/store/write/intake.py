"""Taking documents in: their rows are written at once, and their new mentions wait here to be resolved."""

from typing import Literal, TypeAlias

from sqlalchemy import Connection, delete

from citedb.store.bulk import among, insert_rows, next_id, storable, update_rows
from citedb.store.schema.core import State, all_mentions, contexts
from citedb.store.write import documents as catalogue
from citedb.store.write.editions import StoredEntry, is_edit, match_entries, stored_entries
from citedb.store.write.incoming import Document, NewMention

Arrival: TypeAlias = Literal["new", "changed", "unchanged"]

_RECORD_BYTES = 300
"""A record takes as much memory as one more string for this much of its JSON."""


class Intake:
    """Lives within one transaction."""

    def __init__(self, connection: Connection, extractor: str, resolver: str) -> None:
        self.new: list[NewMention] = []
        self.load = 0
        """The memory that resolving them takes, in reference strings."""
        self.reopened: set[int] = set()
        """Papers with a mention that was dropped, brought back or put under another citer."""
        self.document_ids: set[int] = set()
        self.harvested: set[str] = set()
        self.has_edits = False
        self._connection = connection
        self._extractor, self._resolver = extractor, resolver
        self._next_id = next_id(connection, all_mentions.c.id)

    def add(self, document: Document) -> Arrival:
        connection = self._connection
        stored = catalogue.stored_document(connection, document.uri, document.sha256)
        if stored is None:
            return self._add_version(document, None)
        if stored.status == "failed":
            if (document.status, document.sha256) == ("failed", stored.sha256):
                self._save(document, stored.id)
                return "unchanged"
            return self._add_version(document, stored.id)
        if catalogue.is_reverted(connection, document.uri, stored):
            return self._revise(
                document, stored.id, stored.superseded_by, stored_entries(connection, stored.superseded_by)
            )
        if stored.status in ("not_paper", "needs_ocr") and document.status not in (stored.status, "failed"):
            return self.read_again(document, stored.id)
        catalogue.forget_failure(connection, document.uri)
        return "unchanged"

    def read_again(self, document: Document, document_id: int) -> Arrival:
        """For the same file, extracted anew."""
        stored = stored_entries(self._connection, document_id)
        before = len(self.new)
        changed = self._admit(document, self._save(document, document_id), stored, State.REPLACED)
        self.has_edits = True
        return "changed" if changed or len(self.new) > before else "unchanged"

    def _add_version(self, document: Document, document_id: int | None) -> Arrival:
        for earlier in catalogue.earlier_bibliographies(self._connection, document):
            stored = stored_entries(self._connection, earlier)
            if is_edit(stored, document.sightings):
                return self._revise(document, document_id, earlier, stored)
        self._admit(document, self._save(document, document_id), [], State.SUPERSEDED)
        return "new"

    def _revise(self, document: Document, document_id: int | None, earlier: int, stored: list[StoredEntry]) -> Arrival:
        document_id = self._save(document, document_id)
        catalogue.supersede(self._connection, earlier, document_id)
        self._admit(document, document_id, stored, State.SUPERSEDED)
        self.has_edits = True
        return "changed"

    def _save(self, document: Document, document_id: int | None) -> int:
        extractor = None if document.status in ("bibliography", "archive") else self._extractor
        resolver = self._resolver if document.sightings else None
        return catalogue.save_document(self._connection, document, document_id, extractor=extractor, resolver=resolver)

    def _admit(self, document: Document, document_id: int, stored: list[StoredEntry], dropped_state: State) -> bool:
        """Keeps the stored mentions that the document repeats and queues the rest. True if a stored one changed."""
        sightings = document.sightings
        if not sightings and not stored:
            return False
        self.document_ids.add(document_id)
        if document.format == catalogue.OAI_FORMAT:
            self.harvested.update(filter(None, (storable(sighting.external_id) for sighting in sightings)))
        sources = (sighting.source for sighting in sightings if sighting.source is not None)
        lists: dict[str | None, int] = dict(catalogue.list_ids(self._connection, document_id, sources).items())
        matches = match_entries(stored, sightings) if stored else [None] * len(sightings)
        kept: dict[int, tuple[int | None, ...]] = {}
        altered, sentences = set(), []
        citer: int | None = None
        for sighting, match in zip(sightings, matches, strict=True):
            links = citer if sighting.is_cited else None, lists.get(sighting.source)
            if match is None:
                mention_id, self._next_id = self._next_id, self._next_id + 1
                self.new.append(NewMention(mention_id, document_id, *links, sighting))
                self.load += 1 + len(sighting.record or "") // _RECORD_BYTES
            else:
                mention_id = match.id
                # Reading the same file again does not bring back a record that its repository has withdrawn.
                is_withdrawn = match.state == State.SUPERSEDED and dropped_state == State.REPLACED
                state = int(State.SUPERSEDED if is_withdrawn else State.CURRENT)
                kept[mention_id] = (document_id, state, *links, mention_id)
                if (match.state, match.citing_mention_id, match.list_id) != (state, *links):
                    altered.add(match.paper_id)
            citer = citer if sighting.is_cited else mention_id
            sentences += [(mention_id, page, storable(text)) for page, text in sighting.contexts]

        dropped = [entry for entry in stored if entry.state == State.CURRENT and entry.id not in kept]
        altered.update(entry.paper_id for entry in dropped)
        if stored:
            columns = "document_id", "state", "citing_mention_id", "list_id"
            update_rows(self._connection, all_mentions, columns, kept.values())
            update_rows(self._connection, all_mentions, ["state"], ((int(dropped_state), e.id) for e in dropped))
            self._connection.execute(delete(contexts).where(among(contexts.c.mention_id, kept)))
        insert_rows(self._connection, contexts, ("mention_id", "page", "text"), sentences)
        self.reopened |= altered
        return bool(altered)
