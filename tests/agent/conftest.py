import pytest

from worldgen.api.games import make_games


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    """Two of each task type."""
    return make_games(tmp_path_factory.mktemp("games"), 12, seed=3)


@pytest.fixture
def heating(games):
    return next(entry for entry in games if "heat" in entry.task_type)
