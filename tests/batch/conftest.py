import pytest

from worldgen.api.games import make_games
from worldgen.api.play import play


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    make_games(folder, 24)
    return folder


@pytest.fixture(scope="session")
def plain_run(games, tmp_path_factory):
    """All the games, played by one worker with nothing in its way."""
    return play(games, "train", out=tmp_path_factory.mktemp("plain")).run


@pytest.fixture(autouse=True)
def quick_failures(monkeypatch):
    monkeypatch.setenv("WORLDGEN_SANDBOX", "local")
    monkeypatch.setattr("worldgen.llm.server.FIRST_WAIT_SECONDS", 0)
