"""What a database holds at one moment."""

import json

from citedb.store.database import reading
from citedb.store.schema.core import DECIDED_IDS

PUBLIC = "papers", "mentions", "citations", "identifiers", "paper_keywords", "publication_types"


class State:
    def __init__(self, db):
        with reading(db) as connection:

            def rows(query):
                return connection.exec_driver_sql(f"SELECT {query}").all()

            self.public = {name: set(rows(f"* FROM {name}")) for name in PUBLIC}
            self.stored = {row.id: row for row in rows("* FROM all_mentions ORDER BY id")}
            self.redirects = dict(rows("old_id, new_id FROM paper_redirects"))
            self.entities = set(rows(f"kind, id FROM entities WHERE id < {DECIDED_IDS}"))
            self.documents = {row.id: row for row in rows("* FROM documents ORDER BY id")}
            self.in_force = dict(rows("id, description FROM decisions WHERE undone_at IS NULL ORDER BY id"))
        self.paper_of = {row.id: row.paper_id for row in self.stored.values()}
        self.records = {row.id: json.loads(row.record) for row in self.public["papers"]}
        self.shown = {row.id: row for row in self.public["mentions"]}

    @property
    def ids(self):
        return {*self.paper_of.values(), *self.redirects}

    def find(self, name):
        return self.paper_of[int(name[1:])] if isinstance(name, str) else self.redirects.get(name, name)

    def members(self, paper):
        return {mention for mention, own in self.paper_of.items() if own == paper}

    def differences(self, other):
        """The public cells that only one of the two has."""
        own, others = self._cells(), other._cells()
        return sorted([(*cell, "here" if cell in own else "there") for cell in own ^ others], key=str)

    def _cells(self):
        rows = ((name, row) for name, rows in self.public.items() for row in rows)
        keyed = ((name, row.id if name in PUBLIC[:2] else row[:3], row) for name, row in rows)
        return {(name, key, *cell) for name, key, row in keyed for cell in row._asdict().items()}
