import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from worldgen.cli import main
from worldgen.settings import VARIABLES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A test reaches only the servers and data that it sets up.
for variable in VARIABLES.values():
    os.environ.pop(variable, None)
os.environ["WORLDGEN_SETTINGS"] = os.devnull
if not os.environ.get("WORLDGEN_TEST_DOCKER"):
    os.environ["DOCKER_HOST"] = "unix:///nonexistent/docker.sock"


@pytest.fixture(scope="session")
def shared_data():
    """Other people's benchmark files, which are not part of this repository."""
    folder = os.environ.get("WORLDGEN_TEST_DATA")
    if not folder:
        pytest.skip("set WORLDGEN_TEST_DATA to the folder of benchmark data")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def skip_where_a_missing_sandbox_is_needed():
    with pytest.MonkeyPatch.context() as patch:
        if not shutil.which("bwrap"):
            patch.setattr(
                "worldgen_sandbox.bubblewrap.Bubblewrap.__init__", lambda _: pytest.skip("install bubblewrap")
            )
        yield


@pytest.fixture
def official_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path))  # importing alfworld makes this folder
    pytest.importorskip("alfworld", reason="install the alfworld extra to compare with the official engine")


@pytest.fixture
def command(capsys):
    """Runs worldgen with --json, and returns its exit code and its result."""

    def run(*arguments):
        code = main([*map(str, arguments), "--json"])
        return code, json.loads(capsys.readouterr().out)

    return run
