from functools import cache

import pytest

from worldgen.envs.gym import episodes, real
from worldgen.sandboxing import start_sandbox
from worldgen.world.folder import shipped_world


@pytest.fixture(autouse=True)
def local_sandbox(monkeypatch):
    monkeypatch.setenv("WORLDGEN_SANDBOX", "local")


@pytest.fixture(scope="session")
def box():
    with start_sandbox("local") as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def recorded():
    return cache(lambda name, count=600: episodes.record(real.make(name), count))


@pytest.fixture(scope="session")
def reference():
    """The source of a shipped world, with each (old, new) pair replaced."""

    def source(name, *changes):
        world = shipped_world(name)
        text = world.source(world.kind)
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return text

    return source
