"""A world: a folder that a person can read and edit."""

from worldgen.world.folder import World, create_world, open_world, shipped_world
from worldgen.world.knowledge import Knowledge, knowledge_in_spec

__all__ = ["Knowledge", "World", "create_world", "knowledge_in_spec", "open_world", "shipped_world"]
