"""A world: a folder that a person can read and edit.

Not public: programs use the names that `worldgen` exports.
"""

from worldgen.world.folder import World, create_world, open_world, shipped_world, world_of
from worldgen.world.knowledge import Knowledge, knowledge_in_spec

__all__ = [
    "Knowledge",
    "World",
    "create_world",
    "knowledge_in_spec",
    "open_world",
    "shipped_world",
    "world_of",
]
