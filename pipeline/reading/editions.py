"""One document's entries against what is stored: which are new, which are updated in place, and which are dropped."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import orjson
from sqlalchemy import Connection

from citedb.records import State
from citedb.records.mentions import Ids, MentionTable, as_read
from citedb.store.bulk import AnyRow
from citedb.store.read import documents as stored
from citedb.store.read.mentions import mentions_with
from citedb.store.write.documents import replace_holdings, save_lists
from citedb.store.write.mentions import replace_contexts, update_mentions
from citedb.store.write.originals import save_originals

from .documents import Document
from .identity import Identity, completed, unnumbered
from .pairing import Candidate, Pairing
from .sources import renamed_lists

_PLACE = "document_id", "citing_mention_id", "list_id", "state"
_CONTENT = "kind", "external_id", "text", "inherited", "record", "spans"
_SOURCE, _HEADER = "source", "header"
_SKIPPED = -1


class Edition:
    """A document that is `is_reread` has not changed, so it brings nothing back, and what it lacks was misread."""

    def __init__(
        self, connection: Connection, document: Document, document_id: int, source_id: int, is_reread: bool
    ) -> None:
        self._connection, self._document, self._id, self._source_id = connection, document, document_id, source_id
        self._read, self._is_reread = document.mentions, is_reread
        self._ids = np.zeros(len(self._read), np.int64)
        """The mention that each entry is, once that is known."""
        self._is_entry = self._read.citing_mention_id == 0
        self.reopened: set[int] = set()
        self.updated: set[int] = set()
        """The entries that changed, or whose references did."""
        self.n_dropped = 0
        self.continues = False

    def save(self, first_id: int, has_past: bool, write_waiting: Callable[[Iterable[int]], None]) -> MentionTable:
        """Gives the new mentions. `write_waiting` stores those of the named documents that are not stored yet."""
        connection, read, identities = self._connection, self._read, self._document.identities
        known_lists = stored.lists_of(connection, self._source_id) if has_past else []
        shared = {each.value for each in identities.values()} - {0}
        holdings = stored.holdings_of(connection, self._source_id, shared) if has_past or shared else []
        write_waiting({self._id, *(row.document_id for row in known_lists), *(h.document_id for h in holdings)})
        self._held = {h.mention_id: h for h in sorted(holdings, key=lambda h: h.source_id == self._source_id)}
        self._held_elsewhere = {h.mention_id for h in holdings if h.source_id != self._source_id}
        self._take_lists(known_lists)
        if has_past or holdings:
            self._match()

        is_new = self._ids == 0
        self._ids[is_new] = first_id + np.arange(is_new.sum())
        ids = self._ids.tolist()
        held = {ids[row]: identity for row, identity in identities.items() if ids[row] != _SKIPPED}
        rows = ((self._source_id, mention, self._id, *identity) for mention, identity in held.items())
        known = held.keys() & self._held.keys()
        replace_holdings(connection, self._source_id, list(known), rows)
        originals = {ids[row]: each for row, each in self._document.originals.items() if ids[row] != _SKIPPED}
        save_originals(connection, self._source_id, originals, known, {i for i in known if held[i].is_accession})
        sentences = ((ids[row], *context) for row, context in self._document.contexts)
        replace_contexts(connection, self._ids[~is_new].tolist() if self._is_reread else [], sentences)
        new = read[is_new]
        new.id, new.document_id[:] = self._ids[is_new], self._id
        new.citing_mention_id = np.append(0, self._ids)[new.citing_mention_id]
        self.updated |= set(new.citing_mention_id[new.citing_mention_id < first_id].tolist()) - {0}
        return new

    def _take_lists(self, known: list[AnyRow]) -> None:
        """A named list that the file no longer has is left as it is, like a file that has gone."""
        read, document = self._read, self._document
        later = {row.name for row in known if self._is_later(row.document_id)}
        ids = {row.name: row.id for row in known}
        ids |= renamed_lists(self._connection, document, ids)
        emptied = [name for name in ("", *document.emptied_lists) if name in ids]
        names = [name for name in dict.fromkeys([*document.list_names, *emptied]) if name not in later]
        self.continues = any(name in ids for name in names)
        id_of = dict(zip(names, save_lists(self._connection, self._id, names, ids), strict=True))
        self._old_lists = set(id_of.values()) & set(ids.values())
        is_string = (read.list_id > 0) & (read.kind == "reference")
        read.list_id = np.array([0, *(id_of.get(name, 0) for name in document.list_names)])[read.list_id]
        self._ids[is_string & (read.list_id == 0)] = _SKIPPED

    def _is_later(self, version: int) -> bool:
        again = self._document.again
        return version > self._id or (again is not None and version == again.superseded_by)

    def _match(self) -> None:
        connection = self._connection
        own = mentions_with(connection, "document_id", [self._id] if self._is_reread else [])
        listed = mentions_with(connection, "list_id", self._old_lists)
        old = MentionTable.joined(
            [mentions_with(connection, "id", self._held), listed, own[own.citing_mention_id == 0]]
        )
        if not len(old):
            return
        old = old[np.unique(old.id, return_index=True)[1]]
        old = old[np.argsort(old.state, kind="stable")]
        held = {row: self._held[i] for row, i in enumerate(old.id.tolist()) if i in self._held}
        foreign = {row for row, holding in held.items() if holding.source_id != self._source_id}
        stored_entries = _candidates(old, np.arange(len(old)), {row: Identity(*h[3:]) for row, h in held.items()})
        pairing = Pairing(
            (each._replace(scope=None) if each.row in foreign else each for each in stored_entries),
            _candidates(self._read, np.flatnonzero(self._is_entry & (self._ids == 0)), self._document.identities),
        )
        outdated = stored.outdated_among(connection, {holding.document_id for holding in held.values()})
        outdated |= {self._id} if self._is_reread else set()
        pairing.by_publication(lambda each: each.scope == _SOURCE and held[each.row].document_id in outdated)
        misread = stored.only_in(connection, [self._id]) if self._is_reread else set()
        is_due = (old.state == State.CURRENT) & (np.isin(old.id, list(misread)) | ~np.isin(old.id, list(self._held)))
        pairing.by_likeness(lambda each: bool(is_due[each.row]))
        citers = self._update_entries(old, pairing.pairs, held)

        single = np.array(list(pairing.old), np.int64)
        dropped = old[single[is_due[single]]]
        self.n_dropped = len(dropped)
        self._drop(dropped)
        replace_holdings(connection, self._source_id, dropped.id.tolist(), ())
        # A record that has left a list is cited by it no more, but stays.
        unlisted = old[single[~is_due[single] & np.isin(old.list_id[single], list(self._old_lists))]]
        unlisted = unlisted[unlisted.kind == "record"]
        unlisted.list_id[:] = 0
        self._write(unlisted, _PLACE)
        self._match_references([*citers, *dropped.id.tolist()])

    def _update_entries(
        self, old: MentionTable, pairs: list[tuple[Candidate, Candidate]], held: dict[int, stored.Holding]
    ) -> list[int]:
        """Gives the mentions whose references are now those of the file."""
        read, is_harvest, taken = self._read, self._document.format == "oai-pmh", []
        citing = set(read.citing_mention_id.tolist())
        previous = max((h.document_id for h in held.values() if h.source_id == self._source_id), default=0)
        counting = {old.cluster_id[row] for row in held if old.state[row] == State.CURRENT}
        # If no other version has given an entry fields, those that it loses when it is read again were misread.
        may_add = not self._is_reread or len(stored.versions(self._connection, self._source_id)) > 1
        citers = []
        for before, after in pairs:
            holding, mention = held.get(before.row), int(old.id[before.row])
            self._ids[after.row] = mention
            is_own = holding is not None and before.scope is not None
            if holding and is_own:
                self.continues |= holding.document_id == previous
                if self._is_later(holding.document_id):
                    self._ids[after.row] = _SKIPPED
                    continue
                is_newer = holding.digest != after.content or (holding.is_accession and not self._is_reread)
                if old.document_id[before.row] != holding.document_id and (self._is_reread or not is_newer):
                    self._raise_count(old, before, after)
                    continue
                # What release 0.1.0 hid comes back, unless it is an earlier form of an entry that counts.
                is_hidden = self._is_reread and old.state[before.row] == State.SUPERSEDED
                if is_hidden and (is_harvest or old.cluster_id[before.row] in counting):
                    continue
            # Only a file that is alone in having an entry, and is no database's export, takes fields away from it.
            adds = not is_harvest and (
                bool(may_add and before.accession and after.accession) or mention in self._held_elsewhere
            )
            if adds and before.record and after.record:
                read.record[after.row] = as_read(completed(orjson.loads(before.record), orjson.loads(after.record)))
                read.external_id[after.row] = after.key or before.key
            taken.append((before, after))
            if not adds or read.id[after.row] in citing:
                citers.append(mention)
        self._update(old, taken)
        is_settled = (self._ids != 0) & ~np.isin(self._ids, citers)
        self._ids[np.append(False, is_settled)[read.citing_mention_id]] = _SKIPPED
        return citers

    def _raise_count(self, old: MentionTable, before: Candidate, after: Candidate) -> None:
        """An entry that another file has changed since takes nothing back, but its number of citations still grows."""
        known, given = (orjson.loads(each.record or "{}") for each in (before, after))
        if known and given.get("times-cited", -1) > known.get("times-cited", -1):
            mention = old[np.array([before.row])]
            mention.record[0] = as_read(known | {"times-cited": given["times-cited"]})
            self._write(mention, ["record"])
            self._note_updates(mention)

    def _match_references(self, citers: list[int]) -> None:
        old, read = mentions_with(self._connection, "citing_mention_id", citers), self._read
        if not len(old):
            return
        old = old[np.argsort(old.state, kind="stable")]
        citer = np.append(0, self._ids)[read.citing_mention_id]
        entries = _candidates(read, np.flatnonzero(citer > 0), {}, citer)
        pairing = Pairing(_candidates(old, np.arange(len(old)), {}, old.citing_mention_id), entries)
        pairing.by_likeness(lambda each: bool(old.state[each.row] == State.CURRENT))
        for before, after in pairing.pairs:
            self._ids[after.row] = old.id[before.row]
        self._update(old, pairing.pairs)
        single = old[np.array(list(pairing.old), np.int64)]
        self._drop(single[single.state == State.CURRENT])

    def _update(self, old: MentionTable, pairs: list[tuple[Candidate, Candidate]]) -> None:
        """Makes each stored mention what its entry says."""
        before, after = (
            table[np.array([pair[side].row for pair in pairs], np.int64)]
            for side, table in enumerate((old, self._read))
        )
        after.id, after.cluster_id, after.citing_mention_id = before.id, before.cluster_id, before.citing_mention_id
        after.document_id[:] = self._id
        is_revised = (after.kind != before.kind) | (after.external_id != before.external_id)
        is_revised |= (after.inherited != before.inherited) | (after.record != before.unparsed().record)
        is_revised |= np.array([unnumbered(a.text) != unnumbered(b.text) for a, b in pairs], np.bool_)
        is_altered = is_revised | (after.state != before.state) | (after.list_id != before.list_id)
        self._write(after[is_revised], _CONTENT)
        self._write(after[is_altered], _PLACE)
        update_mentions(self._connection, after[~is_altered & (before.document_id != self._id)], ["document_id"])
        self._note_updates(after[is_altered])

    def _drop(self, mentions: MentionTable) -> None:
        mentions.state[:] = State.REPLACED if self._is_reread else State.SUPERSEDED
        self._write(mentions, ["state"])
        self._note_updates(mentions[mentions.citing_mention_id > 0])

    def _note_updates(self, mentions: MentionTable) -> None:
        self.updated.update(np.where(mentions.citing_mention_id > 0, mentions.citing_mention_id, mentions.id).tolist())

    def _write(self, mentions: MentionTable, columns: Iterable[str]) -> None:
        update_mentions(self._connection, mentions, list(columns))
        self.reopened.update(mentions.cluster_id[mentions.cluster_id > 0].tolist())


def _candidates(
    table: MentionTable, rows: Ids, identities: dict[int, Identity], citers: Ids | None = None
) -> Iterator[Candidate]:
    chosen = table[rows].unparsed()
    scopes = (chosen.list_id if citers is None else citers[rows]).tolist()
    entries = chosen.rows("kind", "external_id", "text", "record")
    for row, scope, (kind, key, text, record) in zip(rows.tolist(), scopes, entries, strict=True):
        if kind == "header":
            yield Candidate(row, _HEADER, None, None, None, None)
        else:
            yield Candidate(row, _SOURCE if row in identities else scope, key, text, record, identities.get(row))
