import pytest

from scripted_team import SPEC


@pytest.fixture(autouse=True)
def local_sandbox(monkeypatch):
    monkeypatch.setenv("WORLDGEN_SANDBOX", "local")


@pytest.fixture
def spec(tmp_path):
    path = tmp_path / "porch.md"
    path.write_text(SPEC)
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "world"
