import shutil

import pytest

from tests.web.serving import fill_with_lists, served


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    fill_with_lists(str(folder / "papers.db"), folder)
    return folder


@pytest.fixture
def library(original, tmp_path):
    """The address of a copy that a test may change."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return str(tmp_path / "papers.db")


@pytest.fixture
def site(library, tmp_path):
    with served(library, tmp_path) as client:
        yield client
