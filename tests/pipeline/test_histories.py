import pytest

from tests.conftest import DATABASES
from tests.pipeline.histories.__main__ import run_history


@pytest.mark.parametrize("kind", DATABASES)
@pytest.mark.parametrize("seed", [8, 9])
def test_a_random_history_goes_by_the_rules(seed, kind):
    run_history(seed, 70, kind)
