"""Waits for a plant to ripen. Creatures trample plants, so it is walled in first."""

from worldgen.envs.crafter.routes import WAYS
from worldgen.envs.crafter.view import Cell, distance
from worldgen.envs.crafter.walker import Walker

_WATCHING = 3  # cells from a plant


def tend(walker: Walker) -> str | None:
    plants, gaps = walker.cells_of("plant"), fence_gaps(walker)
    if gaps and (route := walker.to_face("fence", gaps)) and route.target is not None:
        return walker.routes.command(route) or walker.terrain.wall_for(walker.memory.ground[route.target])
    route = walker.to_stand("tend", lambda cell: any(distance(cell, plant) <= _WATCHING for plant in plants))
    return (walker.routes.command(route) or "noop") if route else None


def fence_gaps(walker: Walker) -> set[Cell]:
    """Returns the open cells beside plants that could be walled up now."""
    sides = (plant + way for plant in walker.cells_of("plant") for way in WAYS)
    open_sides = (side for side in sides if not walker.routes.blocks(side))
    return {side for side in open_sides if walker.terrain.wall_for(walker.memory.kind_at(side))}
