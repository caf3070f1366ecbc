"""The fixtures of the released formats, on either database."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

from citedb.pipeline import api
from sqlalchemy import MetaData, create_engine

from citedb.store.address import sqlite_path, url_of
from citedb.store.database import reading
from citedb.store.schema.migrate import VERSION_TABLE, migrate
from tests.pipeline.library import column, paper_of, public_rows
from tests.releases.make import HOME

HERE = Path(__file__).parent
FORMATS = sorted(path.name.partition(".")[0] for path in HERE.glob("*.tar.xz"))
MODELS_OWN = ("confidence", "expected", "expected_citations")
"""A split used to have a say in these, and release 0.1.0 left some of them behind those of the mentions."""
ADDED_SINCE = ("identifiers", "paper_keywords", "publication_types", "times_cited")
ADDED_SINCE += ("entity_identifiers", "orcid", "issn", "ror", "country_code")
UNSETTLED = MODELS_OWN + ADDED_SINCE


class Old:
    """A fixture, unpacked into the current folder as if it had been made there."""

    def __init__(self, format, db):
        with tarfile.open(HERE / f"{format}.tar.xz") as archive:
            archive.extractall(filter="data")
        self.db, self.decisions = db, json.loads(Path("decisions.json").read_text())
        self.settings = api.load_settings().model_copy(
            update={"db": db, "files": Path("citedb.db.files").absolute(), "sources": ["inbox"], "workers": 1}
        )
        with closing(sqlite3.connect("citedb.db")) as connection, connection:
            for table in "documents", "locations":
                connection.execute(f"UPDATE {table} SET uri = replace(uri, ?, ?)", (str(HOME), str(Path.cwd())))
        source = create_engine(url_of("citedb.db"))
        with source.connect() as connection:
            self.rows = public_rows(connection, but=ADDED_SINCE)
            self.settled = public_rows(connection, but=UNSETTLED)
            if not sqlite_path(db):
                self._load(connection, format)
        source.dispose()
        if sqlite_path(db):
            Path("citedb.db").rename(db)

    def _load(self, source, format):
        engine, schema = create_engine(url_of(self.db)), MetaData()
        migrate(engine, None, format)
        with engine.begin() as target:
            schema.reflect(target)
            for name in schema.tables.keys() - {VERSION_TABLE}:
                names = ", ".join(f'"{each.name}"' for each in schema.tables[name].c if not each.computed)
                if rows := source.exec_driver_sql(f"SELECT {names} FROM {name}").mappings().all():
                    target.execute(schema.tables[name].insert(), list(map(dict, rows)))
        engine.dispose()

    def now(self, but=ADDED_SINCE):
        self.assert_sound()
        with reading(self.db) as connection:
            return public_rows(connection, but)

    def undo(self, label):
        api.undo(self.decisions[label], settings=self.settings)
        self.assert_sound()

    def assert_sound(self):
        assert not (faults := api.check(settings=self.settings)), faults

    def papers(self, keys):
        return [paper_of(self.db, key) for key in keys.split()]

    def counting(self):
        query = "SELECT external_id FROM mentions WHERE kind = 'record' AND NOT superseded"
        return sorted(column(self.db, query))
