"""Replays a stored generation with no server.

tests/replays/NAME is a world that `generate` wrote: its spec, its run and its model-written draft.
Replies are matched by role and order, so a prompt's wording may change without breaking a replay.
"""

from pathlib import Path

from worldgen.api.generate import generate_world
from worldgen.llm import ModelSettings
from worldgen.world import open_world

REPLAYS = Path(__file__).parent / "replays"


def replay(stored, out, **options):
    """Generates again into `out`, and asserts that the same draft is kept."""
    world = open_world(stored)
    model = ModelSettings(replay=stored)
    result = generate_world(world.spec_path, out, kind=world.kind, model=model, sandbox="local", **options)
    assert result.world.source(world.kind) == world.source(world.kind)
    return result
