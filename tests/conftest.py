import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's benchmark files, which are not part of this repository."""
    folder = os.environ.get("WORLDGEN_TEST_DATA")
    if not folder:
        pytest.skip("set WORLDGEN_TEST_DATA to the folder of benchmark data")
    return Path(folder)


@pytest.fixture(autouse=True)
def no_outside_services(monkeypatch):
    """A test reaches only the servers and data that it sets up."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ALFWORLD_DATA", "WORLDGEN_MODEL"):
        monkeypatch.delenv(name, raising=False)
    if not os.environ.get("WORLDGEN_TEST_DOCKER"):
        monkeypatch.setenv("DOCKER_HOST", "unix:///nonexistent/docker.sock")
