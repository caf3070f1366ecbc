import os
import uuid

import pytest
from sqlalchemy import create_engine, make_url

from citedb.store.address import url_of


@pytest.fixture(autouse=True)
def away_from_settings(tmp_path, monkeypatch):
    """No test reads the checkout's config.yaml or leaves a file there."""
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("CITEDB_")]:
        monkeypatch.delenv(variable)


@pytest.fixture
def postgres_db():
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


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """The address of an empty database of each kind."""
    return str(tmp_path / "papers.db") if request.param == "sqlite" else request.getfixturevalue("postgres_db")
