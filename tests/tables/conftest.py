import pytest

from fleet_tables import Fleet


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)
