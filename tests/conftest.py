import os
import shutil
import uuid
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.util import LRUCache

from citedb.store.address import url_of

DATABASES = ["sqlite", "postgresql"]

# As the command does, and before numpy is imported: a pool of BLAS threads only spins on the models' small products.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class CompiledStatements(LRUCache):
    """Every call of the API makes an engine, which would compile all its SQL again. A key starts with the dialect."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


COMPILED = CompiledStatements(3000)
event.listen(Engine, "engine_connect", lambda connection: connection.execution_options(compiled_cache=COMPILED))


def pytest_collection_modifyitems(items):
    """Dask leaves a thread behind, after which this process would start its workers afresh instead of forking them."""
    items.sort(key=lambda item: item.path.name == "test_cluster.py")


@pytest.fixture(autouse=True)
def away_from_settings(tmp_path, monkeypatch):
    """No test reads the checkout's config.yaml or leaves a file there."""
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("CITEDB_")]:
        monkeypatch.delenv(variable)


@contextmanager
def empty_database(kind, folder, copy_of=None):
    """Or a copy of one of that kind, which nothing has open."""
    if kind == "sqlite":
        if copy_of:
            shutil.copy(copy_of, folder / "papers.db")
        yield str(folder / "papers.db")
        return
    server = os.environ.get("TEST_POSTGRES_URL")
    if not server:
        pytest.skip("set TEST_POSTGRES_URL to a PostgreSQL server on which the tests may create databases")
    name = f"citedb_test_{uuid.uuid4().hex}"
    engine = create_engine(url_of(server), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        template = f" TEMPLATE {make_url(copy_of).database}" if copy_of else ""
        connection.exec_driver_sql(f"CREATE DATABASE {name}{template}")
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
