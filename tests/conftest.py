import os
import uuid
from contextlib import contextmanager

import pytest
from sqlalchemy import create_engine, make_url

from citedb.store.address import url_of

DATABASES = ["sqlite", "postgresql"]


@pytest.fixture(autouse=True)
def away_from_settings(tmp_path, monkeypatch):
    """No test reads the checkout's config.yaml or leaves a file there."""
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("CITEDB_")]:
        monkeypatch.delenv(variable)


@contextmanager
def empty_database(kind, folder):
    if kind == "sqlite":
        yield str(folder / "papers.db")
        return
    server = os.environ.get("TEST_POSTGRES_URL")
    if not server:
        pytest.skip("set TEST_POSTGRES_URL to a PostgreSQL server on which the tests may create databases")
    name = f"citedb_test_{uuid.uuid4().hex}"
    engine = create_engine(url_of(server), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=DATABASES)
def db(request, tmp_path):
    """The address of an empty database of each kind."""
    with empty_database(request.param, tmp_path) as address:
        yield address


@pytest.fixture(params=DATABASES, scope="module")
def shared_db(request, tmp_path_factory):
    """The same, for a whole file of tests that only read."""
    folder = tmp_path_factory.mktemp("shared")
    with empty_database(request.param, folder) as address, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield address
